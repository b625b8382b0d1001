#include "base/lanes.h"

#if defined(__x86_64__)
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2")))

AVX2 static inline __m256i plain_avx2(const char *at)
{
    __m256i bytes = _mm256_loadu_si256((const void *)at);
    __m256i flipped = _mm256_xor_si256(bytes, _mm256_set1_epi8('"' ^ ' '));
    return _mm256_andnot_si256(_mm256_cmpeq_epi8(bytes, _mm256_set1_epi8('\\')),
                               _mm256_cmpgt_epi8(flipped, _mm256_set1_epi8(' ')));
}

AVX2 static const char *skip_plain_avx2(const char *at)
{
    for (;; at += LANES_BLOCK) {
        __m256i low = plain_avx2(at), high = plain_avx2(at + 32);
        if (_mm256_movemask_epi8(_mm256_and_si256(low, high)) != -1)
            return at + __builtin_ctzll(~((uint32_t)_mm256_movemask_epi8(low) |
                                          (uint64_t)_mm256_movemask_epi8(high) << 32));
    }
}
#endif

const char *lanes_skip_plain(const char *at)
{
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx2"))
        return skip_plain_avx2(at);
#endif
    while (lanes_bits(lanes_plain(at) & lanes_plain(at + 16) & lanes_plain(at + 32) &
                      lanes_plain(at + 48)) == LANES_ALL)
        at += LANES_BLOCK;
    return at + __builtin_ctzll(lanes_specials_in_block(at));
}
