/* The first bytes of records that a reader does not want. A trace has few kinds of event, each
 * written by one format string, so a record can be skipped by its opening bytes, without parsing.
 *
 * Without it, the pipeline takes 18 to 50% more processor time. */
#ifndef UPLIFTER_JSON_OPENINGS_H
#define UPLIFTER_JSON_OPENINGS_H

#include <stdint.h>

#include "base/lanes.h"

enum { OPENINGS_MAX = 8, OPENING_MAX_BYTES = 96 };

struct openings { /* all zero is empty */
    struct opening {
        size_t tail_at; /* where its last eight bytes start */
        uint64_t tail;
        char bytes[OPENING_MAX_BYTES];
    } list[OPENINGS_MAX];
    size_t count, added;
};

static inline uint64_t openings_word(const char *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

/* Takes the place of the oldest if need be. One of an unfit length is ignored. */
static inline void openings_add(struct openings *openings, struct str text)
{
    if (text.len < sizeof(uint64_t) || text.len > OPENING_MAX_BYTES)
        return;
    struct opening *opening = &openings->list[openings->added++ % OPENINGS_MAX];
    openings->count += openings->count < OPENINGS_MAX;
    memcpy(opening->bytes, text.ptr, text.len);
    opening->tail_at = text.len - sizeof(uint64_t);
    opening->tail = openings_word(text.ptr + opening->tail_at);
}

/* OPENING_MAX_BYTES must be readable at text. Openings differ most at their ends. */
static inline bool openings_match(const struct openings *openings, const char *text)
{
    for (size_t i = 0; i < openings->count; i++) {
        const struct opening *opening = &openings->list[i];
        if (openings_word(text + opening->tail_at) != opening->tail)
            continue;
        if (lanes_skip_same(text, (struct str){opening->bytes, opening->tail_at}))
            return true;
    }
    return false;
}

#endif
