/* Counts the numbers in a range: a plain loop, compiled once more for wider vectors. */
#ifndef FLIPFAST_COUNT_H
#define FLIPFAST_COUNT_H

#include "cpu.h"

INLINE size_t count_plain(const int32_t *numbers, size_t count, int32_t low, int32_t high) {
    uint32_t total = 0;
    for (size_t n = 0; n < count; n++) total += (numbers[n] >= low) & (numbers[n] <= high);
    return total;
}

TARGET_AVX2 static size_t count_avx2(const int32_t *numbers, size_t count, int32_t low, int32_t high) {
    return count_plain(numbers, count, low, high);
}

static size_t count_in_range(int isa, const int32_t *numbers, size_t count, int32_t low, int32_t high) {
    return isa == AVX2 ? count_avx2(numbers, count, low, high) : count_plain(numbers, count, low, high);
}

#endif
