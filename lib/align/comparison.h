/* The state of a comparison of two stats tables. Each row of either is an item. Pairing joins the
 * items that do one job into a group, and each group is then judged. */
#ifndef UPLIFTER_ALIGN_COMPARISON_H
#define UPLIFTER_ALIGN_COMPARISON_H

#include "align/options.h"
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
    enum family family;
    enum kernel_part part;
    bool is_known; /* it has a family, if only one of the user's */
    bool is_fusion, is_primitive, is_backward;
    bool is_copy;     /* a copy or a memset, and no kernel */
    bool is_nameless; /* its name says nothing, so two of that name need not be the same */
    bool by_user_rule;
    uint32_t named; /* as in kernel_traits */
    struct kernel_words job_words, all_words;
};

/* Why a pairing is unsure; see cycalign(1). From DOUBT_NAMES on, it is too unsure for a verdict. */
enum doubt { DOUBT_NONE, DOUBT_COUNTS, DOUBT_POOLED, DOUBT_NAMES, DOUBT_ORDER };

struct item {
    const struct stats_row *row;
    const struct kernel *kernel;
    enum side side;
    uint32_t op, role, collective; /* or NO_ID */
    uint32_t call;                 /* the operator with its shapes, or NO_ID */
    uint64_t tensors;              /* a bit for each shape, by its hash */
    bool name_is_shared;           /* the other side runs the same kernel somewhere */
    bool call_is_shared;           /* the other side makes the same call somewhere */
    bool in_attention;             /* a softmax between two GEMMs, or one of those */
    bool is_variant;   /* it ran in place of the item before it, in some ranks or runs */
    double typical_ns; /* above 0 */
    float log_ns;

    /* What follows is set by comparison_reset, and changes as pairing goes on. */
    double launches; /* at the base run's amount of work */
    /* In a group, the items of one series ran one after the other, and their times add up. Several
     * series are alternatives, such as the two layers of a cycle, and are averaged. */
    uint32_t series;
    struct item *group_link; /* see item_group */
    struct item *mate;       /* the other side's item on the same row of the output, or NULL */
    bool is_paired;          /* its group has both sides */
    bool by_total;           /* its group is a pool of unlike kernels, compared at equal work */
    enum doubt doubt;

    struct side_cycle *home; /* the cycle in whose pair it is shown; NULL is pair 0 */
    double position;         /* by which that pair is sorted */
};

struct side_cycle {
    struct item *items;
    size_t length;
    enum side side;
    bool is_parent;    /* other cycles lie inside it */
    double spare_reps; /* at the base run's amount of work, those without a partner yet */
    bool is_paired;
};

struct side_rows { /* its items and cycles lie in the comparison's */
    const struct stats_table *table;
    struct item *items; /* in the table's order: cycles, then cycle 0 */
    struct side_cycle *cycles;
    size_t count, cycle_count;
};

enum scale_basis {
    SCALE_NONE, /* there is no evidence, and 1 is assumed */
    SCALE_OPTION,
    SCALE_STEPS,
    SCALE_REPETITIONS,
    SCALE_EQUAL, /* the paired work ran equally often */
};

/* Two runs rarely hold the same amount of work. One factor for the whole table brings the new run
 * to the base's amount, so that the rows' impacts add up to the whole difference. */
struct scale {
    double factor; /* for the new run's totals */
    enum scale_basis basis;
    int64_t base_count, new_count; /* the steps or repetitions that were counted, or NA */
    double agreement;              /* the share of the paired time that bears it out, or NAN */
};

struct comparison {
    struct compare_options options;
    struct item *items; /* these two have the base side's, then the new side's */
    struct side_cycle *cycles;
    size_t item_count, cycle_count;
    struct side_rows sides[SIDES];
    bool by_place; /* or else the tables were made with --by */
    struct scale scale;
    struct kernel *kernels; /* by id in names */
    struct intern names, texts;
};

/* The tables must have the same keys, and outlive the comparison. The caller frees it. */
void comparison_init(struct comparison *comparison, const struct stats_table *base,
                     const struct stats_table *new, const struct kernel_rules *rules,
                     const struct compare_options *options);
void comparison_free(struct comparison *comparison);

/* Undoes all pairing, and counts the launches at this scale. */
void comparison_reset(struct comparison *comparison, struct scale scale);

/* The one item that stands for the item's group (union-find). */
struct item *item_group(struct item *item);

/* Below item_count, and the same for all items of a group. */
static inline size_t item_group_number(const struct comparison *comparison, struct item *item)
{
    return (size_t)(item_group(item) - comparison->items);
}

struct job_count { /* how often each side did a group's job, as recorded */
    int64_t of[SIDES];
};

/* By item_group_number. The caller frees the result. */
struct job_count *comparison_count_jobs(const struct comparison *comparison);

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
    return FAMILY_BIT(kernel->family) & HEAVY_FAMILIES && kernel->part == PART_WHOLE;
}

#endif
