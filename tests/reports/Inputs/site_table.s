# Site tables as the linker leaves them: padding, a damaged table, then a sound one. The sites are those of symbolize.test.
.section belay_sites,"a"
.balign 8
.quad 0
.long 0x51730002, 32, 0x7fffffff, 1000, 0, 0, 0, 0

table: .long 0x51730002, end - table, sites - ., 4, 0, 0, 0, 0
sites: .long shadowed - ., pointer - ., type - ., helper - .
own: .long file - ., directory - ., 0, 0, 0, 0, 0
system: .long header - ., directory - ., 0, 0, 0, 0, 1

.macro site name, scope, text, line, column, debug_column
\name: .long \scope - ., 1f - ., \line
  .short \column, \debug_column
1: .asciz "\text"
  .balign 4
.endm
site shadowed, own, "hidden", 4, 3, 3
site pointer, own, "yours", 4, 11, 3
site type, own, "Order", 3, 26, 17
site helper, system, "block", 1, 1, 1

file: .asciz "a.c"
header: .asciz "sdk.h"
directory: .asciz ""
.balign 8
end:
.section .note.GNU-stack,"",@progbits
