/* All that a report concludes about a comparison, or about one run. Every format shows this model,
 * and works out nothing of its own.
 *
 * Times are those of one step on one device. Where no steps are marked they are those of the whole
 * base run on one device, with the new run scaled to the same work. What is not known is NAN. All
 * `const char *` text is prose, as in prose.h. */
#ifndef UPLIFTER_ANALYSIS_MODEL_H
#define UPLIFTER_ANALYSIS_MODEL_H

#include "analysis/remarks.h"
#include "analysis/results.h"
#include "stats/history.h"

/* Each counts only the time in which none of those before it runs. */
enum wall_part { WALL_COMPUTATION, WALL_COMMUNICATION, WALL_COPIES, WALL_IDLE, WALL_PARTS };

struct recorded { /* a side's totals as they were measured, over all its steps and devices */
    double launches, kernel_ns, wall_ns;
};

/* What the host was doing while the GPU waited for a launch. A row names only the commonest
 * activity before its launches, and all its late time counts for that one. */
struct host_activity {
    struct str name; /* empty where the trace does not show it */
    bool synchronises;
    bool is_one_gap; /* most of its time is one gap, or one in each step */
    double late_ns;
    const struct stats_row *worst; /* the row that waits longest for it */
};

struct side_totals {
    struct str name;    /* may be empty */
    struct str brief;   /* the name, short enough for a narrow table */
    const char *called; /* in prose */
    const struct side_facts *facts;
    struct recorded recorded;
    double launches; /* in one of its own steps, or else all; never scaled */
    double kernel_ns, wall_ns;
    double step_ns;              /* the wall time if every side has one, else the kernel time */
    double parts_ns[WALL_PARTS]; /* communication and copies may be NAN alone */
    double early_ns;             /* of kernel_ns: kernels that started early, and waited */
    double late_ns, queued_ns;   /* of the idle time, by the cause of the gap */
    ARRAY(struct host_activity) activities; /* the costliest first */
    struct history history;                 /* empty where single launches were not given */
};

struct share { /* a family, a role, a part of the model, or a part of the wall time */
    const char *name;
    double ns[SIDES];
    double pct_of_limit; /* for one run */
};

struct shares { /* by the size of their change, or for one run by time */
    struct share *items;
    size_t count, capacity;
    struct intern ids; /* of the names, until they are sorted */
};

struct ranked_group {
    const struct result_group *group;
    double weight_ns;   /* what it is ranked by, over the whole base run */
    bool is_overlapped; /* other kernels hide part of its change, which weighs less for it */
    bool is_negligible; /* beside the first, it explains nothing */
};

struct advice {               /* something to do about one run */
    const char *kind;         /* one fixed word, for scripts */
    const char *text;         /* with its evidence */
    double gain_ns, gain_pct; /* the most that it can win, on the terms that the text states */
    const struct result_group *group; /* the heaviest row that it concerns, or NULL */
};

enum gate_mode { GATE_SLOWER, GATE_WALL, GATE_OFF };

struct gate_options {
    enum gate_mode mode;
    double min_impact_pct; /* of a step; NAN for the default */
    bool count_collectives;
};

struct gate_regression {
    const struct result_group *group;
    double cost_ns;
    bool is_added; /* it has more launches, and none is slower */
};

struct gate {
    struct gate_options options;
    bool failed;
    bool by_total;      /* the total, and not the rows, failed it and gives the cost */
    bool lacks_samples; /* only kernels without a test would fail it, so it has no answer */
    double step_ns, cost_ns, cost_pct;
    double total_pct, total_margin_pct; /* the change of the whole, and half its interval */
    bool has_margin_between_steps;
    double least_seen_pct;            /* the least change of the whole that would have failed */
    double least_seen_in_row_pct;     /* the same for the heaviest tested kernel alone, or NAN */
    double collectives_ns, unsure_ns; /* what was not counted, where it passes the limit; else 0 */
    double untested_ns;
    ARRAY(struct gate_regression) regressions; /* the costliest first */
    const char *verdict, *note;                /* the note may be empty */
    const char *complaint; /* a failure in one line, with its costliest causes */
};

struct analysis { /* all zero is empty */
    struct results results;
    bool compared, per_step;
    bool has_wall;       /* on every side */
    bool times_disagree; /* kernel time and wall time change unlike; a wall note says why */
    bool is_scaled; /* the new side's times are neither as recorded nor those of its own step */
    double divisor; /* brings the table's totals to the times of the model */
    struct side_totals sides[SIDES];
    double paired_pct; /* the smaller of the two sides' shares of kernel time with a partner */
    struct share wall_parts[WALL_PARTS]; /* alike for both sides: NAN where either cannot tell */

    struct overview overview; /* its notes are on the wall time */
    const char *terms;        /* what the words of the tables mean */
    struct remarks doubts;    /* the gravest first */

    struct shares families;
    struct shares roles; /* for a comparison, the model's parts; none if most time has no role */
    ARRAY(struct ranked_group) ranked; /* only those worth a row */
    const char *ranking_note;          /* why the largest change is not the first; may be empty */
    ARRAY(const struct result_pair *) cycles; /* the heaviest first */
    size_t verdict_counts[RESULT_VERDICTS];   /* of the groups */
    double moved_ns; /* the sum of the sizes of all groups' changes, over the whole base run */

    ARRAY(struct advice) advice; /* for one run; the largest gain first */
    struct remarks hints;        /* how to record what would let the report say more */
    const char *counters_kernel; /* the heaviest kernel, and a command that collects its */
    struct str counters_command; /* counters; empty where the GPU's maker is unknown */

    bool has_gate;
    struct gate gate;
};

/* Brings a time from one of the side's rows to the model's measure. */
static inline double analysis_ns(const struct analysis *analysis, int side, int64_t table_ns)
{
    return table_ns == NA ? NAN
                          : (double)table_ns * analysis->results.scales[side] / analysis->divisor;
}

struct side_times {
    double ns[SIDES];
};

/* The same for the sums of a group or a pair. */
static inline struct side_times analysis_times(const struct analysis *analysis,
                                               const struct result_sum sums[SIDES])
{
    return (struct side_times){{sums[SIDE_BASE].total_ns / analysis->divisor,
                                sums[SIDE_NEW].total_ns / analysis->divisor}};
}

#endif
