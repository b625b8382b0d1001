/* Perfetto drops a slice that overlaps another on its track without lying inside it. Kernels of one
 * stream do overlap, so a kernel moves to a further lane while the first is busy. The spans have a
 * track of their own, where a repetition is cut short at the start of the next. */
#include "base/idmap.h"
#include "base/sort.h"
#include "cycle/repetitions.h"
#include "render/perfetto/scene.h"

enum {
    MAX_LANES_TRIED = 64,
    MAX_DEPTH = 16, /* ends the climb where edited labels make a cycle its own ancestor */
};

struct rep {
    struct span span;
    uint32_t parent;      /* in `reps` */
    uint32_t last_series; /* of the repetitions inside it, in the scene's spans */
};

struct arranger {
    struct scene *scene;
    ARRAY(struct rep) reps;
    struct repetitions repetitions; /* gives the ids of `reps` */
    struct idmap homes;             /* by device and cycle: one stream, if it is scattered */
};

struct ordered { /* something to sort by stream, start and depth */
    int64_t start_ns;
    uint32_t stream, depth, id;
};

static int compare_ordered(const void *left, const void *right)
{
    const struct ordered *a = left, *b = right;
    if (a->stream != b->stream)
        return ORDER(a->stream, b->stream);
    if (a->start_ns != b->start_ns)
        return ORDER(a->start_ns, b->start_ns);
    return a->depth != b->depth ? ORDER(a->depth, b->depth) : ORDER(a->id, b->id);
}

/* Starts the span of a repetition that is new. */
static uint32_t note_rep(struct arranger *arranger, const struct scene_launch *launch, uint32_t id)
{
    struct row_label first = arranger->repetitions.firsts.items[id];
    if (id == arranger->reps.count) {
        struct span span = {
            launch->start_ns, launch->end_ns, first.cycle, first.rep, NO_ID, launch->stream, 0};
        ARRAY_PUSH(&arranger->reps, (struct rep){span, NO_ID, NO_ID});
    }
    uint64_t key = idmap_pair(first.device, first.cycle);
    uint32_t home = arranger->reps.items[id].span.stream;
    if (home != launch->stream && idmap_get(&arranger->homes, key) == NO_ID)
        idmap_put(&arranger->homes, key, home);
    return id;
}

static void add_to_rep(struct arranger *arranger, const struct scene_launch *launch)
{
    struct row_label row = {arranger->scene->streams.items[launch->stream].device,
                            launch->stream,
                            launch->cycle,
                            launch->rep,
                            launch->index,
                            launch->parent,
                            launch->parent_rep};
    uint32_t id = note_rep(arranger, launch, repetitions_add(&arranger->repetitions, row));
    if (row.parent != NO_ID && row.parent_rep != NO_ID &&
        arranger->reps.items[id].parent == NO_ID) {
        uint32_t parent =
            note_rep(arranger, launch, repetitions_add_parent(&arranger->repetitions, row));
        arranger->reps.items[id].parent = parent;
    }
    struct span *span = &arranger->reps.items[id].span;
    span->end_ns = MAX(span->end_ns, launch->end_ns);
}

static void place_launches(struct arranger *arranger)
{
    struct scene *scene = arranger->scene;
    size_t count = scene->launches.count;
    struct ordered *order = NEW(struct ordered, count);
    for (uint32_t i = 0; i < count; i++)
        order[i] = (struct ordered){scene->launches.items[i].start_ns, 0, 0, i};
    qsort(order, count, sizeof *order, compare_ordered);

    struct lanes {
        ARRAY(int64_t) ends_ns;
    } *lanes = NEW(struct lanes, scene->streams.count);
    for (size_t i = 0; i < count; i++) {
        struct scene_launch *launch = &scene->launches.items[order[i].id];
        struct lanes *own = &lanes[launch->stream];
        uint32_t lane = 0;
        while (lane < own->ends_ns.count && own->ends_ns.items[lane] > launch->start_ns)
            lane = lane + 1 == MAX_LANES_TRIED ? (uint32_t)own->ends_ns.count : lane + 1;
        if (lane == own->ends_ns.count)
            ARRAY_PUSH(&own->ends_ns, 0);
        own->ends_ns.items[lane] = launch->end_ns;
        launch->lane = lane;
        if (launch->cycle != NO_ID && launch->cycle != 0 && launch->rep != NO_ID)
            add_to_rep(arranger, launch);
    }
    for (size_t stream = 0; stream < scene->streams.count; stream++) {
        scene->streams.items[stream].lane_count = (uint32_t)lanes[stream].ends_ns.count;
        free(lanes[stream].ends_ns.items);
    }
    free(lanes);
    free(order);
}

static uint32_t home_of(const struct arranger *arranger, struct span span)
{
    uint32_t device = arranger->scene->streams.items[span.stream].device;
    uint32_t home = idmap_get(&arranger->homes, idmap_pair(device, span.cycle));
    return home == NO_ID ? span.stream : home;
}

/* Stretches each repetition over those inside it, and sorts them. Each is drawn above the stream of
 * the outermost that holds it. The caller frees the result. */
static struct ordered *nest_reps(struct arranger *arranger)
{
    struct rep *reps = arranger->reps.items;
    struct ordered *order = NEW(struct ordered, arranger->reps.count);
    for (uint32_t id = 0; id < arranger->reps.count; id++) {
        struct span inner = reps[id].span;
        order[id] = (struct ordered){0, home_of(arranger, inner), 0, id};
        for (uint32_t up = reps[id].parent; up != NO_ID && order[id].depth < MAX_DEPTH;
             up = reps[up].parent) {
            reps[up].span.start_ns = MIN(reps[up].span.start_ns, inner.start_ns);
            reps[up].span.end_ns = MAX(reps[up].span.end_ns, inner.end_ns);
            order[id].stream = home_of(arranger, reps[up].span);
            order[id].depth++;
        }
    }
    for (uint32_t id = 0; id < arranger->reps.count; id++)
        order[id].start_ns = reps[id].span.start_ns;
    qsort(order, arranger->reps.count, sizeof *order, compare_ordered);
    return order;
}

/* Repetitions of one cycle that follow each other are a series, which gets a span too. */
static void add_spans(struct arranger *arranger, const struct ordered *order)
{
    uint32_t last_outermost = NO_ID;
    for (size_t i = 0; i < arranger->reps.count; i++) {
        struct rep *rep = &arranger->reps.items[order[i].id];
        struct span span = rep->span;
        span.stream = order[i].stream;
        span.depth = 2 * order[i].depth + 1;
        uint32_t *last =
            rep->parent == NO_ID ? &last_outermost : &arranger->reps.items[rep->parent].last_series;
        struct span *spans = arranger->scene->spans.items;
        if (*last != NO_ID && spans[*last].stream == span.stream &&
            spans[*last].cycle == span.cycle && spans[*last].last_rep < span.rep) {
            spans[*last].last_rep = span.rep;
            spans[*last].end_ns = MAX(spans[*last].end_ns, span.end_ns);
        } else {
            struct span series = span;
            series.last_rep = span.rep;
            series.depth--;
            *last = (uint32_t)arranger->scene->spans.count;
            ARRAY_PUSH(&arranger->scene->spans, series);
        }
        ARRAY_PUSH(&arranger->scene->spans, span);
    }
}

static void clip_spans(struct span *spans, size_t count)
{
    size_t open[2 * MAX_DEPTH + 2], open_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && spans[i].stream != spans[i - 1].stream)
            open_count = 0;
        for (; open_count > 0; open_count--) {
            size_t top = open[open_count - 1];
            if (spans[top].depth < spans[i].depth && spans[top].end_ns >= spans[i].start_ns) {
                spans[i].end_ns = MIN(spans[i].end_ns, spans[top].end_ns);
                break;
            }
            spans[top].end_ns = MIN(spans[top].end_ns, spans[i].start_ns);
        }
        open[open_count++] = i;
    }
}

void scene_arrange(struct scene *scene)
{
    struct arranger arranger = {.scene = scene};
    ARRAY_RESERVE(&arranger.reps, 1);
    ARRAY_RESERVE(&scene->spans, 1);
    place_launches(&arranger);
    struct ordered *order = nest_reps(&arranger);
    add_spans(&arranger, order);
    clip_spans(scene->spans.items, scene->spans.count);
    free(order);
    free(arranger.reps.items);
    repetitions_free(&arranger.repetitions);
    idmap_free(&arranger.homes);
}
