/* Rewriting one damaged value as valid JSON, and finding where it ends. A value that is valid
 * already keeps its meaning. */
#ifndef UPLIFTER_JSON_MEND_H
#define UPLIFTER_JSON_MEND_H

#include "base/strbuf.h"

enum mend_result {
    MEND_WHOLE,    /* `out` holds the value */
    MEND_BROKEN,   /* the next record starts before this one has ended */
    MEND_SHORT,    /* the text ends first, or too soon after to tell */
    MEND_TOO_DEEP, /* past JSON_MAX_DEPTH */
};

struct mend_input {
    struct str text;       /* opens with the value, and is followed by a NUL */
    bool final;            /* no more text will come */
    bool in_object;        /* the value is a member of an object */
    struct str record_key; /* the first key of the records around it, if known */
};

/* Replaces the text of `out`, and stores in *len how much of the input the value took. */
enum mend_result mend_value(const struct mend_input *input, struct strbuf *out, size_t *len);

/* The first key of the object that opens text, or the empty text. */
struct str mend_first_key(struct str text);

/* Whether text opens with a record or a document, and so with no part of another. */
bool mend_opens_record(struct str text, struct str record_key);

#endif
