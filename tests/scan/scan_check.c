/* Holds the vector code, the portable code and byte-by-byte loops together on random text. It
 * needs nothing but the C library, so that it can be built for another processor. */
#include <stdio.h>
#include <string.h>

#include "base/lanes.h"
#include "base/random.h"
#include "json/scan.h"

enum { TRIALS = 100000, MAX_LEN = 600, PADDING = 128 };

static bool is_separator(char c)
{
    return (unsigned char)c <= ' ' || strchr(",:}]", c);
}

static enum scan_result scan_bytewise(const char *text, size_t len, struct scan *scan)
{
    bool inside = false, escaped = false;
    int depth = 0;
    scan->escapes = false;
    memset(scan->quotes, 0, (len / 64 + 1) * sizeof *scan->quotes);
    for (size_t i = 0; i < len; i++) {
        if (text[i] == '"' && !escaped) {
            scan->quotes[i / 64] |= UINT64_C(1) << i % 64;
            inside = !inside;
            if (!inside && !is_separator(text[i + 1]))
                return SCAN_UNSURE;
        }
        scan->escapes |= text[i] == '\\';
        escaped = text[i] == '\\' && !escaped;
        depth += inside ? 0 : (text[i] == '{') - (text[i] == '}');
        if (depth == 0) {
            scan->len = i + 1;
            return SCAN_FOUND;
        }
    }
    return SCAN_SHORT;
}

static size_t make_text(struct random *random, char *text)
{
    static const char *const pieces[] = {
        "\"key\": ", "\"a{b}\",", "\"\\\"\":", "\"\\\\\"]", "\"\\\\\\\"\\\\\" ",
        "12.5",      "{",         "{}",        "}",         "\n  ",
    };
    size_t len = 0, wanted = random_below(random, MAX_LEN);
    memset(text, 0, MAX_LEN + PADDING);
    text[len++] = '{';
    text[len++] = '{';
    while (len < wanted) {
        const char *piece = pieces[random_below(random, sizeof pieces / sizeof *pieces)];
        while (*piece)
            text[len++] = *piece++;
        if (random_below(random, 60) == 0)
            text[len - 1] = (char)random_below(random, 256);
    }
    return len;
}

static bool same_scan(const struct scan *a, const struct scan *b)
{
    for (size_t i = 0; i < a->len; i++)
        if ((a->quotes[i / 64] ^ b->quotes[i / 64]) >> i % 64 & 1)
            return false;
    return a->len == b->len && a->escapes == b->escapes;
}

static bool is_plain(char c)
{
    return (signed char)c >= ' ' && c != '"' && c != '\\';
}

/* Digits, and one byte of any value. */
static bool lanes_agree(struct random *random)
{
    char text[MAX_LEN + PADDING] = {0}, digits[MAX_LEN];
    for (size_t i = 0; i < MAX_LEN; i++)
        text[i] = digits[i] = (char)('0' + random_below(random, 10));
    size_t at = random_below(random, 1 + random_below(random, MAX_LEN - LANES));
    size_t len = random_below(random, 2 * LANES + 1);
    char odd = text[at] = (char)random_below(random, 256);
    bool differs = at < len && odd != digits[at];
    uint64_t specials = at < LANES_BLOCK && !is_plain(odd) ? UINT64_C(1) << at : 0;
    return lanes_skip_plain(text) == text + (is_plain(odd) ? MAX_LEN : at) &&
           lanes_skip_digits(text) == text + (at < LANES && !char_is_digit(odd) ? at : LANES) &&
           lanes_skip_same(text, (struct str){digits, len}) == (differs ? NULL : text + len) &&
           lanes_specials_in_block(text) == specials;
}

int main(void)
{
    static struct scan wanted, portable, vector;
    char text[MAX_LEN + PADDING];
    unsigned found = 0;
    for (unsigned seed = 1; seed <= TRIALS; seed++) {
        size_t len = make_text(&(struct random){seed}, text);
        enum scan_result result = scan_bytewise(text, len, &wanted);
        enum scan_result portable_result = scan_portable(text, len, &portable);
        bool same = portable_result == result && scan_fastest()(text, len, &vector) == result;
        if (!same || (result == SCAN_FOUND &&
                      (!same_scan(&wanted, &portable) || !same_scan(&wanted, &vector)))) {
            printf("the scans differ with seed %u: %s\n", seed, text);
            return 1;
        }
        if (!lanes_agree(&(struct random){seed})) {
            printf("the lanes are wrong with seed %u\n", seed);
            return 1;
        }
        found += result == SCAN_FOUND;
    }
    printf("%s scan: %u texts agree, %u of them whole objects\n",
           scan_fastest() == scan_portable ? "portable" : "vector", TRIALS, found);
    return found == 0;
}
