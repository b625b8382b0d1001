#include "render/json/findings_json.h"

#include "render/json/jsonout.h"

static void export_finding(struct jsonout *json, const struct findings *findings,
                           const struct findings_row *row)
{
    const struct findings_kernel *kernel = &findings->kernels.items[row->kernel];
    jsonout_open(json, NULL, '{');
    jsonout_text(json, "formula", intern_text(&findings->formulas, row->formula));
    if (row->flag == FLAG_UNKNOWN)
        jsonout_int(json, "flagged", NA);
    else
        jsonout_bool(json, "flagged", row->flag == FLAG_YES);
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
    jsonout_open(&json, NULL, '{');
    jsonout_text(&json, "kind", STR("findings"));
    jsonout_prose(&json, "headline", findings->headline);
    jsonout_open(&json, "warnings", '[');
    for (size_t i = 0; i < findings->advice[FINDINGS_WARNINGS].count; i++)
        jsonout_prose(&json, NULL, findings->advice[FINDINGS_WARNINGS].items[i].text);
    jsonout_close(&json, ']');
    jsonout_open(&json, "findings", '[');
    for (size_t i = 0; i < findings->rows.count; i++)
        export_finding(&json, findings, &findings->rows.items[i]);
    jsonout_close(&json, ']');
    jsonout_close(&json, '}');
}
