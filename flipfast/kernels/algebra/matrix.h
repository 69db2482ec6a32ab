/* Multiplies many vectors by a matrix over GF(2), with one table look-up for each byte of a vector. */
#pragma once

#include "cpu.h"

typedef struct {
    const uint64_t *tables; /* for each byte of a vector, 256 entries of `words` words */
    size_t bytes, words;
    size_t in_width, out_width; /* in bytes; a product of 2 bytes is the start of one word */
} matrix;

/* `columns` has 8 * bytes vectors. An entry is the XOR of the columns that its bits pick. */
static void fill_tables(uint64_t *tables, const uint64_t *columns, size_t bytes, size_t words) {
    for (size_t byte = 0; byte < bytes; byte++, tables += 256 * words, columns += 8 * words) {
        memset(tables, 0, 8 * words);
        for (size_t bit = 0; bit < 8; bit++)
            for (size_t entry = 0; entry < (size_t)1 << bit; entry++)
                for (size_t w = 0; w < words; w++)
                    tables[(entry + ((size_t)1 << bit)) * words + w] = tables[entry * words + w] ^ columns[bit * words + w];
    }
}

/* Works out words `first` to `first + count` of one product, in registers. */
INLINE void multiply_words(matrix of, size_t bytes, const uint8_t *vector, const uint64_t *offset, size_t first,
                           size_t count, uint8_t *out) {
    uint64_t sum[4];
    for (size_t w = 0; w < count; w++) sum[w] = offset[first + w];
    for (size_t byte = 0; byte < bytes; byte++)
        for (size_t w = 0; w < count; w++) sum[w] ^= of.tables[(256 * byte + vector[byte]) * of.words + first + w];
    if (of.out_width == 2) memcpy(out, sum, 2);
    else memcpy(out + 8 * first, sum, 8 * count);
}

INLINE void multiply_loop(matrix of, size_t bytes, size_t words, const uint8_t *in, size_t count,
                          const uint64_t *__restrict offset, uint8_t *__restrict out) {
    of.words = words;
    for (size_t n = 0; n < count; n++, in += of.in_width, out += of.out_width) {
        size_t w = 0;
        for (; w + 4 <= words; w += 4) multiply_words(of, bytes, in, offset, w, 4, out);
        for (; w + 2 <= words; w += 2) multiply_words(of, bytes, in, offset, w, 2, out);
        for (; w < words; w++) multiply_words(of, bytes, in, offset, w, 1, out);
    }
}

/* Constant sizes unroll the look-ups, for 5x5, 7x7 and 10x10 among others. */
INLINE void multiply_plain(matrix of, const uint8_t *in, size_t count, const uint64_t *offset, uint8_t *out) {
    if (of.words == 1 && of.bytes == 4) multiply_loop(of, 4, 1, in, count, offset, out);
    else if (of.words == 1 && of.bytes == 7) multiply_loop(of, 7, 1, in, count, offset, out);
    else if (of.words == 1) multiply_loop(of, of.bytes, 1, in, count, offset, out);
    else if (of.words == 2) multiply_loop(of, of.bytes, 2, in, count, offset, out);
    else multiply_loop(of, of.bytes, of.words, in, count, offset, out);
}

TARGET_AVX2 static void multiply_avx2(matrix of, const uint8_t *in, size_t count, const uint64_t *offset,
                                      uint8_t *out) {
    multiply_plain(of, in, count, offset, out);
}

static void multiply(int isa, matrix of, const uint8_t *in, size_t count, const uint64_t *offset, uint8_t *out) {
    if (isa == AVX2) multiply_avx2(of, in, count, offset, out);
    else multiply_plain(of, in, count, offset, out);
}
