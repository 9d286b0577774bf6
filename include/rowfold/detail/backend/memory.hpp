// Loads, stores and atomics that tell a GPU how the data will be used.
#pragma once

#include <rowfold/detail/backend/gpu.hpp>
#include <rowfold/detail/core/scalars.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <cstring>
#include <type_traits>

namespace rowfold::detail {

enum class Reuse {
  likely,
  never,  ///< It should leave the caches first.
};

#ifdef __CUDA_ARCH__
// NOLINTBEGIN(bugprone-macro-parentheses)
#define ROWFOLD_DETAIL_LOAD(kind, places, ...)                                      \
  if constexpr (reuse == Reuse::never) {                                            \
    asm volatile("ld.global.cs." kind " " places ";" : __VA_ARGS__ : "l"(address)); \
  } else {                                                                          \
    asm volatile("ld.global." kind " " places ";" : __VA_ARGS__ : "l"(address));    \
  }
// NOLINTEND(bugprone-macro-parentheses)

/// Not __ldg, whose data nothing may write for as long as the kernel lives. One that is launched
/// early lives while the kernel before it still writes.
template <Reuse reuse, class Word>
__device__ __forceinline__ Word load_word(const Word* address) {
  std::conditional_t<sizeof(Word) == 1, unsigned, Word> word;
  if constexpr (sizeof(Word) == 16) {
    ROWFOLD_DETAIL_LOAD("v4.b32", "{%0, %1, %2, %3}, [%4]", "=r"(word.x), "=r"(word.y),
                        "=r"(word.z), "=r"(word.w))
  } else if constexpr (sizeof(Word) == 8) {
    ROWFOLD_DETAIL_LOAD("b64", "%0, [%1]", "=l"(word))
  } else if constexpr (sizeof(Word) == 4) {
    ROWFOLD_DETAIL_LOAD("b32", "%0, [%1]", "=r"(word))
  } else if constexpr (sizeof(Word) == 2) {
    ROWFOLD_DETAIL_LOAD("u16", "%0, [%1]", "=h"(word))
  } else {
    ROWFOLD_DETAIL_LOAD("u8", "%0, [%1]", "=r"(word))
  }
  return static_cast<Word>(word);
}
#undef ROWFOLD_DETAIL_LOAD
#endif

/// Reads global memory in the widest words that T's alignment allows.
template <Reuse reuse = Reuse::likely, class T>
KOKKOS_FORCEINLINE_FUNCTION T load(const T& source) {
#ifdef __CUDA_ARCH__
  using Word = std::conditional_t<
      alignof(T) % 16 == 0, int4,
      std::conditional_t<
          alignof(T) == 8, long long,
          std::conditional_t<alignof(T) == 4, int,
                             std::conditional_t<alignof(T) == 2, unsigned short, unsigned char>>>>;
  Word words[sizeof(T) / sizeof(Word)];
  ROWFOLD_UNROLL
  for (unsigned i = 0; i < sizeof(T) / sizeof(Word); ++i) {
    words[i] = load_word<reuse>(reinterpret_cast<const Word*>(&source) + i);
  }
  T value;
  memcpy(&value, words, sizeof(T));
  return value;
#else
  return source;
#endif
}

/// Reads what another warp of this kernel wrote before a memory fence.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T load_fresh(const T& source) {
#ifdef ROWFOLD_DETAIL_DEVICE_PASS
  using Word = std::conditional_t<alignof(T) % 4 == 0, int, char>;
  Word words[sizeof(T) / sizeof(Word)];
  ROWFOLD_UNROLL
  for (unsigned i = 0; i < sizeof(T) / sizeof(Word); ++i) {
    words[i] = reinterpret_cast<const volatile Word*>(&source)[i];
  }
  T value;
  memcpy(&value, words, sizeof(T));
  return value;
#else
  return source;
#endif
}

/// Makes earlier writes visible, adds one to the counter, and returns what it held. A full fence
/// would also empty the L1 cache.
KOKKOS_FORCEINLINE_FUNCTION unsigned publish_and_count(unsigned& counter) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700
  unsigned before;
  asm volatile("atom.release.gpu.add.u32 %0, [%1], 1;" : "=r"(before) : "l"(&counter) : "memory");
  return before;
#else
  Kokkos::memory_fence();
  return Kokkos::atomic_fetch_add(&counter, 1U);
#endif
}

/// Lets this thread see what was published by those whose counts it has seen.
KOKKOS_FORCEINLINE_FUNCTION void acquire_published() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900 && CUDART_VERSION >= 12080
  asm volatile("fence.acquire.gpu;" ::: "memory");
#elif defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700
  asm volatile("fence.acq_rel.gpu;" ::: "memory");
#else
  Kokkos::memory_fence();
#endif
}

KOKKOS_FORCEINLINE_FUNCTION void prefetch([[maybe_unused]] const void* address) {
#if defined(__CUDA_ARCH__)
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
#elif !defined(ROWFOLD_DETAIL_DEVICE_PASS)
  __builtin_prefetch(address);
#endif
}

/// Keeps the compiler from working a pointer out afresh for each element reached through it.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T* as_base(T* pointer) {
#ifdef __CUDA_ARCH__
  asm("" : "+l"(pointer));
#endif
  return pointer;
}

/// Keeps the compiler from moving the work on a number: the loads behind it to where it is used,
/// or what follows from it out of a loop.
template <class Number>
KOKKOS_FORCEINLINE_FUNCTION Number pinned(Number number) {
#ifdef __CUDA_ARCH__
  if constexpr (sizeof(Number) == 8) {
    asm volatile("" : "+l"(number));
  } else {
    asm volatile("" : "+r"(number));
  }
#endif
  return number;
}

/// The element `count` steps of `bytes` past `base`. Left to itself, nvcc may widen the step
/// outside a loop, and then take four instructions for what one does.
template <class T, class Count>
KOKKOS_FORCEINLINE_FUNCTION const T& stepped(const T* base, Count count, int bytes = sizeof(T)) {
#ifdef __CUDA_ARCH__
  if constexpr (std::is_same_v<Count, int>) {
    asm("mad.wide.s32 %0, %1, %2, %0;" : "+l"(base) : "r"(count), "r"(bytes));
    return *base;
  } else
#endif
  {
    return *reinterpret_cast<const T*>(reinterpret_cast<const char*>(base) +
                                       std::int64_t{count} * bytes);
  }
}

/// The same where neither number is negative. A GPU then needs one instruction in any case.
template <class T, class Count>
KOKKOS_FORCEINLINE_FUNCTION const T& ahead_of(const T* base, Count count, int bytes = sizeof(T)) {
#ifdef ROWFOLD_DETAIL_DEVICE_PASS
  const auto steps = static_cast<std::uint64_t>(static_cast<std::make_unsigned_t<Count>>(count));
  return *reinterpret_cast<const T*>(reinterpret_cast<const char*>(base) +
                                     steps * static_cast<unsigned>(bytes));
#else
  return stepped(base, count, bytes);
#endif
}

/// Tells the compiler that a pointer is into level-0 scratch, which has faster instructions.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T* in_scratch(void* address) {
#ifdef __CUDA_ARCH__
  return static_cast<T*>(__cvta_shared_to_generic(__cvta_generic_to_shared(address)));
#else
  return static_cast<T*>(address);
#endif
}

/// Starts a copy into scratch that holds no register while it waits. See `await_copies`.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION void start_copy(T& scratch, const T& source) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  if constexpr (sizeof(T) == alignof(T) && sizeof(T) >= 4 && sizeof(T) <= 16) {
    const auto target = static_cast<unsigned>(__cvta_generic_to_shared(&scratch));
    asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(target), "l"(&source),
                 "n"(sizeof(T)));
  } else
#endif
  {
    scratch = source;
  }
}

KOKKOS_FORCEINLINE_FUNCTION void await_copies() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_all;" ::: "memory");
#endif
}

/// For a word that only the lanes of one warp touch.
KOKKOS_FORCEINLINE_FUNCTION void set_bits_in_warp(unsigned& word, unsigned bits) {
#ifdef ROWFOLD_DETAIL_DEVICE_PASS
  atomicOr(&word, bits);
#else
  word |= bits;
#endif
}

template <class Word>
KOKKOS_FORCEINLINE_FUNCTION Word set_bits_atomically(Word& word, Word bits) {
#ifdef __CUDA_ARCH__
  return atomicOr(&word, bits);  // As in add_atomically, for a word in scratch.
#else
  return Kokkos::atomic_fetch_or(&word, bits);
#endif
}

/// A complex number is added part by part, since Kokkos would take a lock for the whole.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION void add_atomically(T& target, const T& term) {
  if constexpr (is_complex<T>) {
    add_atomically(target.real(), term.real());
    add_atomically(target.imag(), term.imag());
#ifdef __CUDA_ARCH__
  } else if constexpr (std::is_same_v<T, float> || std::is_same_v<T, double> ||
                       std::is_same_v<T, int>) {
    atomicAdd(&target, term);  // Unlike Kokkos::atomic_add, it can see that a target is in scratch.
#endif
  } else {
    Kokkos::atomic_add(&target, term);
  }
}

}  // namespace rowfold::detail
