/* The common declarations of C's library, which clang knows by their names. */
#pragma once

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif
int printf(const char *, ...);
int puts(const char *);
#ifdef __cplusplus
}
namespace std { using ::size_t, ::printf, ::puts; }
#endif
