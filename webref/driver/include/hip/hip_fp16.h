/* HIP's halves as clang's own type, which has the same arithmetic. */
#pragma once

typedef _Float16 __half, half;
typedef _Float16 __half2 __attribute__((ext_vector_type(2)));
typedef __half2 half2;

__WEBREF_BOTH __half __float2half(float x) { return x; }
__WEBREF_BOTH __half __float2half_rn(float x) { return x; }
__WEBREF_BOTH float __half2float(__half x) { return x; }
__WEBREF_BOTH __half2 make_half2(__half x, __half y) { return __half2{x, y}; }
__WEBREF_BOTH __half2 __halves2half2(__half x, __half y) { return __half2{x, y}; }
__WEBREF_BOTH __half2 __floats2half2_rn(float x, float y) { return make_half2(x, y); }
__WEBREF_BOTH __half2 __float2half2_rn(float x) { return make_half2(x, x); }
__WEBREF_BOTH __half2 __float22half2_rn(float2 v) { return make_half2(v.x, v.y); }
__WEBREF_BOTH float2 __half22float2(__half2 v) { return {v.x, v.y}; }
__WEBREF_BOTH __half __low2half(__half2 v) { return v.x; }
__WEBREF_BOTH __half __high2half(__half2 v) { return v.y; }
__WEBREF_BOTH float __low2float(__half2 v) { return v.x; }
__WEBREF_BOTH float __high2float(__half2 v) { return v.y; }

#define __WEBREF_HALVES(suffix, T)                                                                           \
  __WEBREF_BOTH T __hadd##suffix(T a, T b) { return a + b; }                                                 \
  __WEBREF_BOTH T __hsub##suffix(T a, T b) { return a - b; }                                                 \
  __WEBREF_BOTH T __hmul##suffix(T a, T b) { return a * b; }                                                 \
  __WEBREF_BOTH T __hneg##suffix(T a) { return -a; }                                                         \
  __WEBREF_BOTH T __hfma##suffix(T a, T b, T c) { return __builtin_elementwise_fma(a, b, c); }
__WEBREF_HALVES(, __half)
__WEBREF_HALVES(2, __half2)
