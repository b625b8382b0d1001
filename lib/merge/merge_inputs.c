#include "merge/merge_inputs.h"

#include "merge/layout.h"

struct merge_reading {
    struct merged_places *places;
    struct error *err;
    char *first_name;
    int64_t sum_ns, sum_of_counts; /* bounds on every sum that a merge makes */
    struct intern fingerprints;
    bool has_repeat;
};

/* No cell is above 2^61, so this cannot overflow on its way to failing. */
static bool fits(int64_t *sum, int64_t value)
{
    *sum += value == NA ? 0 : value;
    return *sum <= INT64_C(1) << 60;
}

/* The largest of `least` and the row's cells of this type that a merge adds up. */
static int64_t largest_summed(const struct stats_row *row, enum stats_type type, int64_t least)
{
    for (int i = 0; i < stats_field_count; i++)
        if (stats_fields[i].type == type && stats_fields[i].merging == MERGE_SUM)
            least = MAX(least, *(const int64_t *)stats_value(row, i));
    return least;
}

static bool describe_input(struct merge_reading *reading, struct merge_input *input)
{
    const struct stats_table *table = &input->table;
    for (size_t i = 0; i < table->rows.count; i++) {
        const struct stats_row *row = &table->rows.items[i];
        input->runs = MAX(input->runs, row->runs);
        input->steps = MAX(input->steps, row->steps);
        input->devices = MAX(input->devices, row->devices);
        input->tick_ns = MAX(input->tick_ns, row->tick_ns);
        if (!rankset_add_text(&input->ranks, row->rank))
            return error_set(reading->err,
                             "%s: rank is \"%.*s\", not a number or a list such as 0-3,8; mend "
                             "the cell, which a spreadsheet may have taken for a date",
                             table->name.ptr, STR_BRIEF(row->rank));
        if (!fits(&reading->sum_ns, largest_summed(row, STATS_TIME, row->total_ns)) ||
            !fits(&reading->sum_ns, row->idle_ns) ||
            !fits(&reading->sum_of_counts,
                  largest_summed(row, STATS_INTEGER,
                                 MAX(MAX(row->count, row->devices), MAX(row->steps, row->runs)))))
            return error_set(reading->err,
                             "%s: with this table the times or counts add up to more than a table "
                             "can hold; check their unit",
                             table->name.ptr);
    }
    return true;
}

/* Two copies of a run agree perfectly, and would make any difference from them look certain. */
static void warn_of_repeat(struct merge_reading *reading, const struct merge_input *input)
{
    uint64_t fingerprint[3] = {input->ranks.spans.count ? (uint64_t)input->ranks.spans.items->first
                                                        : 0};
    for (size_t i = 0; i < input->table.rows.count; i++) {
        const struct stats_row *row = &input->table.rows.items[i];
        fingerprint[1] += (uint64_t)row->total_ns * (input->place_of[i] + 1);
        fingerprint[2] += (uint64_t)row->stddev_ns + (uint64_t)row->count;
    }
    uint32_t known = intern_count(&reading->fingerprints);
    struct str key = {(const char *)fingerprint, sizeof fingerprint};
    if (intern_add(&reading->fingerprints, key) == known || reading->has_repeat)
        return;
    reading->has_repeat = true;
    error_caveat(reading->err, CAVEAT_MIXED,
                 "%s: warning: an earlier table has the very same times, and both are counted; "
                 "check that no file is named twice",
                 input->table.name.ptr);
}

static bool read_one(struct merge_reading *reading, struct merge_input *input, const char *path,
                     const struct merge_sink *sink)
{
    struct merged_places *places = reading->places;
    struct error own = {0};
    bool ok = stats_table_read(&input->table, path, &own);
    if (!reading->first_name && own.status != STATUS_ERROR) {
        reading->first_name = str_copy(input->table.name);
        layout_keep(&places->layout, &input->table.layout, &places->texts);
    }
    if (!ok && sink->lose) {
        sink->lose(sink->context, path, &own);
        return true;
    }
    error_merge(reading->err, &own);
    if (!ok ||
        !layout_check_keys(&input->table, &places->layout, reading->first_name, reading->err) ||
        !describe_input(reading, input))
        return false;
    stats_layout_extend(&places->layout, input->table.layout.extras);
    input->place_of = places_add(places, &input->table);
    warn_of_repeat(reading, input);
    sink->take(sink->context, input);
    return true;
}

bool merge_check_stdin(const char *const *paths, size_t count, struct error *err)
{
    size_t from_stdin = 0;
    for (size_t i = 0; i < count; i++)
        from_stdin += strcmp(paths[i], "-") == 0;
    return from_stdin <= 1 ||
           error_set(err, "only one table can be standard input; name files for the others");
}

bool merge_inputs_read(const struct merge_inputs *inputs, struct merged_places *places,
                       const struct merge_sink *sink, struct error *err)
{
    struct merge_reading reading = {.places = places, .err = err};
    bool ok = merge_check_stdin(inputs->paths, inputs->count, err);
    for (size_t i = 0; ok && i < inputs->count; i++) {
        struct merge_input input = {.runs = 1, .steps = NA, .devices = NA, .tick_ns = NA};
        ok = read_one(&reading, &input, inputs->paths[i], sink);
        stats_table_free(&input.table);
        rankset_free(&input.ranks);
        free(input.place_of);
    }
    free(reading.first_name);
    intern_free(&reading.fingerprints);
    return ok;
}
