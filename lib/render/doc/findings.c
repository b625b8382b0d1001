/* Findings as a doc: a row for each kernel, a column for each formula, then the advice. */
#include <math.h>

#include "analysis/prose.h"
#include "render/findings.h"

#define COLLECT "Collect with: "

enum { NAMED_KERNELS = 3 }; /* that share one piece of advice */

static const char *formula_title(const struct findings *findings, uint32_t formula,
                                 struct intern *store)
{
    static const char *const titles[][2] = {
        {"bankConflict", "conflicts"},
        {"memoryAccess", "access"},
        {"atomicContention", "atomics"},
        {"diagnoseOnly", "nearest roof"},
    };
    struct str name = intern_text(&findings->formulas, formula);
    for (size_t i = 0; i < COUNT_OF(titles); i++)
        if (str_is_nocase(name, titles[i][0]))
            return titles[i][1];
    return prose_name(store, name);
}

static bool is_roof(const struct findings *findings, const struct finding *row)
{
    return str_is_nocase(intern_text(&findings->formulas, row->formula), "diagnoseOnly");
}

const char *findings_headline(const struct findings *findings, struct intern *store)
{
    double flagged = 0, flagged_pct = 0, checks = 0, checked = 0;
    for (size_t i = 0; i < findings->kernels.count; i++) {
        flagged += findings->kernels.items[i].flagged;
        flagged_pct +=
            findings->kernels.items[i].flagged ? findings->kernels.items[i].pct_of_time : 0;
    }
    for (size_t i = 0; i < findings->rows.count; i++) {
        const struct finding *row = &findings->rows.items[i];
        checks += !is_roof(findings, row);
        checked += !is_roof(findings, row) && row->state != FINDING_UNKNOWN;
    }
    struct human kernels = human_count((double)findings->kernels.count, "kernel", "kernels");
    if (flagged > 0 && (isnan(flagged_pct) || findings->several_sources))
        return prose_format(store, "Flagged: %.0f of %s.", flagged, kernels.text);
    if (flagged > 0)
        return prose_format(store, "Flagged: %.0f of %s, with %s of the kernel time.", flagged,
                            kernels.text, human_percent(flagged_pct, false).text);
    if (checked == 0 && checks > 0)
        return "Nothing could be checked: the counters are missing.";
    if (checked < checks)
        return prose_format(store,
                            "Nothing is flagged in %s, but %.0f of %.0f checks lack counters.",
                            kernels.text, checks - checked, checks);
    return prose_format(store, "Nothing is flagged in %s.", kernels.text);
}

static struct human brief_number(double value)
{
    double size = fabs(value);
    return human_number(value,
                        size >= 100 || value == round(value) ? 0
                        : size >= 10                         ? 1
                                                             : 2,
                        false);
}

static const char *values_of(struct doc *doc, const struct finding *row, const char *unit)
{
    if (isnan(row->before_value))
        return prose_format(&doc->texts, "%s%s", brief_number(row->value).text, unit);
    return prose_format(&doc->texts, "%s → %s%s", brief_number(row->before_value).text,
                        brief_number(row->value).text, unit);
}

/* "roof_dram_gbs" is the roof "dram". */
static const char *roof_of(struct doc *doc, struct str metric)
{
    struct str rest =
        str_slice(metric, str_starts(metric, "roof_") ? strlen("roof_") : 0, metric.len);
    return prose_quote(&doc->texts, str_slice(rest, 0, str_find(rest, "_")));
}

static struct doc_cell finding_cell(struct doc *doc, const struct findings *findings,
                                    const struct finding *row)
{
    if (row->state == FINDING_UNKNOWN || (is_roof(findings, row) && isnan(row->value)))
        return doc_text("?", TONE_QUIET);
    if (is_roof(findings, row)) {
        struct finding rounded = {.value = round(row->value),
                                  .before_value = round(row->before_value)};
        return doc_text(prose_format(&doc->texts, "%s %s", roof_of(doc, row->metric),
                                     values_of(doc, &rounded, "%")),
                        TONE_PLAIN);
    }
    bool flagged = row->state == FINDING_FLAGGED;
    bool has_values = !isnan(row->value) && (flagged || !isnan(row->before_value));
    return doc_text(
        prose_format(&doc->texts, "%s%s%s", flagged ? "FLAG" : "ok", has_values ? " " : "",
                     has_values ? values_of(doc, row, str_ends(row->metric, "_pct") ? "%" : "")
                                : ""),
        flagged ? TONE_WORSE : TONE_BETTER);
}

static struct doc_cell time_cell(struct doc *doc, double ns)
{
    return doc_text(isnan(ns) ? "" : prose_format(&doc->texts, "%s", human_time(ns).text),
                    TONE_PLAIN);
}

static void add_kernels(struct doc *doc, const struct findings *findings, size_t limit)
{
    enum { FIRST_FORMULA = 5 };
    struct doc_column columns[DOC_MAX_COLUMNS] = {
        {"kernel", COLUMN_LABEL, 0}, {"calls", COLUMN_NUMBER, 4}, {"before", COLUMN_NUMBER, 2},
        {"total", COLUMN_NUMBER, 1}, {"share", COLUMN_NUMBER, 3},
    };
    size_t source = FIRST_FORMULA + intern_count(&findings->formulas);
    for (uint32_t i = 0; FIRST_FORMULA + i < source; i++)
        columns[FIRST_FORMULA + i] =
            (struct doc_column){formula_title(findings, i, &doc->texts), COLUMN_WORDS, 0};
    columns[source] = (struct doc_column){"source", COLUMN_ASIDE, 0};

    size_t shown = MIN(findings->kernels.count, limit);
    const char *heading = "Kernels";
    if (shown < findings->kernels.count)
        heading = prose_format(&doc->texts, "Kernels (%zu of %zu)", shown, findings->kernels.count);
    struct doc_block *table = doc_add_table(doc, heading, columns, source + 1);
    for (size_t i = 0; i < shown; i++) {
        const struct findings_kernel *kernel = &findings->kernels.items[i];
        struct doc_cell *cells = doc_add_row(table)->cells;
        cells[0] = doc_text(prose_name(&doc->texts, kernel->short_name), TONE_PLAIN);
        cells[0].full = kernel->name;
        cells[1] = doc_number(doc, CELL_COUNT, number_or_nan(kernel->calls), TONE_PLAIN);
        cells[2] = time_cell(doc, kernel->before_total_ns);
        cells[3] = time_cell(doc, kernel->total_ns);
        cells[4] = doc_number(doc, CELL_PERCENT, kernel->pct_of_time, TONE_PLAIN);
        if (findings->several_sources)
            cells[source] = doc_text(prose_name(&doc->texts, kernel->source), TONE_PLAIN);
    }
    for (size_t i = 0; i < findings->rows.count; i++) {
        const struct finding *row = &findings->rows.items[i];
        if (row->kernel < shown)
            table->rows.items[row->kernel].cells[FIRST_FORMULA + row->formula] =
                finding_cell(doc, findings, row);
    }
    doc_drop_empty_columns(table);
}

/* Texts are interned, so equal advice has one address. */
static bool shares_advice(const struct finding *a, const struct finding *b)
{
    return a->state == b->state && a->advice.ptr == b->advice.ptr;
}

static const char *kernels_with_advice(struct doc *doc, const struct findings *findings,
                                       size_t first)
{
    const char *text = "";
    size_t count = 0;
    for (size_t i = first; i < findings->rows.count; i++) {
        const struct finding *row = &findings->rows.items[i];
        if (shares_advice(row, &findings->rows.items[first]) && count++ < NAMED_KERNELS)
            text = prose_format(
                &doc->texts, "%s%s%s", text, count > 1 ? ", " : "",
                prose_name(&doc->texts, findings->kernels.items[row->kernel].short_name));
    }
    if (count > NAMED_KERNELS)
        return prose_format(&doc->texts, "%s and %zu more", text, count - NAMED_KERNELS);
    return text;
}

/* Of the advice on missing counters only the command matters, and many rows share that. */
static struct str gist_of(const struct finding *row)
{
    size_t at = str_find(row->advice, COLLECT);
    return row->state == FINDING_UNKNOWN && at != STR_NOT_FOUND
               ? str_slice(row->advice, at, row->advice.len)
               : row->advice;
}

static const char *advice_item(struct doc *doc, const struct findings *findings, size_t at)
{
    const struct finding *row = &findings->rows.items[at];
    const char *advice = prose_quote(&doc->texts, row->advice), *rule = "";
    if (row->state == FINDING_UNKNOWN)
        return advice;
    if (row->state == FINDING_FLAGGED && !isnan(row->threshold))
        rule = prose_format(&doc->texts, " (%s %s %s)", prose_name(&doc->texts, row->metric),
                            row->value < row->threshold ? "under" : "over",
                            brief_number(row->threshold).text);
    return prose_format(&doc->texts, "%s%s: %s", kernels_with_advice(doc, findings, at), rule,
                        advice);
}

/* Each piece of advice comes once, with the kernels that it is for. */
static void add_advice(struct doc *doc, const struct findings *findings, enum finding_state state,
                       const char *heading, size_t limit)
{
    struct intern told = {0};
    size_t heading_at = doc->blocks.count;
    for (size_t i = 0; i < findings->rows.count; i++) {
        const struct finding *row = &findings->rows.items[i];
        struct str gist = gist_of(row);
        uint32_t before = intern_count(&told);
        if (row->state != state || (!row->advice.len && state != FINDING_FLAGGED) ||
            intern_add(&told, gist) < before || before >= limit)
            continue;
        if (before == 0)
            doc_add(doc, BLOCK_HEADING, TONE_PLAIN, heading);
        if (str_starts(gist, COLLECT))
            doc_add(doc, BLOCK_COMMAND, TONE_PLAIN,
                    prose_command(&doc->texts, str_slice(gist, strlen(COLLECT), gist.len)));
        else
            doc_add(doc, BLOCK_ITEM, state == FINDING_FLAGGED ? TONE_WARNING : TONE_PLAIN,
                    advice_item(doc, findings, i));
    }
    if (limit > 0 && intern_count(&told) > limit)
        doc->blocks.items[heading_at].text =
            prose_format(&doc->texts, "%s (%zu of %u)", heading, limit, intern_count(&told));
    intern_free(&told);
}

void findings_outline(struct doc *doc, const struct findings *findings,
                      const struct doc_limits *limits)
{
    doc_add(doc, BLOCK_HEADLINE, TONE_PLAIN, findings_headline(findings, &doc->texts));
    struct str source = findings->kernels.items[0].source;
    if (source.len && !str_is(source, "-") && !findings->several_sources)
        doc_add(doc, BLOCK_PARAGRAPH, TONE_QUIET,
                prose_format(&doc->texts, "The counters are those of %s.",
                             prose_name(&doc->texts, source)));
    add_kernels(doc, findings, limits->kernels);
    add_advice(doc, findings, FINDING_FLAGGED, "What to do", limits->remarks);
    add_advice(doc, findings, FINDING_UNKNOWN, "To collect the missing counters (?)",
               limits->remarks);
    add_advice(doc, findings, FINDING_CLEAR, "Notes",
               limits->detail != DETAIL_FULL ? 0 : limits->remarks);
}
