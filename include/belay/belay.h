/* Belay's public header, for C and C++. It may be included in plain builds too, where it has no effect. */
#ifndef BELAY_BELAY_H
#define BELAY_BELAY_H

#include <stddef.h>

/* Exempts a function's own accesses from checking:
 *
 *     BELAY_UNCHECKED size_t scan_by_words(const char* text) { ... }
 */
#ifdef __BELAY__
#define BELAY_UNCHECKED __attribute__((belay_unchecked))
#else
#define BELAY_UNCHECKED
#endif

/* NOLINTBEGIN(modernize-*, readability-*): this is C */
#ifdef __BELAY__

#ifdef __cplusplus
extern "C" {
#endif

/* Looks for leaks now and reports them. Returns the number of blocks found lost since the previous call. */
size_t belay_check_leaks(void);

/* The heap block that the pointer is into, and all that it points to, is never a leak. */
void belay_ignore_block(const void* pointer);

/* Prints what the pointer points into, and that block's history, to standard error. */
void belay_describe(const void* pointer);

#ifdef __cplusplus
}
#endif

#else

#ifdef __GNUC__
#define BELAY_STUB static __inline__ __attribute__((unused))
#else
#define BELAY_STUB static inline
#endif

BELAY_STUB size_t belay_check_leaks(void) { return 0; }
BELAY_STUB void belay_ignore_block(const void* pointer) { (void)pointer; }
BELAY_STUB void belay_describe(const void* pointer) { (void)pointer; }

#undef BELAY_STUB

#endif
/* NOLINTEND(modernize-*, readability-*) */

#endif
