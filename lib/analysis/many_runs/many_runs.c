#include "analysis/many_runs/many_runs.h"

#include "analysis/prose.h"
#include "analysis/steps.h"

static bool add_caveats(struct remarks *warnings, struct intern *texts,
                        const struct cli_list *paths, struct error *err)
{
    struct analysis caveats = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < paths->count; i++)
        ok = analysis_add_caveats(&caveats, paths->items[i], err);
    for (size_t i = 0; i < caveats.warnings.count; i++)
        remarks_add(warnings, caveats.warnings.items[i].kind, SIDES,
                    prose_format(texts, "%s", caveats.warnings.items[i].text));
    analysis_free(&caveats);
    return ok;
}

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
        return add_caveats(&many->spread.warnings, &many->spread.texts, &options->notes, err);
    }
    bool ok = add_caveats(&many->trend.warnings, &many->trend.texts, &options->notes, err);
    trend_conclude(&many->trend);
    return ok;
}

void many_runs_free(struct many_runs *many)
{
    trend_free(&many->trend);
    spread_free(&many->spread);
}
