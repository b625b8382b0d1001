#include "analysis/model.h"

bool analysis_has_wall(const struct analysis *analysis)
{
    return !isnan(analysis->sides[SIDE_BASE].wall_ns + analysis->sides[SIDE_NEW].wall_ns);
}

double analysis_step_ns(const struct analysis *analysis, int side)
{
    const struct side_totals *totals = &analysis->sides[side];
    return analysis_has_wall(analysis) ? totals->wall_ns : totals->kernel_ns;
}

struct remark *remarks_add(struct remarks *remarks, const char *kind, int side, const char *text)
{
    ARRAY_PUSH(remarks, (struct remark){.kind = kind, .text = text, .side = side, .dispatch = NA});
    return &remarks->items[remarks->count - 1];
}

void analysis_free(struct analysis *analysis)
{
    results_free(&analysis->results);
    free(analysis->warnings.items);
    free(analysis->wall_notes.items);
    free(analysis->doubts.items);
    free(analysis->hints.items);
    free(analysis->families.items);
    free(analysis->roles.items);
    free(analysis->ranked.items);
    free(analysis->advice.items);
    free(analysis->gate.regressions.items);
    for (int side = 0; side < SIDES; side++)
        history_free(&analysis->histories[side]);
    intern_free(&analysis->texts);
    *analysis = (struct analysis){0};
}
