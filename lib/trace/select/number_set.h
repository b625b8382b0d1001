/* The devices, streams or steps that were seen, to be listed in a few words. */
#ifndef UPLIFTER_TRACE_SELECT_NUMBER_SET_H
#define UPLIFTER_TRACE_SELECT_NUMBER_SET_H

#include "base/idmap.h"
#include "base/strbuf.h"

enum { NUMBER_SET_MAX = 1 << 16 }; /* past these, only the least and the greatest are kept */

struct number_set { /* all zero is empty */
    ARRAY(int64_t) values;
    int64_t least, greatest;
    struct idmap seen;
};

/* Ignores NA. */
void number_set_add(struct number_set *set, int64_t value);

/* Appends "0 to 3, 7, 9", or nothing for an empty set. */
void number_set_describe(struct strbuf *out, const struct number_set *set);

void number_set_free(struct number_set *set);

#endif
