/* The common declarations of C's library, which clang knows by their names. */
#pragma once

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif
void *memcpy(void *, const void *, size_t);
void *memmove(void *, const void *, size_t);
void *memset(void *, int, size_t);
int memcmp(const void *, const void *, size_t);
size_t strlen(const char *);
int strcmp(const char *, const char *);
#ifdef __cplusplus
}
namespace std { using ::size_t, ::memcpy, ::memmove, ::memset, ::memcmp, ::strlen, ::strcmp; }
#endif
