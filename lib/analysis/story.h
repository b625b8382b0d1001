/* What there is to say about a comparison, or about one run. Every report and the workbook's first
 * sheet show this, and work out nothing of their own.
 *
 * Times are those of one step. Without steps they are those of the whole base run, with the new
 * run scaled to the same work. What is not known is NAN. */
#ifndef UPLIFTER_ANALYSIS_STORY_H
#define UPLIFTER_ANALYSIS_STORY_H

#include "analysis/results.h"
#include "stats/history.h"

enum wall_part { WALL_COMPUTATION, WALL_COMMUNICATION, WALL_IDLE, WALL_PARTS };

struct story_side {
    struct str name, gpu, rank; /* each may be empty */
    struct str brief;           /* the name, short enough for a narrow table */
    const char *called;         /* in prose */
    int64_t steps, runs;
    double launches, kernel_ns, wall_ns;
    double parts_ns[WALL_PARTS];   /* communication is the exposed part, and may be NAN alone */
    double held_pct;               /* how much of the run's kernel time the table holds, at most */
    const struct history *history; /* NULL where single launches were not given */
};

struct story_family {
    struct str name;
    double ns[SIDES];
};

struct story_rank {
    const struct result_group *group;
    double weight_ns; /* what it is ranked by */
};

struct story_remark {
    const char *kind; /* one fixed word, for scripts */
    const char *text; /* prose */
    int side;         /* SIDES where it concerns both */
    int64_t dispatch; /* or NA */
};

struct story_remarks {
    struct story_remark *items;
    size_t count, capacity;
};

struct story {
    const struct results *results;
    bool compared, per_step;
    double steps; /* what the table's totals are divided by */
    struct story_side sides[SIDES];
    double work_ratio; /* how often the paired kernels run in the new run, over the base */

    const char *headline, *explanation; /* prose */
    struct story_remarks warnings;      /* on what was compared */
    struct story_remarks wall_notes;
    struct story_remarks doubts; /* the gravest first */

    /* Both by the size of their change, or for one run by time. */
    ARRAY(struct story_family) families;
    ARRAY(struct story_rank) ranked; /* only those worth a row */

    struct intern texts;
};

struct story_sources { /* any may be NULL */
    const char *names[SIDES];
    const struct history *histories[SIDES];
};

/* results must have a row. It, the names and the histories must outlive the story, which the
 * caller frees. */
void story_make(struct story *story, const struct results *results,
                const struct story_sources *sources);

void story_free(struct story *story);

/* Whether every side's wall time is known. */
bool story_has_wall(const struct story *story);

/* A side's wall time if so, else its kernel time. */
double story_step_ns(const struct story *story, int side);

/* The smaller of the two sides' shares of kernel time that has a partner. */
double story_paired_pct(const struct story *story, bool with_collectives);

/* Returns NULL if there is none of that kind. */
const struct story_remark *story_find_remark(const struct story_remarks *remarks, const char *kind);

/* Below this, a comparison says little. */
#define STORY_MIN_PAIRED_PCT 80.0

/* The later steps of story_make. */
void story_add_headline(struct story *story);
void story_add_doubts(struct story *story);

/* Adds a remark without a dispatch. The result is valid until the next is added. */
struct story_remark *story_remark(struct story_remarks *remarks, const char *kind, int side,
                                  const char *text);

#endif
