/* Which instruction sets this build has, and which of them this processor runs. */
#pragma once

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

/* A function marked TARGET_AVX2 may be called only once cpu_runs(AVX2) has said so. It may use these four extensions,
 * so all four are checked. MSVC allows any intrinsic in any function, and needs no mark. */
#if defined(__x86_64__) && (defined(__GNUC__) || defined(__clang__))
#define TARGET_AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))
#else
#define TARGET_AVX2
#endif

#if defined(_MSC_VER) && defined(_M_X64) && !defined(_M_ARM64EC)
#include <immintrin.h>
#include <intrin.h> /* not <windows.h>, whose many names collide with ours */
#define HAVE_AVX2
static int cpu_has_avx2(void) {
    enum { POPCNT = 1 << 23, OSXSAVE = 1 << 27, AVX = 1 << 28, BASIC = POPCNT | OSXSAVE | AVX }; /* in leaf 1, ECX */
    enum { BMI1 = 1 << 3, AVX2_BIT = 1 << 5, BMI2 = 1 << 8, LATER = BMI1 | AVX2_BIT | BMI2 };    /* in leaf 7, EBX */
    int highest[4], basic[4], later[4];
    __cpuid(highest, 0);
    __cpuid(basic, 1);
    if (highest[0] < 7 || (basic[2] & BASIC) != BASIC) return 0;
    __cpuidex(later, 7, 0);
    /* Bits 1 and 2 of XCR0 say that the system saves the vector registers when it switches threads. */
    return (later[1] & LATER) == LATER && (_xgetbv(0) & 6) == 6;
}
#elif defined(__x86_64__) && defined(__GNUC__)
#define HAVE_AVX2
static int cpu_has_avx2(void) {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2") &&
           __builtin_cpu_supports("popcnt");
}
#else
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
