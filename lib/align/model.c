#include "align/model.h"

#include <math.h>

#include "align/cycles.h"
#include "base/idmap.h"
#include "kernel/demangle.h"

struct loader {
    struct model *model;
    const struct kernel_rules *rules;
    struct strbuf text;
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
                              .is_fusion = traits.is_fusion,
                              .is_backward = traits.is_backward,
                              .is_primitive = traits.is_primitive,
                              .by_user_rule = traits.by_user_rule,
                              .is_graph = str_starts(name, "CUDA graph"),
                              .named = traits.named};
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
    kernel_signature(text, name);
    kernel->keys[KEY_SIGNATURE] = intern_add(&model->texts, strbuf_str(text));
    kernel_traits_free(&traits);
}

/* A rule of the user's comes first, then the table's family, which such a rule may have given. */
static const struct kernel *find_kernel(struct loader *loader, const struct stats_row *row)
{
    struct model *model = loader->model;
    strbuf_set_len(&loader->text, 0);
    /* A row of a --by table may mix many kernels, and then its family stands for them. */
    kernel_demangle(&loader->text, row->kernel_name.len ? row->kernel_name : row->family);
    uint32_t known = intern_count(&model->names);
    uint32_t id = intern_add(&model->names, strbuf_str(&loader->text));
    struct kernel *kernel = &model->kernels[id];
    if (id == known)
        describe_kernel(loader, kernel, id);
    if (!kernel->by_user_rule && row->family.len && !str_is(row->family, FAMILY_UNKNOWN))
        set_family(model, kernel, row->family);
    kernel->is_copy |= stats_is_copy(row);
    return kernel;
}

static void load_items(struct loader *loader, enum side side)
{
    struct model *model = loader->model;
    struct run *run = &model->runs[side];
    run->count = run->table->rows.count;
    run->items = NEW(struct item, run->count);
    for (size_t i = 0; i < run->count; i++) {
        const struct stats_row *row = &run->table->rows.items[i];
        struct item *item = &run->items[i];
        *item = (struct item){
            .row = row,
            .kernel = find_kernel(loader, row),
            .side = side,
            .op = text_id(model, row->op),
            .shapes = text_id(model, row->shapes),
            .typical_ns = fmax((double)(row->trimmed_ns != NA ? row->trimmed_ns : row->avg_ns), 1),
        };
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

static void find_cycles(struct run *run)
{
    for (size_t i = 0; i < run->count && run->items[i].row->cycle > 0; i++) {
        struct item *item = &run->items[i];
        if (i == 0 || item->row->cycle != item[-1].row->cycle)
            ARRAY_PUSH(&run->cycles, (struct cycle){.items = item, .side = item->side});
        run->cycles.items[run->cycles.count - 1].length++;
    }
}

static void start_cycle(struct cycle *cycle)
{
    cycle->reps = 0;
    for (size_t i = 0; i < cycle->length; i++) {
        cycle->items[i].home = cycle;
        cycle->items[i].is_variant = i > 0 && is_variant(&cycle->items[i]);
        if (!cycle->items[i].is_variant)
            cycle->items[i].stretch = cycle->items[0].stretch;
        cycle->reps += cycle->items[i].launches / (double)cycle->length;
    }
    cycle->spare_reps = cycle->reps;
    cycle->is_paired = false;
    cycle->makeup = makeup_of(cycle);
}

static void mark_parents(const struct run *run)
{
    struct cycle *first = run->cycles.items;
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
    model->stretch_count = 0;
    for (struct run *run = model->runs; run < model->runs + SIDES; run++) {
        for (struct item *item = run->items; item < run->items + run->count; item++) {
            item->launches = (double)item->row->count * (item->side == SIDE_NEW ? scale.factor : 1);
            item->position = model->stretch_count;
            item->stretch = model->stretch_count++;
            item->joined = item;
            item->mate = NULL;
            item->home = NULL;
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
        .kernels = NEW(struct kernel, base->rows.count + new->rows.count),
    };
    struct loader loader = {.model = model, .rules = rules};
    for (enum side side = SIDE_BASE; side < SIDES; side++)
        load_items(&loader, side);
    strbuf_free(&loader.text);

    for (struct run *run = model->runs; run < model->runs + SIDES; run++) {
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
