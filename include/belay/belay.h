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

#define BELAY_NOTHROW __attribute__((__nothrow__))

/* For the functions of a pool. One that makes any of these calls may reach all of the pool's storage, and so may its
 * callees. */

/* The bytes are a block from now on, and are unset: their contents are lost. Returns `start`. */
BELAY_NOTHROW void* belay_piece_allocated(const void* start, size_t size);

/* The same for bytes that keep their contents. */
BELAY_NOTHROW void* belay_piece_adopted(const void* start, size_t size);

/* The piece that starts here is freed. */
BELAY_NOTHROW void belay_piece_released(const void* start);

/* All pieces in these bytes are freed. */
BELAY_NOTHROW void belay_pool_reset(const void* start, size_t size);

/* These bytes are ordinary memory again. Storage that is freed, unmapped or out of scope needs no such call. */
BELAY_NOTHROW void belay_pool_destroyed(const void* start, size_t size);

/* For a function of the pool that makes none of the other calls. */
BELAY_NOTHROW void belay_in_pool(void);

#undef BELAY_NOTHROW

#ifdef __cplusplus
}
#endif

#else

#ifdef __GNUC__
#define BELAY_STUB static __inline__ __attribute__((unused))
#else
#define BELAY_STUB static inline
#endif

/* GCC would warn where a stub is given memory that is not set yet. */
#if defined(__GNUC__) && __GNUC__ >= 11 && !defined(__clang__)
#define BELAY_POOL_STUB BELAY_STUB __attribute__((__access__(__none__, 1)))
#else
#define BELAY_POOL_STUB BELAY_STUB
#endif

BELAY_STUB size_t belay_check_leaks(void) { return 0; }
BELAY_STUB void belay_ignore_block(const void* pointer) { (void)pointer; }
BELAY_STUB void belay_describe(const void* pointer) { (void)pointer; }
BELAY_POOL_STUB void* belay_piece_adopted(const void* start, size_t size) {
  union {
    const void* given;
    void* same;
  } piece;
  (void)size;
  piece.given = start;
  return piece.same;
}
BELAY_POOL_STUB void* belay_piece_allocated(const void* start, size_t size) { return belay_piece_adopted(start, size); }
BELAY_POOL_STUB void belay_piece_released(const void* start) { (void)start; }
BELAY_POOL_STUB void belay_pool_reset(const void* start, size_t size) { (void)start, (void)size; }
BELAY_POOL_STUB void belay_pool_destroyed(const void* start, size_t size) { (void)start, (void)size; }
BELAY_STUB void belay_in_pool(void) {}

#undef BELAY_POOL_STUB
#undef BELAY_STUB

#endif
/* NOLINTEND(modernize-*, readability-*) */

#endif
