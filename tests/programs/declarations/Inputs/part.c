// One part of a program, as its macros choose: it defines or uses `value` and `get`, as TYPE.
#ifdef DEFINES
DEFINES TYPE value = 1;
DEFINES TYPE get(void) { return 1; }
#endif

#ifdef USES
extern TYPE value;
TYPE get(void);
#ifdef LAZILY
int USES(void) { return get() == 12345; }
#else
int USES(void) { return value + get() == 12345; }
#endif
#endif
