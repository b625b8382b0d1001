#include "cycle/repetitions.h"

#include "base/random.h"

/* A repetition that only its inner ones have named has no index, and no parent yet. */
static bool continues(const struct repetitions *repetitions, uint32_t id, struct row_label row)
{
    if (id >= repetitions->firsts.count)
        return false;
    const struct row_label *first = &repetitions->firsts.items[id];
    if (first->rep != row.rep || first->cycle != row.cycle || first->device != row.device)
        return false;
    if (first->index == NO_ID || row.index == NO_ID)
        return first->parent == NO_ID || row.parent == NO_ID ||
               (first->parent == row.parent && first->parent_rep == row.parent_rep);
    return first->parent == row.parent && first->parent_rep == row.parent_rep &&
           first->index != row.index;
}

static uint32_t find(struct repetitions *repetitions, struct row_label row)
{
    uint64_t on_device = idmap_pair(row.device, row.cycle);
    uint64_t numbers =
        random_mix(random_mix(on_device) + idmap_pair(row.parent, row.parent_rep)) + row.rep;
    uint32_t id = idmap_get(&repetitions->on_device, on_device);
    if (!continues(repetitions, id, row))
        id = row.index == NO_ID && row.parent == NO_ID
                 ? NO_ID
                 : idmap_get(&repetitions->by_numbers, numbers);
    if (!continues(repetitions, id, row)) {
        id = (uint32_t)repetitions->firsts.count;
        ARRAY_PUSH(&repetitions->firsts, row);
        idmap_put(&repetitions->by_numbers, numbers, id);
    }
    idmap_put(&repetitions->on_device, on_device, id);
    return id;
}

uint32_t repetitions_add(struct repetitions *repetitions, struct row_label row)
{
    uint32_t id = repetitions->last;
    if (!continues(repetitions, id, row) || repetitions->firsts.items[id].stream != row.stream) {
        uint64_t on_stream = idmap_pair(row.stream, row.cycle);
        id = idmap_get(&repetitions->on_stream, on_stream);
        if (!continues(repetitions, id, row)) {
            id = find(repetitions, row);
            idmap_put(&repetitions->on_stream, on_stream, id);
        }
    }
    struct row_label *first = &repetitions->firsts.items[id];
    if (first->index == NO_ID && row.index != NO_ID)
        *first = row;
    return repetitions->last = id;
}

uint32_t repetitions_add_parent(struct repetitions *repetitions, struct row_label row)
{
    return repetitions_add(repetitions, (struct row_label){row.device, row.stream, row.parent,
                                                           row.parent_rep, NO_ID, NO_ID, NO_ID});
}

void repetitions_free(struct repetitions *repetitions)
{
    free(repetitions->firsts.items);
    idmap_free(&repetitions->on_stream);
    idmap_free(&repetitions->on_device);
    idmap_free(&repetitions->by_numbers);
}
