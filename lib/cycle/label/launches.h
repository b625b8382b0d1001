/* What the detector keeps of a launch table: a few integers for each row. */
#ifndef UPLIFTER_CYCLE_LABEL_LAUNCHES_H
#define UPLIFTER_CYCLE_LABEL_LAUNCHES_H

#include "base/intern.h"
#include "base/pattern.h"
#include "cycle/settings.h"
#include "table/extension.h"

struct launch_row {
    int64_t start_ns; /* where it is missing, that of the row before */
    uint32_t name;    /* in `names` */
    uint32_t stream;  /* in `streams`, or NO_ID if the row takes no part in the search */
    uint32_t step;    /* equal for equal steps */
    uint32_t context; /* in `contexts`, or NO_ID if the range does not tell */
};

struct stream {
    int64_t trace;
    uint32_t device; /* from 0; each trace and rank has its own */
    uint32_t label;  /* the `stream` cell, in `stream_labels` */
};

struct row_detail { /* either may be NA */
    int64_t dispatch, duration_ns;
};

struct launches { /* all zero is empty; it owns all that it holds */
    ARRAY(struct launch_row) all;
    ARRAY(struct stream) streams;
    ARRAY(uint32_t)
    shapes; /* by row: a hash of `op` and `shapes`, or 0; empty without the column */
    uint32_t device_count;
    struct intern names, stream_labels;
    struct intern contexts; /* a phase and what --split-by matched: "decode bs=16" */
    char *source_name;

    struct extension *rows;           /* one of these two, as asked */
    ARRAY(struct row_detail) details; /* by row */
};

/* Reads the table at path ("-" is standard input), with its rows' text or else their details.
 * `split_by` may be NULL. On failure, fills err and returns false; a table without rows fails as
 * STATUS_NEGATIVE. The caller ends `launches` with launches_free either way. */
bool launches_read(struct launches *launches, const char *path, const struct pattern *split_by,
                   const struct cycles_options *options, struct error *err);

/* Orders two rows by trace, then start, then as they came: -1, 0 or 1. */
int launches_compare(const struct launches *launches, uint32_t row, uint32_t other);

void launches_free(struct launches *launches);

#endif
