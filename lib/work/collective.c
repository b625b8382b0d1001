/* Collectives: one name for each, its size, and the factors of doc/PERFORMANCE.md in nccl-tests. */
#include "work/formulas.h"

static const struct collective_kind {
    const char *name;
    double transfers; /* of each byte */
    bool keeps_own;   /* a rank's own share of the buffer crosses no link */
} kinds[] = {
    {"allreduce", 2, true}, {"allgather", 1, true},  {"reducescatter", 1, true},
    {"alltoall", 1, true},  {"broadcast", 1, false}, {"reduce", 1, false},
    {"gather", 1, true},    {"scatter", 1, true},    {"send", 1, false},
    {"recv", 1, false},
};

/* "_reduce_scatter_base" is reducescatter. Returns the name itself if it is none of the kinds. */
static struct str common_name(struct str recorded)
{
    char letters[128];
    struct str name = {letters, 0};
    for (size_t i = 0; i < recorded.len && name.len < sizeof letters; i++)
        if (recorded.ptr[i] != '_')
            letters[name.len++] = char_lower(recorded.ptr[i]);
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (str_has(name, kinds[i].name))
            return str_of(kinds[i].name);
    return recorded;
}

static struct op_cost collective(struct str name, double bytes, double group_size)
{
    return (struct op_cost){0, bytes, ARITHMETIC_UNKNOWN, common_name(name), group_size};
}

static double count_of(const struct op_call *call, const char *key)
{
    int64_t count = json_int(json_get(call->args, key));
    return count >= 0 ? (double)count : NAN;
}

/* From the facts that c10d gives the profiler. The size is that of the larger buffer. */
struct op_cost cost_recorded_collective(const struct op_call *call)
{
    double in = count_of(call, "in_elements"), out = count_of(call, "out_elements");
    double width = dtype_bytes(dtype_named(json_get(call->args, "dtype")->text));
    return collective(json_get(call->args, "collective")->text,
                      isnan(in + out) ? NAN : fmax(in, out) * width,
                      fmax(count_of(call, "group_size"), 0));
}

/* From the operator's name, its `whole` buffer, and one rank's `share` if it takes that too. */
struct op_cost cost_collective(const struct op_call *call)
{
    const struct operand *whole = op_get(call, "whole");
    double ranks = whole->elements / op_get(call, "share")->elements;
    return collective(call->cells.op, whole->elements * dtype_bytes(whole->type),
                      ranks == floor(ranks) && ranks < INT32_MAX ? ranks : 0);
}

double collective_bus_factor(struct str collective, double group_size)
{
    for (const struct collective_kind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++)
        if (str_is(collective, kind->name) && (!kind->keeps_own || group_size >= 1))
            return kind->transfers * (kind->keeps_own ? (group_size - 1) / group_size : 1);
    return NAN;
}
