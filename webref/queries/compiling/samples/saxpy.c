void saxpy(float *restrict y, const float *x, float a, long n) {
  for (long i = 0; i < n; i++)
    y[i] += a * x[i];
}
