/* There are about a hundred of these counters, and each GPU has its own set. Their names read
 *
 *     sm__ops_path_tensor[_op_INSTRUCTION]_src_TYPE[_dst_TYPE][_sparsity_on|off]
 *
 * and one that leaves a part out contains all that have it: on Hopper, src_fp16 contains
 * op_hgmma_src_fp16_sparsity_off. So the total is the sum of the counters that no other one
 * contains. The roof is that of the busiest counter that contains no other, since the peak of a
 * wider one assumes sparse operands, and is twice too high for a dense product. */
#include "counter/tensor.h"

#include <math.h>
#include <stdio.h>

#include "base/sort.h"

#define PREFIX "sm__ops_path_tensor"

enum path_part { INSTRUCTION, SOURCE, DESTINATION, SPARSITY, PART_COUNT };
enum counter_form { TOTAL, PER_CYCLE, PER_SECOND, PEAK, FORM_COUNT };

enum { MAX_PATHS = 256 };

static const char *const forms[FORM_COUNT] = {"sum", "sum.per_cycle_elapsed", "sum.per_second",
                                              "sum.peak_sustained"};

struct tensor_path { /* a counter, without its form */
    struct str parts[PART_COUNT];
    double values[FORM_COUNT]; /* of the dispatch at hand */
};

struct tensor_paths {
    struct intern names;
    struct tensor_path all[MAX_PATHS];
    uint32_t count;
};

static enum counter_form form_of(struct str name)
{
    enum counter_form form = 0;
    while (form < FORM_COUNT && !str_is(str_after(name, "."), forms[form]))
        form++;
    return form;
}

/* The counters that end in _realtime repeat the others. */
bool is_tensor_counter(struct str name)
{
    return str_starts(name, PREFIX) && str_has(name, "_src_") && !str_has(name, "_realtime") &&
           form_of(name) != FORM_COUNT;
}

static struct tensor_path parse_path(struct str name)
{
    static const char *const keys[PART_COUNT] = {"_op_", "_src_", "_dst_", "_sparsity_"};
    struct tensor_path path = {.values = {NAN, NAN, NAN, NAN}};
    for (int part = PART_COUNT - 1; part >= 0; part--) {
        size_t at = str_find(name, keys[part]);
        path.parts[part] = str_slice(name, at, name.len);
        name = str_slice(name, 0, at);
    }
    return path;
}

static void add_reading(struct tensor_paths *paths, struct str name, double value)
{
    struct str stem = str_before(name, ".");
    uint32_t id = intern_add(&paths->names, stem);
    if (id >= MAX_PATHS)
        return;
    if (id == paths->count)
        paths->all[paths->count++] = parse_path(stem);
    paths->all[id].values[form_of(name)] = value;
}

static bool contains(const struct tensor_path *wide, const struct tensor_path *narrow)
{
    for (enum path_part part = 0; part < PART_COUNT; part++)
        if (wide->parts[part].len > 0 && !str_equal(wide->parts[part], narrow->parts[part]))
            return false;
    return wide != narrow;
}

static double total_of(const struct tensor_paths *paths, enum counter_form form)
{
    const struct tensor_path *end = paths->all + paths->count;
    double total = NAN;
    for (const struct tensor_path *path = paths->all; path < end; path++) {
        bool counts = !isnan(path->values[form]);
        for (const struct tensor_path *wide = paths->all;
             counts && path->values[form] > 0 && wide < end; wide++)
            counts = !(wide->values[form] > 0 && contains(wide, path));
        if (counts)
            total = fmax(total, 0) + path->values[form];
    }
    return total;
}

static double peak_of_busiest(const struct tensor_paths *paths, enum counter_form form)
{
    const struct tensor_path *end = paths->all + paths->count;
    double most = 0, peak = NAN;
    for (const struct tensor_path *path = paths->all; path < end; path++) {
        bool leads = path->values[form] > most && path->values[PEAK] > 0;
        for (const struct tensor_path *narrow = paths->all; leads && narrow < end; narrow++)
            leads =
                !(narrow->values[form] > 0 && narrow->values[PEAK] > 0 && contains(path, narrow));
        if (leads) {
            most = path->values[form];
            peak = path->values[PEAK];
        }
    }
    return peak;
}

/* A total is a counter, so that it is discarded with the others if the collection failed. */
static void set_total(struct recording *recording, uint32_t dispatch, enum counter_form form,
                      double value)
{
    char name[64];
    snprintf(name, sizeof name, "tensor.%s", forms[form]);
    uint32_t counter = recording_counter(recording, str_of(name));
    recording_set_input(recording, dispatch, recording_input_of(recording, counter), value);
}

/* Sets the dispatch's totals, and clears the values for the next. */
static void finish_dispatch(struct recording *recording, uint32_t dispatch,
                            struct tensor_paths *paths)
{
    for (enum counter_form form = 0; form < PEAK; form++) {
        set_total(recording, dispatch, form, total_of(paths, form));
        set_total(recording, dispatch, PEAK, peak_of_busiest(paths, form));
    }
    for (uint32_t id = 0; id < paths->count; id++)
        for (enum counter_form form = 0; form < FORM_COUNT; form++)
            paths->all[id].values[form] = NAN;
}

static int compare_dispatches(const void *left, const void *right)
{
    const struct reading *a = left, *b = right;
    return ORDER(a->dispatch, b->dispatch);
}

void tensor_add_totals(struct recording *recording)
{
    if (recording->keeps_readings || recording->readings.count == 0)
        return;
    struct tensor_paths *paths = NEW(struct tensor_paths, 1);
    struct reading *readings = recording->readings.items;
    size_t count = recording->readings.count;
    qsort(readings, count, sizeof *readings, compare_dispatches);
    for (size_t i = 0; i < count; i++) {
        add_reading(paths, intern_text(&recording->counters, readings[i].counter),
                    readings[i].value);
        if (i + 1 == count || readings[i + 1].dispatch != readings[i].dispatch)
            finish_dispatch(recording, readings[i].dispatch, paths);
    }
    intern_free(&paths->names);
    free(paths);
}
