/* Parsing a record by comparing it with an earlier one. A profiler writes each kind of event with
 * one format string, so two of a kind differ in a few values and nothing else.
 *
 * Without it, the pipeline takes 3 to 13% more processor time, and 10 to 14% more wall time. */
#ifndef UPLIFTER_JSON_STENCIL_H
#define UPLIFTER_JSON_STENCIL_H

#include "base/mem.h"
#include "json/value.h"

enum { STENCILS_MAX = 8 };

struct stencil;

struct stencils {                       /* all zero is empty; the fields are private */
    struct stencil *list[STENCILS_MAX]; /* the last to fit comes first */
    size_t count, misses;
};

/* Offers a record that no stencil fitted, with the tree that tree_parse_quickly made of it. */
void stencils_learn(struct stencils *stencils, struct str record, const struct json_value *tree);

/* Parses the record at text if a stencil fits it, and sets *len. Then it is valid JSON. The text
 * must be followed by 128 zeros. The tree is valid until the next call on the stencils. */
const struct json_value *stencils_parse(struct stencils *stencils, const char *text, size_t *len);

/* As tree_glance, for the record at text, which stencils_parse has just parsed. */
size_t stencils_glance(const struct stencils *stencils, const char *text,
                       struct json_value *members, size_t wanted);

void stencils_free(struct stencils *stencils);

#endif
