// A scaled sigmoid of four values for each work-item.
kernel void sigmoid(global const float4 *in, global float4 *out, float scale, uint n) {
  size_t i = get_global_id(0);
  if (i < n)
    out[i] = native_recip(1.0f + native_exp(-scale * in[i]));
}
