/* HIP's bfloat16 as clang's own type. */
#pragma once

typedef __bf16 __hip_bfloat16;
typedef __bf16 __hip_bfloat162 __attribute__((ext_vector_type(2)));

__WEBREF_BOTH __hip_bfloat16 __float2bfloat16(float x) { return x; }
__WEBREF_BOTH float __bfloat162float(__hip_bfloat16 x) { return x; }
__WEBREF_BOTH __hip_bfloat162 __float22bfloat162_rn(float2 v) { return __hip_bfloat162{__bf16(v.x), __bf16(v.y)}; }
__WEBREF_BOTH float2 __bfloat1622float2(__hip_bfloat162 v) { return {v.x, v.y}; }
