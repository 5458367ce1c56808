/* Relaxed atomics, among the device's threads or, in _system, with the host too. */
#pragma once

#define __WEBREF_ATOMIC(name, builtin, scope)                                                                \
  template <class T> __WEBREF_DEVICE T name(T *address, decltype(T()) value) {                               \
    return builtin(address, value, __ATOMIC_RELAXED, scope);                                                 \
  }
#define __WEBREF_ATOMICS(suffix, scope)                                                                      \
  __WEBREF_ATOMIC(atomicAdd##suffix, __hip_atomic_fetch_add, scope)                                          \
  __WEBREF_ATOMIC(atomicSub##suffix, __hip_atomic_fetch_sub, scope)                                          \
  __WEBREF_ATOMIC(atomicMin##suffix, __hip_atomic_fetch_min, scope)                                          \
  __WEBREF_ATOMIC(atomicMax##suffix, __hip_atomic_fetch_max, scope)                                          \
  __WEBREF_ATOMIC(atomicAnd##suffix, __hip_atomic_fetch_and, scope)                                          \
  __WEBREF_ATOMIC(atomicOr##suffix, __hip_atomic_fetch_or, scope)                                            \
  __WEBREF_ATOMIC(atomicXor##suffix, __hip_atomic_fetch_xor, scope)                                          \
  __WEBREF_ATOMIC(atomicExch##suffix, __hip_atomic_exchange, scope)                                          \
  template <class T> __WEBREF_DEVICE T atomicCAS##suffix(T *address, decltype(T()) old, decltype(T()) value) { \
    __hip_atomic_compare_exchange_strong(address, &old, value, __ATOMIC_RELAXED, __ATOMIC_RELAXED, scope);   \
    return old;                                                                                              \
  }

__WEBREF_ATOMICS(, __HIP_MEMORY_SCOPE_AGENT)
__WEBREF_ATOMICS(_system, __HIP_MEMORY_SCOPE_SYSTEM)

__WEBREF_DEVICE unsigned atomicInc(unsigned *address, unsigned most) {
  return __builtin_amdgcn_atomic_inc32(address, most, __ATOMIC_RELAXED, "agent");
}
__WEBREF_DEVICE unsigned atomicDec(unsigned *address, unsigned most) {
  return __builtin_amdgcn_atomic_dec32(address, most, __ATOMIC_RELAXED, "agent");
}
