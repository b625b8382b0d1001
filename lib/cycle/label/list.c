/* A cycle's summary says what it holds: its phase, the cycles inside it, the families that take
 * most of its time with the count of each, and its heaviest kernel. */
#include "cycle/label/list.h"

#include "base/majority.h"
#include "base/sort.h"
#include "cycle/repetitions.h"
#include "kernel/kernel.h"

enum { MAX_PARTS = 4 }; /* families, and inner cycles, that a summary names */

struct place_total {
    uint32_t name;
    double ns;
};

struct inner {                     /* a cycle inside another */
    uint32_t cycle, reps;          /* the most in one enclosing repetition */
    uint32_t last_parent, in_last; /* the latest such, and how many it holds */
};

struct cycle_listing { /* of one cycle */
    struct place_total *places;
    struct majority parent;
    uint32_t first_row, stream;
    int64_t reps;
    bool has_many_streams, has_time;
    double total_ns;
    ARRAY(struct inner) inners;
};

struct lister {
    const struct launches *launches;
    const struct labels *labels;
    struct kernel_rules *rules;
    struct cycle_listing *listings; /* cycle 1 comes first */
    const char **families;          /* by name, once asked */
    struct repetitions repetitions;
    ARRAY(uint32_t) rep_launches;
    double trace_ns;
};

/* Repetitions are counted from the rows, as cyclestats counts them. */
static void count_launch(struct lister *lister, uint32_t row)
{
    const struct labelled_rep *reps = lister->labels->reps.items;
    struct launch_label label = lister->labels->of_row[row];
    struct labelled_rep rep = reps[label.rep];
    struct labelled_rep parent =
        rep.parent == NO_ID ? (struct labelled_rep){NO_ID, NO_ID, NO_ID} : reps[rep.parent];
    uint32_t stream = lister->launches->all.items[row].stream;
    uint32_t id = repetitions_add(&lister->repetitions,
                                  (struct row_label){lister->launches->streams.items[stream].device,
                                                     stream, rep.cycle, rep.number, label.index,
                                                     parent.cycle, parent.number});
    if (id == lister->rep_launches.count)
        ARRAY_PUSH(&lister->rep_launches, 0);
    lister->rep_launches.items[id]++;
}

static void count_reps(struct lister *lister)
{
    for (size_t id = 0; id < lister->rep_launches.count; id++) {
        uint32_t cycle = lister->repetitions.firsts.items[id].cycle;
        lister->listings[cycle - 1].reps += repetitions_counted(
            lister->rep_launches.items[id], lister->labels->cycles.items[cycle - 1].length);
    }
}

static void add_launch(struct lister *lister, uint32_t row)
{
    const struct launches *launches = lister->launches;
    const struct labelled_rep *reps = lister->labels->reps.items;
    struct launch_label label = lister->labels->of_row[row];
    int64_t duration_ns = launches->details.items[row].duration_ns;
    double ns = duration_ns == NA ? 0 : (double)duration_ns;
    lister->trace_ns += ns;
    if (label.rep == NO_ID)
        return;
    struct cycle_listing *own = &lister->listings[reps[label.rep].cycle - 1];
    own->places[label.index].name = launches->all.items[row].name;
    own->places[label.index].ns += ns;
    own->total_ns += ns;
    count_launch(lister, row);
    uint32_t stream = launches->streams.items[launches->all.items[row].stream].label;
    for (uint32_t rep = label.rep; rep != NO_ID; rep = reps[rep].parent) {
        struct cycle_listing *listing = &lister->listings[reps[rep].cycle - 1];
        if (listing->first_row == NO_ID)
            listing->stream = stream;
        if (listing->first_row == NO_ID || launches_compare(launches, row, listing->first_row) < 0)
            listing->first_row = row;
        listing->has_many_streams |= listing->stream != stream;
        listing->has_time |= duration_ns != NA;
    }
}

static void add_rep(struct lister *lister, size_t id)
{
    struct labelled_rep rep = lister->labels->reps.items[id];
    if (lister->labels->cycles.items[rep.cycle - 1].length == 0) /* it has no rows */
        lister->listings[rep.cycle - 1].reps++;
    uint32_t parent = rep.parent == NO_ID ? 0 : lister->labels->reps.items[rep.parent].cycle;
    if (parent == 0)
        return;
    majority_add(&lister->listings[rep.cycle - 1].parent, parent, 1);
    struct cycle_listing *outer = &lister->listings[parent - 1];
    size_t i = 0;
    while (i < outer->inners.count && outer->inners.items[i].cycle != rep.cycle)
        i++;
    if (i == outer->inners.count)
        ARRAY_PUSH(&outer->inners, (struct inner){.cycle = rep.cycle});
    struct inner *inner = &outer->inners.items[i];
    inner->in_last = inner->last_parent == rep.parent ? inner->in_last + 1 : 1;
    inner->last_parent = rep.parent;
    inner->reps = MAX(inner->reps, inner->in_last);
}

static int compare_inners(const void *left, const void *right)
{
    const struct inner *a = left, *b = right;
    return ORDER(a->cycle, b->cycle);
}

static void describe_inners(struct strbuf *out, struct cycle_listing *listing,
                            struct labelled_cycle cycle)
{
    size_t count = listing->inners.count;
    qsort(listing->inners.items, count, sizeof *listing->inners.items, compare_inners);
    strbuf_printf(out, "%u launches with", cycle.launches);
    for (size_t i = 0; i < MIN(count, MAX_PARTS); i++)
        strbuf_printf(out, "%s %u x cycle %u", i ? "," : "", listing->inners.items[i].reps,
                      listing->inners.items[i].cycle);
    if (count > MAX_PARTS)
        strbuf_printf(out, " and %zu more", count - MAX_PARTS);
    if (cycle.length)
        strbuf_add_cstr(out, "; its own: ");
}

struct family_total {
    const char *family;
    uint32_t places;
    double ns;
};

static int compare_families(const void *left, const void *right)
{
    const struct family_total *a = left, *b = right;
    if (a->ns != b->ns)
        return ORDER(b->ns, a->ns);
    return a->places != b->places ? ORDER(b->places, a->places) : strcmp(a->family, b->family);
}

static const char *family_of(struct lister *lister, uint32_t name)
{
    if (!lister->families[name])
        lister->families[name] =
            kernel_family(lister->rules, intern_text(&lister->launches->names, name));
    return lister->families[name];
}

static void describe_families(struct strbuf *out, struct lister *lister,
                              const struct cycle_listing *listing, uint32_t length)
{
    ARRAY(struct family_total) totals = {0};
    for (uint32_t index = 0; index < length; index++) {
        const char *family = family_of(lister, listing->places[index].name);
        size_t i = 0;
        while (i < totals.count && strcmp(totals.items[i].family, family) != 0)
            i++;
        if (i == totals.count)
            ARRAY_PUSH(&totals, (struct family_total){family, 0, 0});
        totals.items[i].places++;
        totals.items[i].ns += listing->places[index].ns;
    }
    if (totals.count)
        qsort(totals.items, totals.count, sizeof *totals.items, compare_families);
    uint32_t left = length;
    for (size_t i = 0; i < MIN(totals.count, MAX_PARTS); i++) {
        strbuf_printf(out, "%s%u %s", i ? ", " : "", totals.items[i].places,
                      totals.items[i].family);
        left -= totals.items[i].places;
    }
    if (left)
        strbuf_printf(out, " and %u more", left);
    free(totals.items);
}

static void describe_heaviest(struct strbuf *out, const struct lister *lister,
                              const struct cycle_listing *listing, uint32_t length)
{
    uint32_t heaviest = 0;
    for (uint32_t index = 1; index < length; index++)
        if (listing->places[index].ns > listing->places[heaviest].ns)
            heaviest = index;
    strbuf_add_cstr(out, listing->total_ns > 0 ? "; heaviest " : "; first ");
    kernel_short_name(out, lister->rules,
                      intern_text(&lister->launches->names, listing->places[heaviest].name));
}

static void summarise(struct strbuf *out, struct lister *lister, size_t id)
{
    struct labelled_cycle cycle = lister->labels->cycles.items[id];
    struct cycle_listing *listing = &lister->listings[id];
    struct str context =
        cycle.context == NO_ID ? STR("") : intern_text(&lister->launches->contexts, cycle.context);
    if (context.len)
        strbuf_printf(out, "%.*s: ", STR_ARG(context));
    if (listing->inners.count)
        describe_inners(out, listing, cycle);
    if (cycle.length) {
        describe_families(out, lister, listing, cycle.length);
        describe_heaviest(out, lister, listing, cycle.length);
    }
}

static void write_row(struct lister *lister, size_t id, struct tsv *tsv)
{
    const struct launches *launches = lister->launches;
    const struct cycle_listing *listing = &lister->listings[id];
    struct labelled_cycle cycle = lister->labels->cycles.items[id];
    uint32_t parent = majority_leader(listing->parent);
    tsv_int(tsv, (int64_t)id + 1);
    tsv_int(tsv, parent == NO_ID ? NA : parent);
    tsv_int(tsv, cycle.length);
    tsv_int(tsv, listing->reps);
    tsv_text(tsv, listing->has_many_streams
                      ? STR("NA")
                      : intern_text(&launches->stream_labels, listing->stream));
    tsv_int(tsv, launches->details.items[listing->first_row].dispatch);
    if (listing->has_time) {
        tsv_double(tsv, listing->total_ns / 1000, 3);
        tsv_double(tsv, 100 * listing->total_ns / lister->trace_ns, 2);
    } else {
        tsv_na(tsv);
        tsv_na(tsv);
    }
    struct strbuf summary = {0};
    summarise(&summary, lister, id);
    tsv_text(tsv, strbuf_str(&summary));
    strbuf_free(&summary);
    tsv_end_row(tsv);
}

bool list_write(const struct launches *launches, const struct labels *labels,
                const char *rules_path, struct tsv *tsv, struct error *err)
{
    struct lister lister = {launches, labels, .rules = kernel_rules_load(rules_path, err)};
    if (!lister.rules)
        return false;
    lister.families = NEW(const char *, intern_count(&launches->names));
    lister.listings = NEW(struct cycle_listing, labels->cycles.count);
    for (size_t id = 0; id < labels->cycles.count; id++) {
        lister.listings[id].places = NEW(struct place_total, labels->cycles.items[id].length);
        lister.listings[id].first_row = NO_ID;
    }
    for (uint32_t row = 0; row < launches->all.count; row++)
        add_launch(&lister, row);
    count_reps(&lister);
    for (size_t rep = 0; rep < labels->reps.count; rep++)
        if (labels->reps.items[rep].cycle)
            add_rep(&lister, rep);

    tsv_names(tsv, kind_columns(TABLE_CYCLE_LIST));
    tsv_end_row(tsv);
    for (size_t id = 0; id < labels->cycles.count; id++) {
        write_row(&lister, id, tsv);
        free(lister.listings[id].places);
        free(lister.listings[id].inners.items);
    }
    free(lister.listings);
    free(lister.rep_launches.items);
    repetitions_free(&lister.repetitions);
    free(lister.families);
    kernel_rules_free(lister.rules);
    return true;
}
