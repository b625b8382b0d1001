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
    RESULT_VERDICTS,
};

struct result_judgement { /* what cycalign decided of a group; a number may be NAN */
    enum result_verdict verdict;
    double change_pct, typical_pct, ci_low_pct, ci_high_pct, p_value;
    double shown_pct; /* the typical change, or else the plain one */
    bool on_own_time; /* the waiting of kernels that started early was left out */
    struct str doubt; /* why the pairing is unsure, or empty */
};

struct result_row {
    const struct result_group *group;
    int64_t pair_number, group_number, impact_ns;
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
    double averages_ns;                /* never scaled */
    const struct result_row *heaviest; /* NULL without rows */
};

struct result_subject { /* what to call a group or a pair: its heaviest kernel, the new one first */
    const struct result_row *row;
    const struct stats_row *stats;
    int side;
    bool is_gone;   /* it is in the base of a comparison, and not in the new run */
    bool has_place; /* the table is by place, and this kernel is in a cycle */
    struct str label;
    struct str op, shapes, role, source; /* the other side's where this side has none */
};

struct result_group {
    const struct result_row *rows;
    size_t row_count;
    struct result_judgement judgement;
    struct result_sum sums[SIDES];
    struct result_subject subject;
    bool is_collective;
    double stated_impact_ns;  /* the sum of the rows' own cells */
    double exposed_change_ns; /* of the time that no other kernel hides; NAN without start times */
};

struct result_pair {
    int64_t number; /* 0 for what is outside cycles, and for a table that is not by place */
    const struct result_row *rows;
    const struct result_group *groups;
    size_t row_count, group_count;
    struct result_sum sums[SIDES];
    struct result_subject subject;
};

struct side_facts { /* what is unknown is empty, NA or NAN */
    struct str gpu, rank;
    int64_t steps, runs;
    int64_t ranks, devices; /* the devices are summed over ranks and runs, and 1 or more */
    int64_t samples;        /* the runs, or else the steps, behind the next two */
    double total_se_pct, wall_se_pct;
    double held_pct; /* the most that the rows can hold of the run's kernel time */
};

struct result_facts {       /* what holds for the whole table */
    struct str scale_basis; /* this and its evidence are empty, NA or NAN without --facts */
    int64_t scale_counts[SIDES];
    double scale_agreement_pct;
    bool work_is_counted; /* more than the ends of the two recordings vouches for equal work */
    double launch_ratio;  /* how often the paired kernels run after scaling, over the base */
    double threshold_pct;
    bool threshold_is_assumed;
    struct side_facts sides[SIDES];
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

/* For results.c, in recover.c. Each fills in what the table has not stated: the scale before the
 * rows are summed, and the other facts after. */
void results_recover_scale(struct results *results);
void results_recover_facts(struct results *results);

/* Whether the table was made with --by and this column among its keys. */
bool results_has_key(const struct results *results, const char *column);

/* The smaller of the two sides' shares of kernel time that has a partner. */
double results_paired_pct(const struct results *results, bool with_collectives);

/* The time of the launches that each kernel name has gained, less that of those it has lost,
 * however the rows are paired. The new side's launches are first divided by `launch_ratio`. */
double results_added_by_name_ns(const struct results *results, double launch_ratio,
                                bool with_collectives);

struct result_total { /* of some rows that follow each other */
    struct result_sum sums[SIDES];
    double change_pct; /* of the sum of their averages; NAN where that compares unlike work */
};

struct result_total results_total(const struct results *results, const struct result_row *rows,
                                  size_t count);

const char *result_side_word(int side);
const char *result_verdict_word(enum result_verdict verdict);

/* The new side less the base. */
static inline double result_impact_ns(const struct result_sum sums[SIDES])
{
    return sums[SIDE_NEW].total_ns - sums[SIDE_BASE].total_ns;
}

static inline bool result_is_paired(const struct result_sum sums[SIDES])
{
    return sums[SIDE_BASE].rows && sums[SIDE_NEW].rows;
}

static inline bool result_is_confirmed(const struct result_group *group)
{
    return group->judgement.verdict != RESULT_SAME && group->judgement.verdict != RESULT_UNSURE;
}

/* Whether the group is past the threshold, with too few launches for any test. */
static inline bool result_is_untested(const struct result_group *group)
{
    return group->judgement.verdict == RESULT_UNSURE && isnan(group->judgement.p_value);
}

#endif
