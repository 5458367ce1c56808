// Sums an array: in each thread, across each wave, and then across the workgroup.
#include <hip/hip_runtime.h>

extern "C" __global__ void __launch_bounds__(256)
reduce(const float *in, float *out, int n) {
  __shared__ float partial[256 / warpSize];
  float sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    sum += in[i];
  for (int distance = warpSize / 2; distance > 0; distance /= 2)
    sum += __shfl_down(sum, distance);
  if (threadIdx.x % warpSize == 0)
    partial[threadIdx.x / warpSize] = sum;
  __syncthreads();
  if (threadIdx.x == 0) {
    for (int wave = 1; wave < 256 / warpSize; wave++)
      sum += partial[wave];
    out[blockIdx.x] = sum;
  }
}
