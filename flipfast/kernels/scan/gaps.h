/* The parts of a record that may differ in length. Each function returns where its gap ends, or NULL if there is none.
 * They take less than the grammar, `csv` and `json` do, and never more. scan.py has each as a regular expression. */
#pragma once

#include "cpu.h"

/* What a byte may be in a gap. Bytes above 127 are never INSIDE, but any whole UTF-8 character is taken. */
enum { INSIDE = 1, FIRST = 2, NEEDED = 4 };

/* The length of the character of two to four bytes at `p`, or 0 if it is overlong, a surrogate or cut off. */
static size_t utf8_length(const uint8_t *p, const uint8_t *end) {
    size_t length = *p >= 0xf0 ? 4 : *p >= 0xe0 ? 3 : 2;
    if (*p < 0xc2 || *p > 0xf4 || (size_t)(end - p) < length) return 0;
    uint8_t least = *p == 0xe0 ? 0xa0 : *p == 0xf0 ? 0x90 : 0x80;
    uint8_t most = *p == 0xed ? 0x9f : *p == 0xf4 ? 0x8f : 0xbf;
    if (p[1] < least || p[1] > most) return 0;
    for (size_t i = 2; i < length; i++)
        if ((p[i] & 0xc0) != 0x80) return 0;
    return length;
}

/* Steps over the characters that may be inside, and adds their classes to `seen`. */
INLINE const uint8_t *skip_inside(const uint8_t *classes, const uint8_t *p, const uint8_t *end, uint8_t *seen) {
    for (;;) {
        while (p < end && classes[*p] & INSIDE) *seen |= classes[*p++];
        size_t length = p < end && *p >= 0x80 ? utf8_length(p, end) : 0;
        if (!length) return p;
        *seen |= classes[*p];
        p += length;
    }
}

/* Text that starts with a FIRST byte and, if `needs` is NEEDED, holds such a byte. Otherwise it may be empty. */
INLINE const uint8_t *skip_text(const uint8_t *classes, uint8_t needs, const uint8_t *p, const uint8_t *end) {
    uint8_t seen = 0;
    const uint8_t *after = skip_inside(classes, p, end, &seen);
    if (after > p && !(classes[*p] & FIRST)) return NULL;
    return (seen & needs) == needs ? after : NULL;
}

/* Text as above, or a quoted field on one line, which may hold the delimiter and doubled quotes. */
INLINE const uint8_t *skip_csv_field(const uint8_t *classes, const uint8_t *p, const uint8_t *end) {
    if (p == end || *p != '"') return skip_text(classes, 0, p, end);
    for (p++; p < end;) {
        size_t length = *p >= 0x80 ? utf8_length(p, end) : *p >= ' ' || *p == '\t';
        if (!length) return NULL;
        if (*p == '"' && (++p == end || *p != '"')) return p;
        p += length;
    }
    return NULL;
}

INLINE int is_digit(uint8_t byte) { return (uint8_t)(byte - '0') < 10; }
INLINE int is_hex(uint8_t byte) { return is_digit(byte) || (uint8_t)((byte | 0x20) - 'a') < 6; }

/* What stands between the quotes of a JSON string. \uD... may be half a character, and is left to `json`. */
INLINE const uint8_t *skip_json_string(const uint8_t *classes, const uint8_t *p, const uint8_t *end) {
    for (uint8_t seen = 0;;) {
        p = skip_inside(classes, p, end, &seen);
        if (end - p < 2 || *p != '\\') return p;
        if (memchr("\"\\/bfnrt", p[1], 8)) p += 2;
        else if (end - p >= 6 && p[1] == 'u' && is_hex(p[2]) && (p[2] | 0x20) != 'd' && is_hex(p[3]) &&
                 is_hex(p[4]) && is_hex(p[5])) p += 6;
        else return p;
    }
}

INLINE const uint8_t *skip_digits(const uint8_t *p, const uint8_t *end) {
    while (p < end && is_digit(*p)) p++;
    return p;
}

/* null, true, false, or a number with no exponent. */
INLINE const uint8_t *skip_json_scalar(const uint8_t *p, const uint8_t *end) {
    if (end - p >= 4 && (!memcmp(p, "null", 4) || !memcmp(p, "true", 4))) return p + 4;
    if (end - p >= 5 && !memcmp(p, "false", 5)) return p + 5;
    if (p < end && *p == '-') p++;
    if (p == end || !is_digit(*p)) return NULL;
    p = *p == '0' ? p + 1 : skip_digits(p, end);
    return end - p >= 2 && *p == '.' && is_digit(p[1]) ? skip_digits(p + 1, end) : p;
}

#define MAX_LIST_DEPTH 3

INLINE const uint8_t *skip_spaces(const uint8_t *p, const uint8_t *end) {
    while (p < end && *p == ' ') p++;
    return p;
}

/* A scalar, a string with its quotes, or a list of any length. Lists may be nested `depth` deep. */
static const uint8_t *skip_json_value(const uint8_t *classes, int depth, const uint8_t *p, const uint8_t *end) {
    if (p < end && *p == '"') {
        p = skip_json_string(classes, p + 1, end);
        return p < end && *p == '"' ? p + 1 : NULL;
    }
    if (p == end || *p != '[' || !depth) return skip_json_scalar(p, end);
    p = skip_spaces(p + 1, end);
    if (p < end && *p == ']') return p + 1;
    while ((p = skip_json_value(classes, depth - 1, p, end)) && (p = skip_spaces(p, end)) < end) {
        if (*p != ',') return *p == ']' ? p + 1 : NULL;
        p = skip_spaces(p + 1, end);
    }
    return NULL;
}
