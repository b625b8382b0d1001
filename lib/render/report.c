#include "render/report.h"

#include "io/outfile.h"
#include "render/doc/findings_doc.h"
#include "render/doc/outline.h"
#include "render/forms.h"
#include "render/json/export.h"
#include "render/json/findings_json.h"
#include "stats/summary.h"

struct report {
    const struct report_options *options;
    struct results results;
    struct history histories[SIDES];
    bool has_history[SIDES];
    struct story story;
    struct gate gate;
    struct findings findings; /* in place of all the above, if it has rows */
};

static void read_labelled(struct report *report, struct table *table, struct error *err)
{
    struct summary *summary = summary_start(table, &(struct summary_options){0}, err);
    if (!summary)
        return;
    struct history *history = &report->histories[SIDE_BASE];
    history_start(history, table, err);
    while (table_next(table)) {
        summary_add(summary);
        history_add(history, table);
    }
    history_finish(history);
    report->has_history[SIDE_BASE] = true;
    struct stats_table stats = {0};
    if (summary_finish(summary, &stats))
        results_from_stats(&report->results, &stats);
    stats_table_free(&stats);
}

static bool read_table(struct report *report, const char *path, struct error *err)
{
    struct table *table = table_open(path, RESULTS_KINDS | TABLE_LABELLED | TABLE_FINDINGS, err);
    if (!table)
        return false;
    if (table_kind(table) == TABLE_FINDINGS)
        findings_load(&report->findings, table, err);
    else if (table_kind(table) == TABLE_LABELLED)
        read_labelled(report, table, err);
    else
        results_load(&report->results, table);
    return table_close(table);
}

/* The launches may be more than the table's, as after cyclestats --skip, but never less. */
static void warn_of_other_launches(const struct report *report, int side, struct error *err)
{
    const double rounding = 1e-4;
    const struct results *results = &report->results;
    double table_ns = results->sums[side].total_ns / results->scales[side];
    if (report->histories[side].total_ns < table_ns * (1 - rounding))
        error_note(err,
                   "%s: warning: these launches take less time than the table's %s run; give "
                   "--launches the rows that it was made from, the base run's first",
                   report->options->launches[side], result_side_word(side));
}

static bool read_launches(struct report *report, struct error *err)
{
    const char *const *paths = report->options->launches;
    int given = (paths[SIDE_BASE] != NULL) + (paths[SIDE_NEW] != NULL);
    int wanted = report->has_history[SIDE_BASE] ? 0 : report->results.side_count;
    static const char *const ways_out[] = {
        "this table has no use for --launches; leave it out",
        "this table is of one run; give --launches once",
        "this table is a comparison; give --launches twice, the base run's first",
    };
    if (given > 0 && given != wanted)
        return error_set(err, "%s", ways_out[wanted]);
    for (int side = 0; side < given; side++) {
        report->has_history[side] = true;
        if (!history_read(&report->histories[side], paths[side], err))
            return false;
        warn_of_other_launches(report, side, err);
    }
    return true;
}

static bool tell_story(struct report *report, struct error *err)
{
    const struct report_options *options = report->options;
    if (report->findings.rows.count)
        return !options->gate ||
               error_set(err, "--fail-on needs a comparison; for findings, use kerndiag --fail");
    struct story_sources sources = {0};
    for (int side = 0; side < SIDES; side++) {
        sources.names[side] = options->names[side];
        sources.histories[side] = report->has_history[side] ? &report->histories[side] : NULL;
    }
    if (report->results.side_count == 1 && !sources.names[SIDE_BASE])
        sources.names[SIDE_BASE] = options->names[SIDE_NEW];
    story_make(&report->story, &report->results, &sources);
    return !options->gate || gate_judge(&report->gate, &report->story, options->gate, err);
}

static const struct gate *gate_of(const struct report *report)
{
    return report->options->gate ? &report->gate : NULL;
}

static struct doc outline(const struct report *report, struct doc_limits limits)
{
    struct doc doc = {0};
    if (report->findings.rows.count)
        findings_outline(&doc, &report->findings, &limits);
    else
        outline_story(&(struct outline){&doc, &report->story, gate_of(report), limits});
    return doc;
}

static size_t count_lines(const struct strbuf *text)
{
    size_t lines = 0;
    for (size_t i = 0; i < text->len; i++)
        lines += text->ptr[i] == '\n';
    return lines;
}

/* The fullest text that leaves a line of the screen for the prompt, or else the shortest. */
static void add_text(struct strbuf *out, const struct report *report, struct screen screen)
{
    static const struct doc_limits sizes[] = {
        {.families = 10, .rows = 12, .kernels = 40, .remarks = 12, .cycles = 6},
        {.families = 8, .rows = 10, .kernels = 20, .remarks = 8},
        {.families = 7, .rows = 8, .kernels = 15, .remarks = 6},
        {.families = 6, .rows = 6, .kernels = 10, .remarks = 4},
        {.families = 5, .rows = 5, .kernels = 10, .remarks = 3},
        {.families = 5, .rows = 4, .kernels = 10, .remarks = 3},
        {.families = 5, .rows = 5, .kernels = 10, .remarks = 3, .detail = DETAIL_LESS},
        {.families = 4, .rows = 3, .kernels = 10, .remarks = 2, .detail = DETAIL_LESS},
        {.families = 4, .rows = 4, .kernels = 8, .remarks = 2, .detail = DETAIL_LEAST},
        {.families = 3, .rows = 3, .kernels = 5, .remarks = 1, .detail = DETAIL_LEAST},
        {.families = 3, .rows = 2, .kernels = 3, .remarks = 1, .detail = DETAIL_LEAST},
    };
    for (size_t i = 0; i < COUNT_OF(sizes) && (i == 0 || count_lines(out) >= screen.lines); i++) {
        struct doc doc = outline(report, sizes[i]);
        strbuf_set_len(out, 0);
        form_text(out, &doc, &screen, sizes[i].detail == DETAIL_LEAST);
        doc_free(&doc);
    }
}

/* GitHub takes a comment of 65,536 characters. This leaves room for a few lines around the report.
 */
static void add_markdown(struct strbuf *out, const struct report *report)
{
    enum { MAX_BYTES = 60000 };
    struct doc_limits limits = {.families = 10, .rows = 12, .kernels = 100, .remarks = 24};
    do {
        struct doc doc = outline(report, limits);
        strbuf_set_len(out, 0);
        form_markdown(out, &doc);
        doc_free(&doc);
        limits = (struct doc_limits){.families = MAX(limits.families / 2, 2),
                                     .rows = MAX(limits.rows / 2, 2),
                                     .kernels = limits.kernels / 2,
                                     .remarks = limits.remarks / 2};
    } while (out->len > MAX_BYTES && limits.kernels > 0);
}

static void add_html(struct strbuf *out, const struct report *report)
{
    struct doc doc = outline(
        report,
        (struct doc_limits){.families = 8, .rows = 10, .kernels = SIZE_MAX, .remarks = SIZE_MAX});
    struct strbuf data = {0};
    if (!report->findings.rows.count)
        export_page_data(&data, &report->story, &doc);
    form_html(out, &doc, strbuf_str(&data));
    strbuf_free(&data);
    doc_free(&doc);
}

static bool write_report(const struct report *report, struct error *err)
{
    struct outfile *file = outfile_open(report->options->output, err);
    if (!file)
        return false;
    struct strbuf out = {0};
    if (report->options->format == REPORT_TEXT)
        add_text(&out, report, screen_of(fileno(outfile_stream(file))));
    else if (report->options->format == REPORT_MARKDOWN)
        add_markdown(&out, report);
    else if (report->options->format == REPORT_HTML)
        add_html(&out, report);
    else if (report->findings.rows.count)
        findings_export(&out, &report->findings);
    else
        export_story(&out, &report->story, gate_of(report));
    fwrite(out.ptr, 1, out.len, outfile_stream(file));
    strbuf_free(&out);
    return outfile_commit(file, err);
}

bool report_make(const char *path, const struct report_options *options, struct error *err)
{
    struct report report = {.options = options};
    if (read_table(&report, path, err) && read_launches(&report, err) && tell_story(&report, err) &&
        write_report(&report, err) && report.gate.failed)
        gate_report_failure(&report.gate, err);
    else if (options->gate && err->status == STATUS_NEGATIVE)
        err->status = STATUS_ERROR; /* a table without rows is no regression, and no pass */

    gate_free(&report.gate);
    story_free(&report.story);
    for (int side = 0; side < SIDES; side++)
        history_free(&report.histories[side]);
    results_free(&report.results);
    findings_free(&report.findings);
    return err->status == STATUS_OK;
}
