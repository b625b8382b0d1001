/* A comparison table, or one run's stats table, in memory: rows within groups within pairs.
 *
 * One run is held as a comparison that has only its base side. Each of its cycles is then a pair,
 * and each row a group. */
#ifndef UPLIFTER_ANALYSIS_RESULTS_H
#define UPLIFTER_ANALYSIS_RESULTS_H

#include "align/sides.h"
#include "stats/table.h"

enum result_verdict {
    RESULT_SAME,
    RESULT_UNSURE,
    RESULT_FASTER,
    RESULT_SLOWER,
    RESULT_NEW,
    RESULT_REMOVED,
};

struct result_judgement { /* what cycalign decided of a group; a number may be NAN */
    enum result_verdict verdict;
    double change_pct, typical_pct, ci_low_pct, ci_high_pct, p_value;
    bool on_own_time; /* the waiting of kernels that started early was left out */
    struct str doubt; /* why the pairing is unsure, or empty */
};

struct result_row {
    int64_t pair, group, impact_ns;
    struct str match_type;
    struct result_judgement judgement;
    bool has[SIDES];
    struct stats_row sides[SIDES];
    struct str labels[SIDES]; /* the short name, or the keys of a table made with --by */
    size_t position;          /* in the file */
};

struct result_sum { /* of one side's rows; the new side's is scaled to the base's amount of work */
    size_t rows;
    double launches, total_ns;
    const struct result_row *heaviest; /* NULL without rows */
};

struct result_group {
    const struct result_row *rows;
    size_t row_count;
    struct result_judgement judgement;
    struct result_sum sums[SIDES];
};

struct result_pair {
    int64_t number; /* 0 for what is outside cycles, and for a table that is not by place */
    const struct result_row *rows;
    const struct result_group *groups;
    size_t row_count, group_count;
    struct result_sum sums[SIDES];
};

struct result_facts { /* from cycalign --facts; without it, empty, NA or NAN */
    struct str scale_basis;
    int64_t scale_counts[SIDES];
    double scale_agreement_pct, threshold_pct;
};

struct results {     /* all zero is empty */
    struct str name; /* the file, for messages */
    int side_count;
    struct stats_layout layout;
    double scales[SIDES]; /* what brings a side to the base's amount of work */
    struct result_facts facts;
    struct result_sum sums[SIDES];
    ARRAY(struct stats_row) copies[SIDES]; /* they are in no group, and in no sum */
    ARRAY(struct result_row) rows;         /* in execution order, with pair 0 last */
    ARRAY(struct result_group) groups;
    ARRAY(struct result_pair) pairs;
    struct intern texts; /* owns every text above */
};

enum { RESULTS_KINDS = TABLE_COMPARISON | TABLE_STATS | TABLE_GO_CYCLE };

/* Reads a table of one of RESULTS_KINDS, which stays open; a failure is the table's. */
void results_load(struct results *results, struct table *table);

/* Takes the rows and texts of stats, and leaves it empty. */
void results_from_stats(struct results *results, struct stats_table *stats);

void results_free(struct results *results);

/* Whether the table was made with --by and this column among its keys. */
bool results_has_key(const struct results *results, const char *column);

/* The smaller of the two sides' shares of kernel time that has a partner. */
double results_paired_pct(const struct results *results, bool with_collectives);

/* The time of the launches that each kernel name has gained, less that of those it has lost,
 * however the rows are paired. The new side's launches are first divided by `launch_ratio`. */
double results_added_by_name_ns(const struct results *results, double launch_ratio,
                                bool with_collectives);

const char *result_side_word(int side);
const char *result_verdict_word(enum result_verdict verdict);

/* The new side less the base. */
static inline double result_impact_ns(const struct result_sum sums[SIDES])
{
    return sums[SIDE_NEW].total_ns - sums[SIDE_BASE].total_ns;
}

/* The same for the time in which no other kernel hides the group's; NAN without start times. */
double result_exposed_change_ns(const struct results *results, const struct result_group *group);

static inline bool result_is_paired(const struct result_sum sums[SIDES])
{
    return sums[SIDE_BASE].rows && sums[SIDE_NEW].rows;
}

/* Whether the group is past the threshold, with too few launches for any test. */
bool result_is_untested(const struct result_group *group);

bool result_is_collective(const struct result_group *group);

struct result_subject { /* what to call a group or a pair: its heaviest kernel, the new one first */
    const struct stats_row *stats;
    int side;
    struct str label;
    struct str op, shapes, role, source; /* the other side's where this side has none */
};

struct result_subject result_subject(const struct result_sum sums[SIDES]);

#endif
