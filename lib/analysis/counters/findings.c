#include "analysis/counters/findings.h"

#include "counter/finding_advice.h"
#include "kernel/demangle.h"
#include "kernel/kernel.h"

enum { NAMED_KERNELS = 3 }; /* that share one piece of advice */

struct loader {
    struct findings *findings;
    struct table *table;
    struct intern kernel_ids, short_names;
    ARRAY(size_t) namesakes; /* by short name */
};

/* The table has few rows, so each cell looks for its column. */

static struct str read_text(struct loader *loader, const char *name)
{
    int column = table_find(loader->table, name);
    return intern_keep(&loader->findings->texts, table_known_text(loader->table, column));
}

static double read_real(struct loader *loader, const char *name)
{
    return table_double(loader->table, table_find(loader->table, name));
}

/* The table has short names only if kerndiag had rules of the user's. Instances of one template
 * share a short name, so the later ones get a number. */
static struct str short_name_of(struct loader *loader, struct str name)
{
    struct strbuf demangled = {0}, brief = {0};
    strbuf_add(&brief, read_text(loader, "short_name"));
    if (brief.len == 0) {
        kernel_demangle(&demangled, name);
        kernel_short_name(&brief, BUILT_IN_RULES, strbuf_str(&demangled));
    }
    uint32_t id = intern_add(&loader->short_names, strbuf_str(&brief));
    if (id == loader->namesakes.count)
        ARRAY_PUSH(&loader->namesakes, 0);
    if (++loader->namesakes.items[id] > 1)
        strbuf_printf(&brief, " (%zu)", loader->namesakes.items[id]);
    struct str kept = intern_keep(&loader->findings->texts, strbuf_str(&brief));
    strbuf_free(&demangled);
    strbuf_free(&brief);
    return kept;
}

static uint32_t read_kernel(struct loader *loader)
{
    struct findings *findings = loader->findings;
    struct findings_kernel kernel = {.source = read_text(loader, "source"),
                                     .name = read_text(loader, "kernel_name")};
    if (kernel.name.len == 0)
        table_fail(loader->table, "the row names no kernel; drop it if it is a total");
    const char *key[] = {kernel.source.ptr, kernel.name.ptr}; /* interned, so one address a text */
    uint32_t id = intern_add(&loader->kernel_ids, (struct str){(const char *)key, sizeof key});
    if (id < findings->kernels.count)
        return id;
    kernel.short_name = short_name_of(loader, kernel.name);
    kernel.calls = table_int(loader->table, table_find(loader->table, "calls"));
    kernel.total_ns = 1e3 * read_real(loader, "total_us");
    kernel.before_total_ns = 1e3 * read_real(loader, "before_total_us");
    kernel.pct_of_time = read_real(loader, "pct_of_time");
    ARRAY_PUSH(&findings->kernels, kernel);
    findings->several_sources |= !str_equal(kernel.source, findings->kernels.items[0].source);
    return id;
}

static enum flag read_flag(struct table *table, int column)
{
    struct str word = table_text(table, column);
    if (table_is_na(table, column))
        return FLAG_UNKNOWN;
    if (!str_is_nocase(word, "yes") && !str_is_nocase(word, "no"))
        table_fail(table,
                   "flagged is \"%.*s\", not yes, no or NA; make the table again with kerndiag",
                   STR_BRIEF(word));
    return str_is_nocase(word, "yes") ? FLAG_YES : FLAG_NO;
}

static const char *flags_sentence(const struct findings *findings)
{
    double flagged = 0, flagged_pct = 0, checks = 0, checked = 0;
    for (size_t i = 0; i < findings->kernels.count; i++) {
        flagged += findings->kernels.items[i].flagged;
        flagged_pct +=
            findings->kernels.items[i].flagged ? findings->kernels.items[i].pct_of_time : 0;
    }
    for (size_t i = 0; i < findings->rows.count; i++) {
        const struct findings_row *row = &findings->rows.items[i];
        checks += !row->is_roof;
        checked += !row->is_roof && row->flag != FLAG_UNKNOWN;
    }
    struct human kernels = human_count((double)findings->kernels.count, "kernel", "kernels");
    if (flagged > 0 && (isnan(flagged_pct) || findings->several_sources))
        return prose_format("Flagged: %.0f of %s.", flagged, kernels.text);
    if (flagged > 0)
        return prose_format("Flagged: %.0f of %s, with %s of the kernel time.", flagged,
                            kernels.text, human_percent(flagged_pct, false).text);
    if (checked == 0 && checks > 0)
        return "Nothing could be checked: the counters are missing.";
    if (checked < checks)
        return prose_format("Nothing is flagged in %s, but %.0f of %.0f checks lack counters.",
                            kernels.text, checks - checked, checks);
    return prose_format("Nothing is flagged in %s.", kernels.text);
}

struct human findings_number(double value)
{
    double size = fabs(value);
    int decimals = size >= 100 || value == round(value) ? 0 : size >= 10 ? 1 : 2;
    return human_number(value, decimals, false);
}

struct advice_group { /* the rows that give one piece of advice */
    const struct findings_row *first;
    const char *kernels; /* the names of the first few */
    size_t count;
};

static struct findings_advice word_advice(const struct advice_group *group)
{
    const struct findings_row *row = group->first;
    if (row->flag == FLAG_UNKNOWN && row->command.len > 0)
        return (struct findings_advice){prose_command(row->command), true};
    const char *text = prose_quote(row->advice), *others = "", *rule = "";
    if (row->flag == FLAG_UNKNOWN)
        return (struct findings_advice){text, false};
    if (group->count > NAMED_KERNELS)
        others = prose_format(" and %zu more", group->count - NAMED_KERNELS);
    if (row->flag == FLAG_YES && !isnan(row->threshold))
        rule = prose_format(" (%s %s %s)", prose_name(row->metric),
                            row->value < row->threshold ? "under" : "over",
                            findings_number(row->threshold).text);
    return (struct findings_advice){prose_format("%s%s%s: %s", group->kernels, others, rule, text),
                                    false};
}

/* Of the advice on missing counters only the command matters, and many rows share that. */
static void gather_advice(struct findings *findings, enum flag flag, enum findings_topic topic)
{
    struct intern keys = {0};
    struct advice_group *groups = NEW(struct advice_group, findings->rows.count);
    for (size_t i = 0; i < findings->rows.count; i++) {
        const struct findings_row *row = &findings->rows.items[i];
        if (row->flag != flag || (row->advice.len == 0 && flag != FLAG_YES))
            continue;
        uint32_t id = intern_add(&keys, flag == FLAG_UNKNOWN && row->command.len ? row->command
                                                                                 : row->advice);
        struct advice_group *group = &groups[id];
        if (group->count == 0)
            *group = (struct advice_group){row, "", 0};
        if (group->count++ < NAMED_KERNELS)
            group->kernels = prose_join(
                group->kernels, ", ", prose_name(findings->kernels.items[row->kernel].short_name));
    }
    for (size_t i = 0; i < intern_count(&keys); i++)
        ARRAY_PUSH(&findings->advice[topic], word_advice(&groups[i]));
    free(groups);
    intern_free(&keys);
}

static void gather_warnings(struct findings *findings)
{
    for (size_t i = 0; i < findings->rows.count; i++) {
        struct findings_kernel *kernel = &findings->kernels.items[findings->rows.items[i].kernel];
        struct str warning = findings->rows.items[i].warning;
        if (warning.len == 0 || kernel->has_warning)
            continue;
        kernel->has_warning = true;
        const char *text =
            prose_format("%s: %s.", prose_name(kernel->short_name), prose_quote(warning));
        ARRAY_PUSH(&findings->advice[FINDINGS_WARNINGS], (struct findings_advice){text, false});
    }
}

void findings_conclude(struct findings *findings, const struct caveats *caveats)
{
    caveats_warn(caveats, &findings->overview.warnings);
    gather_warnings(findings);
    gather_advice(findings, FLAG_YES, FINDINGS_CURES);
    gather_advice(findings, FLAG_UNKNOWN, FINDINGS_MISSING);
    gather_advice(findings, FLAG_NO, FINDINGS_NOTES);
    findings->overview.explanation = "";
    findings->overview.headline = flags_sentence(findings);
    size_t warning_count = findings->advice[FINDINGS_WARNINGS].count;
    if (warning_count > 0)
        findings->overview.headline =
            prose_format("%s The comparison is in doubt for %s.", findings->overview.headline,
                         human_count((double)warning_count, "kernel", "kernels").text);
}

void findings_load(struct findings *findings, struct table *table)
{
    struct loader loader = {.findings = findings, .table = table};
    int formula = table_require(table, "formula"), flagged = table_require(table, "flagged");
    table_require(table, "kernel_name");
    findings->has_before = table_find(table, "before_value") >= 0;
    bool has_facts = table_find(table, "warning") >= 0 && table_find(table, "command") >= 0;
    while (table_next(table)) {
        struct findings_row row = {.formula =
                                       intern_add(&findings->formulas, table_text(table, formula))};
        if (row.formula == FINDINGS_MAX_FORMULAS)
            table_fail(table, "more than %d formulas; make the table again with kerndiag",
                       FINDINGS_MAX_FORMULAS);
        row.is_roof = str_is_nocase(table_text(table, formula), diagnosis_name(NEAREST_ROOF));
        row.flag = read_flag(table, flagged);
        row.metric = read_text(&loader, "metric");
        row.value = read_real(&loader, "value");
        row.threshold = read_real(&loader, "threshold");
        row.advice = read_text(&loader, "advice");
        row.warning =
            has_facts ? read_text(&loader, "warning") : finding_advice_recover_warning(row.advice);
        row.command =
            has_facts ? read_text(&loader, "command") : finding_advice_recover_command(row.advice);
        row.before_value = read_real(&loader, "before_value");
        row.kernel = read_kernel(&loader);
        findings->kernels.items[row.kernel].flagged |= row.flag == FLAG_YES;
        ARRAY_PUSH(&findings->rows, row);
    }
    intern_free(&loader.kernel_ids);
    intern_free(&loader.short_names);
    free(loader.namesakes.items);
}

void findings_free(struct findings *findings)
{
    free(findings->overview.warnings.items);
    free(findings->rows.items);
    free(findings->kernels.items);
    for (enum findings_topic topic = 0; topic < FINDINGS_TOPICS; topic++)
        free(findings->advice[topic].items);
    intern_free(&findings->formulas);
    intern_free(&findings->texts);
}
