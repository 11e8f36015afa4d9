// Symbols that the headers of glibc 2.36 do not declare to Clang under _GNU_SOURCE.
#include "libc.h"

// Other names of declared functions.
__typeof__(getc) _IO_getc;
__typeof__(putc) _IO_putc;
__typeof__(getopt) __posix_getopt;
__typeof__(pthread_key_create) __pthread_key_create;
__typeof__(strdup) __strdup;
__typeof__(strndup) __strndup;

#define C23(name) __typeof__(name) __isoc23_##name;
#define C23_NUMBERS(to) C23(to##l) C23(to##ll) C23(to##ul) C23(to##ull) C23(to##imax) C23(to##umax)
#define C23_NUMBERS_IN_LOCALE(to) C23(to##l_l) C23(to##ll_l) C23(to##ul_l) C23(to##ull_l)
#define C23_SCANS(tail) C23(tail) C23(f##tail) C23(s##tail) C23(v##tail) C23(vf##tail) C23(vs##tail)
C23_NUMBERS(strto) C23_NUMBERS(wcsto)
C23_NUMBERS_IN_LOCALE(strto) C23_NUMBERS_IN_LOCALE(wcsto)
C23_SCANS(scanf) C23_SCANS(wscanf)

// Declared only to GCC, or only without _GNU_SOURCE.
int __open_2(const char*, int), __open64_2(const char*, int);
int __openat_2(int, const char*, int), __openat64_2(int, const char*, int);
mqd_t __mq_open_2(const char*, int);
int __xpg_strerror_r(int, char*, size_t);

// Called by start-up code, and by programs built before glibc 2.33.
int __libc_start_main(int (*)(int, char**, char**), int, char**, void (*)(void), void (*)(void), void (*)(void), void*);
int __xstat(int, const char*, struct stat*), __xstat64(int, const char*, struct stat64*);
int __lxstat(int, const char*, struct stat*), __lxstat64(int, const char*, struct stat64*);
int __fxstat(int, int, struct stat*), __fxstat64(int, int, struct stat64*);
int __fxstatat(int, int, const char*, struct stat*, int), __fxstatat64(int, int, const char*, struct stat64*, int);
int __xmknod(int, const char*, mode_t, dev_t*), __xmknodat(int, int, const char*, mode_t, dev_t*);

#if !__GLIBC_PREREQ(2, 38)
size_t strlcpy(char*, const char*, size_t), __strlcpy_chk(char*, const char*, size_t, size_t);
size_t strlcat(char*, const char*, size_t), __strlcat_chk(char*, const char*, size_t, size_t);
size_t wcslcpy(wchar_t*, const wchar_t*, size_t), __wcslcpy_chk(wchar_t*, const wchar_t*, size_t, size_t);
size_t wcslcat(wchar_t*, const wchar_t*, size_t), __wcslcat_chk(wchar_t*, const wchar_t*, size_t, size_t);
#endif

// libaio
struct io_context;
struct iocb;
int io_submit(struct io_context*, long, struct iocb**);
