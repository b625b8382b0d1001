/* The two runs as the steps of a comparison share them. Private to lib/align.
 *
 * Each row of either table is an item. Pairing joins items into groups, which are then judged. */
#ifndef UPLIFTER_ALIGN_MODEL_H
#define UPLIFTER_ALIGN_MODEL_H

#include "align/options.h"
#include "align/scale.h"
#include "kernel/traits.h"
#include "stats/table.h"

enum side { SIDE_BASE, SIDE_NEW, SIDES };

static inline enum side other_side(enum side side)
{
    return side == SIDE_BASE ? SIDE_NEW : SIDE_BASE;
}

/* The ways in which two kernels can be alike, the closest first. */
enum key { KEY_NAME, KEY_SHORT_NAME, KEY_JOB, KEY_SIGNATURE, KEY_FAMILY, KEY_COUNT };

struct kernel { /* one for each demangled name */
    uint32_t keys[KEY_COUNT];
    enum work work;
    enum kernel_part part;
    bool is_known; /* it has a family, if only one of the user's */
    bool is_fusion, is_primitive, is_backward;
    bool is_copy;     /* a copy or a memset, and no kernel */
    bool is_graph;    /* a whole graph, recorded as one launch */
    bool is_nameless; /* its name says nothing, so two of that name need not be the same */
    bool by_user_rule;
    uint32_t named;
    struct kernel_words job_words, all_words;
};

struct item {
    const struct stats_row *row;
    const struct kernel *kernel;
    enum side side;
    uint32_t op, shapes; /* or NO_ID */
    double typical_ns;   /* above 0 */
    double launches;     /* at the base run's amount of work */

    /* In a group, the items of one stretch ran one after the other, and their times add up.
     * Stretches are alternatives, such as the two layers of a cycle, and are averaged. */
    uint32_t stretch;
    struct item *joined; /* leads to the one item that stands for the group */
    struct item *mate;   /* shares the row; or NULL */
    bool is_paired;      /* its group has both sides */
    bool is_variant;     /* it ran in place of the item before it, in some ranks or runs */
    bool by_total;       /* its group is a pool of unlike kernels, compared at equal work */

    struct cycle *home; /* the cycle in whose pair it is shown; NULL is pair 0 */
    double position;    /* there */
};

enum { NAME_BINS = 64 };

struct makeup {                                    /* of a cycle */
    float by_work[WORK_COUNT], by_name[NAME_BINS]; /* shares, by time and by places alike */
    double total_ns;                               /* at the base run's amount of work */
    size_t landmarks;
};

struct cycle {
    struct makeup makeup;
    struct item *items;
    size_t length;
    enum side side;
    double reps;       /* at the base run's amount of work */
    double spare_reps; /* those that nothing on the other side answers yet */
    size_t reserved;   /* places that the partner answers, but that are not paired yet */
    bool is_parent;    /* other cycles lie inside it */
    bool is_paired;
};

struct run {
    const struct stats_table *table;
    struct item *items; /* in the table's order: cycles, then loose launches */
    size_t count;
    ARRAY(struct cycle) cycles;
};

struct model {
    struct compare_options options;
    struct run runs[SIDES];
    struct scale scale;
    uint32_t stretch_count;
    struct kernel *kernels;
    struct intern names, texts;
};

/* The model points into the tables. The caller frees it. */
void model_init(struct model *model, const struct stats_table *base, const struct stats_table *new,
                const struct kernel_rules *rules, const struct compare_options *options);

/* Undoes all pairing, and counts the launches at this scale. */
void model_start(struct model *model, struct scale scale);
void model_free(struct model *model);

struct item *item_group(struct item *item);

/* Puts two items of different sides in one group, and on one row if both are still alone. */
void items_pair(struct item *one, struct item *other);

/* Puts an item in the group of one that is paired. */
void item_join(struct item *item, struct item *paired);

static inline bool kernels_share(const struct kernel *a, const struct kernel *b, enum key key)
{
    return a->keys[key] == b->keys[key];
}

/* A kernel that marks a place in a model, and no helper of one. */
static inline bool kernel_is_landmark(const struct kernel *kernel)
{
    return WORK_BIT(kernel->work) & WORK_HEAVY && kernel->part == PART_WHOLE;
}

/* cycles.c. Pairs cycles, and the places in them. */
void pair_cycles(struct model *model, struct error *err);

/* pools.c. Pairs what is left, without regard to order. */
void pair_leftovers(struct model *model);

/* Pairs the rows of two tables that were made with --by. */
void pair_keys(struct model *model);

#endif
