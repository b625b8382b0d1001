/* A block of 64 bytes becomes a few masks, with a bit for each byte. A running exclusive or over
 * the quotes then tells which bytes lie inside strings, and the braces outside them are counted.
 * (The idea is from Langdale and Lemire, "Parsing Gigabytes of JSON per Second".)
 *
 * One stray quote would turn all that follows inside out. But then the next key's opening quote
 * seems to close a string and is followed by a letter, which no true closing quote is. That one
 * check finds the damage within the object that has it.
 *
 * Only the masks depend on the instruction set. The loop over them is written once, and inlined
 * into each variant. */
#include "json/scan.h"

#include <endian.h>
#include <string.h>

#define INLINE static inline __attribute__((always_inline))
#define UNLIKELY(condition) __builtin_expect((condition) != 0, 0)

struct masks {
    uint64_t quote, backslash, open, close;
    uint64_t separator; /* what may follow a string: space, control, comma, colon, } and ] */
};

/* The bytes that follow an odd run of backslashes. *carry says whether the first does. */
static uint64_t escaped_bytes(uint64_t backslashes, uint64_t *carry)
{
    uint64_t escaped = *carry;
    *carry = 0;
    for (backslashes &= ~escaped; backslashes; backslashes &= ~escaped) {
        uint64_t first = backslashes & -backslashes;
        escaped |= first << 1;
        *carry = first >> 63;
        backslashes ^= first;
    }
    return escaped;
}

/* The bit of the brace that leaves nothing open, or 0. */
INLINE uint64_t last_brace(uint64_t opens, uint64_t closes, int depth)
{
    for (; closes; closes &= closes - 1) {
        uint64_t close = closes & -closes;
        if (--depth + __builtin_popcountll(opens & (close - 1)) == 0)
            return close;
    }
    return 0;
}

INLINE enum scan_result scan_blocks(const char *text, size_t len, struct scan *scan,
                                    struct masks (*classify)(const char *),
                                    uint64_t (*running_xor)(uint64_t))
{
    size_t limit = len < SCAN_MAX_BYTES ? len : SCAN_MAX_BYTES;
    uint64_t escape_carry = 0, string_carry = 0, closed_carry = 0;
    size_t first_backslash = SIZE_MAX;
    int depth = 0;
    for (size_t at = 0; at < limit; at += 64) {
        struct masks masks = classify(text + at);
        if (UNLIKELY(masks.backslash | escape_carry)) {
            if (first_backslash == SIZE_MAX)
                first_backslash = at + (size_t)__builtin_ctzll(masks.backslash);
            masks.quote &= ~escaped_bytes(masks.backslash, &escape_carry);
        }
        scan->quotes[at / 64] = masks.quote;

        uint64_t inside = running_xor(masks.quote) ^ string_carry;
        uint64_t closed = masks.quote & ~inside;
        uint64_t misfits = (closed << 1 | closed_carry) & ~masks.separator;
        uint64_t opens = masks.open & ~inside, closes = masks.close & ~inside;
        int closings = __builtin_popcountll(closes);
        uint64_t last = closings >= depth ? last_brace(opens, closes, depth) : 0;
        if (last) {
            scan->len = at + (size_t)__builtin_ctzll(last) + 1;
            scan->escapes = first_backslash < scan->len;
            return misfits & (last - 1) ? SCAN_UNSURE : SCAN_FOUND;
        }
        if (UNLIKELY(misfits) || UNLIKELY(depth > SCAN_MAX_DEPTH))
            return SCAN_UNSURE;
        if (UNLIKELY(masks.separator == UINT64_MAX) && at + 64 <= len)
            return SCAN_UNSURE; /* a hole of zeros, perhaps */
        depth += __builtin_popcountll(opens) - closings;
        string_carry = -(inside >> 63);
        closed_carry = closed >> 63;
    }
    return len < SCAN_MAX_BYTES ? SCAN_SHORT : SCAN_UNSURE;
}

/* Portable: eight bytes in a word, each answer in a byte's top bit. */

#define EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))

INLINE uint64_t bytes_below(uint64_t word, unsigned limit)
{
    return ~(((word & EACH_BYTE(0x7F)) + EACH_BYTE(0x80 - limit)) | word) & EACH_BYTE(0x80);
}

INLINE uint64_t bytes_equal(uint64_t word, unsigned byte)
{
    return bytes_below(word ^ EACH_BYTE(byte), 1);
}

INLINE uint64_t top_bits(uint64_t word)
{
    return word * UINT64_C(0x0002040810204081) >> 56;
}

INLINE struct masks classify_portable(const char *block)
{
    struct masks masks = {0};
    for (int at = 0; at < 64; at += 8) {
        uint64_t word;
        memcpy(&word, block + at, sizeof word);
        word = le64toh(word);
        uint64_t separator = bytes_below(word, ' ' + 1) | bytes_equal(word, ',') |
                             bytes_equal(word, ':') | bytes_equal(word | EACH_BYTE(0x20), '}');
        masks.quote |= top_bits(bytes_equal(word, '"')) << at;
        masks.backslash |= top_bits(bytes_equal(word, '\\')) << at;
        masks.open |= top_bits(bytes_equal(word, '{')) << at;
        masks.close |= top_bits(bytes_equal(word, '}')) << at;
        masks.separator |= top_bits(separator) << at;
    }
    return masks;
}

INLINE uint64_t running_xor_portable(uint64_t bits)
{
    bits ^= bits << 1;
    bits ^= bits << 2;
    bits ^= bits << 4;
    bits ^= bits << 8;
    bits ^= bits << 16;
    return bits ^ bits << 32;
}

enum scan_result scan_portable(const char *text, size_t len, struct scan *scan)
{
    return scan_blocks(text, len, scan, classify_portable, running_xor_portable);
}

#if defined(__x86_64__)

#include <immintrin.h>

#define AVX2 __attribute__((target("avx2,bmi,popcnt,pclmul")))

AVX2 INLINE __m256i equal_avx2(__m256i bytes, char byte)
{
    return _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(byte));
}

/* Controls become spaces and ] becomes }. The four that are left differ in their low nibble. */
AVX2 INLINE __m256i separators_avx2(__m256i bytes)
{
    __m256i space = _mm256_set1_epi8(' ');
    __m256i folded = _mm256_or_si256(_mm256_max_epu8(bytes, space), space);
    __m256i by_nibble = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(' ', 0, 0, 0, 0, 0, 0, 0, 0, 0, ':', 0, ',', '}', 0, 0));
    return _mm256_cmpeq_epi8(_mm256_shuffle_epi8(by_nibble, folded), folded);
}

AVX2 INLINE uint64_t mask_avx2(__m256i low, __m256i high)
{
    return (uint32_t)_mm256_movemask_epi8(low) | (uint64_t)_mm256_movemask_epi8(high) << 32;
}

AVX2 INLINE struct masks classify_avx2(const char *block)
{
    __m256i low = _mm256_loadu_si256((const void *)block);
    __m256i high = _mm256_loadu_si256((const void *)(block + 32));
    return (struct masks){
        .quote = mask_avx2(equal_avx2(low, '"'), equal_avx2(high, '"')),
        .backslash = mask_avx2(equal_avx2(low, '\\'), equal_avx2(high, '\\')),
        .open = mask_avx2(equal_avx2(low, '{'), equal_avx2(high, '{')),
        .close = mask_avx2(equal_avx2(low, '}'), equal_avx2(high, '}')),
        .separator = mask_avx2(separators_avx2(low), separators_avx2(high)),
    };
}

/* A carry-less product with all ones. */
AVX2 INLINE uint64_t running_xor_avx2(uint64_t bits)
{
    return (uint64_t)_mm_cvtsi128_si64(
        _mm_clmulepi64_si128(_mm_cvtsi64_si128((long long)bits), _mm_set1_epi8(-1), 0));
}

AVX2 static enum scan_result scan_avx2(const char *text, size_t len, struct scan *scan)
{
    return scan_blocks(text, len, scan, classify_avx2, running_xor_avx2);
}

scan_function *scan_fastest(void)
{
    bool able = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
                __builtin_cpu_supports("popcnt") && __builtin_cpu_supports("pclmul");
    return able ? scan_avx2 : scan_portable;
}

#elif defined(__aarch64__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__

#include <arm_neon.h>

/* vld4q deals the bytes out in turn, so each lane of the four answers makes one nibble. */
INLINE uint64_t mask_neon(uint8x16_t a, uint8x16_t b, uint8x16_t c, uint8x16_t d)
{
    uint8x16_t nibbles = vsriq_n_u8(vsriq_n_u8(d, c, 1), vsriq_n_u8(b, a, 1), 2);
    uint8x16_t doubled = vsriq_n_u8(nibbles, nibbles, 4);
    return vget_lane_u64(vreinterpret_u64_u8(vshrn_n_u16(vreinterpretq_u16_u8(doubled), 4)), 0);
}

INLINE uint64_t equal_neon(uint8x16x4_t bytes, uint8_t byte)
{
    uint8x16_t wanted = vdupq_n_u8(byte);
    return mask_neon(vceqq_u8(bytes.val[0], wanted), vceqq_u8(bytes.val[1], wanted),
                     vceqq_u8(bytes.val[2], wanted), vceqq_u8(bytes.val[3], wanted));
}

INLINE uint8x16_t separators_neon(uint8x16_t bytes)
{
    uint8x16_t blank = vcleq_u8(bytes, vdupq_n_u8(' '));
    uint8x16_t closer = vceqq_u8(vorrq_u8(bytes, vdupq_n_u8(0x20)), vdupq_n_u8('}'));
    return vorrq_u8(vorrq_u8(blank, closer),
                    vorrq_u8(vceqq_u8(bytes, vdupq_n_u8(',')), vceqq_u8(bytes, vdupq_n_u8(':'))));
}

INLINE struct masks classify_neon(const char *block)
{
    uint8x16x4_t bytes = vld4q_u8((const uint8_t *)block);
    return (struct masks){
        .quote = equal_neon(bytes, '"'),
        .backslash = equal_neon(bytes, '\\'),
        .open = equal_neon(bytes, '{'),
        .close = equal_neon(bytes, '}'),
        .separator = mask_neon(separators_neon(bytes.val[0]), separators_neon(bytes.val[1]),
                               separators_neon(bytes.val[2]), separators_neon(bytes.val[3])),
    };
}

static enum scan_result scan_neon(const char *text, size_t len, struct scan *scan)
{
    return scan_blocks(text, len, scan, classify_neon, running_xor_portable);
}

/* Every 64-bit Arm processor has NEON. */
scan_function *scan_fastest(void)
{
    return scan_neon;
}

#else

scan_function *scan_fastest(void)
{
    return scan_portable;
}

#endif
