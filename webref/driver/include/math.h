/* The common declarations of C's library, which clang knows by their names. No system's headers are read. */
#pragma once

#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
#define HUGE_VAL __builtin_huge_val()
#define HUGE_VALF __builtin_huge_valf()
#define M_E 2.718281828459045
#define M_LOG2E 1.4426950408889634
#define M_LN2 0.6931471805599453
#define M_PI 3.141592653589793
#define M_SQRT2 1.4142135623730951
#define M_SQRT1_2 0.7071067811865476

#ifndef __HIP__ /* which has its own */
#ifdef __cplusplus
#define __WEBREF_MATH(name, arguments, parameters)                                                                  \
  extern "C" double name parameters(double);                                                                \
  extern "C" float name##f parameters(float);                                                               \
  inline float name parameters(float) { return name##f arguments; }                                         \
  namespace std { using ::name, ::name##f; }
#define __WEBREF_TEST(name)                                                                                  \
  template <class T> inline bool name(T x) { return __builtin_##name(x); }                                   \
  namespace std { using ::name; }
__WEBREF_TEST(isnan) __WEBREF_TEST(isinf) __WEBREF_TEST(isfinite) __WEBREF_TEST(signbit)
inline float abs(float x) { return __builtin_fabsf(x); }
inline double abs(double x) { return __builtin_fabs(x); }
#else
#define __WEBREF_MATH(name, arguments, parameters) double name parameters(double); float name##f parameters(float);
#define isnan(x) __builtin_isnan(x)
#define isinf(x) __builtin_isinf(x)
#define isfinite(x) __builtin_isfinite(x)
#define signbit(x) __builtin_signbit(x)
#endif

#define __WEBREF_X(T) (T x)
#define __WEBREF_XY(T) (T x, T y)
#define __WEBREF_XYZ(T) (T x, T y, T z)
#define __WEBREF_1(name) __WEBREF_MATH(name, (x), __WEBREF_X)
#define __WEBREF_2(name) __WEBREF_MATH(name, (x, y), __WEBREF_XY)
__WEBREF_1(fabs) __WEBREF_1(sqrt) __WEBREF_1(cbrt) __WEBREF_1(floor) __WEBREF_1(ceil) __WEBREF_1(trunc)
__WEBREF_1(round) __WEBREF_1(rint) __WEBREF_1(nearbyint) __WEBREF_1(exp) __WEBREF_1(exp2) __WEBREF_1(expm1)
__WEBREF_1(log) __WEBREF_1(log2) __WEBREF_1(log10) __WEBREF_1(log1p) __WEBREF_1(sin) __WEBREF_1(cos)
__WEBREF_1(tan) __WEBREF_1(asin) __WEBREF_1(acos) __WEBREF_1(atan) __WEBREF_1(sinh) __WEBREF_1(cosh)
__WEBREF_1(tanh) __WEBREF_1(erf) __WEBREF_2(fmin) __WEBREF_2(fmax) __WEBREF_2(fmod) __WEBREF_2(pow)
__WEBREF_2(atan2) __WEBREF_2(hypot) __WEBREF_2(copysign) __WEBREF_MATH(fma, (x, y, z), __WEBREF_XYZ)
#endif
