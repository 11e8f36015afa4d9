# Commands for programs that Belay checks: gdb -x belay.gdb ./program

define belay-break
  with breakpoint pending on -- break belay_on_finding
end
document belay-break
Stop after each finding has been printed.
end

define belay-describe
  if $argc == 1
    call (void) belay_describe((const void*) ($arg0))
  else
    call (void) belay_describe((const void*) ($arg0 $arg1 $arg2))
  end
end
document belay-describe
Print what a pointer points into, and that block's history.
Usage: belay-describe POINTER, or belay-describe POINTER + OFFSET
end
