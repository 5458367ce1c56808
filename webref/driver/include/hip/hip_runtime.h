/* HIP's common names for device code, so that a kernel compiles without ROCm.
 *
 * This is webref's own header, written over clang's builtins. ROCm's can give other code for the same call.
 * The mathematical functions are those of the headers that come with clang. */
#pragma once

#include <assert.h>
#include <limits.h>
#include <stddef.h>
#include <stdint.h>

#define __HIP_PLATFORM_AMD__ 1
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __attribute__((managed))
#define __forceinline__ inline __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];

#define __WEBREF_THIRD(first, second, third, ...) third
#define __WEBREF_THREADS(threads) __attribute__((amdgpu_flat_work_group_size(1, threads)))
#define __WEBREF_WAVES(threads, waves) __WEBREF_THREADS(threads) __attribute__((amdgpu_waves_per_eu(waves)))
#define __launch_bounds__(...) __WEBREF_THIRD(__VA_ARGS__, __WEBREF_WAVES, __WEBREF_THREADS, )(__VA_ARGS__)

#define __WEBREF_DEVICE static __device__ __forceinline__
#define __WEBREF_BOTH __host__ __device__ __forceinline__

/* So that clang's headers ask for no C++ library. */
#define __CLANG_HIP_RUNTIME_WRAPPER_H__
#define __HIPCC_RTC__ 1
#include <__clang_hip_libdevice_declares.h>
#include <__clang_hip_math.h>
#include <__clang_hip_cmath.h>
#undef __HIPCC_RTC__

extern "C" __device__ int printf(const char *, ...);
__WEBREF_DEVICE void *memcpy(void *to, const void *from, size_t size) { return __builtin_memcpy(to, from, size); }
__WEBREF_DEVICE void *memset(void *to, int byte, size_t size) { return __builtin_memset(to, byte, size); }

#include "hip_vector_types.h"
#include "webref/threads.h"
#include "webref/lanes.h"
#include "webref/atomics.h"
#include "webref/bits.h"
#include "webref/host.h"
