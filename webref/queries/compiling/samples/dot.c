// A dot product with AVX2 and FMA. n is a multiple of 8.
#include <immintrin.h>

float dot(const float *a, const float *b, long n) {
  __m256 sum = _mm256_setzero_ps();
  for (long i = 0; i < n; i += 8)
    sum = _mm256_fmadd_ps(_mm256_loadu_ps(a + i), _mm256_loadu_ps(b + i), sum);
  __m128 half = _mm_add_ps(_mm256_castps256_ps128(sum), _mm256_extractf128_ps(sum, 1));
  half = _mm_add_ps(half, _mm_movehl_ps(half, half));
  return _mm_cvtss_f32(_mm_add_ss(half, _mm_movehdup_ps(half)));
}
