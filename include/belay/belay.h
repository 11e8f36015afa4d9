/* Belay's public header, for C and C++. It may be included in plain builds too, where it has no effect. */
#ifndef BELAY_BELAY_H
#define BELAY_BELAY_H

/* Exempts a function's own accesses from checking:
 *
 *     BELAY_UNCHECKED size_t scan_by_words(const char* text) { ... }
 */
#ifdef __BELAY__
#define BELAY_UNCHECKED __attribute__((belay_unchecked))
#else
#define BELAY_UNCHECKED
#endif

#endif
