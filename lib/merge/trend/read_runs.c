/* Each table is read, its rows are matched to the places so far (tracking.c), and their times are
 * brought to one step's work. Only the last table is kept, for the next to be paired with. */
#include "merge/trend/read_runs.h"

#include "merge/layout.h"

#include "merge/merge_inputs.h"
#include "merge/trend/tracking.h"

/* Without marked steps, the amount of work is that on which places with this share of a run's time
 * agree, to within this factor. Failing that, it is what pairing the run with the last one found.
 */
static const double agreeing_share = 0.9, agreeing_ratio = 1.1;

struct run_reader {
    struct run_record *record;
    struct tracker tracker;
    struct placed_table last;
    double last_work; /* in steps */
    struct error *err;
};

/* The steps that a row's launches stand for, if its place runs as often in a step as it did. */
static double work_by_row(const struct run_record *record, const struct placed_table *next,
                          size_t row)
{
    uint32_t cell = record->places.items[next->place_of[row]].last_cell;
    return cell == NO_ID
               ? NAN
               : (double)next->table.rows.items[row].count / record->cells.items[cell].launches;
}

/* The heaviest known place proposes the amount. */
static double work_by_launches(const struct run_reader *reader, const struct placed_table *next)
{
    const struct stats_row *rows = next->table.rows.items;
    double work = NAN, heaviest_ns = -1, all_ns = 0, agreeing_ns = 0;
    for (size_t i = 0; i < next->table.rows.count; i++) {
        double own = work_by_row(reader->record, next, i);
        if (!isnan(own) && (double)rows[i].total_ns > heaviest_ns) {
            heaviest_ns = (double)rows[i].total_ns;
            work = own;
        }
    }
    for (size_t i = 0; i < next->table.rows.count; i++) {
        double ratio = work_by_row(reader->record, next, i) / work;
        all_ns += (double)rows[i].total_ns;
        agreeing_ns +=
            ratio < agreeing_ratio && ratio > 1 / agreeing_ratio ? (double)rows[i].total_ns : 0;
    }
    return agreeing_ns > agreeing_share * all_ns ? work : reader->last_work / next->scale;
}

/* The steps in a table, summed over its devices and runs. */
static double work_of(const struct run_reader *reader, const struct placed_table *next,
                      int64_t steps)
{
    const struct run_record *record = reader->record;
    if (steps != NA && (record->runs.count == 0 || record->runs.items[0].steps != NA))
        return (double)steps;
    if (record->runs.count == 0)
        return (double)MAX(next->table.rows.items[0].devices, 1);
    return next->table.layout.by_place ? work_by_launches(reader, next) : reader->last_work;
}

/* A row of a table made with --by mixes kernels, so its total counts as one launch. */
static struct place_time cell_of(const struct stats_table *table, size_t at, double work)
{
    const struct stats_row *row = &table->rows.items[at];
    if (!table->layout.by_place)
        return (struct place_time){
            .typical_ns = fmax((double)row->total_ns, 1) / work, .own_ns = NAN, .launches = 1};
    double typical_ns = stats_typical_ns(row);
    return (struct place_time){
        .error = row->tick_ns == NA ? 0 : (float)((double)row->tick_ns / 2 / typical_ns),
        .typical_ns = typical_ns,
        .own_ns = row->own_trimmed_ns == NA ? NAN : fmax((double)row->own_trimmed_ns, 1),
        .launches = (double)row->count / work,
    };
}

/* A label is filled in only when its place has lost that name, or is absent. Copying the texts of
 * every row of every run would cost a sixth more instructions, on the tables of tests/bench/trend.
 */
static void keep_label(struct run_record *record, uint32_t label, const struct stats_row *row)
{
    struct stats_row *kept = &record->labels.items[label];
    *kept = *row;
    for (int i = 0; i < stats_field_count; i++)
        if (stats_fields[i].type == STATS_TEXT)
            *(struct str *)stats_member(kept, i) =
                intern_keep(&record->texts, *(const struct str *)stats_value(row, i));
    for (size_t i = 0; i < STATS_MAX_KEYS; i++)
        kept->keys[i] = row->keys[i].len ? intern_keep(&record->texts, row->keys[i]) : STR("");
}

/* The name that a place had when it was last seen. */
static struct str last_name(const struct run_reader *reader, uint32_t place)
{
    const struct run_record *record = reader->record;
    size_t cell = record->places.items[place].last_cell;
    size_t row = cell - record->runs.items[record->runs.count - 1].first_cell;
    return row < reader->last.table.rows.count ? reader->last.table.rows.items[row].kernel_name
                                               : record_label(record, place)->kernel_name;
}

static void add_cell(struct run_reader *reader, struct place_time cell, struct str name)
{
    struct run_record *record = reader->record;
    struct tracked_place *place = &record->places.items[cell.place];
    if (place->label == NO_ID || !str_equal(last_name(reader, cell.place), name)) {
        place->label = (uint32_t)record->labels.count;
        ARRAY_PUSH(&record->labels, stats_row_empty());
    }
    cell.label = place->label;
    cell.run = (uint32_t)record->runs.count;
    place->last_cell = (uint32_t)record->cells.count;
    place->length++;
    ARRAY_PUSH(&record->cells, cell);
}

static void drop_last_table(struct run_reader *reader)
{
    struct run_record *record = reader->record;
    for (size_t i = 0; i < reader->last.table.rows.count; i++) {
        const struct recorded_run *run = &record->runs.items[record->runs.count - 1];
        const struct place_time *cell = &record->cells.items[run->first_cell + i];
        const struct tracked_place *place = &record->places.items[cell->place];
        if (place->last_cell < run->end_cell || place->label != cell->label)
            keep_label(record, cell->label, &reader->last.table.rows.items[i]);
    }
    stats_table_free(&reader->last.table);
    free(reader->last.place_of);
}

static void warn_of_other_gpu(const struct run_reader *reader, const struct stats_table *table)
{
    if (reader->last.table.rows.count == 0)
        return;
    struct str gpu = table->rows.items[0].gpu, last = reader->last.table.rows.items[0].gpu;
    if (gpu.len && last.len && !str_equal(gpu, last))
        error_caveat(reader->err, CAVEAT_MIXED,
                     "%s: warning: it ran on %.*s, but the run before it on %.*s, so a change here "
                     "may be the GPU's",
                     table->name.ptr, STR_BRIEF(gpu), STR_BRIEF(last));
}

/* Takes over the table. */
static void add_run(struct run_reader *reader, struct stats_table *table, size_t operand,
                    struct str name)
{
    struct run_record *record = reader->record;
    if (record->runs.count == 0)
        layout_keep(&record->layout, &table->layout, &record->texts);
    stats_layout_extend(&record->layout, table->layout.extras);
    warn_of_other_gpu(reader, table);

    struct placed_table next = {.table = *table};
    track_places(&reader->tracker, &reader->last, &next);
    struct recorded_run run = {operand, intern_keep(&record->texts, name.len ? name : table->name),
                               stats_table_steps(table), .first_cell = record->cells.count};
    double work = work_of(reader, &next, run.steps);
    for (size_t i = 0; i < table->rows.count; i++) {
        const struct stats_row *row = &table->rows.items[i];
        struct place_time cell = cell_of(table, i, work);
        cell.place = next.place_of[i];
        add_cell(reader, cell, row->kernel_name);
        run.step_ns += stats_is_copy(row) ? 0 : (double)row->total_ns / work;
        run.wall_ns += (number_or_nan(row->exposed_ns) + number_or_nan(row->idle_ns)) / work;
    }
    run.end_cell = record->cells.count;
    drop_last_table(reader);
    ARRAY_PUSH(&record->runs, run);
    reader->last = next;
    reader->last_work = work;
}

static bool read_run(struct run_reader *reader, const char *path, size_t operand, struct str name,
                     bool strict)
{
    const struct run_record *record = reader->record;
    struct error own = {0};
    struct stats_table table = {0};
    bool ok = stats_table_read(&table, path, &own) &&
              (record->runs.count == 0 ||
               layout_check_keys(&table, &record->layout, record->runs.items[0].name.ptr, &own));
    if (ok)
        add_run(reader, &table, operand, name);
    else
        stats_table_free(&table);
    if (!ok && strict)
        return error_set(reader->err, "%s", own.text);
    if (!ok)
        error_caveat(reader->err, CAVEAT_FILE_LOST, "warning: run %zu is left out: %s", operand,
                     own.text);
    own.status = STATUS_OK;
    error_merge(reader->err, &own);
    return true;
}

static void index_by_place(struct run_record *record)
{
    size_t end = 0;
    for (size_t place = 0; place < record->places.count; place++)
        record->places.items[place].first_index = end += record->places.items[place].length;
    record->by_place = NEW(uint32_t, record->cells.count);
    for (uint32_t cell = (uint32_t)record->cells.count; cell-- > 0;)
        record->by_place[--record->places.items[record->cells.items[cell].place].first_index] =
            cell;
}

/* Own times and durations are not mixed in one history. */
static void prefer_own_times(struct run_record *record)
{
    for (size_t i = 0; i < record->cells.count; i++)
        if (isnan(record->cells.items[i].own_ns))
            return;
    for (size_t i = 0; i < record->cells.count; i++)
        record->cells.items[i].typical_ns = record->cells.items[i].own_ns;
}

/* Sets `lines` to the file's text without the last line's end. */
static bool read_names(struct strbuf *lines, const char *path, size_t count, struct error *err)
{
    struct source *source = source_open(path, err);
    if (!source)
        return false;
    char buffer[1 << 12];
    for (size_t len; (len = source_read(source, buffer, sizeof buffer)) > 0;)
        strbuf_add(lines, (struct str){buffer, len});
    source_close(source);
    strbuf_set_len(lines, lines->len - str_ends(strbuf_str(lines), "\n"));
    size_t found = 0;
    for (struct str rest = strbuf_str(lines), line; str_split(&rest, '\n', &line);)
        found++;
    return found == count ||
           error_set(err,
                     "%s: it has %zu lines for %zu runs; give one name a line, in the runs' order",
                     path, found, count);
}

bool record_read(struct run_record *record, const char *const *paths, size_t count,
                 const struct kernel_rules *rules, const struct trend_options *options,
                 struct error *err)
{
    struct run_reader reader = {record, {.record = record, .rules = rules}, .err = err};
    struct strbuf lines = {0};
    bool ok = merge_check_stdin(paths, count, err) &&
              (!options->names || read_names(&lines, options->names, count, err));
    struct str names = strbuf_str(&lines);
    for (size_t i = 0; ok && i < count; i++) {
        struct str name = STR("");
        str_split(&names, '\n', &name);
        if (!options->names || str_trim(name).len)
            ok = read_run(&reader, paths[i], i + 1, str_trim(name), options->strict);
    }
    strbuf_free(&lines);
    drop_last_table(&reader);
    tracker_free(&reader.tracker);
    if (ok && record->runs.count == 0)
        ok =
            error_set(err, "no table could be used; give stats tables from cyclestats or cycmerge");
    index_by_place(record);
    prefer_own_times(record);
    return ok;
}
