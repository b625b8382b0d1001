#include "align/comparison.h"

#include <math.h>

#include "align/tuning.h"
#include "base/idmap.h"
#include "kernel/demangle.h"

struct item_loader {
    struct comparison *comparison;
    const struct kernel_rules *rules;
    struct strbuf text;
    struct idmap calls;
};

static uint32_t text_id(struct comparison *comparison, struct str text)
{
    return text.len ? intern_add(&comparison->texts, text) : NO_ID;
}

static void set_family(struct comparison *comparison, struct kernel *kernel, struct str family)
{
    kernel->keys[KEY_FAMILY] = intern_add(&comparison->texts, family);
    kernel->family = family_from_name(family);
    kernel->is_known = !str_is(family, FAMILY_NAME_OTHER);
}

static void describe_kernel(struct item_loader *loader, struct kernel *kernel, uint32_t name_id)
{
    struct comparison *comparison = loader->comparison;
    struct str name = intern_text(&comparison->names, name_id);
    struct kernel_traits traits = kernel_traits_of(loader->rules, name);
    *kernel = (struct kernel){.part = traits.part,
                              .is_nameless = kernel_name_says_nothing(name) && !traits.by_user_rule,
                              .is_backward = traits.is_backward,
                              .is_primitive = traits.is_primitive,
                              .by_user_rule = traits.by_user_rule,
                              .named = traits.named};
    kernel->is_fusion = traits.is_fusion || kernel->is_nameless;
    set_family(comparison, kernel, str_of(traits.family));
    kernel_words_add(&kernel->job_words, strbuf_str(&traits.job));
    kernel->all_words = kernel->job_words;
    kernel_words_add(&kernel->all_words, strbuf_str(&traits.details));
    kernel->keys[KEY_NAME] = name_id;
    kernel->keys[KEY_JOB] = intern_add(&comparison->texts, strbuf_str(&traits.job));

    struct strbuf *text = &loader->text;
    strbuf_set_len(text, 0);
    kernel_traits_short_name(text, &traits);
    kernel->keys[KEY_SHORT_NAME] = intern_add(&comparison->texts, strbuf_str(text));
    strbuf_set_len(text, 0);
    kernel_stable_name(text, name);
    kernel->keys[KEY_STABLE_NAME] = intern_add(&comparison->texts, strbuf_str(text));
    strbuf_set_len(text, 0);
    kernel_signature(text, name);
    kernel->keys[KEY_SIGNATURE] = intern_add(&comparison->texts, strbuf_str(text));
    kernel_traits_free(&traits);
}

static struct kernel *kernel_named(struct item_loader *loader, struct str recorded)
{
    struct comparison *comparison = loader->comparison;
    strbuf_set_len(&loader->text, 0);
    kernel_demangle(&loader->text, recorded);
    uint32_t known = intern_count(&comparison->names);
    uint32_t id = intern_add(&comparison->names, strbuf_str(&loader->text));
    if (id == known)
        describe_kernel(loader, &comparison->kernels[id], id);
    return &comparison->kernels[id];
}

/* A row of a --by table may mix many kernels, and then its family stands for them. Inductor may
 * call every kernel "triton_", and then its operator does. A rule that cycalign was given comes
 * before the table's family. */
static const struct kernel *find_kernel(struct item_loader *loader, const struct stats_row *row)
{
    struct comparison *comparison = loader->comparison;
    struct kernel *kernel =
        kernel_named(loader, row->kernel_name.len ? row->kernel_name : row->family);
    if (kernel->is_nameless && row->op.len && comparison->by_place)
        kernel = kernel_named(loader, row->op);
    struct str family = intern_text(&comparison->texts, kernel->keys[KEY_FAMILY]);
    if (!kernel->by_user_rule && kernel_family_overrules(row->family, family.ptr)) {
        set_family(comparison, kernel, row->family);
        kernel->part = PART_WHOLE;
    }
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
            hash = (hash + (unsigned char)*at) * 0x9E3779B97F4A7C15U; /* Fibonacci hashing */
        }
    }
    return bits;
}

static uint32_t call_id(struct item_loader *loader, const struct stats_row *row)
{
    if (!row->op.len || !row->shapes.len)
        return NO_ID;
    return idmap_number(&loader->calls, idmap_pair(text_id(loader->comparison, row->op),
                                                   text_id(loader->comparison, row->shapes)));
}

/* Marks the names and calls of one side that the other side has too. */
static void mark_shared(const struct item_loader *loader, enum side side)
{
    const struct side_rows *own = &loader->comparison->sides[side];
    const struct side_rows *other = &loader->comparison->sides[other_side(side)];
    bool *has_call = NEW(bool, loader->calls.count);
    bool *has_name = NEW(bool, intern_count(&loader->comparison->texts));
    for (const struct item *item = other->items; item < other->items + other->count; item++) {
        has_name[item->kernel->keys[KEY_STABLE_NAME]] = true;
        if (item->call != NO_ID)
            has_call[item->call] = true;
    }
    for (struct item *item = own->items; item < own->items + own->count; item++) {
        item->name_is_shared = has_name[item->kernel->keys[KEY_STABLE_NAME]];
        item->call_is_shared = item->call != NO_ID && item->tensors && has_call[item->call];
    }
    free(has_name);
    free(has_call);
}

static struct item item_of(struct item_loader *loader, const struct stats_row *row, enum side side)
{
    struct comparison *comparison = loader->comparison;
    return (struct item){
        .row = row,
        .kernel = find_kernel(loader, row),
        .side = side,
        .op = text_id(comparison, row->op),
        .role = text_id(comparison, broad_role(row->role)),
        .collective = text_id(comparison, row->collective),
        .call = call_id(loader, row),
        .tensors = tensor_bits(row->shapes),
        .typical_ns = stats_typical_ns(row),
        .log_ns = logf((float)stats_typical_ns(row)),
    };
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
        softmax = item->kernel->family == FAMILY_SOFTMAX ? item : softmax;
        if (!kernel_is_landmark(item->kernel))
            continue;
        if (before && softmax && before != item && item->kernel->family == FAMILY_GEMM)
            before->in_attention = softmax->in_attention = item->in_attention = true;
        before = item->kernel->family == FAMILY_GEMM ? item : NULL;
        softmax = NULL;
    }
}

/* Comes after all items were loaded, as a later row may yet give a kernel its family. */
static void find_cycles(struct comparison *comparison, struct side_rows *own)
{
    struct idmap parents = {0};
    own->cycles = comparison->cycles + comparison->cycle_count;
    for (size_t i = 0; comparison->by_place && i < own->count && own->items[i].row->cycle > 0;
         i++) {
        struct item *item = &own->items[i];
        if (i == 0 || item->row->cycle != item[-1].row->cycle) {
            own->cycles[own->cycle_count++] =
                (struct side_cycle){.items = item, .side = item->side};
            idmap_number(&parents, (uint64_t)item->row->parent);
        } else {
            item->is_variant = is_variant(item);
        }
        own->cycles[own->cycle_count - 1].length++;
    }
    for (struct side_cycle *cycle = own->cycles; cycle < own->cycles + own->cycle_count; cycle++) {
        cycle->is_parent = idmap_get(&parents, (uint64_t)cycle->items->row->cycle) != NO_ID;
        mark_attention(cycle);
    }
    comparison->cycle_count += own->cycle_count;
    idmap_free(&parents);
}

void comparison_init(struct comparison *comparison, const struct stats_table *base,
                     const struct stats_table *new, const struct kernel_rules *rules,
                     const struct compare_options *options)
{
    size_t count = base->rows.count + new->rows.count;
    *comparison = (struct comparison){
        .options = *options,
        .items = NEW(struct item, count),
        .cycles = NEW(struct side_cycle, count),
        .sides = {{.table = base}, {.table = new}},
        .by_place = base->layout.by_place,
        .kernels = NEW(struct kernel, 2 * count), /* a row may give its name and its operator */
    };
    struct item_loader loader = {.comparison = comparison, .rules = rules};
    for (enum side side = SIDE_BASE; side < SIDES; side++) {
        struct side_rows *own = &comparison->sides[side];
        own->items = comparison->items + comparison->item_count;
        own->count = own->table->rows.count;
        for (size_t i = 0; i < own->count; i++)
            own->items[i] = item_of(&loader, &own->table->rows.items[i], side);
        comparison->item_count += own->count;
    }
    for (enum side side = SIDE_BASE; side < SIDES; side++) {
        mark_shared(&loader, side);
        find_cycles(comparison, &comparison->sides[side]);
    }
    strbuf_free(&loader.text);
    idmap_free(&loader.calls);
    comparison_reset(comparison, (struct scale){.factor = 1});
}

void comparison_reset(struct comparison *comparison, struct scale scale)
{
    comparison->scale = scale;
    for (uint32_t i = 0; i < comparison->item_count; i++) {
        struct item *item = &comparison->items[i];
        item->launches = (double)item->row->count * (item->side == SIDE_NEW ? scale.factor : 1);
        item->position = item->series = i;
        item->group_link = item;
        item->mate = NULL;
        item->home = NULL;
        item->doubt = DOUBT_NONE;
        item->is_paired = item->by_total = false;
    }
    for (size_t c = 0; c < comparison->cycle_count; c++) {
        struct side_cycle *cycle = &comparison->cycles[c];
        cycle->is_paired = false;
        for (size_t i = 0; i < cycle->length; i++)
            cycle->items[i].home = cycle;
    }
}

void comparison_free(struct comparison *comparison)
{
    free(comparison->items);
    free(comparison->cycles);
    free(comparison->kernels);
    intern_free(&comparison->names);
    intern_free(&comparison->texts);
}

struct item *item_group(struct item *item)
{
    while (item->group_link != item)
        item = item->group_link = item->group_link->group_link;
    return item;
}

/* The items of one series do their group's job once between them, so it counts its most launched.
 */
struct job_count *comparison_count_jobs(const struct comparison *comparison)
{
    struct job_count *jobs = NEW(struct job_count, comparison->item_count);
    struct idmap counted = {0}; /* for a group and a series, the item with most launches so far */
    for (uint32_t i = 0; i < comparison->item_count; i++) {
        struct item *item = &comparison->items[i];
        if (!item->is_paired || item->by_total)
            continue;
        size_t number = item_group_number(comparison, item);
        uint64_t key = idmap_pair((uint32_t)number, item->series);
        uint32_t most = idmap_get(&counted, key);
        int64_t more = item->row->count - (most == NO_ID ? 0 : comparison->items[most].row->count);
        if (more > 0) {
            jobs[number].of[item->side] += more;
            idmap_put(&counted, key, i);
        }
    }
    idmap_free(&counted);
    return jobs;
}

bool items_look_alike(const struct item *a, const struct item *b)
{
    return a->kernel == b->kernel && !items_are_other_collectives(a, b) &&
           fabsf(a->log_ns - b->log_ns) <= LOOK_ALIKE_MISFIT;
}

void item_join(struct item *item, struct item *paired)
{
    item_group(item)->group_link = item_group(paired);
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
