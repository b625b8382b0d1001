/* All that a report concludes about a comparison, or about one run. Every format shows this model,
 * and works out nothing of its own.
 *
 * Times are those of one step on one device. Where no steps are marked they are those of the whole
 * base run on one device, with the new run scaled to the same work. What is not known is NAN. All
 * `const char *` text is prose, as in prose.h. */
#ifndef UPLIFTER_ANALYSIS_MODEL_H
#define UPLIFTER_ANALYSIS_MODEL_H

#include <math.h>

#include "analysis/results.h"
#include "stats/history.h"

/* Each counts only the time in which none of those before it runs. */
enum wall_part { WALL_COMPUTATION, WALL_COMMUNICATION, WALL_COPIES, WALL_IDLE, WALL_PARTS };

struct recorded { /* a side's totals as they were measured, over all its steps and devices */
    double launches, kernel_ns, wall_ns;
};

struct side_totals {
    struct str name, gpu, rank; /* each may be empty */
    struct str brief;           /* the name, short enough for a narrow table */
    const char *called;         /* in prose */
    int64_t steps, runs;        /* NA where unknown */
    int64_t ranks, devices;     /* the devices are summed over ranks and runs */
    struct recorded recorded;
    double launches; /* in one of its own steps, or else all; never scaled */
    double kernel_ns, wall_ns;
    double parts_ns[WALL_PARTS];   /* communication and copies may be NAN alone */
    double early_ns;               /* of kernel_ns: kernels that started early, and waited */
    double late_ns, queued_ns;     /* of the idle time, by the cause of the gap */
    const struct history *history; /* NULL where single launches were not given */
};

struct share { /* of the kernel time: a family, a role, or a part of the model */
    const char *name;
    double ns[SIDES];
    double pct_of_limit; /* for one run */
};

struct shares { /* by the size of their change, or for one run by time */
    struct share *items;
    size_t count, capacity;
};

struct ranked_group {
    const struct result_group *group;
    double weight_ns; /* what it is ranked by, over the whole base run */
};

struct remark {
    const char *kind; /* one fixed word, for scripts */
    const char *text;
    int side;         /* SIDES where it concerns both */
    int64_t dispatch; /* or NA */

    /* Set if the remark leaves the gate without an answer: what the user can do about it. */
    const char *way_out;
    bool spares_totals; /* it spoils only the rows, so a gate on wall time can go on */
};

struct remarks {
    struct remark *items;
    size_t count, capacity;
};

struct advice {       /* something to do about one run */
    const char *kind; /* one fixed word, for scripts */
    const char *text; /* with its evidence */
    double gain_ns;   /* the most that it can win, on the terms that the text states */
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
    const char *total_failure; /* why the total, and not the rows, gives the verdict; or NULL */
    double step_ns, cost_ns;
    double total_pct, total_margin_pct; /* the change of the whole, and half its interval */
    double least_seen_pct;              /* the least change of the whole that would have failed */
    ARRAY(struct gate_regression) regressions; /* the costliest first */
    const char *verdict, *note;                /* the note may be empty */
};

struct analysis { /* all zero is empty */
    struct results results;
    bool compared, per_step;
    bool times_disagree; /* kernel time and wall time change unlike; a wall note says why */
    bool is_scaled; /* the new side's times are neither as recorded nor those of its own step */
    double divisor; /* brings the table's totals to the times of the model */
    struct side_totals sides[SIDES];
    double paired_pct;   /* the smaller of the two sides' shares of kernel time with a partner */
    double launch_ratio; /* how often the paired kernels run in the new run after scaling, over
                            the base */

    const char *headline, *explanation;
    const char *terms;       /* what the words of the tables mean */
    struct remarks warnings; /* on what was compared */
    struct remarks wall_notes;
    struct remarks doubts; /* the gravest first */

    struct shares families;
    struct shares roles; /* for a comparison, the model's parts; none if most time has no role */
    ARRAY(struct ranked_group) ranked; /* only those worth a row */
    const char *ranking_note;          /* why the largest change is not the first; may be empty */

    ARRAY(struct advice) advice; /* for one run; the largest gain first */
    struct remarks hints;        /* how to record what would let the report say more */
    const char *counters_kernel; /* the heaviest kernel, and a command that collects its */
    struct str counters_command; /* counters; empty where the GPU's maker is unknown */

    bool has_gate;
    struct gate gate;

    struct history histories[SIDES];
    struct intern texts;
};

/* Whether every side's wall time is known. */
bool analysis_has_wall(const struct analysis *analysis);

/* A side's wall time if so, else its kernel time. */
double analysis_step_ns(const struct analysis *analysis, int side);

/* Brings a time from one of the side's rows to the model's measure. */
static inline double analysis_ns(const struct analysis *analysis, int side, int64_t table_ns)
{
    return table_ns == NA ? NAN
                          : (double)table_ns * analysis->results.scales[side] / analysis->divisor;
}

/* Adds a remark without a dispatch. The result is valid until the next is added. */
struct remark *remarks_add(struct remarks *remarks, const char *kind, int side, const char *text);

void analysis_free(struct analysis *analysis);

#endif
