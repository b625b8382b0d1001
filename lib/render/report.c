#include "render/report.h"

#include "io/outfile.h"
#include "render/doc/findings_doc.h"
#include "render/doc/many_runs_doc.h"
#include "render/doc/outline.h"
#include "render/forms.h"
#include "render/html/trend_pictures.h"
#include "render/json/export.h"
#include "render/json/findings_json.h"
#include "render/json/many_runs_json.h"

enum { MOST_ADVICE = 6 };

struct report {
    const struct report_options *options;
    struct analysis analysis;
    struct findings findings; /* in place of the analysis, if it has rows */
    struct many_runs many;    /* or this, if it is a trend or a spread */
};

static bool read_table(struct report *report, const char *path, struct error *err)
{
    const struct analysis_options *options = &report->options->analysis;
    struct table *table = table_open(path, ANALYSIS_KINDS | MANY_RUNS_KINDS | TABLE_FINDINGS, err);
    if (!table)
        return false;
    if (table_kind(table) & MANY_RUNS_KINDS)
        return many_runs_make(&report->many, table, options, err);
    if (table_kind(table) != TABLE_FINDINGS)
        return analysis_make(&report->analysis, table, options, err);
    if (options->gate.mode != GATE_OFF)
        error_set(err, "--fail-on needs a comparison; for findings, use kerndiag --fail");
    else if (options->launches.count)
        error_set(err, "this table has no use for --launches; leave it out");
    else
        findings_load(&report->findings, table);
    return table_close(table) && err->status == STATUS_OK;
}

static bool is_of_many(const struct report *report)
{
    return report->many.is_trend || report->many.is_spread;
}

static struct doc outline(const struct report *report, struct doc_limits limits)
{
    struct doc doc = {0};
    if (report->findings.rows.count)
        findings_outline(&doc, &report->findings, &limits);
    else if (is_of_many(report))
        many_runs_outline(&doc, &report->many, &limits, report->options->format == REPORT_HTML);
    else
        outline_analysis(&(struct outline){&doc, &report->analysis, limits});
    return doc;
}

static size_t count_lines(const struct strbuf *text)
{
    size_t lines = 0;
    for (size_t i = 0; i < text->len; i++)
        lines += text->ptr[i] == '\n';
    return lines;
}

static void set_text(struct strbuf *out, const struct report *report, const struct screen *screen,
                     struct doc_limits limits)
{
    struct doc doc = outline(report, limits);
    strbuf_set_len(out, 0);
    form_text(out, &doc, screen, limits.detail == DETAIL_LEAST);
    doc_free(&doc);
}

/* The fullest text that leaves a line of the screen for the prompt, or else the shortest. The
 * advice on one run comes on top of that: it stands last, where it stays in view. */
static void add_text(struct strbuf *out, const struct report *report, struct screen screen)
{
    static const struct doc_limits sizes[] = {
        {.families = 10, .rows = 12, .kernels = 40, .remarks = 12, .cycles = 6, .is_roomy = true},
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
    struct doc_limits limits = sizes[0];
    for (size_t i = 0; i < COUNT_OF(sizes) && (i == 0 || count_lines(out) >= screen.lines); i++) {
        limits = sizes[i];
        set_text(out, report, &screen, limits);
    }
    limits.advice = limits.detail == DETAIL_FULL ? MOST_ADVICE : MOST_ADVICE / 2;
    set_text(out, report, &screen, limits);
}

/* GitHub takes a comment of 65,536 characters. This leaves room for a few lines around the report.
 */
static void add_markdown(struct strbuf *out, const struct report *report)
{
    enum { MAX_BYTES = 60000 };
    struct doc_limits limits = {.families = 10,
                                .rows = 12,
                                .kernels = 100,
                                .remarks = 24,
                                .advice = MOST_ADVICE,
                                .is_roomy = true};
    do {
        struct doc doc = outline(report, limits);
        strbuf_set_len(out, 0);
        form_markdown(out, &doc);
        doc_free(&doc);
        limits = (struct doc_limits){.families = MAX(limits.families / 2, 2),
                                     .rows = MAX(limits.rows / 2, 2),
                                     .kernels = limits.kernels / 2,
                                     .remarks = limits.remarks / 2,
                                     .advice = limits.advice / 2};
    } while (out->len > MAX_BYTES && limits.kernels > 0);
}

static void add_html(struct strbuf *out, const struct report *report)
{
    struct doc doc = outline(report, (struct doc_limits){.families = 8,
                                                         .rows = 10,
                                                         .kernels = SIZE_MAX,
                                                         .remarks = SIZE_MAX,
                                                         .advice = MOST_ADVICE,
                                                         .is_roomy = true});
    struct strbuf data = {0};
    if (is_of_many(report))
        trend_add_pictures(&doc, &report->many.trend);
    else if (!report->findings.rows.count)
        export_page_data(&data, &report->analysis, &doc);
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
    else if (is_of_many(report))
        many_runs_export(&out, &report->many);
    else
        export_analysis(&out, &report->analysis);
    fwrite(out.ptr, 1, out.len, outfile_stream(file));
    strbuf_free(&out);
    return outfile_commit(file, err);
}

bool report_make(const char *path, const struct report_options *options, struct error *err)
{
    struct report report = {.options = options};
    if (read_table(&report, path, err) && write_report(&report, err))
        analysis_tell_gate(&report.analysis, err);
    analysis_free(&report.analysis);
    many_runs_free(&report.many);
    findings_free(&report.findings);
    return err->status == STATUS_OK;
}
