#include "counter/convert.h"

#include <math.h>

#include "base/sort.h"
#include "counter/read/detect.h"
#include "table/kind.h"

struct counter_operand {
    const char *path;
    struct recording recording;
    bool *is_kept; /* by dispatch */
};

static bool has_measurement(struct recording *recording)
{
    for (uint32_t dispatch = 0; dispatch < recording->dispatches.count; dispatch++) {
        struct counter_row row = recording_row(recording, dispatch);
        if (!isnan(sum_of_known(row.values + METRIC_DURATION_US,
                                METRIC_FIRST_ROOF - METRIC_DURATION_US)))
            return true;
    }
    return false;
}

static const char *name_of(const struct counter_operand *operand)
{
    return strcmp(operand->path, "-") == 0 ? "stdin" : operand->path;
}

/* An operand without dispatches is only a note while another has some. */
static bool read_operands(struct counter_operand *operands, size_t count, struct error *err)
{
    size_t dispatch_count = 0;
    for (size_t i = 0; i < count; i++) {
        struct error own = {0};
        struct recording *recording = &operands[i].recording;
        if (counter_read_path(recording, operands[i].path, &own) && !recording->keeps_readings &&
            !*own.notes && !has_measurement(recording))
            error_note(&own,
                       "%s: it has no time, and no counters that make up a column; --raw shows "
                       "those that it has, and kerndiag says which to collect",
                       name_of(&operands[i]));
        dispatch_count += recording->dispatches.count;
        bool all_are_empty = i + 1 == count && dispatch_count == 0;
        if (own.status == STATUS_NEGATIVE && !all_are_empty) {
            error_note(&own, "%s", own.text);
            own.status = STATUS_OK;
        }
        error_merge(err, &own);
        if (own.status != STATUS_OK)
            return false;
    }
    return true;
}

static bool choose_dispatches(struct counter_operand *operands, size_t count, struct filter *filter,
                              struct error *err)
{
    bool any = false;
    for (size_t i = 0; i < count; i++) {
        const struct recording *recording = &operands[i].recording;
        operands[i].is_kept = NEW(bool, recording->dispatches.count);
        for (size_t number = 0; number < recording->dispatches.count; number++) {
            const struct dispatch *dispatch = &recording->dispatches.items[number];
            struct filter_item item = {.name = dispatch->kernel_name,
                                       .dispatch = (int64_t)number,
                                       .device = dispatch->device};
            operands[i].is_kept[number] = filter_keeps(filter, &item);
            any |= operands[i].is_kept[number];
        }
    }

    return any || filter_fail_empty(filter, count == 1 ? name_of(operands) : "the input", err);
}

static void write_rows(struct tsv *tsv, struct counter_operand *operand)
{
    for (uint32_t dispatch = 0; dispatch < operand->recording.dispatches.count; dispatch++) {
        if (!operand->is_kept[dispatch])
            continue;
        struct counter_row row = recording_row(&operand->recording, dispatch);
        row.source = str_of(operand->path);
        counter_write_row(tsv, &row);
    }
}

/* Counts come out whole. Fifteen digits hide the error of a change of unit. */
static void write_value(struct tsv *tsv, double value)
{
    char text[32];
    snprintf(text, sizeof text, "%.15g", value == 0 ? 0 : value);
    if (!isfinite(value) || fabs(value) >= 1e15)
        tsv_double(tsv, value, 0);
    else
        tsv_cstr(tsv, text);
}

static int compare_readings(const void *left, const void *right)
{
    const struct reading *a = *(const struct reading *const *)left;
    const struct reading *b = *(const struct reading *const *)right;
    return a->dispatch != b->dispatch ? ORDER(a->dispatch, b->dispatch) : ORDER(a, b);
}

static void write_readings(struct tsv *tsv, const struct counter_operand *operand)
{
    const struct recording *recording = &operand->recording;
    const struct reading **order = NEW(const struct reading *, recording->readings.count);
    size_t count = 0;
    for (size_t i = 0; i < recording->readings.count; i++)
        if (operand->is_kept[recording->readings.items[i].dispatch])
            order[count++] = &recording->readings.items[i];
    qsort(order, count, sizeof *order, compare_readings);
    for (size_t i = 0; i < count; i++) {
        const struct dispatch *dispatch = &recording->dispatches.items[order[i]->dispatch];
        tsv_int(tsv, order[i]->dispatch);
        tsv_int(tsv, dispatch->device);
        tsv_text(tsv, intern_text(&recording->counters, order[i]->counter));
        write_value(tsv, order[i]->value);
        tsv_cstr(tsv, operand->path);
        tsv_text(tsv, dispatch->kernel_name);
        tsv_end_row(tsv);
    }
    free(order);
}

static void require_readings(const struct counter_operand *operands, size_t count,
                             struct error *err)
{
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < operands[i].recording.readings.count; k++)
            if (operands[i].is_kept[operands[i].recording.readings.items[k].dispatch])
                return;
    error_negative(err, "these dispatches have no counters; without --raw, their times are shown");
}

static void write_table(struct counter_operand *operands, size_t count, bool raw, FILE *out,
                        struct error *err)
{
    struct tsv tsv = tsv_start(out);
    tsv_names(&tsv, kind_columns(raw ? TABLE_RAW_COUNTERS : TABLE_COUNTERS));
    tsv_end_row(&tsv);
    for (size_t i = 0; i < count && err->status == STATUS_OK; i++) {
        if (raw)
            write_readings(&tsv, &operands[i]);
        else
            write_rows(&tsv, &operands[i]);
    }
    tsv_finish(&tsv, err);
}

bool counter_convert(const char *const *paths, size_t count, const struct convert_options *options,
                     FILE *out, struct error *err)
{
    struct filter *filter = filter_new(&options->filter, err);
    if (!filter)
        return false;
    struct counter_operand *operands = NEW(struct counter_operand, count);
    for (size_t i = 0; i < count; i++) {
        operands[i].path = paths[i];
        operands[i].recording.keeps_readings = options->raw;
        operands[i].recording.strict = options->strict;
        operands[i].recording.occupancy = options->occupancy;
    }
    if (read_operands(operands, count, err) && choose_dispatches(operands, count, filter, err) &&
        options->raw)
        require_readings(operands, count, err);
    if (err->status != STATUS_ERROR)
        write_table(operands, count, options->raw, out, err);
    for (size_t i = 0; i < count; i++) {
        recording_free(&operands[i].recording);
        free(operands[i].is_kept);
    }
    free(operands);
    filter_free(filter);
    return err->status == STATUS_OK;
}
