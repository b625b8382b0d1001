#include "analysis/many_runs/many_runs.h"

#include "analysis/caveats.h"

bool many_runs_make(struct many_runs *many, struct table *table,
                    const struct analysis_options *options, struct error *err)
{
    enum table_kind kind = table_kind(table);
    many->is_spread = kind == TABLE_SPREAD;
    many->is_trend = !many->is_spread;
    if (options->gate.mode != GATE_OFF || options->launches.count)
        error_set(err, "%s: this is %s; %s", table_name(table), kind_description(kind),
                  options->launches.count ? "leave out --launches"
                                          : "--fail-on needs a comparison from cycalign");
    else if (many->is_spread)
        spread_load(&many->spread, table);
    else
        trend_load(&many->trend, table);
    table_close(table);
    if (kind == TABLE_CHANGES && err->status == STATUS_NEGATIVE) {
        err->status = STATUS_OK; /* no change is a result */
        err->text[0] = '\0';
    }
    if (err->status != STATUS_OK)
        return false;
    if (many->is_spread) {
        spread_conclude(&many->spread);
        return caveats_add(&many->spread.warnings, &many->spread.texts, NULL, &options->notes, err);
    }
    bool ok = caveats_add(&many->trend.warnings, &many->trend.texts, NULL, &options->notes, err);
    trend_conclude(&many->trend);
    return ok;
}

void many_runs_free(struct many_runs *many)
{
    trend_free(&many->trend);
    spread_free(&many->spread);
}
