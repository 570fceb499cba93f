/*
 * Short strings, eight bytes at a time. The C library goes byte by byte, and the engine leaves wasm
 * for every memory.copy, which takes longer than a short copy itself.
 */
#ifndef SPL_SPEED_BYTES_H
#define SPL_SPEED_BYTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define SPL_LONGEST_OWN_COPY 128

typedef uint64_t __attribute__((may_alias, aligned(1))) spl_word;
typedef uint32_t __attribute__((may_alias, aligned(1))) spl_half_word;

#define SPL_AT(type, bytes, offset) (*(type *)((const char *)(bytes) + (offset)))

/* As memcpy. The last piece overlaps the one before it, so there is no loop over a remainder. */
static inline void spl_copy(void *to, const void *from, size_t size) {
    if (size > SPL_LONGEST_OWN_COPY || __builtin_constant_p(size)) {
        memcpy(to, from, size);
    } else if (size >= sizeof(spl_word)) {
        size_t last = size - sizeof(spl_word);
#pragma nounroll
        for (size_t offset = 0; offset < last; offset += sizeof(spl_word)) {
            SPL_AT(spl_word, to, offset) = SPL_AT(const spl_word, from, offset);
        }
        SPL_AT(spl_word, to, last) = SPL_AT(const spl_word, from, last);
    } else if (size >= sizeof(spl_half_word)) {
        size_t last = size - sizeof(spl_half_word);
        SPL_AT(spl_half_word, to, 0) = SPL_AT(const spl_half_word, from, 0);
        SPL_AT(spl_half_word, to, last) = SPL_AT(const spl_half_word, from, last);
    } else if (size > 0) {
        SPL_AT(char, to, 0) = SPL_AT(const char, from, 0);
        SPL_AT(char, to, size / 2) = SPL_AT(const char, from, size / 2);
        SPL_AT(char, to, size - 1) = SPL_AT(const char, from, size - 1);
    }
}

/* A word that holds the last eight bytes, or all of them if there are fewer. */
static inline SPL_INLINED uint64_t spl_last_word(const char *text, size_t size) {
    if (size >= sizeof(spl_word)) {
        return SPL_AT(const spl_word, text, size - sizeof(spl_word));
    }
    if (size >= sizeof(spl_half_word)) {
        uint64_t first = SPL_AT(const spl_half_word, text, 0);
        return first << 32 | SPL_AT(const spl_half_word, text, size - sizeof(spl_half_word));
    }
    const uint8_t *bytes = (const uint8_t *)text;
    return size > 0 ? (uint32_t)(bytes[0] << 16 | bytes[size / 2] << 8 | bytes[size - 1]) : 0;
}

static inline SPL_INLINED bool spl_are_equal(const char *left, const char *right, size_t size) {
    for (size_t offset = 0; offset + sizeof(spl_word) < size; offset += sizeof(spl_word)) {
        if (SPL_AT(const spl_word, left, offset) != SPL_AT(const spl_word, right, offset)) {
            return false;
        }
    }
    return spl_last_word(left, size) == spl_last_word(right, size);
}

static inline size_t spl_common_prefix(const char *left, const char *right, size_t most) {
    size_t size = 0;
    while (size + sizeof(spl_word) <= most &&
           SPL_AT(const spl_word, left, size) == SPL_AT(const spl_word, right, size)) {
        size += sizeof(spl_word);
    }
    while (size < most && left[size] == right[size]) {
        size++;
    }
    return size;
}

/* Below, at or above 0, as memcmp, for two texts whose first `common` bytes alone are the same. */
static inline int spl_order_after(size_t common, const char *left, size_t left_size,
                                  const char *right, size_t right_size) {
    if (common < left_size && common < right_size) {
        return (uint8_t)left[common] - (uint8_t)right[common];
    }
    return (left_size > right_size) - (left_size < right_size);
}

static inline uint64_t spl_stir(uint64_t word) {
    const uint64_t golden_ratio = 0x9E3779B97F4A7C15;
    word *= golden_ratio;
    return word ^ word >> 32;
}

static inline uint32_t spl_hash_short(const char *text, size_t size, uint32_t seed) {
    uint64_t hash = spl_stir(seed + (uint64_t)size);
#pragma nounroll
    for (size_t offset = 0; offset + sizeof(spl_word) < size; offset += sizeof(spl_word)) {
        hash = spl_stir(hash ^ SPL_AT(const spl_word, text, offset));
    }
    /* Twice, since a table uses the lowest bits, and one stir brings only a few bytes to those. */
    return (uint32_t)spl_stir(spl_stir(hash ^ spl_last_word(text, size)));
}

/* As strspn, which would first make a bitmap of `set`. A constant one folds into a test of bits. */
static inline size_t spl_span(const char *text, const char *set) {
    size_t size = 0;
    while (text[size] != '\0' && strchr(set, text[size]) != NULL) {
        size++;
    }
    return size;
}

/* As memchr. */
static inline const char *spl_find_byte(const char *text, uint8_t wanted, size_t size) {
    const uint64_t low_bits = 0x0101010101010101;
    const char *end = text + size;
    for (; end - text >= (ptrdiff_t)sizeof(spl_word); text += sizeof(spl_word)) {
        uint64_t difference = SPL_AT(const spl_word, text, 0) ^ (wanted * low_bits);
        uint64_t zero_bytes = (difference - low_bits) & ~difference & (low_bits << 7);
        if (zero_bytes != 0) {
            return text + __builtin_ctzll(zero_bytes) / 8;
        }
    }
    for (; text < end; text++) {
        if ((uint8_t)*text == wanted) {
            return text;
        }
    }
    return NULL;
}

#endif
