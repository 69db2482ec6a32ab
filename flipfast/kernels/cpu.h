/* Which instruction sets this build has, and which of them this processor runs. */
#ifndef FLIPFAST_CPU_H
#define FLIPFAST_CPU_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "The kernels read packed boards as little-endian words. Other machines get the pure-Python backend."
#endif

enum { PORTABLE, AVX2, NEON };

#if defined(__GNUC__)
#define INLINE static inline __attribute__((always_inline))
#define THREAD_LOCAL __thread
#define prefetch(address) __builtin_prefetch((const void *)(address))
#define UNROLLED _Pragma("GCC unroll 8")
#define UNROLLED_TWICE _Pragma("GCC unroll 2")
#define count_bits(word) ((uint32_t)__builtin_popcountll(word))
#else
#define INLINE static __forceinline
#define THREAD_LOCAL __declspec(thread)
#define prefetch(address)
#define UNROLLED
#define UNROLLED_TWICE
INLINE uint32_t count_bits(uint64_t word) {
    word -= word >> 1 & 0x5555555555555555;
    word = (word & 0x3333333333333333) + (word >> 2 & 0x3333333333333333);
    return (uint32_t)((word + (word >> 4) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56);
}
#endif

/* For a loop of look-ups, which GCC makes twice as slow by packing what it has loaded into vectors. */
#if defined(__GNUC__) && !defined(__clang__)
#define SCALAR __attribute__((optimize("no-tree-vectorize")))
#else
#define SCALAR
#endif

/* A function marked TARGET_AVX2 may be called only once cpu_runs(AVX2) has said so. */
#if defined(__x86_64__) && defined(__GNUC__)
#define HAVE_AVX2
#define TARGET_AVX2 __attribute__((target("avx2,bmi2,popcnt")))
#define cpu_has_avx2() (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
#elif defined(_M_X64) && !defined(_M_ARM64EC)
#include <windows.h>
#define HAVE_AVX2
#define TARGET_AVX2
#define cpu_has_avx2() IsProcessorFeaturePresent(PF_AVX2_INSTRUCTIONS_AVAILABLE)
#else
#define TARGET_AVX2
#define cpu_has_avx2() 0
#endif

#if defined(__aarch64__)
#define HAVE_NEON /* part of the base architecture, so plain loops are vectorised with it too */
#endif

/* The position of the lowest bit of a word that is not 0. */
INLINE uint32_t lowest_bit(uint64_t word) { return count_bits(~word & (word - 1)); }

static int cpu_runs(int isa) {
#ifdef HAVE_NEON
    if (isa == NEON) return 1;
#endif
    return isa == PORTABLE || (isa == AVX2 && cpu_has_avx2());
}

#endif
