/* The sides of an uplifter command: whatever the user named, each brought as far as a stats table
 * with roles. */
#ifndef UPLIFTER_COMPOSE_SIDE_H
#define UPLIFTER_COMPOSE_SIDE_H

#include "compose/chain.h"
#include "stats/summary.h"

struct side_options {
    struct summary_options summary;
    struct cli_list captures; /* one for each side, or none */
    bool all_launches;        /* also those in no step */
    bool without_copies;
    bool may_lose_sides; /* an operand that gives nothing is then only a caveat */
    bool keep_launches;  /* for the report's checks on single launches */
};

/* clang-format off */
#define SIDE_OPTIONS(want) \
    CLI_FLAG("all-launches", &(want)->all_launches, "keep the launches that are in no step"), \
    CLI_LIST("capture", "FILE", &(want)->captures, \
             "the capture of replayed graphs, as for trace2seq; once for each operand"), \
    SUMMARY_OPTIONS(&(want)->summary)
/* clang-format on */

struct sides;

/* Each operand is a trace, a table from any step up to cycroles, or a folder of them, and must
 * outlive the result, which the caller owns. On failure, fills err and returns NULL. */
struct sides *sides_prepare(struct cli_operands operands, const struct side_options *options,
                            struct error *err);

/* What messages and reports call a side. */
const char *sides_name(const struct sides *sides, size_t side);

/* Whether it gave nothing, so that its stats are empty. */
bool sides_is_lost(const struct sides *sides, size_t side);

const struct scratch *sides_stats(const struct sides *sides, size_t side);

/* The filters' messages so far, for a later chain to add to and for cycreport --notes. */
const struct scratch *sides_notes(const struct sides *sides);

/* For cycreport --launches. Only a single trace or launch table has them; else this is NULL. */
const struct scratch *sides_launches(const struct sides *sides, size_t side);

/* Accepts NULL. */
void sides_free(struct sides *sides);

#endif
