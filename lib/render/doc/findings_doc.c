/* Findings as a doc: a row for each kernel, a column for each formula, then the advice. */
#include "render/doc/outline.h"

static const char *formula_title(const struct findings *findings, uint32_t formula)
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
    return prose_name(name);
}

static const char *values_of(const struct findings_row *row, const char *unit)
{
    if (isnan(row->before_value))
        return prose_format("%s%s", findings_number(row->value).text, unit);
    return prose_format("%s → %s%s", findings_number(row->before_value).text,
                        findings_number(row->value).text, unit);
}

/* "roof_dram_gbs" is the roof "dram". */
static const char *roof_of(struct str metric)
{
    struct str rest =
        str_slice(metric, str_starts(metric, "roof_") ? strlen("roof_") : 0, metric.len);
    return prose_quote(str_slice(rest, 0, str_find(rest, "_")));
}

static struct doc_cell finding_cell(const struct findings_row *row)
{
    if (row->is_roof ? isnan(row->value) : row->flag == FLAG_UNKNOWN)
        return doc_text("?", TONE_QUIET);
    if (row->is_roof) {
        struct findings_row rounded = {.value = round(row->value),
                                       .before_value = round(row->before_value)};
        bool is_sure = row->flag != FLAG_UNKNOWN;
        return doc_text(prose_format("%s %s%s", roof_of(row->metric), values_of(&rounded, "%"),
                                     is_sure ? "" : " ?"),
                        is_sure ? TONE_PLAIN : TONE_QUIET);
    }
    bool flagged = row->flag == FLAG_YES;
    bool has_values = !isnan(row->value) && (flagged || !isnan(row->before_value));
    const char *values = has_values ? values_of(row, str_ends(row->metric, "_pct") ? "%" : "") : "";
    return doc_text(prose_join(flagged ? "FLAG" : "ok", " ", values),
                    flagged ? TONE_WORSE : TONE_BETTER);
}

static struct doc_cell time_cell(double ns)
{
    return doc_text(isnan(ns) ? "" : prose_of(human_time(ns)), TONE_PLAIN);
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
            (struct doc_column){formula_title(findings, i), COLUMN_WORDS, 0};
    columns[source] = (struct doc_column){"source", COLUMN_ASIDE, 0};

    size_t shown = MIN(findings->kernels.count, limit);
    const char *heading = doc_partial_heading("Kernels", shown, findings->kernels.count);
    struct doc_block *table = doc_add_table(doc, heading, columns, source + 1);
    for (size_t i = 0; i < shown; i++) {
        const struct findings_kernel *kernel = &findings->kernels.items[i];
        struct doc_cell *cells = doc_add_row(table)->cells;
        cells[0] = doc_name(prose_name(kernel->short_name), kernel->name);
        cells[1] = doc_number(doc, CELL_COUNT, number_or_nan(kernel->calls), TONE_PLAIN);
        cells[2] = time_cell(kernel->before_total_ns);
        cells[3] = time_cell(kernel->total_ns);
        cells[4] = doc_number(doc, CELL_PERCENT, kernel->pct_of_time, TONE_PLAIN);
        if (findings->several_sources)
            cells[source].text = prose_name(kernel->source);
    }
    for (size_t i = 0; i < findings->rows.count; i++) {
        const struct findings_row *row = &findings->rows.items[i];
        if (row->kernel < shown)
            table->rows.items[row->kernel].cells[FIRST_FORMULA + row->formula] = finding_cell(row);
    }
    doc_drop_empty_columns(table);
}

static void add_advice(struct doc *doc, const struct findings *findings, enum findings_topic topic,
                       const char *heading, size_t limit)
{
    size_t count = findings->advice[topic].count, shown = MIN(count, limit);
    if (shown == 0)
        return;
    doc_add(doc, BLOCK_HEADING, TONE_PLAIN, doc_partial_heading(heading, shown, count));
    bool warns = topic == FINDINGS_WARNINGS || topic == FINDINGS_CURES;
    for (size_t i = 0; i < shown; i++) {
        const struct findings_advice *advice = &findings->advice[topic].items[i];
        doc_add(doc, advice->is_command ? BLOCK_COMMAND : BLOCK_ITEM,
                warns ? TONE_WARNING : TONE_PLAIN, advice->text);
    }
}

void outline_findings(struct doc *doc, const struct findings *findings)
{
    const struct doc_limits *limits = &doc->limits;
    struct str source = findings->kernels.items[0].source;
    if (source.len && !str_is(source, "-") && !findings->several_sources)
        doc_add(doc, BLOCK_PARAGRAPH, TONE_QUIET,
                prose_format("The counters are those of %s.", prose_name(source)));
    add_kernels(doc, findings, limits->kernels);
    add_advice(doc, findings, FINDINGS_WARNINGS, "Warnings", MAX(limits->remarks, 1));
    add_advice(doc, findings, FINDINGS_CURES, "What to do", limits->remarks);
    add_advice(doc, findings, FINDINGS_MISSING, "To collect the missing counters (?)",
               limits->remarks);
    add_advice(doc, findings, FINDINGS_NOTES, "Notes",
               limits->detail != DETAIL_FULL ? 0 : limits->remarks);
}
