#include "render/findings.h"

#include "kernel/demangle.h"
#include "kernel/kernel.h"
#include "render/json/jsonout.h"

struct reading {
    struct findings *findings;
    struct table *table;
    struct kernel_rules *rules;
    struct intern kernel_ids, short_names;
    ARRAY(size_t) namesakes; /* by short name */
};

/* The table has few rows, so each cell looks for its column. */

static struct str read_text(struct reading *reading, const char *name)
{
    int column = table_find(reading->table, name);
    struct str text = table_text(reading->table, column);
    return intern_keep(&reading->findings->texts, str_is(text, "NA") ? STR("") : text);
}

static double read_real(struct reading *reading, const char *name)
{
    return table_double(reading->table, table_find(reading->table, name));
}

/* Instances of one template share a short name, so the later ones get a number. */
static struct str short_name_of(struct reading *reading, struct str name)
{
    struct strbuf demangled = {0}, brief = {0};
    kernel_demangle(&demangled, name);
    kernel_short_name(&brief, reading->rules, strbuf_str(&demangled));
    uint32_t id = intern_add(&reading->short_names, strbuf_str(&brief));
    if (id == reading->namesakes.count)
        ARRAY_PUSH(&reading->namesakes, 0);
    if (++reading->namesakes.items[id] > 1)
        strbuf_printf(&brief, " (%zu)", reading->namesakes.items[id]);
    struct str kept = intern_keep(&reading->findings->texts, strbuf_str(&brief));
    strbuf_free(&demangled);
    strbuf_free(&brief);
    return kept;
}

static uint32_t read_kernel(struct reading *reading)
{
    struct findings *findings = reading->findings;
    struct findings_kernel kernel = {.source = read_text(reading, "source"),
                                     .name = read_text(reading, "kernel_name")};
    if (kernel.name.len == 0)
        table_fail(reading->table, "the row names no kernel; drop it if it is a total");
    const char *key[] = {kernel.source.ptr, kernel.name.ptr}; /* interned, so one address a text */
    uint32_t id = intern_add(&reading->kernel_ids, (struct str){(const char *)key, sizeof key});
    if (id < findings->kernels.count)
        return id;
    kernel.short_name = short_name_of(reading, kernel.name);
    kernel.calls = table_int(reading->table, table_find(reading->table, "calls"));
    kernel.total_ns = 1e3 * read_real(reading, "total_us");
    kernel.before_total_ns = 1e3 * read_real(reading, "before_total_us");
    kernel.pct_of_time = read_real(reading, "pct_of_time");
    ARRAY_PUSH(&findings->kernels, kernel);
    findings->several_sources |= !str_equal(kernel.source, findings->kernels.items[0].source);
    return id;
}

static enum finding_state read_state(struct table *table, int column)
{
    struct str word = table_text(table, column);
    if (table_is_na(table, column))
        return FINDING_UNKNOWN;
    if (!str_is_nocase(word, "yes") && !str_is_nocase(word, "no"))
        table_fail(table,
                   "flagged is \"%.*s\", not yes, no or NA; make the table again with kerndiag",
                   STR_BRIEF(word));
    return str_is_nocase(word, "yes") ? FINDING_FLAGGED : FINDING_CLEAR;
}

void findings_load(struct findings *findings, struct table *table, struct error *err)
{
    struct reading reading = {
        .findings = findings, .table = table, .rules = kernel_rules_load(NULL, err)};
    int formula = table_require(table, "formula"), flagged = table_require(table, "flagged");
    table_require(table, "kernel_name");
    findings->has_before = table_find(table, "before_value") >= 0;
    while (table_next(table)) {
        struct finding row = {.formula =
                                  intern_add(&findings->formulas, table_text(table, formula))};
        if (row.formula == FINDINGS_MAX_FORMULAS)
            table_fail(table, "more than %d formulas; make the table again with kerndiag",
                       FINDINGS_MAX_FORMULAS);
        row.state = read_state(table, flagged);
        row.metric = read_text(&reading, "metric");
        row.value = read_real(&reading, "value");
        row.threshold = read_real(&reading, "threshold");
        row.advice = read_text(&reading, "advice");
        row.before_value = read_real(&reading, "before_value");
        row.kernel = read_kernel(&reading);
        findings->kernels.items[row.kernel].flagged |= row.state == FINDING_FLAGGED;
        ARRAY_PUSH(&findings->rows, row);
    }
    kernel_rules_free(reading.rules);
    intern_free(&reading.kernel_ids);
    intern_free(&reading.short_names);
    free(reading.namesakes.items);
}

static void export_finding(struct jsonout *json, const struct findings *findings,
                           const struct finding *row)
{
    const struct findings_kernel *kernel = &findings->kernels.items[row->kernel];
    jsonout_open(json, NULL, '{');
    jsonout_text(json, "formula", intern_text(&findings->formulas, row->formula));
    if (row->state == FINDING_UNKNOWN)
        jsonout_int(json, "flagged", NA);
    else
        jsonout_bool(json, "flagged", row->state == FINDING_FLAGGED);
    jsonout_text(json, "metric", row->metric);
    jsonout_real(json, "value", row->value);
    jsonout_real(json, "threshold", row->threshold);
    jsonout_int(json, "calls", kernel->calls);
    jsonout_us(json, "total_us", kernel->total_ns);
    jsonout_real(json, "pct_of_time", kernel->pct_of_time);
    jsonout_text(json, "advice", row->advice);
    if (findings->has_before) {
        jsonout_real(json, "before_value", row->before_value);
        jsonout_us(json, "before_total_us", kernel->before_total_ns);
    }
    jsonout_text(json, "source", kernel->source);
    jsonout_text(json, "name", kernel->short_name);
    jsonout_text(json, "kernel_name", kernel->name);
    jsonout_close(json, '}');
}

void findings_export(struct strbuf *out, const struct findings *findings)
{
    struct jsonout json = {.out = out, .indented = true};
    struct intern store = {0};
    jsonout_open(&json, NULL, '{');
    jsonout_text(&json, "kind", STR("findings"));
    jsonout_prose(&json, "headline", findings_headline(findings, &store));
    jsonout_open(&json, "findings", '[');
    for (size_t i = 0; i < findings->rows.count; i++)
        export_finding(&json, findings, &findings->rows.items[i]);
    jsonout_close(&json, ']');
    jsonout_close(&json, '}');
    intern_free(&store);
}

void findings_free(struct findings *findings)
{
    free(findings->rows.items);
    free(findings->kernels.items);
    intern_free(&findings->formulas);
    intern_free(&findings->texts);
    *findings = (struct findings){0};
}
