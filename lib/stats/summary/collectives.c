/* NCCL and RCCL run every collective under one kernel name, so a row of that name would average a
 * broadcast of 160 bytes with an all-reduce of megabytes. Outside cycles, each collective, size of
 * group and class of size therefore has a row. A place keeps the collective that most of its
 * launches are, whatever their sizes, and the others count as outside cycles. */
#include "stats/summary/internal.h"

static uint32_t collective_of(const struct summary *summary, const struct summary_sample *sample)
{
    return summary_context(summary, sample).texts[CONTEXT_COLLECTIVE];
}

/* Returns each group's commonest collective. The caller frees it. */
static uint32_t *find_commonest(const struct summary *summary)
{
    uint32_t group_count = intern_count(&summary->groups);
    uint32_t *commonest = NEW(uint32_t, group_count), *most = NEW(uint32_t, group_count);
    struct idmap counts = {0};
    for (size_t i = 0; i < summary->samples.count; i++) {
        const struct summary_sample *sample = &summary->samples.items[i];
        uint32_t collective = collective_of(summary, sample);
        if (collective == TEXT_NA)
            continue;
        uint32_t count = idmap_get(&counts, idmap_pair(sample->group, collective));
        count = count == NO_ID ? 1 : count + 1;
        idmap_put(&counts, idmap_pair(sample->group, collective), count);
        if (count > most[sample->group]) {
            most[sample->group] = count;
            commonest[sample->group] = collective;
        }
    }
    idmap_free(&counts);
    free(most);
    return commonest;
}

void summary_part_collectives(struct summary *summary)
{
    uint32_t *commonest = find_commonest(summary);
    for (size_t i = 0; i < summary->samples.count; i++) {
        struct summary_sample *sample = &summary->samples.items[i];
        uint32_t collective = collective_of(summary, sample);
        if (collective == TEXT_NA)
            continue;
        struct summary_repetition in = summary_repetition(summary, sample->repetition);
        if (in.cycle != 0 && collective == commonest[sample->group])
            continue;
        const struct summary_work *work = &summary->works.items[sample->row];
        struct summary_group group = {
            {0, NO_ID, summary_context(summary, sample).texts[CONTEXT_NAME], collective,
             work->group_size, (uint32_t)stats_size_class(work->bytes)}};
        sample->repetition =
            repetitions_add(&summary->repetitions, summary_outside_cycles((uint32_t)in.device));
        sample->group = INTERN_VALUE(&summary->groups, group);
    }
    free(commonest);
}
