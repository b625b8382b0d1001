/* --prefer-steps keeps whole steps only, since a report divides by their number.
 *
 * The recording's edges reach only a rank's first and last step. One with as many kernels as
 * another step is whole. Otherwise it is incomplete if its kernels are just the adjoining end of
 * the step next to it, or next to nothing beside any other step's, or if it is the last of a cut
 * file.
 *
 * A cut can also take kernels from any other step, since PyTorch writes the buffers of its threads
 * in no fixed order. Such a step has only a part of the fullest step's kernels. A hole would count
 * as idle time, so the longest series of steps without such a one is kept. */
#include <inttypes.h>

#include "base/human.h"
#include "base/idmap.h"
#include "base/majority.h"
#include "base/random.h"
#include "base/sort.h"
#include "trace/select/select.h"

enum {
    STRAY_RATIO = 10,  /* a stray step has this many times fewer kernels and less time than any */
    RARE_RATIO = 10,   /* what only a few steps do adds less than one kernel in this many */
    DIFFER_RATIO = 10, /* one kernel in this many may differ, as streams do not keep their order */
};

struct step_tally {
    int64_t rank, step;
    uint32_t id; /* as in step_of */
    size_t kernels;
    double kernel_ns;
};

struct step_series {
    const struct step_tally *first;
    size_t count;
};

struct trace_steps {
    const struct trace *trace;
    uint32_t *step_of; /* by launch; NO_ID for one in no step */
    ARRAY(struct step_tally) tallies;
    size_t id_count;
    bool *is_dropped; /* by id */
};

struct stepless {
    size_t launches;
    double kernel_ns, all_kernel_ns;
};

static int compare_tallies(const void *left, const void *right)
{
    const struct step_tally *a = left, *b = right;
    int order = ORDER(a->kernels == 0, b->kernels == 0);
    order = order ? order : ORDER(a->rank, b->rank);
    return order ? order : ORDER(a->step, b->step);
}

/* Leaves the steps that hold kernels, in order of rank and number. One that holds only copies is
 * dropped, so that the same steps are kept with and without them. */
static struct trace_steps tally_steps(const struct trace *trace)
{
    struct trace_steps steps = {.trace = trace, .step_of = NEW(uint32_t, trace->launches.count)};
    struct idmap ids = {0};
    ARRAY_RESERVE(&steps.tallies, 1);
    for (size_t at = 0; at < trace->launches.count; at++) {
        const struct launch *launch = &trace->launches.items[at];
        int64_t rank = trace->queues.items[launch->queue].rank;
        int64_t step = trace->contexts.items[launch->context].step;
        uint32_t id = steps.step_of[at] =
            step == NA ? NO_ID : idmap_number(&ids, random_mix((uint64_t)rank) + (uint64_t)step);
        if (id == steps.tallies.count)
            ARRAY_PUSH(&steps.tallies, (struct step_tally){.rank = rank, .step = step, .id = id});
        if (id != NO_ID && launch_is_kernel(trace, launch)) {
            steps.tallies.items[id].kernels++;
            steps.tallies.items[id].kernel_ns += (double)launch->duration_ns;
        }
    }
    idmap_free(&ids);
    steps.id_count = steps.tallies.count;
    steps.is_dropped = NEW(bool, steps.id_count);
    if (steps.tallies.count > 1)
        qsort(steps.tallies.items, steps.tallies.count, sizeof *steps.tallies.items,
              compare_tallies);
    while (steps.tallies.count > 0 && steps.tallies.items[steps.tallies.count - 1].kernels == 0)
        steps.is_dropped[steps.tallies.items[--steps.tallies.count].id] = true;
    return steps;
}

/* Whether `part` has the first kernels of `whole`; or, unless `beginning`, its last ones. */
static bool is_end_of(const struct trace_steps *steps, const struct step_tally *part,
                      const struct step_tally *whole, bool beginning)
{
    if (part->kernels >= whole->kernels)
        return false;
    const struct trace *trace = steps->trace;
    int64_t *surplus = NEW(int64_t, intern_count(&trace->names));
    size_t missing = whole->kernels - part->kernels, seen = 0, differing = 0;
    for (size_t at = 0; at < trace->launches.count; at++) {
        const struct launch *launch = &trace->launches.items[at];
        if (!launch_is_kernel(trace, launch))
            continue;
        if (steps->step_of[at] == part->id)
            surplus[launch->name]++;
        else if (steps->step_of[at] == whole->id)
            surplus[launch->name] -= beginning ? seen++ < part->kernels : seen++ >= missing;
    }
    for (uint32_t name = 0; name < intern_count(&trace->names); name++)
        differing += (size_t)MAX(surplus[name], 0);
    free(surplus);
    return differing * DIFFER_RATIO <= MIN(part->kernels, missing);
}

/* Judges the series' last step; or, unless `last`, its first. A step alone counts as whole. */
static bool is_incomplete(const struct trace_steps *steps, struct step_series series, bool last)
{
    if (series.count < 2)
        return false;
    const struct step_tally *edge = series.first + (last ? series.count - 1 : 0);
    bool is_stray = true;
    for (const struct step_tally *other = series.first; other < series.first + series.count;
         other++) {
        if (other == edge)
            continue;
        if (other->kernels == edge->kernels)
            return false;
        is_stray &= edge->kernels * STRAY_RATIO < other->kernels &&
                    edge->kernel_ns * STRAY_RATIO < other->kernel_ns;
    }
    return (last && steps->trace->is_cut) || is_stray ||
           is_end_of(steps, edge, last ? edge - 1 : edge + 1, last);
}

/* Returns, by id, whether a step has some kernel more often than `fullest` does. Such a step did
 * other work, and is no remnant. The caller frees the result. */
static bool *find_unlike(const struct trace_steps *steps, const struct step_tally *fullest)
{
    const struct trace *trace = steps->trace;
    uint32_t *allowed = NEW(uint32_t, intern_count(&trace->names));
    for (size_t at = 0; at < trace->launches.count; at++)
        allowed[trace->launches.items[at].name] += steps->step_of[at] == fullest->id;
    bool *is_unlike = NEW(bool, steps->id_count);
    struct idmap counts = {0};
    for (size_t at = 0; at < trace->launches.count; at++) {
        const struct launch *launch = &trace->launches.items[at];
        if (steps->step_of[at] == NO_ID || !launch_is_kernel(trace, launch))
            continue;
        uint64_t key = idmap_pair(steps->step_of[at], launch->name);
        uint32_t count = idmap_get(&counts, key);
        count = count == NO_ID ? 1 : count + 1;
        idmap_put(&counts, key, count);
        is_unlike[steps->step_of[at]] |= count > allowed[launch->name];
    }
    idmap_free(&counts);
    free(allowed);
    return is_unlike;
}

/* The number of kernels that over half of the steps have, or 0. */
static size_t usual_kernels(const struct step_tally *tallies, size_t count)
{
    struct majority majority = {0};
    for (size_t i = 0; i < count; i++)
        majority_add(&majority, (uint32_t)tallies[i].kernels, 1);
    size_t usual = majority_leader(majority), votes = 0;
    for (size_t i = 0; i < count; i++)
        votes += tallies[i].kernels == usual;
    return 2 * votes > count ? usual : 0;
}

/* Of a rank's steps in a cut file, returns the longest series that the cut has spared. */
static struct step_series spared_series(const struct trace_steps *steps, struct step_series all)
{
    const struct step_tally *fullest = all.first;
    for (size_t i = 0; i < all.count; i++)
        if (all.first[i].kernels > fullest->kernels)
            fullest = &all.first[i];
    size_t enough = usual_kernels(all.first, all.count);
    if ((fullest->kernels - enough) * RARE_RATIO >= fullest->kernels)
        enough = fullest->kernels;
    bool *is_unlike = find_unlike(steps, fullest);
    struct step_series longest = {all.first, 0};
    for (size_t i = 0, count = 0; i < all.count; i++) {
        count = all.first[i].kernels >= enough || is_unlike[all.first[i].id] ? count + 1 : 0;
        if (count > longest.count)
            longest = (struct step_series){all.first + i + 1 - count, count};
    }
    free(is_unlike);
    return longest;
}

/* Drops the steps of `all` that are not in `kept`, which is not empty. */
static void drop_others(struct trace_steps *steps, struct step_series all, struct step_series kept,
                        struct error *err)
{
    const struct step_tally *example = NULL;
    for (const struct step_tally *step = all.first; step < all.first + all.count; step++) {
        steps->is_dropped[step->id] = step < kept.first || step >= kept.first + kept.count;
        if (steps->is_dropped[step->id] && (!example || step->kernels < example->kernels))
            example = step;
    }
    if (!example)
        return;
    const struct step_tally *whole = kept.first + (example < kept.first ? 0 : kept.count - 1);
    error_caveat(err, CAVEAT_LEFT_OUT,
                 "%s: left out %zu of %zu steps, as %s: step %" PRId64 " has %s where step %" PRId64
                 " has %s",
                 steps->trace->name, all.count - kept.count, all.count,
                 steps->trace->is_cut ? "the file is cut"
                                      : "the recording holds only part of a step",
                 example->step, human_count((double)example->kernels, "kernel", "kernels").text,
                 whole->step, human_number((double)whole->kernels, 0, false).text);
}

static void drop_incomplete(struct trace_steps *steps, struct error *err)
{
    const struct step_tally *tallies = steps->tallies.items;
    for (size_t first = 0, end = 0; first < steps->tallies.count; first = end) {
        while (end < steps->tallies.count && tallies[end].rank == tallies[first].rank)
            end++;
        struct step_series all = {tallies + first, end - first};
        struct step_series kept = steps->trace->is_cut ? spared_series(steps, all) : all;
        if (kept.first + kept.count == all.first + all.count && is_incomplete(steps, kept, true))
            kept.count--;
        if (is_incomplete(steps, kept, false))
            kept = (struct step_series){kept.first + 1, kept.count - 1};
        drop_others(steps, all, kept, err);
    }
}

/* The time before a device's first step is no part of any step. */
static void clear_first_gaps(struct trace *trace)
{
    struct idmap devices = {0};
    for (size_t at = 0; trace->extras && at < trace->launches.count; at++) {
        size_t known = devices.count;
        const struct launch_queue *queue = &trace->queues.items[trace->launches.items[at].queue];
        if (idmap_number(&devices, launch_device_key(queue)) == known) {
            trace->extras[at].gap_ns = 0;
            trace->extras[at].wait = WAIT_UNKNOWN;
            trace->extras[at].host = 0;
        }
    }
    idmap_free(&devices);
}

static void keep_whole_steps(struct trace *trace, struct stepless *stepless, struct error *err)
{
    struct trace_steps steps = tally_steps(trace);
    bool has_steps = steps.tallies.count > 0;
    drop_incomplete(&steps, err);
    size_t kept = 0;
    for (size_t at = 0; at < trace->launches.count; at++) {
        const struct launch *launch = &trace->launches.items[at];
        uint32_t step = steps.step_of[at];
        if (launch_is_kernel(trace, launch)) {
            stepless->all_kernel_ns += (double)launch->duration_ns;
            stepless->launches += has_steps && step == NO_ID;
            stepless->kernel_ns += has_steps && step == NO_ID ? (double)launch->duration_ns : 0;
        }
        if (!has_steps || (step != NO_ID && !steps.is_dropped[step]))
            trace_move_launch(trace, kept++, at);
    }
    trace->launches.count = kept;
    clear_first_gaps(trace);
    free(steps.step_of);
    free(steps.tallies.items);
    free(steps.is_dropped);
}

void trace_set_prefer_steps(struct trace_set *set, struct error *err)
{
    struct stepless stepless = {0};
    for (size_t i = 0; i < set->count; i++)
        if (set->items[i])
            keep_whole_steps(set->items[i], &stepless, err);
    if (stepless.launches == 0)
        return;
    char *name = trace_set_name(set);
    double share = stepless.all_kernel_ns > 0 ? stepless.kernel_ns / stepless.all_kernel_ns : 0;
    error_caveat(err, CAVEAT_LEFT_OUT, "%s: left out %s in no step, with %s of the kernel time",
                 name, human_count((double)stepless.launches, "launch", "launches").text,
                 human_percent(100 * share, false).text);
    free(name);
}
