/* --prefer-steps keeps whole steps only, since a report divides by their number.
 *
 * Only a rank's first and last step can be incomplete. One with as many kernels as another step is
 * whole. Otherwise the last is incomplete if the file is cut; and either is if its kernels are
 * just the adjoining end of the step next to it, or next to nothing beside any other step's. */
#include <inttypes.h>

#include "base/human.h"
#include "base/idmap.h"
#include "base/sort.h"
#include "trace/select/select.h"

enum {
    STRAY_RATIO = 10,  /* a stray step has this many times fewer kernels and less time than any */
    DIFFER_RATIO = 10, /* one kernel in this many may differ, as streams do not keep their order */
};

struct step_tally {
    int64_t rank, step;
    uint32_t id; /* as in step_of */
    size_t kernels;
    double kernel_ns;
};

struct trace_steps {
    const struct trace *trace;
    uint32_t *step_of; /* by launch; NO_ID for one in no step */
    ARRAY(struct step_tally) tallies;
    bool *is_dropped; /* by id */
};

struct left_out {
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
    steps.is_dropped = NEW(bool, steps.tallies.count);
    if (steps.tallies.count > 1)
        qsort(steps.tallies.items, steps.tallies.count, sizeof *steps.tallies.items,
              compare_tallies);
    while (steps.tallies.count > 0 && steps.tallies.items[steps.tallies.count - 1].kernels == 0)
        steps.is_dropped[steps.tallies.items[--steps.tallies.count].id] = true;
    return steps;
}

/* Whether `part` has the kernels with which `whole` begins, or else ends. */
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

/* Of a rank's `count` steps, which are at least two. */
static bool is_incomplete(const struct trace_steps *steps, const struct step_tally *tallies,
                          size_t count, bool last)
{
    const struct step_tally *edge = last ? &tallies[count - 1] : tallies;
    bool is_stray = true;
    for (const struct step_tally *other = tallies; other < tallies + count; other++) {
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

static void drop_step(struct trace_steps *steps, const struct step_tally *step,
                      const struct step_tally *neighbour, struct error *err)
{
    bool is_last = neighbour < step, is_cut = is_last && steps->trace->is_cut;
    steps->is_dropped[step->id] = true;
    error_caveat(err, CAVEAT_LEFT_OUT,
                 "%s: left out step %" PRId64 " as incomplete: the %s there, and it has %s where "
                 "step %" PRId64 " has %s",
                 steps->trace->name, step->step,
                 is_cut    ? "file is cut"
                 : is_last ? "recording ends"
                           : "recording begins",
                 human_count((double)step->kernels, "kernel", "kernels").text, neighbour->step,
                 human_number((double)neighbour->kernels, 0, false).text);
}

static void drop_incomplete(struct trace_steps *steps, struct error *err)
{
    const struct step_tally *tallies = steps->tallies.items;
    for (size_t first = 0, end = 0; first < steps->tallies.count; first = end) {
        while (end < steps->tallies.count && tallies[end].rank == tallies[first].rank)
            end++;
        size_t count = end - first;
        if (count > 1 && is_incomplete(steps, tallies + first, count, true)) {
            drop_step(steps, &tallies[end - 1], &tallies[end - 2], err);
            count--;
        }
        if (count > 1 && is_incomplete(steps, tallies + first, count, false))
            drop_step(steps, &tallies[first], &tallies[first + 1], err);
    }
}

/* The time before a device's first step is no part of any step. */
static void clear_first_gaps(struct trace *trace)
{
    struct idmap devices = {0};
    for (size_t at = 0; trace->details && at < trace->launches.count; at++) {
        size_t known = devices.count;
        const struct launch_queue *queue = &trace->queues.items[trace->launches.items[at].queue];
        if (idmap_number(&devices, launch_device_key(queue)) == known) {
            trace->details[at].gap_ns = 0;
            trace->details[at].wait = WAIT_UNKNOWN;
            trace->details[at].host = 0;
        }
    }
    idmap_free(&devices);
}

static void keep_whole_steps(struct trace *trace, struct left_out *left_out, struct error *err)
{
    struct trace_steps steps = tally_steps(trace);
    bool has_steps = steps.tallies.count > 0;
    drop_incomplete(&steps, err);
    size_t kept = 0;
    for (size_t at = 0; at < trace->launches.count; at++) {
        const struct launch *launch = &trace->launches.items[at];
        uint32_t step = steps.step_of[at];
        if (launch_is_kernel(trace, launch)) {
            left_out->all_kernel_ns += (double)launch->duration_ns;
            left_out->launches += has_steps && step == NO_ID;
            left_out->kernel_ns += has_steps && step == NO_ID ? (double)launch->duration_ns : 0;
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
    struct left_out left_out = {0};
    for (size_t i = 0; i < set->count; i++)
        if (set->items[i])
            keep_whole_steps(set->items[i], &left_out, err);
    if (left_out.launches == 0)
        return;
    char *name = trace_set_name(set);
    double share = left_out.all_kernel_ns > 0 ? left_out.kernel_ns / left_out.all_kernel_ns : 0;
    error_caveat(err, CAVEAT_LEFT_OUT, "%s: left out %s in no step, with %s of the kernel time",
                 name, human_count((double)left_out.launches, "launch", "launches").text,
                 human_percent(100 * share, false).text);
    free(name);
}
