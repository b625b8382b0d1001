#include "render/render.h"

#include "io/outfile.h"
#include "render/doc/outline.h"
#include "render/formats.h"

enum { MOST_ADVICE = 6 };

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
    struct doc doc = outline_report(report, limits);
    strbuf_set_len(out, 0);
    render_text(out, &doc, screen);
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
        struct doc doc = outline_report(report, limits);
        strbuf_set_len(out, 0);
        render_markdown(out, &doc);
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
    struct doc doc = outline_report(report, (struct doc_limits){.families = 8,
                                                                .rows = 10,
                                                                .kernels = SIZE_MAX,
                                                                .remarks = SIZE_MAX,
                                                                .advice = MOST_ADVICE,
                                                                .is_roomy = true,
                                                                .has_pictures = true});
    struct strbuf data = {0};
    if (report->trend.is_history)
        render_trend_pictures(&doc, &report->trend);
    else if (report->topic == REPORT_ON_RESULTS)
        render_page_data(&data, &report->analysis, &doc);
    render_html(out, &doc, strbuf_str(&data));
    strbuf_free(&data);
    doc_free(&doc);
}

static bool write_report(const struct report *report, const struct report_options *options,
                         struct error *err)
{
    struct outfile *file = outfile_open(options->output, err);
    if (!file)
        return false;
    struct strbuf out = {0};
    if (options->format == REPORT_TEXT)
        add_text(&out, report, screen_of(fileno(outfile_stream(file))));
    else if (options->format == REPORT_MARKDOWN)
        add_markdown(&out, report);
    else if (options->format == REPORT_HTML)
        add_html(&out, report);
    else
        render_json(&out, report);
    fwrite(out.ptr, 1, out.len, outfile_stream(file));
    strbuf_free(&out);
    return outfile_commit(file, err);
}

bool render_report(const char *path, const struct report_options *options, struct error *err)
{
    struct report report = {0};
    if (report_read(&report, path, REPORT_KINDS, &options->analysis, err) &&
        write_report(&report, options, err))
        report_tell_gate(&report, err);
    report_free(&report);
    return err->status == STATUS_OK;
}
