/* A thread's place in the grid, and barriers. */
#pragma once

struct dim3 {
  unsigned x, y, z;
  constexpr __WEBREF_BOTH dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
};

/* The first three of a kernel's hidden arguments count the workgroups. */
#define __WEBREF_GROUPS(axis) ((const unsigned *)__builtin_amdgcn_implicitarg_ptr())[axis]
#define __WEBREF_AXES(name, X, Y, Z)                                                                         \
  struct __webref_##name {                                                                                   \
    __WEBREF_DEVICE unsigned get_x() { return X; }                                                           \
    __WEBREF_DEVICE unsigned get_y() { return Y; }                                                           \
    __WEBREF_DEVICE unsigned get_z() { return Z; }                                                           \
    __declspec(property(get = get_x)) unsigned x;                                                            \
    __declspec(property(get = get_y)) unsigned y;                                                            \
    __declspec(property(get = get_z)) unsigned z;                                                            \
    __device__ __forceinline__ operator dim3() const { return dim3(X, Y, Z); }                               \
  };                                                                                                         \
  extern const __device__ __attribute__((weak)) __webref_##name name;
#define __WEBREF_BUILTIN_AXES(name, builtin) __WEBREF_AXES(name, builtin##_x(), builtin##_y(), builtin##_z())

__WEBREF_BUILTIN_AXES(threadIdx, __builtin_amdgcn_workitem_id)
__WEBREF_BUILTIN_AXES(blockIdx, __builtin_amdgcn_workgroup_id)
__WEBREF_BUILTIN_AXES(blockDim, __builtin_amdgcn_workgroup_size)
__WEBREF_AXES(gridDim, __WEBREF_GROUPS(0), __WEBREF_GROUPS(1), __WEBREF_GROUPS(2))

#define hipThreadIdx_x threadIdx.x
#define hipThreadIdx_y threadIdx.y
#define hipThreadIdx_z threadIdx.z
#define hipBlockIdx_x blockIdx.x
#define hipBlockIdx_y blockIdx.y
#define hipBlockIdx_z blockIdx.z
#define hipBlockDim_x blockDim.x
#define hipBlockDim_y blockDim.y
#define hipBlockDim_z blockDim.z
#define hipGridDim_x gridDim.x
#define hipGridDim_y gridDim.y
#define hipGridDim_z gridDim.z

__WEBREF_DEVICE void __syncthreads() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}
__WEBREF_DEVICE void __syncwarp(unsigned long long = ~0ull) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}
__WEBREF_DEVICE void __threadfence_block() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup"); }
__WEBREF_DEVICE void __threadfence() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent"); }
__WEBREF_DEVICE void __threadfence_system() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, ""); }
__WEBREF_DEVICE long long clock64() { return __builtin_readcyclecounter(); }
