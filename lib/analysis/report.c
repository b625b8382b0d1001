#include "analysis/report.h"

static enum report_topic topic_of(enum table_kind kind)
{
    if (kind & ANALYSIS_KINDS)
        return REPORT_ON_RESULTS;
    if (kind == TABLE_FINDINGS)
        return REPORT_ON_FINDINGS;
    return kind == TABLE_SPREAD ? REPORT_ON_SPREAD : REPORT_ON_TREND;
}

static bool options_fit(const struct table *table, const struct analysis_options *options,
                        struct error *err)
{
    enum table_kind kind = table_kind(table);
    if (kind & ANALYSIS_KINDS || (options->gate.mode == GATE_OFF && !options->launches.count))
        return true;
    const char *way_out = options->launches.count ? "leave out --launches"
                          : kind == TABLE_FINDINGS
                              ? "--fail-on needs a comparison; for findings, use kerndiag --fail"
                              : "--fail-on needs a comparison from cycalign";
    return error_set(err, "%s: this is %s; %s", table_name(table), kind_description(kind), way_out);
}

/* Closes the table. */
static bool load(struct report *report, struct table *table, const struct analysis_options *options,
                 struct error *err)
{
    enum table_kind kind = table_kind(table);
    report->topic = topic_of(kind);
    if (report->topic == REPORT_ON_RESULTS)
        analysis_load(&report->analysis, table, err);
    else if (report->topic == REPORT_ON_TREND)
        trend_load(&report->trend, table);
    else if (report->topic == REPORT_ON_SPREAD)
        spread_load(&report->spread, table);
    else
        findings_load(&report->findings, table);
    table_close(table);

    bool has_no_rows = err->status == STATUS_NEGATIVE;
    if (has_no_rows && kind == TABLE_CHANGES) {
        err->status = STATUS_OK; /* no change is a result */
        err->text[0] = '\0';
    } else if (has_no_rows && options->gate.mode != GATE_OFF) {
        err->status = STATUS_ERROR; /* it is no regression, and no pass */
    }
    return err->status == STATUS_OK;
}

static bool conclude(struct report *report, const struct analysis_options *options,
                     const struct caveats *caveats, struct error *err)
{
    if (report->topic == REPORT_ON_RESULTS)
        return analysis_conclude(&report->analysis, options, caveats, err);
    if (report->topic == REPORT_ON_TREND)
        trend_conclude(&report->trend, caveats);
    else if (report->topic == REPORT_ON_SPREAD)
        spread_conclude(&report->spread, caveats);
    else
        findings_conclude(&report->findings, caveats);
    return true;
}

/* The notes come last: the filters that write the tables may be adding to them until then. */
bool report_read(struct report *report, const char *path, unsigned kinds,
                 const struct analysis_options *options, struct error *err)
{
    struct table *table = table_open(path, kinds, err);
    if (!table || !options_fit(table, options, err)) {
        table_close(table);
        return false;
    }
    struct caveats caveats = {0};
    bool ok = load(report, table, options, err) &&
              analysis_read_launches(&report->analysis, &options->launches, err) &&
              caveats_read(&caveats, &options->notes, err) &&
              conclude(report, options, &caveats, err);
    caveats_free(&caveats);
    return ok;
}

void report_tell_gate(const struct report *report, struct error *err)
{
    const struct gate *gate = &report->analysis.gate;
    if (gate->failed)
        error_negative(err, "the gate fails: %s", prose_plain(gate->complaint).ptr);
}

void report_free(struct report *report)
{
    analysis_free(&report->analysis);
    trend_free(&report->trend);
    spread_free(&report->spread);
    findings_free(&report->findings);
}
