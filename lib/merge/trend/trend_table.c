/* Reads the runs (read_runs.c), finds the changes (changes.c), and writes either table. */
#include "merge/trend/trend_table.h"

#include "merge/layout.h"
#include "merge/trend/changepoints.h"
#include "merge/trend/changes.h"
#include "merge/trend/read_runs.h"

struct trend_writer {
    struct tsv tsv;
    const struct run_record *record;
    const struct lasting_changes *changes;
    bool all;
    uint32_t *group_numbers; /* by place, from 1 */
};

static void write_header(struct trend_writer *writer)
{
    tsv_names(&writer->tsv, "run name verdict change_pct impact_us p_value");
    layout_write_keys(&writer->tsv, &writer->record->layout, NULL);
    if (writer->all)
        tsv_names(&writer->tsv, "place group launches typical_us pace_pct steps step_us wall_us");
    layout_write_names(&writer->tsv, &writer->record->layout, NULL);
    tsv_end_row(&writer->tsv);
}

/* The further columns of --all; `cell` is NULL for a change of a total, or of a place that went. */
static void write_times(struct trend_writer *writer, const struct lasting_change *change,
                        const struct place_time *cell)
{
    struct tsv *tsv = &writer->tsv;
    const struct recorded_run *run = &writer->record->runs.items[change->run];
    bool is_place = change->place < writer->record->places.count;
    tsv_int(tsv, is_place ? change->place + 1 : NA);
    tsv_int(tsv, is_place ? writer->group_numbers[change->place] : NA);
    tsv_double(tsv, cell ? cell->launches : NAN, 3);
    tsv_ns(tsv, cell ? llround(cell->typical_ns) : NA);
    tsv_double(tsv, 100 * expm1(writer->changes->paces[change->run]), 2);
    tsv_int(tsv, writer->record->runs.items[0].steps == NA ? NA : run->steps);
    tsv_ns(tsv, rounded_or_na(run->step_ns));
    tsv_ns(tsv, rounded_or_na(run->wall_ns));
}

static void write_row(struct trend_writer *writer, const struct lasting_change *change,
                      const struct place_time *cell)
{
    const struct run_record *record = writer->record;
    struct tsv *tsv = &writer->tsv;
    struct stats_row total;
    const struct stats_row *label = &total;
    if (change->place < record->places.count) {
        label = record_label(record, change->place);
    } else {
        total = stats_row_empty();
        total.short_name = total.kernel_name = total.keys[0] =
            str_of(change->place == OF_WHOLE_STEP ? TREND_WHOLE_STEP : TREND_WALL_TIME);
    }
    tsv_int(tsv, (int64_t)record->runs.items[change->run].operand);
    tsv_text(tsv, record->runs.items[change->run].name);
    tsv_cstr(tsv, change->verdict);
    tsv_double(tsv, change->pct, 2);
    tsv_ns(tsv, rounded_or_na(change->impact_ns));
    tsv_significant(tsv, change->p_value, 3);
    layout_write_keys(tsv, &record->layout, label);
    if (writer->all)
        write_times(writer, change, cell);
    layout_write_names(tsv, &record->layout, cell ? &record->labels.items[cell->label] : label);
    tsv_end_row(tsv);
}

/* Each run's places in the order of its table, then its changes that are of none of them. */
static void write_all(struct trend_writer *writer)
{
    const struct run_record *record = writer->record;
    const struct lasting_change *changes = writer->changes->all.items;
    const struct lasting_change **pending =
        NEW(const struct lasting_change *, record->places.count);
    size_t end = 0;
    for (uint32_t run = 0; run < record->runs.count; run++) {
        size_t first = end;
        for (; end < writer->changes->all.count && changes[end].run == run; end++)
            if (changes[end].place < record->places.count)
                pending[changes[end].place] = &changes[end];
        for (size_t i = record->runs.items[run].first_cell; i < record->runs.items[run].end_cell;
             i++) {
            const struct place_time *cell = &record->cells.items[i];
            struct lasting_change none = {run, cell->place, "same", NAN, NAN, NAN};
            write_row(writer, pending[cell->place] ? pending[cell->place] : &none, cell);
            pending[cell->place] = NULL;
        }
        for (size_t i = first; i < end; i++) {
            bool is_place = changes[i].place < record->places.count;
            if (!is_place || pending[changes[i].place])
                write_row(writer, &changes[i], NULL);
            if (is_place)
                pending[changes[i].place] = NULL;
        }
    }
    free(pending);
}

static bool write_table(const struct run_record *record, const struct lasting_changes *changes,
                        bool all, FILE *out, struct error *err)
{
    struct trend_writer writer = {tsv_start(out), record, changes, all,
                                  NEW(uint32_t, record->places.count)};
    for (uint32_t place = 0, groups = 0; place < record->places.count; place++)
        writer.group_numbers[place] = changes->groups[place] == place
                                          ? ++groups
                                          : writer.group_numbers[changes->groups[place]];
    write_header(&writer);
    if (all)
        write_all(&writer);
    for (size_t i = 0; !all && i < changes->all.count; i++)
        write_row(&writer, &changes->all.items[i], NULL);
    free(writer.group_numbers);
    return tsv_finish(&writer.tsv, err);
}

bool trend_write(const char *const *paths, size_t count, const struct kernel_rules *rules,
                 const struct trend_options *options, FILE *out, struct error *err)
{
    struct run_record record = {0};
    bool ok = record_read(&record, paths, count, rules, options, err);
    if (ok) {
        if (!options->all && record.runs.count < (size_t)2 * LASTING_AT_END)
            error_note(err,
                       "it takes %d runs to show a lasting change; --all sets fewer side by side, "
                       "and cycalign compares two",
                       2 * LASTING_AT_END);
        struct lasting_changes changes = changes_find(&record, options);
        ok = write_table(&record, &changes, options->all, out, err);
        changes_free(&changes);
    }
    record_free(&record);
    return ok;
}
