/* The common declarations of C's library, which clang knows by their names. */
#pragma once

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif
void *malloc(size_t);
void *calloc(size_t, size_t);
void *aligned_alloc(size_t, size_t);
void free(void *);
void abort(void);
void exit(int);
int rand(void);
int abs(int);
long labs(long);
#ifdef __cplusplus
}
namespace std { using ::size_t, ::malloc, ::calloc, ::aligned_alloc, ::free, ::abort, ::exit, ::rand, ::abs, ::labs; }
#endif
