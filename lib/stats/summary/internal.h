/* What the steps of a summary share. Texts are interned as they come, so a launch is 48 bytes. */
#ifndef UPLIFTER_STATS_SUMMARY_INTERNAL_H
#define UPLIFTER_STATS_SUMMARY_INTERNAL_H

#include "base/idmap.h"
#include "cycle/repetitions.h"
#include "kernel/kernel.h"
#include "stats/summary.h"
#include "work/gpus.h"

struct summary_sample { /* a launch */
    int64_t start_ns, duration_ns, dispatch;
    uint32_t group, context, repetition; /* indexes into the summary's arrays */
    uint32_t range;                      /* a text */
    uint32_t step;                       /* counts the steps of all ranks; NO_ID for none */
    uint32_t row : 31, skipped : 1;
};

/* The columns that a launch shares with many others. To add one, add its name to the table in
 * summary.c; a stats column of that name then gets the commonest value of a row's launches. */
enum context_column {
    CONTEXT_RANK, /* these two come from struct summary_origin */
    CONTEXT_GPU,
    CONTEXT_NAME,
    CONTEXT_OP,
    CONTEXT_SHAPES,
    CONTEXT_STREAM,
    CONTEXT_KIND,
    CONTEXT_MODULE,
    CONTEXT_SOURCE,
    CONTEXT_DTYPES,
    CONTEXT_PRECISION,
    CONTEXT_COLLECTIVE,
    CONTEXT_COLUMNS,
};

struct summary_context {
    uint32_t device;
    uint32_t texts[CONTEXT_COLUMNS];
};

struct summary_wait { /* from trace2seq --waits */
    int64_t gap_ns;
    uint32_t host; /* a text */
    enum { CAUSE_UNKNOWN, CAUSE_HOST, CAUSE_QUEUED } cause;
};

struct summary_work { /* from seqwork */
    double flops, bytes;
    uint32_t call;       /* an index into call_times_ns */
    uint32_t group_size; /* 0 if it is not known */
};

struct summary_timing { /* for the further columns */
    int64_t own_ns;     /* see STATS_FACTS */
    int64_t exposed_ns, idle_ns;
};

struct summary_device { /* texts */
    uint32_t trace, rank, number;
};

struct summary_step { /* of one device */
    uint32_t device;
    uint32_t number; /* a text */
};

struct summary_repetition { /* its labels, with NA for those that are missing */
    int64_t device, cycle, rep, parent, parent_rep;
};

struct summary_group {             /* a row to be */
    uint32_t keys[STATS_MAX_KEYS]; /* texts; by place, the cycle, the index and the name */
};

struct summary_recent { /* the last at a place; its ids are NO_ID before the first */
    uint32_t context_id, group;
    struct summary_context context;
};

struct summary_origin {        /* of the row in hand */
    uint32_t trace, rank, gpu; /* texts */
    uint32_t device, step;     /* ids, as in a sample */
};

struct summary_kernel_facts { /* texts, and NO_ID until asked for */
    uint32_t family, short_name;
};

enum {
    KEY_IS_FAMILY = -2,
    KEY_IS_SHORT_NAME = -3,
    KEY_IS_NO_CYCLE = -4
}; /* in place of a column */

struct summary {
    struct table *table;
    struct error *err;
    struct kernel_rules *rules;
    size_t skip_reps;
    const char *launches_path;
    struct stats_layout layout;

    int cycle, rep, index, parent, parent_rep, dispatch, start, duration; /* columns */
    int gap, wait, kind, op_id, flops, bytes, group_size;
    int trace, device, step, range, host, context[CONTEXT_COLUMNS];
    int context_end; /* the input has none of the context columns from this one on */
    int context_fields[CONTEXT_COLUMNS]; /* each one's stats field, or -1 */
    int keys[STATS_MAX_KEYS];

    struct intern *texts;                           /* the table's */
    ARRAY(struct summary_kernel_facts) facts;       /* by the name's text */
    struct intern devices, steps, contexts, groups; /* of structs, as bytes */
    struct repetitions repetitions; /* a device's launches outside cycles form one too */
    struct summary_origin origin;
    struct idmap place_ids;               /* by cycle and index */
    ARRAY(struct summary_recent) last_at; /* by place */
    ARRAY(uint32_t) places;               /* how many each cycle has, by its number in `cycles` */
    struct idmap cycles;

    ARRAY(struct summary_sample) samples;
    ARRAY(struct summary_wait) waits; /* by a sample's row; only with STATS_WAITS */
    ARRAY(struct summary_work) works; /* by a sample's row; only with STATS_WORK */
    struct idmap call_ids;            /* by trace and op_id */
    ARRAY(int64_t) call_times_ns;
    struct gpu_limits given_limits;
    bool has_given_limits;
    struct summary_timing *timings; /* by sample; only with STATS_FACTS or STATS_WAITS */
    unsigned char *activities;      /* by context */
    bool *is_minor_device;
    int64_t total_ns;
    bool lacks_starts, has_warned_of_starts;
};

static inline struct summary_context summary_context(const struct summary *summary,
                                                     const struct summary_sample *sample)
{
    struct summary_context context;
    INTERN_RECALL(&summary->contexts, sample->context, &context);
    return context;
}

static inline int64_t label_or_na(uint32_t label)
{
    return label == NO_ID ? NA : (int64_t)label;
}

static inline struct row_label summary_outside_cycles(uint32_t device)
{
    return (struct row_label){device, device, 0, NO_ID, NO_ID, NO_ID, NO_ID};
}

static inline struct summary_repetition summary_repetition(const struct summary *summary,
                                                           uint32_t id)
{
    const struct row_label *first = &summary->repetitions.firsts.items[id];
    return (struct summary_repetition){first->device, first->cycle, label_or_na(first->rep),
                                       label_or_na(first->parent), label_or_na(first->parent_rep)};
}

struct summary_kernel_facts summary_facts(struct summary *summary, uint32_t name);

/* Where several launches run at once, the wall time counts for the first of these. */
enum activity { ACTIVITY_COMPUTATION, ACTIVITY_COMMUNICATION, ACTIVITY_COPY };

/* Sets the summary's activities. Copies are told apart only with STATS_FACTS. */
void summary_find_activities(struct summary *summary);

/* The steps below need the samples in order of time, and the facts of every name. */

/* Marks the warm-up repetitions as skipped. */
void summary_skip(struct summary *summary);

/* Adds the launches' shares of wall time to exposed_ns and idle_ns of the rows, by group, and to
 * the summary's timings if it has them. Marks the minor devices. */
void summary_share_wall_time(struct summary *summary, struct stats_row *rows);

/* The samples of each group that are not skipped: those of group g are members[first[g]] up to
 * members[first[g + 1]], in order of time. */
struct summary_grouping {
    uint32_t *members;
    size_t *first;
    size_t group_count;
};

/* Each sets its columns in the rows, by group, whose default columns must be set. */
void summary_add_facts(struct summary *summary, const struct summary_grouping *grouping,
                       int64_t tick_ns, struct stats_row *rows);
void summary_add_waits(struct summary *summary, struct stats_row *rows, struct intern *texts);
void summary_add_rates(struct summary *summary, const struct summary_grouping *grouping,
                       struct stats_row *rows, struct intern *texts);

/* Gives unlike collectives that share a kernel name groups of their own. */
void summary_part_collectives(struct summary *summary);

/* On failure, fills the summary's err and returns false. */
bool summary_save_launches(const struct summary *summary, const char *path);

/* Makes a row of each group that has launches left. */
void summary_make_rows(struct summary *summary, struct stats_table *stats);

#endif
