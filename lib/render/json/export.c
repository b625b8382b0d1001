/* cycreport(1) documents these keys, and scripts rely on them. */
#include "render/json/export.h"

#include <math.h>

static double two_decimals(double value)
{
    return round(100 * value) / 100;
}

static const char *side_key(const struct story *story, int side)
{
    return story->compared ? result_side_word(side) : "run";
}

static void add_times(struct jsonout *json, const struct story *story, const double ns[SIDES])
{
    jsonout_us(json, story->compared ? "base_us" : "time_us", ns[SIDE_BASE]);
    if (story->compared) {
        jsonout_us(json, "new_us", ns[SIDE_NEW]);
        jsonout_us(json, "change_us", ns[SIDE_NEW] - ns[SIDE_BASE]);
    }
}

static void add_kernel(struct jsonout *json, const struct result_row *row, int side,
                       struct intern *names)
{
    const struct stats_row *stats = &row->sides[side];
    jsonout_open(json, NULL, '{');
    jsonout_int(json, "cycle", stats->cycle);
    jsonout_int(json, "index", stats->index);
    jsonout_int(json, "count", stats->count);
    jsonout_us(json, "avg_us", number_or_nan(stats->avg_ns));
    jsonout_us(json, "median_us", number_or_nan(stats->median_ns));
    jsonout_us(json, "max_us", number_or_nan(stats->max_ns));
    jsonout_text(json, "name", row->labels[side]);
    if (names)
        jsonout_int(json, "kernel_name", intern_add(names, stats->kernel_name));
    else
        jsonout_text(json, "kernel_name", stats->kernel_name);
    jsonout_close(json, '}');
}

void export_group(struct jsonout *json, const struct story *story, const struct result_group *group,
                  struct intern *names)
{
    struct result_subject subject = result_subject(group->sums);
    const struct result_judgement *judgement = &group->judgement;
    jsonout_text(json, "name", subject.label);
    jsonout_text(json, "family", subject.stats->family);
    jsonout_text(json, "op", subject.op);
    jsonout_text(json, "shapes", subject.shapes);
    add_times(json, story,
              (double[]){group->sums[SIDE_BASE].total_ns / story->steps,
                         group->sums[SIDE_NEW].total_ns / story->steps});
    if (story->compared) {
        jsonout_int(json, "pair", group->rows->pair);
        jsonout_int(json, "group", group->rows->group);
        jsonout_text(json, "match_type", group->rows->match_type);
        jsonout_text(json, "verdict", str_of(result_verdict_word(judgement->verdict)));
        jsonout_real(json, "change_pct", judgement->change_pct);
        jsonout_real(json, "typical_pct", judgement->typical_pct);
        jsonout_real(json, "ci_low_pct", judgement->ci_low_pct);
        jsonout_real(json, "ci_high_pct", judgement->ci_high_pct);
        jsonout_real(json, "p_value", judgement->p_value);
    }
    for (int side = 0; side < story->results->side_count; side++) {
        jsonout_open(json, side_key(story, side), '[');
        for (size_t i = 0; i < group->row_count; i++)
            if (group->rows[i].has[side])
                add_kernel(json, &group->rows[i], side, names);
        jsonout_close(json, ']');
    }
}

static void add_side(struct jsonout *json, const struct story *story, int side)
{
    const struct story_side *about = &story->sides[side];
    bool split = !isnan(about->parts_ns[WALL_COMMUNICATION]);
    jsonout_open(json, side_key(story, side), '{');
    jsonout_text(json, "name", about->name);
    jsonout_text(json, "gpu", about->gpu);
    jsonout_text(json, "rank", about->rank);
    jsonout_int(json, "steps", about->steps);
    jsonout_int(json, "runs", about->runs);
    jsonout_real(json, "launches", two_decimals(about->launches));
    jsonout_us(json, "kernel_us", about->kernel_ns);
    jsonout_us(json, "wall_us", about->wall_ns);
    jsonout_us(json, "computation_us", split ? about->parts_ns[WALL_COMPUTATION] : NAN);
    jsonout_us(json, "exposed_communication_us", about->parts_ns[WALL_COMMUNICATION]);
    jsonout_us(json, "idle_us", about->parts_ns[WALL_IDLE]);
    jsonout_close(json, '}');
}

static void add_remarks(struct jsonout *json, const char *key, const struct story *story,
                        const struct story_remarks *remarks)
{
    jsonout_open(json, key, '[');
    for (size_t i = 0; i < remarks->count; i++) {
        const struct story_remark *remark = &remarks->items[i];
        jsonout_open(json, NULL, '{');
        jsonout_text(json, "kind", str_of(remark->kind));
        jsonout_text(json, "side",
                     str_of(remark->side == SIDES ? "" : side_key(story, remark->side)));
        jsonout_int(json, "dispatch", remark->dispatch);
        jsonout_prose(json, "text", remark->text);
        jsonout_close(json, '}');
    }
    jsonout_close(json, ']');
}

static void add_gate(struct jsonout *json, const struct story *story, const struct gate *gate)
{
    jsonout_open(json, "gate", '{');
    jsonout_bool(json, "passed", !gate->failed);
    jsonout_prose(json, "text", gate->verdict);
    jsonout_real(json, "min_impact_pct", gate->options.min_impact_pct);
    jsonout_real(json, "cost_pct", two_decimals(100 * gate->cost_ns / gate->step_ns));
    jsonout_us(json, "cost_us", gate->cost_ns);
    jsonout_open(json, "regressions", '[');
    for (size_t i = 0; i < gate->regressions.count; i++) {
        jsonout_open(json, NULL, '{');
        jsonout_us(json, "cost_us", gate->regressions.items[i].cost_ns);
        export_group(json, story, gate->regressions.items[i].group, NULL);
        jsonout_close(json, '}');
    }
    jsonout_close(json, ']');
    jsonout_close(json, '}');
}

static void add_rankings(struct jsonout *json, const struct story *story)
{
    jsonout_open(json, "families", '[');
    for (size_t i = 0; i < story->families.count; i++) {
        jsonout_open(json, NULL, '{');
        jsonout_text(json, "family", story->families.items[i].name);
        add_times(json, story, story->families.items[i].ns);
        jsonout_close(json, '}');
    }
    jsonout_close(json, ']');
    jsonout_open(json, "rows", '[');
    for (size_t i = 0; i < story->ranked.count; i++) {
        jsonout_open(json, NULL, '{');
        export_group(json, story, story->ranked.items[i].group, NULL);
        jsonout_close(json, '}');
    }
    jsonout_close(json, ']');
}

void export_story(struct strbuf *out, const struct story *story, const struct gate *gate)
{
    struct jsonout json = {.out = out, .indented = true};
    jsonout_open(&json, NULL, '{');
    jsonout_text(&json, "kind", story->compared ? STR("comparison") : STR("run"));
    jsonout_prose(&json, "headline", story->headline);
    jsonout_prose(&json, "explanation", story->explanation);
    jsonout_text(&json, "per", story->per_step ? STR("step") : STR("run"));
    for (int side = 0; side < story->results->side_count; side++)
        add_side(&json, story, side);
    if (story->compared)
        jsonout_real(&json, "paired_pct", two_decimals(story_paired_pct(story, true)));
    add_remarks(&json, "warnings", story, &story->warnings);
    add_remarks(&json, "notes", story, &story->wall_notes);
    add_remarks(&json, "doubts", story, &story->doubts);
    if (gate)
        add_gate(&json, story, gate);
    add_rankings(&json, story);
    jsonout_close(&json, '}');
}
