/* The two runs as the steps of a comparison share them. Private to lib/align.
 *
 * Each row of either table is an item. Pairing joins items into groups, which are then judged. */
#ifndef UPLIFTER_ALIGN_MODEL_H
#define UPLIFTER_ALIGN_MODEL_H

#include "align/options.h"
#include "align/scale/scale.h"
#include "align/sides.h"
#include "kernel/traits.h"
#include "stats/table.h"

/* The ways in which two kernels can be alike, the closest first. */
enum key {
    KEY_NAME,
    KEY_STABLE_NAME, /* without hashes and line numbers */
    KEY_SHORT_NAME,
    KEY_JOB,
    KEY_SIGNATURE,
    KEY_FAMILY,
    KEY_COUNT,
};

struct kernel { /* one for each demangled name */
    uint32_t keys[KEY_COUNT];
    enum work work;
    enum kernel_part part;
    bool is_known; /* it has a family, if only one of the user's */
    bool is_fusion, is_primitive, is_backward;
    bool is_copy;     /* a copy or a memset, and no kernel */
    bool is_nameless; /* its name says nothing, so two of that name need not be the same */
    bool by_user_rule;
    uint32_t named;
    struct kernel_words job_words, all_words;
};

/* Why a pairing is unsure. From DOUBT_NAMES on, it is too unsure for a verdict. */
enum doubt { DOUBT_NONE, DOUBT_COUNTS, DOUBT_POOLED, DOUBT_NAMES, DOUBT_ORDER };

struct item {
    const struct stats_row *row;
    const struct kernel *kernel;
    enum side side;
    uint32_t op, role, collective; /* or NO_ID */
    uint32_t call;                 /* the operator with its shapes, or NO_ID */
    uint64_t tensors;              /* a bit for each shape, by its hash */
    bool has_like_name;            /* the other side runs the same kernel somewhere */
    bool has_like_call;            /* the other side makes the same call somewhere */
    bool in_attention;             /* a softmax between two GEMMs, or one of those */
    bool is_variant;   /* it ran in place of the item before it, in some ranks or runs */
    double typical_ns; /* above 0 */
    float log_ns;

    /* What follows is set by model_start, and changes as pairing goes on. */
    double launches; /* at the base run's amount of work */

    /* In a group, the items of one pass ran one after the other, and their times add up. Passes
     * are alternatives, such as the two layers of a cycle, and are averaged. */
    uint32_t pass;
    struct item *joined; /* leads to the one item that stands for the group */
    struct item *mate;   /* shares the row; or NULL */
    bool is_paired;      /* its group has both sides */
    bool by_total;       /* its group is a pool of unlike kernels, compared at equal work */
    enum doubt doubt;

    struct side_cycle *home; /* the cycle in whose pair it is shown; NULL is pair 0 */
    double position;         /* there */
};

struct side_cycle {
    struct item *items;
    size_t length;
    enum side side;
    bool is_parent;    /* other cycles lie inside it */
    double spare_reps; /* at the base run's amount of work, those that nothing answers yet */
    bool is_paired;
};

struct side_rows {
    const struct stats_table *table;
    struct item *items; /* in the table's order: cycles, then loose launches */
    size_t count;
    ARRAY(struct side_cycle) cycles;
};

struct model {
    struct compare_options options;
    struct side_rows runs[SIDES];
    struct scale scale;
    struct kernel *kernels;
    struct intern names, texts;
};

/* The model points into the tables. The caller frees it. */
void model_init(struct model *model, const struct stats_table *base, const struct stats_table *new,
                const struct kernel_rules *rules, const struct compare_options *options);
void model_free(struct model *model);

/* Undoes all pairing, and counts the launches at this scale. */
void model_start(struct model *model, struct scale scale);

struct item *item_group(struct item *item);

/* Below model_item_count, and the same for all items of a group. */
size_t item_group_number(const struct model *model, struct item *item);

static inline size_t model_item_count(const struct model *model)
{
    return model->runs[SIDE_BASE].count + model->runs[SIDE_NEW].count;
}

/* How often this side did each group's job, as recorded, by item_group_number. The caller frees the
 * result. */
int64_t *model_count_jobs(const struct model *model, enum side side);

/* Whether two items are the same kernel, and take about as long. */
bool items_look_alike(const struct item *a, const struct item *b);

/* Puts two items of different sides in one group, and on one row if both are still alone. */
void items_pair(struct item *one, struct item *other);

/* Puts an item in the group of one that is paired. */
void item_join(struct item *item, struct item *paired);

static inline bool kernels_share(const struct kernel *a, const struct kernel *b, enum key key)
{
    return a->keys[key] == b->keys[key];
}

static inline bool kernels_are_same(const struct kernel *a, const struct kernel *b)
{
    return kernels_share(a, b, KEY_STABLE_NAME) && !a->is_nameless;
}

static inline bool items_make_same_call(const struct item *a, const struct item *b)
{
    return a->tensors && a->call != NO_ID && a->call == b->call;
}

/* NCCL runs every collective under one kernel name. */
static inline bool items_are_other_collectives(const struct item *a, const struct item *b)
{
    return a->collective != NO_ID && b->collective != NO_ID && a->collective != b->collective;
}

/* A kernel that marks a place in a model, and no helper of one. */
static inline bool kernel_is_landmark(const struct kernel *kernel)
{
    return WORK_BIT(kernel->work) & WORK_HEAVY && kernel->part == PART_WHOLE;
}

#endif
