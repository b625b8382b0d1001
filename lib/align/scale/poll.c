#include "align/scale/poll.h"

#include "align/tuning.h"
#include "base/sort.h"

bool kernel_is_model_end(const struct kernel *kernel)
{
    return kernel->work == WORK_EMBEDDING || kernel->work == WORK_OPTIMIZER ||
           kernel->work == WORK_LOSS;
}

bool cycle_may_be_layer(const struct side_cycle *cycle)
{
    bool mixes_tokens = false;
    for (const struct item *item = cycle->items; item < cycle->items + cycle->length; item++) {
        if (kernel_is_model_end(item->kernel))
            return false;
        mixes_tokens |=
            item->kernel->work == WORK_ATTENTION || item->kernel->work == WORK_RECURRENT;
    }
    return !cycle->is_parent || mixes_tokens;
}

static void count_launches(struct poll *poll, enum side side)
{
    const struct side_rows *run = &poll->model->runs[side];
    int64_t *jobs = model_count_jobs(poll->model, side);
    for (size_t i = 0; i < model_item_count(poll->model); i++)
        poll->count_pairs[BY_GROUP][i].counts[side] = jobs[i];
    free(jobs);
    for (struct item *item = run->items; item < run->items + run->count; item++) {
        poll->count_pairs[BY_GROUP][item_group_number(poll->model, item)].has_fusion |=
            item->kernel->is_fusion && (!item->mate || item->mate->kernel != item->kernel);
        struct count_pair *name = &poll->count_pairs[BY_NAME][item->kernel->keys[KEY_NAME]];
        name->counts[side] += item->row->count;
        name->total_ns[side] += (double)item->row->total_ns;
    }
    for (size_t c = 0; c < run->cycles.count; c++) {
        const struct side_cycle *cycle = &run->cycles.items[c];
        for (size_t i = 0, count = cycle_may_be_layer(cycle) ? cycle->length : 0; i < count; i++)
            poll->count_pairs[BY_NAME][cycle->items[i].kernel->keys[KEY_NAME]].in_layer[side] =
                true;
    }
}

static const struct count_pair *if_on_both_sides(const struct count_pair *counted)
{
    return counted->counts[SIDE_BASE] > 0 && counted->counts[SIDE_NEW] > 0 ? counted : NULL;
}

double side_kernel_ns(const struct side_rows *run)
{
    double total_ns = 0;
    for (size_t i = 0; i < run->count; i++)
        total_ns += run->items[i].kernel->is_copy ? 0 : (double)run->items[i].row->total_ns;
    return fmax(total_ns, 1);
}

static void add_voters(struct poll *poll, enum side side)
{
    const struct side_rows *run = &poll->model->runs[side];
    double total_ns = side_kernel_ns(run);
    for (struct item *item = run->items; item < run->items + run->count; item++) {
        const struct count_pair *name = &poll->count_pairs[BY_NAME][item->kernel->keys[KEY_NAME]];
        const struct count_pair *group =
            &poll->count_pairs[BY_GROUP][item_group_number(poll->model, item)];
        struct voter voter = {
            .item = item,
            .count_pairs = {item->kernel->is_nameless ? NULL : if_on_both_sides(name),
                            if_on_both_sides(group)},
            .weight = (double)item->row->total_ns / total_ns / SIDES,
            .in_layer = name->in_layer[SIDE_BASE] || name->in_layer[SIDE_NEW],
        };
        if (item->kernel->is_copy || (!voter.count_pairs[BY_NAME] && !voter.count_pairs[BY_GROUP]))
            continue;
        poll->paired += voter.weight;
        bool is_light = !(WORK_BIT(item->kernel->work) & WORK_HEAVY);
        if (is_light && item->is_paired && group->has_fusion)
            continue; /* how often those run is what fusion changes */
        ARRAY_PUSH(&poll->voters, voter);
        poll->total_weight += voter.weight;
    }
}

struct poll poll_of(const struct model *model)
{
    struct poll poll = {
        .model = model,
        .count_pairs = {NEW(struct count_pair, intern_count(&model->names)),
                        NEW(struct count_pair, model_item_count(model))},
    };
    for (enum side side = SIDE_BASE; side < SIDES; side++)
        count_launches(&poll, side);
    for (enum side side = SIDE_BASE; side < SIDES; side++)
        add_voters(&poll, side);
    return poll;
}

void poll_free(struct poll *poll)
{
    free(poll->count_pairs[BY_NAME]);
    free(poll->count_pairs[BY_GROUP]);
    free(poll->voters.items);
}

bool poll_has_enough_paired(const struct poll *poll)
{
    return poll->paired >= SCALE_LEAST_PAIRED && poll->total_weight >= SCALE_LEAST_PAIRED / 2;
}

bool voter_agrees(const struct voter *voter, double ratio)
{
    for (int kind = 0; kind < COUNT_KINDS; kind++)
        if (voter->count_pairs[kind] &&
            is_near(ratio_of(voter->count_pairs[kind]), ratio, SCALE_TOLERANCE))
            return true;
    return false;
}

double poll_agreement(const struct poll *poll, double ratio)
{
    double weight = 0;
    for (size_t i = 0; i < poll->voters.count; i++)
        weight += voter_agrees(&poll->voters.items[i], ratio) ? poll->voters.items[i].weight : 0;
    return poll->total_weight > 0 ? weight / poll->total_weight : NAN;
}

/* Of equal values, the smallest counts first: 10 and 4 passes, before 320 and 128 layers. */
static int by_value(const void *left, const void *right)
{
    const struct vote *a = left, *b = right;
    if (a->value != b->value)
        return ORDER(a->value, b->value);
    return ORDER(a->counted->counts[SIDE_BASE], b->counted->counts[SIDE_BASE]);
}

struct vote votes_median(struct vote *votes, size_t count)
{
    qsort(votes, count, sizeof *votes, by_value);
    double left = 0;
    for (size_t i = 0; i < count; i++)
        left += votes[i].weight / 2;
    struct vote median = {0};
    for (size_t i = 0; i < count && (i == 0 || left > 0); i++) {
        if (i == 0 || votes[i].value != median.value)
            median = votes[i];
        left -= votes[i].weight;
    }
    return median;
}

const struct count_pair *poll_majority(const struct poll *poll)
{
    const struct count_pair *best = NULL;
    for (int kind = 0; kind < COUNT_KINDS; kind++) {
        struct vote *votes = NEW(struct vote, poll->voters.count);
        size_t count = 0;
        for (size_t i = 0; i < poll->voters.count; i++) {
            const struct voter *voter = &poll->voters.items[i];
            const struct count_pair *counted = voter->count_pairs[kind];
            if (counted)
                votes[count++] = (struct vote){ratio_of(counted), voter->weight, counted};
        }
        struct vote median = votes_median(votes, count);
        free(votes);
        if (median.counted &&
            (!best || poll_agreement(poll, median.value) > poll_agreement(poll, ratio_of(best))))
            best = median.counted;
    }
    return best;
}
