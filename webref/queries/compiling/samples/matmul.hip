// C = A × Bᵀ on CDNA's matrix cores. Four waves share a 32×32 tile of C, and stage A and B in LDS.
#include <hip/hip_runtime.h>

typedef _Float16 half4 __attribute__((ext_vector_type(4)));
typedef float acc4 __attribute__((ext_vector_type(4)));
constexpr int TILE = 32;

extern "C" __global__ void __launch_bounds__(256)
matmul(const half4 *A, const half4 *B, float *C, int N, int K) {
  __shared__ half4 a[TILE][TILE / 4 + 1], b[TILE][TILE / 4 + 1];
  int lane = threadIdx.x % 64, wave = threadIdx.x / 64;
  int row = threadIdx.x / 8, part = threadIdx.x % 8;
  int i = wave / 2 * 16, j = wave % 2 * 16;
  acc4 sum = {};
  for (int k = 0; k < K / 4; k += TILE / 4) {
    a[row][part] = A[(blockIdx.y * TILE + row) * (K / 4) + k + part];
    b[row][part] = B[(blockIdx.x * TILE + row) * (K / 4) + k + part];
    __syncthreads();
    for (int step = 0; step < TILE / 4; step += 4) {
      half4 x = a[i + lane % 16][step + lane / 16];
      half4 y = b[j + lane % 16][step + lane / 16];
      sum = __builtin_amdgcn_mfma_f32_16x16x16f16(x, y, sum, 0, 0, 0);
    }
    __syncthreads();
  }
  int top = blockIdx.y * TILE + i + lane / 16 * 4;
  for (int r = 0; r < 4; r++)
    C[(top + r) * N + blockIdx.x * TILE + j + lane % 16] = sum[r];
}
