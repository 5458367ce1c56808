/* Votes and shuffles. The forms in _sync take a mask of lanes, and do not check it. */
#pragma once

/* webref defines this for the chosen processor and wave size. */
constexpr int warpSize = __WEBREF_WAVE_SIZE;

__WEBREF_DEVICE unsigned __lane_id() {
  unsigned low = __builtin_amdgcn_mbcnt_lo(~0u, 0);
  return warpSize == 32 ? low : __builtin_amdgcn_mbcnt_hi(~0u, low);
}

__WEBREF_DEVICE unsigned long long __ballot(int vote) {
#if __WEBREF_WAVE_SIZE == 32
  return __builtin_amdgcn_ballot_w32(vote);
#else
  return __builtin_amdgcn_ballot_w64(vote);
#endif
}
__WEBREF_DEVICE unsigned long long __activemask() { return __ballot(1); }
__WEBREF_DEVICE int __any(int vote) { return __ballot(vote) != 0; }
__WEBREF_DEVICE int __all(int vote) { return __ballot(!vote) == 0; }
__WEBREF_DEVICE unsigned long long __ballot_sync(unsigned long long mask, int vote) { return __ballot(vote) & mask; }
__WEBREF_DEVICE int __any_sync(unsigned long long mask, int vote) { return __ballot_sync(mask, vote) != 0; }
__WEBREF_DEVICE int __all_sync(unsigned long long mask, int vote) { return __ballot_sync(mask, !vote) == 0; }

template <class T> __WEBREF_DEVICE T __webref_from_lane(T value, int lane) {
  int words[(sizeof(T) + 3) / 4] = {};
  __builtin_memcpy(words, &value, sizeof(T));
  for (int &word : words) word = __builtin_amdgcn_ds_bpermute(lane << 2, word);
  __builtin_memcpy(&value, words, sizeof(T));
  return value;
}

/* `width` lanes form a group. A lane whose source lies outside its group keeps its own value. */
template <class T> __WEBREF_DEVICE T __shfl(T value, int source, int width = warpSize) {
  return __webref_from_lane(value, (__lane_id() & -width) + (source & (width - 1)));
}
template <class T> __WEBREF_DEVICE T __shfl_up(T value, unsigned distance, int width = warpSize) {
  unsigned lane = __lane_id();
  return __webref_from_lane(value, (lane & (width - 1)) < distance ? lane : lane - distance);
}
template <class T> __WEBREF_DEVICE T __shfl_down(T value, unsigned distance, int width = warpSize) {
  unsigned lane = __lane_id();
  return __webref_from_lane(value, (lane & (width - 1)) + distance < width ? lane + distance : lane);
}
/* This one may also read from an earlier group. */
template <class T> __WEBREF_DEVICE T __shfl_xor(T value, int bits, int width = warpSize) {
  int lane = __lane_id(), other = lane ^ bits;
  return __webref_from_lane(value, other < (lane & -width) + width ? other : lane);
}

#define __WEBREF_SYNC(shuffle)                                                                               \
  template <class T> __WEBREF_DEVICE T shuffle##_sync(unsigned long long, T value, int by, int width = warpSize) { \
    return shuffle(value, by, width);                                                                        \
  }
__WEBREF_SYNC(__shfl)
__WEBREF_SYNC(__shfl_up)
__WEBREF_SYNC(__shfl_down)
__WEBREF_SYNC(__shfl_xor)
