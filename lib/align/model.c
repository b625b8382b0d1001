#include "align/model.h"

#include <math.h>

#include "align/tuning.h"
#include "base/idmap.h"
#include "kernel/demangle.h"

struct loader {
    struct model *model;
    const struct kernel_rules *rules;
    struct strbuf text;
    struct idmap calls;
};

static uint32_t text_id(struct model *model, struct str text)
{
    return text.len ? intern_add(&model->texts, text) : NO_ID;
}

static void set_family(struct model *model, struct kernel *kernel, struct str family)
{
    kernel->keys[KEY_FAMILY] = intern_add(&model->texts, family);
    kernel->work = kernel_work_of(family);
    kernel->is_known = !str_is(family, FAMILY_UNKNOWN);
}

static void describe_kernel(struct loader *loader, struct kernel *kernel, uint32_t name_id)
{
    struct model *model = loader->model;
    struct str name = intern_text(&model->names, name_id);
    struct kernel_traits traits = kernel_traits_of(loader->rules, name);
    *kernel = (struct kernel){.part = traits.part,
                              .is_nameless = kernel_name_says_nothing(name) && !traits.by_user_rule,
                              .is_backward = traits.is_backward,
                              .is_primitive = traits.is_primitive,
                              .by_user_rule = traits.by_user_rule,
                              .named = traits.named};
    kernel->is_fusion = traits.is_fusion || kernel->is_nameless;
    set_family(model, kernel, str_of(traits.family));
    kernel_words_add(&kernel->job_words, strbuf_str(&traits.job));
    kernel->all_words = kernel->job_words;
    kernel_words_add(&kernel->all_words, strbuf_str(&traits.details));
    kernel->keys[KEY_NAME] = name_id;
    kernel->keys[KEY_JOB] = intern_add(&model->texts, strbuf_str(&traits.job));

    struct strbuf *text = &loader->text;
    strbuf_set_len(text, 0);
    kernel_traits_short_name(text, &traits);
    kernel->keys[KEY_SHORT_NAME] = intern_add(&model->texts, strbuf_str(text));
    strbuf_set_len(text, 0);
    kernel_stable_name(text, name);
    kernel->keys[KEY_STABLE_NAME] = intern_add(&model->texts, strbuf_str(text));
    strbuf_set_len(text, 0);
    kernel_signature(text, name);
    kernel->keys[KEY_SIGNATURE] = intern_add(&model->texts, strbuf_str(text));
    kernel_traits_free(&traits);
}

static struct kernel *kernel_named(struct loader *loader, struct str recorded)
{
    struct model *model = loader->model;
    strbuf_set_len(&loader->text, 0);
    kernel_demangle(&loader->text, recorded);
    uint32_t known = intern_count(&model->names);
    uint32_t id = intern_add(&model->names, strbuf_str(&loader->text));
    if (id == known)
        describe_kernel(loader, &model->kernels[id], id);
    return &model->kernels[id];
}

/* A row of a --by table may mix many kernels, and then its family stands for them. Inductor may
 * call every kernel "triton_", and then its operator does. */
static const struct kernel *find_kernel(struct loader *loader, const struct stats_row *row,
                                        bool by_place)
{
    struct kernel *kernel =
        kernel_named(loader, row->kernel_name.len ? row->kernel_name : row->family);
    if (kernel->is_nameless && row->op.len && by_place)
        kernel = kernel_named(loader, row->op);
    /* A rule of the user's comes first, then the table's family, which such a rule may have given.
     */
    if (!kernel->by_user_rule && row->family.len && !str_is(row->family, FAMILY_UNKNOWN))
        set_family(loader->model, kernel, row->family);
    kernel->is_copy |= stats_is_copy(row);
    return kernel;
}

/* "attn.qkv.q" counts as "attn.qkv", as the other side may not part the three. */
static struct str broad_role(struct str role)
{
    for (size_t at = 0, dots = 0; at < role.len; at++)
        if (role.ptr[at] == '.' && ++dots == 2)
            return str_slice(role, 0, at);
    return role;
}

/* Of "[[8, 4], [], [4]]", the shapes with two sizes or more. addmm and mm list theirs in another
 * order, and still share these. */
static uint64_t tensor_bits(struct str shapes)
{
    uint64_t bits = 0, hash = 0;
    bool has_comma = false, is_open = false;
    for (const char *at = shapes.ptr; shapes.len && at < shapes.ptr + shapes.len; at++) {
        if (*at == ']' && is_open && has_comma)
            bits |= UINT64_C(1) << (hash >> 58);
        if (*at == '[' || *at == ']') {
            is_open = *at == '[';
            has_comma = false;
            hash = 0;
        } else if (*at != ' ') {
            has_comma |= *at == ',';
            hash = (hash + (unsigned char)*at) * 0x9E3779B97F4A7C15U;
        }
    }
    return bits;
}

static uint32_t call_id(struct loader *loader, const struct stats_row *row)
{
    if (!row->op.len || !row->shapes.len)
        return NO_ID;
    return idmap_number(&loader->calls, idmap_pair(text_id(loader->model, row->op),
                                                   text_id(loader->model, row->shapes)));
}

/* What the other side has too. */
static void find_likes(const struct loader *loader, enum side side)
{
    const struct side_rows *own = &loader->model->runs[side];
    const struct side_rows *other = &loader->model->runs[other_side(side)];
    bool *is_made = NEW(bool, loader->calls.count);
    bool *is_run = NEW(bool, intern_count(&loader->model->texts));
    for (const struct item *item = other->items; item < other->items + other->count; item++) {
        is_run[item->kernel->keys[KEY_STABLE_NAME]] = true;
        if (item->call != NO_ID)
            is_made[item->call] = true;
    }
    for (struct item *item = own->items; item < own->items + own->count; item++) {
        item->has_like_name = is_run[item->kernel->keys[KEY_STABLE_NAME]];
        item->has_like_call = item->call != NO_ID && item->tensors && is_made[item->call];
    }
    free(is_run);
    free(is_made);
}

static void load_items(struct loader *loader, enum side side)
{
    struct model *model = loader->model;
    struct side_rows *run = &model->runs[side];
    run->count = run->table->rows.count;
    run->items = NEW(struct item, run->count);
    for (size_t i = 0; i < run->count; i++) {
        const struct stats_row *row = &run->table->rows.items[i];
        struct item *item = &run->items[i];
        *item = (struct item){
            .row = row,
            .kernel = find_kernel(loader, row, run->table->layout.by_place),
            .side = side,
            .op = text_id(model, row->op),
            .role = text_id(model, broad_role(row->role)),
            .collective = text_id(model, row->collective),
            .call = call_id(loader, row),
            .tensors = tensor_bits(row->shapes),
            .typical_ns = fmax((double)(row->trimmed_ns != NA ? row->trimmed_ns : row->avg_ns), 1),
        };
        item->log_ns = logf((float)item->typical_ns);
    }
}

/* Where merged tables differ in a kernel, the cycle has a place for each, and they share its
 * repetitions. */
static bool is_variant(const struct item *item)
{
    const struct stats_row *row = item->row, *before = item[-1].row;
    return item->kernel != item[-1].kernel &&
           kernels_share(item->kernel, item[-1].kernel, KEY_FAMILY) && row->reps != NA &&
           row->count <= row->reps - before->count;
}

/* Attention that runs an operator at a time is a softmax whose nearest landmarks are GEMMs. */
static void mark_attention(const struct side_cycle *cycle)
{
    struct item *before = NULL, *softmax = NULL;
    for (size_t i = 0; i < 2 * cycle->length; i++) {
        struct item *item = &cycle->items[i % cycle->length];
        softmax = item->kernel->work == WORK_SOFTMAX ? item : softmax;
        if (!kernel_is_landmark(item->kernel))
            continue;
        if (before && softmax && before != item && item->kernel->work == WORK_GEMM)
            before->in_attention = softmax->in_attention = item->in_attention = true;
        before = item->kernel->work == WORK_GEMM ? item : NULL;
        softmax = NULL;
    }
}

static void find_cycles(struct side_rows *run)
{
    for (size_t i = 0; i < run->count && run->items[i].row->cycle > 0; i++) {
        struct item *item = &run->items[i];
        if (i == 0 || item->row->cycle != item[-1].row->cycle)
            ARRAY_PUSH(&run->cycles, (struct side_cycle){.items = item, .side = item->side});
        else
            item->is_variant = is_variant(item);
        run->cycles.items[run->cycles.count - 1].length++;
    }
    for (size_t c = 0; c < run->cycles.count; c++)
        mark_attention(&run->cycles.items[c]);
}

static void start_cycle(struct side_cycle *cycle)
{
    cycle->is_paired = false;
    for (size_t i = 0; i < cycle->length; i++)
        cycle->items[i].home = cycle;
}

static void mark_parents(const struct side_rows *run)
{
    struct side_cycle *first = run->cycles.items;
    struct idmap parents = {0};
    for (size_t i = 0; i < run->cycles.count; i++)
        idmap_put(&parents, (uint64_t)first[i].items->row->parent, 1);
    for (size_t i = 0; i < run->cycles.count; i++)
        first[i].is_parent = idmap_get(&parents, (uint64_t)first[i].items->row->cycle) != NO_ID;
    idmap_free(&parents);
}

void model_start(struct model *model, struct scale scale)
{
    model->scale = scale;
    uint32_t number = 0;
    for (struct side_rows *run = model->runs; run < model->runs + SIDES; run++) {
        for (struct item *item = run->items; item < run->items + run->count; item++) {
            item->launches = (double)item->row->count * (item->side == SIDE_NEW ? scale.factor : 1);
            item->position = number;
            item->pass = number++;
            item->joined = item;
            item->mate = NULL;
            item->home = NULL;
            item->doubt = DOUBT_NONE;
            item->is_paired = item->by_total = false;
        }
        for (size_t c = 0; c < run->cycles.count; c++)
            start_cycle(&run->cycles.items[c]);
    }
}

void model_init(struct model *model, const struct stats_table *base, const struct stats_table *new,
                const struct kernel_rules *rules, const struct compare_options *options)
{
    *model = (struct model){
        .options = *options,
        .runs = {{.table = base}, {.table = new}},
        .kernels = NEW(struct kernel, 2 * (base->rows.count + new->rows.count)),
    };
    struct loader loader = {.model = model, .rules = rules};
    for (enum side side = SIDE_BASE; side < SIDES; side++)
        load_items(&loader, side);
    for (enum side side = SIDE_BASE; side < SIDES; side++)
        find_likes(&loader, side);
    strbuf_free(&loader.text);
    idmap_free(&loader.calls);

    for (struct side_rows *run = model->runs; run < model->runs + SIDES; run++) {
        if (run->table->layout.by_place)
            find_cycles(run);
        mark_parents(run);
    }
    model_start(model, (struct scale){.factor = 1});
}

void model_free(struct model *model)
{
    for (enum side side = SIDE_BASE; side < SIDES; side++) {
        free(model->runs[side].items);
        free(model->runs[side].cycles.items);
    }
    free(model->kernels);
    intern_free(&model->names);
    intern_free(&model->texts);
}

struct item *item_group(struct item *item)
{
    while (item->joined != item)
        item = item->joined = item->joined->joined;
    return item;
}

size_t item_group_number(const struct model *model, struct item *item)
{
    const struct item *root = item_group(item);
    return (size_t)(root - model->runs[root->side].items) +
           (root->side == SIDE_NEW ? model->runs[SIDE_BASE].count : 0);
}

/* The items of one pass do their group's job once between them. */
int64_t *model_count_jobs(const struct model *model, enum side side)
{
    const struct side_rows *run = &model->runs[side];
    int64_t *jobs = NEW(int64_t, model_item_count(model));
    struct idmap counted = {0}; /* for a group and a pass, the item with most launches so far */
    for (uint32_t i = 0; i < run->count; i++) {
        struct item *item = &run->items[i];
        if (!item->is_paired || item->by_total)
            continue;
        size_t number = item_group_number(model, item);
        uint64_t key = idmap_pair((uint32_t)number, item->pass);
        uint32_t most = idmap_get(&counted, key);
        int64_t more = item->row->count - (most == NO_ID ? 0 : run->items[most].row->count);
        if (more > 0) {
            jobs[number] += more;
            idmap_put(&counted, key, i);
        }
    }
    idmap_free(&counted);
    return jobs;
}

bool items_look_alike(const struct item *a, const struct item *b)
{
    return a->kernel == b->kernel && !items_are_other_collectives(a, b) &&
           fabsf(a->log_ns - b->log_ns) <= TWIN_MISFIT;
}

void item_join(struct item *item, struct item *paired)
{
    item_group(item)->joined = item_group(paired);
    item->is_paired = true;
}

void items_pair(struct item *one, struct item *other)
{
    item_join(one, other);
    other->is_paired = true;
    if (!one->mate && !other->mate) {
        one->mate = other;
        other->mate = one;
    }
}
