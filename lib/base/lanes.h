/* Sixteen bytes at a time. SSE2 and NEON are part of their architectures, so they need no
 * choice at run time; for other processors the compiler spells the vectors out.
 *
 * C's comparisons work on lanes, as signed bytes, and give all ones or all zeros in each. */
#ifndef UPLIFTER_BASE_LANES_H
#define UPLIFTER_BASE_LANES_H

#include <stdint.h>

#include "base/str.h"

#if defined(__SSE2__)
#include <emmintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

enum { LANES = 16, LANES_ALL = 0xFFFF, LANES_BLOCK = 64 };

typedef signed char lanes __attribute__((vector_size(LANES)));

static inline lanes lanes_load(const char *bytes)
{
    lanes loaded;
    memcpy(&loaded, bytes, sizeof loaded);
    return loaded;
}

/* A bit for each lane of a comparison, the first lane's lowest. */
static inline uint32_t lanes_bits(lanes answers)
{
#if defined(__SSE2__)
    return (uint32_t)_mm_movemask_epi8((__m128i)answers);
#elif defined(__aarch64__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
    const uint8x16_t weights = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    uint8x16_t bits = vandq_u8((uint8x16_t)answers, weights);
    return vaddv_u8(vget_low_u8(bits)) | (uint32_t)vaddv_u8(vget_high_u8(bits)) << 8;
#else
    uint32_t bits = 0;
    for (int i = 0; i < LANES; i++)
        bits |= (uint32_t)(answers[i] & 1) << i;
    return bits;
#endif
}

/* Plain text, in JSON and in a table, is ASCII without controls, quotes and backslashes. The rest
 * is special. Flipping one bit moves the quote next to the controls. */
static inline lanes lanes_plain(const char *at)
{
    lanes bytes = lanes_load(at);
    return (lanes)(((bytes ^ ('"' ^ ' ')) > ' ') & ~(bytes == '\\'));
}

/* Returns what follows if the text at `at` opens with `same`, else NULL. Reads up to LANES bytes
 * past the first difference, or the end of `same`. */
static inline const char *lanes_skip_same(const char *at, struct str same)
{
    for (size_t done = 0; done < same.len; done += LANES) {
        uint32_t equal = lanes_bits(lanes_load(at + done) == lanes_load(same.ptr + done));
        if (equal != LANES_ALL)
            return done + (size_t)__builtin_ctz(~equal) >= same.len ? at + same.len : NULL;
    }
    return at + same.len;
}

/* Passes over digits, LANES of them at most. */
static inline const char *lanes_skip_digits(const char *at)
{
    lanes bytes = lanes_load(at);
    return at + __builtin_ctz(~lanes_bits((bytes >= '0') & (bytes <= '9')));
}

/* A bit for each special byte among the next 64. */
static inline uint64_t lanes_specials_in_block(const char *block)
{
    uint32_t low = lanes_bits(lanes_plain(block)) | lanes_bits(lanes_plain(block + 16)) << 16;
    uint32_t high = lanes_bits(lanes_plain(block + 32)) | lanes_bits(lanes_plain(block + 48)) << 16;
    return ~(low | (uint64_t)high << 32);
}

/* The first special byte, from which LANES_BLOCK must be readable. Kernel names are long, so this
 * tests a whole block at a time. */
static inline const char *lanes_skip_plain(const char *at)
{
    while (lanes_bits(lanes_plain(at) & lanes_plain(at + 16) & lanes_plain(at + 32) &
                      lanes_plain(at + 48)) == LANES_ALL)
        at += LANES_BLOCK;
    return at + __builtin_ctzll(lanes_specials_in_block(at));
}

#endif
