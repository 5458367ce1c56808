/* Integer intrinsics, and casts that keep the bits. */
#pragma once

__WEBREF_DEVICE unsigned __popc(unsigned x) { return __builtin_popcount(x); }
__WEBREF_DEVICE unsigned __popcll(unsigned long long x) { return __builtin_popcountll(x); }
__WEBREF_DEVICE int __clz(int x) { return x ? __builtin_clz(x) : 32; }
__WEBREF_DEVICE int __clzll(long long x) { return x ? __builtin_clzll(x) : 64; }
__WEBREF_DEVICE unsigned __ffs(int x) { return __builtin_ffs(x); }
__WEBREF_DEVICE unsigned __ffsll(long long x) { return __builtin_ffsll(x); }
__WEBREF_DEVICE unsigned __brev(unsigned x) { return __builtin_bitreverse32(x); }
__WEBREF_DEVICE unsigned long long __brevll(unsigned long long x) { return __builtin_bitreverse64(x); }
__WEBREF_DEVICE int __mulhi(int a, int b) { return (long long)a * b >> 32; }
__WEBREF_DEVICE unsigned __umulhi(unsigned a, unsigned b) { return (unsigned long long)a * b >> 32; }
__WEBREF_DEVICE int __mul24(int a, int b) { return unsigned(a << 8 >> 8) * unsigned(b << 8 >> 8); }
__WEBREF_DEVICE unsigned __umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }

__WEBREF_DEVICE int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
__WEBREF_DEVICE unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
__WEBREF_DEVICE float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
__WEBREF_DEVICE float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
__WEBREF_DEVICE long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
__WEBREF_DEVICE double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }

template <class T> __WEBREF_DEVICE T __ldg(const T *address) { return *address; }
