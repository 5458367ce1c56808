/* float4 and its like, with arithmetic on each element. */
#pragma once

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;

template <class T, int N> struct HIP_vector_type;
template <class T> struct HIP_vector_type<T, 1> { T x; };
template <class T> struct alignas(2 * sizeof(T)) HIP_vector_type<T, 2> { T x, y; };
template <class T> struct HIP_vector_type<T, 3> { T x, y, z; };
template <class T> struct alignas(4 * sizeof(T)) HIP_vector_type<T, 4> { T x, y, z, w; };

#define __WEBREF_OPERATOR(op)                                                                                \
  template <class T, int N>                                                                                  \
  __WEBREF_BOTH HIP_vector_type<T, N> &operator op##=(HIP_vector_type<T, N> &a, HIP_vector_type<T, N> b) {   \
    a.x op##= b.x;                                                                                          \
    if constexpr (N > 1) a.y op##= b.y;                                                                     \
    if constexpr (N > 2) a.z op##= b.z;                                                                     \
    if constexpr (N > 3) a.w op##= b.w;                                                                     \
    return a;                                                                                                \
  }                                                                                                          \
  template <class T, int N>                                                                                  \
  __WEBREF_BOTH HIP_vector_type<T, N> &operator op##=(HIP_vector_type<T, N> &a, decltype(T()) b) {           \
    return a op##= __webref_splat<T, N>(b);                                                                 \
  }                                                                                                          \
  template <class T, int N, class U>                                                                         \
  __WEBREF_BOTH HIP_vector_type<T, N> operator op(HIP_vector_type<T, N> a, U b) {                            \
    return a op##= b;                                                                                       \
  }                                                                                                          \
  template <class T, int N>                                                                                  \
  __WEBREF_BOTH HIP_vector_type<T, N> operator op(decltype(T()) a, HIP_vector_type<T, N> b) {                \
    return __webref_splat<T, N>(a) op b;                                                                     \
  }

template <class T, int N> __WEBREF_BOTH HIP_vector_type<T, N> __webref_splat(T value) {
  if constexpr (N == 1) return {value};
  if constexpr (N == 2) return {value, value};
  if constexpr (N == 3) return {value, value, value};
  if constexpr (N == 4) return {value, value, value, value};
}

__WEBREF_OPERATOR(+)
__WEBREF_OPERATOR(-)
__WEBREF_OPERATOR(*)
__WEBREF_OPERATOR(/)

#define __WEBREF_VECTORS(name, T)                                                                            \
  typedef HIP_vector_type<T, 1> name##1;                                                                     \
  typedef HIP_vector_type<T, 2> name##2;                                                                     \
  typedef HIP_vector_type<T, 3> name##3;                                                                     \
  typedef HIP_vector_type<T, 4> name##4;                                                                     \
  __WEBREF_BOTH name##1 make_##name##1(T x) { return {x}; }                                                  \
  __WEBREF_BOTH name##2 make_##name##2(T x, T y) { return {x, y}; }                                          \
  __WEBREF_BOTH name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }                                  \
  __WEBREF_BOTH name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }

__WEBREF_VECTORS(char, char)
__WEBREF_VECTORS(uchar, unsigned char)
__WEBREF_VECTORS(short, short)
__WEBREF_VECTORS(ushort, unsigned short)
__WEBREF_VECTORS(int, int)
__WEBREF_VECTORS(uint, unsigned)
__WEBREF_VECTORS(long, long)
__WEBREF_VECTORS(ulong, unsigned long)
__WEBREF_VECTORS(longlong, long long)
__WEBREF_VECTORS(ulonglong, unsigned long long)
__WEBREF_VECTORS(float, float)
__WEBREF_VECTORS(double, double)
