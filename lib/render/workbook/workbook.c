/* Which sheets a workbook has. */
#include "render/workbook/workbook.h"

#include "analysis/wording.h"
#include "io/outfile.h"
#include "render/workbook/sheets.h"

#if HAVE_XLSXWRITER

enum {
    EXCEL_ROWS = 1048576,
    MAX_NAME = 26,          /* of Excel's 31 characters; the rest is for " (2)" */
    MAX_CYCLE_SHEETS = 250, /* more are no use as tabs, and in a large book each holds a file */
    LARGE_BOOK_ROWS = 50000,
    LARGE_HEAT_MAP_CELLS = 500000,
};

/* Rows past the limit go on to "NAME (2)". */
static void plan_rows(struct sheet_plans *plans, const char *name, const struct result_row *rows,
                      size_t count, const struct workbook_options *options)
{
    size_t room =
        (options->rows_per_sheet ? options->rows_per_sheet : EXCEL_ROWS) - SHEET_FIRST_ROW;
    for (size_t done = 0; done < count; done += room) {
        struct sheet_plan plan = {.rows = rows + done,
                                  .row_count = MIN(room, count - done),
                                  .as_in_go = options->sheets != WORKBOOK_ALL};
        size_t len = (size_t)snprintf(plan.name, sizeof plan.name, "%.*s", MAX_NAME, name);
        if (done)
            snprintf(plan.name + len, sizeof plan.name - len, " (%zu)", done / room + 1);
        ARRAY_PUSH(plans, plan);
    }
}

/* The cycle's name without its layer, which is the user's text and may hold what a sheet's name
 * cannot. The Go Uplifter numbers the pairs instead. */
static const char *name_sheet(const struct sheet_plans *plans, const struct result_pair *pair,
                              const struct workbook_options *options)
{
    if (options->sheets == WORKBOOK_CYCLES)
        return prose_format("Cycle %lld", (long long)pair->number);
    const char *title = wording_cycle(pair);
    const char *name = prose_format("%.*s", (int)MIN(strcspn(title, ":"), MAX_NAME), title);
    for (size_t i = 0; i < plans->count; i++)
        if (!strcmp(plans->items[i].name, name))
            return prose_format("Pair %lld", (long long)pair->number);
    return name;
}

static void plan_sheets(struct sheet_plans *plans, const struct results *results,
                        const struct workbook_options *options)
{
    const struct result_row *next = results->rows.items, *end = next + results->rows.count;
    const struct result_pair *last = &results->pairs.items[results->pairs.count - 1];
    const struct result_row *outside = last->number == 0 ? last->rows : end;
    if (options->sheets == WORKBOOK_ONE) {
        plan_rows(plans, results->side_count == SIDES ? "Comparison" : "Kernels", next,
                  results->rows.count, options);
        return;
    }
    for (size_t i = 0; next < outside && i < MAX_CYCLE_SHEETS; i++) {
        const struct result_pair *pair = &results->pairs.items[i];
        plan_rows(plans, name_sheet(plans, pair, options), pair->rows, pair->row_count, options);
        next += pair->row_count;
    }
    plan_rows(plans, "Further cycles", next, (size_t)(outside - next), options);
    if (options->sheets == WORKBOOK_ALL)
        plan_rows(plans, results->layout.by_place ? "Outside cycles" : "Rows", outside,
                  (size_t)(end - outside), options);
}

static void write_sheets(struct book *book, const struct report *report,
                         const struct sheet_plans *plans, const struct workbook_options *options)
{
    struct pen pen;
    if ((options->sheets == WORKBOOK_ALL || report->topic != REPORT_ON_RESULTS) &&
        book_add_sheet(book, SHEET_SUMMARY, &pen))
        sheet_write_summary(pen, report, plans);
    if (report->trend.is_history && book_add_sheet(book, SHEET_RUNS, &pen))
        sheet_write_runs(pen, &report->trend);
    if (report->trend.is_history && book_add_sheet(book, "Heat map", &pen))
        sheet_write_heat_map(pen, &report->trend);
    struct sheet_columns columns = sheet_columns_choose(&report->analysis.results);
    for (size_t i = 0; i < plans->count; i++)
        if (book_add_sheet(book, plans->items[i].name, &pen))
            sheet_write_rows(pen, &report->analysis, &columns, &plans->items[i]);
    free(columns.items);
}

static bool is_large(const struct report *report)
{
    const struct trend *trend = &report->trend;
    return report->analysis.results.rows.count > LARGE_BOOK_ROWS ||
           trend->jobs.count * MIN(trend->runs.count, SHEET_MOST_RUN_COLUMNS) >
               LARGE_HEAT_MAP_CELLS;
}

static bool write_workbook(const struct report *report, const struct workbook_options *options,
                           struct error *err)
{
    struct sheet_plans plans = {0};
    if (report->topic == REPORT_ON_RESULTS) {
        plan_sheets(&plans, &report->analysis.results, options);
        if (plans.count == 0)
            return error_negative(err, "%.*s: no row is in a cycle; leave out --sheets cycles",
                                  STR_ARG(report->analysis.results.name));
    }
    struct outfile *file = outfile_open(options->output, err);
    struct book book;
    if (file && book_open(&book, is_large(report), err)) {
        write_sheets(&book, report, &plans, options);
        book_close(&book, outfile_stream(file), err);
    }
    free(plans.items);
    return file && outfile_commit(file, err);
}

bool workbook_make(const char *path, const struct workbook_options *options, struct error *err)
{
    struct report report = {0};
    if (report_read(&report, path, REPORT_KINDS & ~TABLE_FINDINGS, &options->analysis, err) &&
        write_workbook(&report, options, err))
        report_tell_gate(&report, err);
    report_free(&report);
    return err->status == STATUS_OK;
}

#else

bool workbook_make(const char *path, const struct workbook_options *options, struct error *err)
{
    (void)path;
    (void)options;
    return error_set(err, "this build cannot write workbooks; install libxlsxwriter-dev and build "
                          "again, or use cycreport --format html");
}

#endif
