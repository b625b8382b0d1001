/* Sharing out a device's wall time, from its first kernel to its last.
 *
 * A busy moment goes to the computing kernel that started first, to communication only while
 * nothing computes, and to a copy only while no kernel runs. An idle moment goes to the launch that
 * ends it.
 *
 * One sweep in order of start shares time between two classes of launch: the lower class is
 * credited at once, and gives back what later launches of the upper class cover. The first sweep
 * sets computation above communication, and a second one all kernels above the copies. */
#include "stats/summary/internal.h"

struct claim { /* a stretch that a launch of the lower class holds for now */
    int64_t start_ns, end_ns;
    size_t sample;
};

struct device_clock {
    int64_t first_ns, last_ns; /* its kernels' span; NA if it has none */
    int64_t upper_until_ns, busy_until_ns;
    ARRAY(struct claim) claims; /* in order, and apart; the first `settled` lie in the past */
    size_t settled;
};

struct sharing {
    struct summary *summary;
    struct stats_row *rows;
    struct device_clock *clocks; /* by device */
    uint32_t *devices;           /* by context */
    bool has_copies;
};

static void credit(struct sharing *work, size_t i, int64_t exposed_ns, int64_t idle_ns)
{
    const struct summary_sample *sample = &work->summary->samples.items[i];
    if (sample->skipped)
        return;
    work->rows[sample->group].exposed_ns += exposed_ns;
    work->rows[sample->group].idle_ns += idle_ns;
    if (work->summary->timings) {
        work->summary->timings[i].exposed_ns += exposed_ns;
        work->summary->timings[i].idle_ns += idle_ns;
    }
}

static void add_lower(struct sharing *work, struct device_clock *clock, struct claim launch)
{
    if (launch.start_ns >= clock->busy_until_ns)
        clock->claims.count = clock->settled = 0;
    launch.start_ns = MAX(launch.start_ns, clock->busy_until_ns);
    if (launch.end_ns <= launch.start_ns)
        return;
    ARRAY_PUSH(&clock->claims, launch);
    credit(work, launch.sample, launch.end_ns - launch.start_ns, 0);
}

/* Returns the time that the launch adds to its class. */
static int64_t add_upper(struct sharing *work, struct device_clock *clock, struct claim launch)
{
    int64_t start_ns = MAX(launch.start_ns, clock->upper_until_ns);
    if (launch.end_ns <= start_ns)
        return 0;
    clock->upper_until_ns = launch.end_ns;
    for (; clock->settled < clock->claims.count; clock->settled++) {
        const struct claim *claim = &clock->claims.items[clock->settled];
        int64_t shared_ns = MIN(claim->end_ns, launch.end_ns) - MAX(claim->start_ns, start_ns);
        credit(work, claim->sample, -MAX(shared_ns, 0), 0);
        if (claim->end_ns > launch.end_ns)
            break;
    }
    return launch.end_ns - start_ns;
}

/* Activities above `lower` form the upper class, and those below it are passed over. The last
 * sweep sees every launch, so it shares out the idle time. */
static void sweep(struct sharing *work, enum activity lower)
{
    bool is_last = lower == ACTIVITY_COPY || !work->has_copies;
    for (uint32_t i = 0; i < intern_count(&work->summary->devices); i++) {
        struct device_clock *clock = &work->clocks[i];
        clock->upper_until_ns = clock->busy_until_ns = clock->first_ns;
        clock->claims.count = clock->settled = 0;
    }
    for (size_t i = 0; i < work->summary->samples.count; i++) {
        const struct summary_sample *sample = &work->summary->samples.items[i];
        enum activity activity = work->summary->activities[sample->context];
        struct device_clock *clock = &work->clocks[work->devices[sample->context]];
        struct claim launch = {sample->start_ns,
                               MIN(sample->start_ns + sample->duration_ns, clock->last_ns), i};
        if (activity > lower || launch.start_ns > clock->last_ns)
            continue;
        int64_t idle_ns = is_last ? MAX(launch.start_ns - clock->busy_until_ns, 0) : 0;
        int64_t exposed_ns = 0;
        if (activity == lower)
            add_lower(work, clock, launch);
        else
            exposed_ns = add_upper(work, clock, launch);
        credit(work, i, lower == ACTIVITY_COPY ? 0 : exposed_ns, idle_ns);
        clock->busy_until_ns = MAX(clock->busy_until_ns, launch.end_ns);
    }
}

/* A device that a rank only touched, as when a library sets itself up, is not one that its steps
 * ran on: its kernels span under half the time of the rank's longest. */
static void find_minor_devices(struct sharing *work)
{
    struct summary *summary = work->summary;
    uint32_t count = intern_count(&summary->devices);
    struct idmap rank_ids = {0};
    uint32_t *ranks = NEW(uint32_t, count);
    int64_t *spans_ns = NEW(int64_t, count), *longest_ns = NEW(int64_t, count);
    for (uint32_t i = 0; i < count; i++) {
        struct summary_device device;
        INTERN_RECALL(&summary->devices, i, &device);
        ranks[i] = idmap_number(&rank_ids, idmap_pair(device.trace, device.rank));
        if (work->clocks[i].first_ns != NA)
            spans_ns[i] = work->clocks[i].last_ns - work->clocks[i].first_ns;
        longest_ns[ranks[i]] = MAX(longest_ns[ranks[i]], spans_ns[i]);
    }
    for (uint32_t i = 0; i < count; i++)
        summary->is_minor_device[i] = spans_ns[i] < longest_ns[ranks[i]] / 2;
    free(longest_ns);
    free(spans_ns);
    free(ranks);
    idmap_free(&rank_ids);
}

static void find_spans(struct sharing *work)
{
    for (uint32_t i = 0; i < intern_count(&work->summary->devices); i++)
        work->clocks[i].first_ns = work->clocks[i].last_ns = NA;
    for (size_t i = 0; i < work->summary->samples.count; i++) {
        const struct summary_sample *sample = &work->summary->samples.items[i];
        struct device_clock *clock = &work->clocks[work->devices[sample->context]];
        if (work->summary->activities[sample->context] == ACTIVITY_COPY) {
            work->has_copies = true;
            continue;
        }
        if (clock->first_ns == NA)
            clock->first_ns = sample->start_ns;
        clock->last_ns = MAX(clock->last_ns, sample->start_ns + sample->duration_ns);
    }
}

void summary_share_wall_time(struct summary *summary, struct stats_row *rows)
{
    size_t device_count = intern_count(&summary->devices);
    struct sharing work = {summary, rows, .clocks = NEW(struct device_clock, device_count),
                           .devices = NEW(uint32_t, intern_count(&summary->contexts))};
    for (uint32_t id = 0; id < intern_count(&summary->contexts); id++)
        work.devices[id] = summary_context(summary, &(struct summary_sample){.context = id}).device;
    find_spans(&work);
    find_minor_devices(&work);
    sweep(&work, ACTIVITY_COMMUNICATION);
    if (work.has_copies)
        sweep(&work, ACTIVITY_COPY);
    for (size_t i = 0; i < device_count; i++)
        free(work.clocks[i].claims.items);
    free(work.clocks);
    free(work.devices);
}
