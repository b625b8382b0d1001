/* The sentences that open a story: how long a step takes, and where the time went. */
#include <math.h>

#include "analysis/prose.h"
#include "analysis/story.h"
#include "base/human.h"
#include "kernel/kernel.h"

static const double MIN_CHANGE_PCT = 1;       /* below it, the runs take about as long */
static const double MIN_CAUSE = 0.005;        /* of the step */
static const double MIN_BESIDE_LARGEST = 0.1; /* a cause's size, beside the largest */
static const double MIN_HIDDEN = 0.05;        /* of the step */
static const double MIN_JOINED = 0.25;        /* one family's change, beside the other's */
static const double HOST_BOUND_IDLE_PCT = 33;

static double change_pct(double base, double fresh)
{
    return 100 * (fresh / base - 1);
}

static double idle_pct(const struct story_side *side)
{
    return 100 * side->parts_ns[WALL_IDLE] / side->wall_ns;
}

static const char *comparison_headline(struct story *story)
{
    const char *base = story->sides[SIDE_BASE].called, *fresh = story->sides[SIDE_NEW].called;
    double base_ns = story_step_ns(story, SIDE_BASE), new_ns = story_step_ns(story, SIDE_NEW);
    double pct = change_pct(base_ns, new_ns);
    const char *verb = story_has_wall(story) ? "takes" : "has", *how;
    const char *what = story_has_wall(story) ? "time" : "kernel time";
    if (!isfinite(pct) || !story->results->sums[SIDE_NEW].rows)
        return prose_sentence(&story->texts, "%s has no kernel time, so nothing is compared.",
                              isfinite(pct) ? fresh : base);
    if (fabs(pct) < MIN_CHANGE_PCT)
        how = prose_format(&story->texts, "about the same %s as", what);
    else
        how = prose_format(&story->texts, "%s %s %s than", human_percent(fabs(pct), false).text,
                           pct > 0 ? "more" : "less", what);
    return prose_sentence(&story->texts, "%s %s %s %s: %s%s against %s.", fresh, verb, how, base,
                          human_time(new_ns).text, story->per_step ? " a step" : "",
                          human_time(base_ns).text);
}

struct cause {
    const char *where;
    double ns;
};

struct causes { /* the two largest in each direction */
    struct cause losses[2], wins[2];
};

static void consider(struct causes *causes, const char *where, double change_ns)
{
    struct cause *top = change_ns > 0 ? causes->losses : causes->wins;
    struct cause cause = {where, fabs(change_ns)};
    if (cause.ns > top[0].ns) {
        top[1] = top[0];
        top[0] = cause;
    } else if (cause.ns > top[1].ns) {
        top[1] = cause;
    }
}

static double family_change_ns(const struct story *story, const char *name)
{
    for (size_t i = 0; i < story->families.count; i++)
        if (str_is(story->families.items[i].name, name))
            return story->families.items[i].ns[SIDE_NEW] - story->families.items[i].ns[SIDE_BASE];
    return 0;
}

/* Frameworks run most copies and casts as elementwise kernels, and both are bound by memory. So
 * where the two families move alike they are one cause. */
static void consider_families(struct causes *causes, struct story *story, bool with_communication)
{
    double elementwise_ns = family_change_ns(story, "elementwise");
    double copy_ns = family_change_ns(story, "copy"), ratio = copy_ns / elementwise_ns;
    bool joined = ratio > MIN_JOINED && ratio < 1 / MIN_JOINED;
    if (joined)
        consider(causes, "elementwise and copy kernels", elementwise_ns + copy_ns);
    for (size_t i = 0; i < story->families.count; i++) {
        const struct story_family *family = &story->families.items[i];
        if ((joined && (str_is(family->name, "elementwise") || str_is(family->name, "copy"))) ||
            (!with_communication && str_is(family->name, FAMILY_COMMUNICATION)))
            continue;
        consider(
            causes,
            prose_format(&story->texts, "%s kernels", prose_quote(&story->texts, family->name)),
            family->ns[SIDE_NEW] - family->ns[SIDE_BASE]);
    }
}

/* Where the wall time is known, a collective counts only for what no computation hides. */
static struct causes find_causes(struct story *story)
{
    const double *base = story->sides[SIDE_BASE].parts_ns, *fresh = story->sides[SIDE_NEW].parts_ns;
    double exposed_ns = fresh[WALL_COMMUNICATION] - base[WALL_COMMUNICATION];
    struct causes causes = {0};
    consider_families(&causes, story, isnan(exposed_ns));
    double change_ns = story_step_ns(story, SIDE_NEW) - story_step_ns(story, SIDE_BASE);
    if (story->families.count == 0 && story_has_wall(story))
        consider(&causes, "kernels", change_ns - (fresh[WALL_IDLE] - base[WALL_IDLE]));
    if (story_has_wall(story)) {
        consider(&causes, "exposed communication", exposed_ns);
        consider(&causes, "idle time", fresh[WALL_IDLE] - base[WALL_IDLE]);
    }
    return causes;
}

static void add_causes(struct strbuf *out, const char *verb, const struct cause top[2],
                       double least_ns)
{
    if (top[0].ns <= least_ns)
        return;
    strbuf_printf(out, "%s %s %s in %s", out->len ? ", and" : "It", verb,
                  human_time(top[0].ns).text, top[0].where);
    if (top[1].ns > least_ns)
        strbuf_printf(out, " and %s in %s", human_time(top[1].ns).text, top[1].where);
}

static const char *comparison_explanation(struct story *story)
{
    if (!story->results->sums[SIDE_BASE].rows || !story->results->sums[SIDE_NEW].rows)
        return "";
    struct causes causes = find_causes(story);
    double least_ns = fmax(MIN_CAUSE * story_step_ns(story, SIDE_BASE),
                           MIN_BESIDE_LARGEST * fmax(causes.losses[0].ns, causes.wins[0].ns));
    bool loses = story_step_ns(story, SIDE_NEW) >= story_step_ns(story, SIDE_BASE);
    struct strbuf text = {0};
    add_causes(&text, loses ? "loses" : "wins", loses ? causes.losses : causes.wins, least_ns);
    add_causes(&text, loses ? "wins" : "loses", loses ? causes.wins : causes.losses, least_ns);
    if (text.len)
        strbuf_add_char(&text, '.');
    else if (story->families.count)
        strbuf_add_cstr(&text, "No part of the time has moved by much.");
    const char *kept = prose_format(&story->texts, "%s", strbuf_str(&text).ptr);
    strbuf_free(&text);
    return kept;
}

static const char *run_headline(struct story *story)
{
    const struct story_side *run = &story->sides[SIDE_BASE];
    return prose_sentence(
        &story->texts, "%s %s %s%s%s.", run->called, story_has_wall(story) ? "takes" : "has",
        human_time(story_step_ns(story, SIDE_BASE)).text,
        story_has_wall(story) ? "" : " of kernel time", story->per_step ? " a step" : "");
}

static const char *run_explanation(struct story *story)
{
    const struct story_side *run = &story->sides[SIDE_BASE];
    struct strbuf text = {0};
    if (run->wall_ns > 0)
        strbuf_printf(&text, "The GPU is busy for %s of it. ",
                      human_percent(100 - idle_pct(run), false).text);
    size_t named = run->kernel_ns > 0 ? MIN(story->families.count, 3) : 0;
    for (size_t i = 0; i < named; i++) {
        const struct story_family *family = &story->families.items[i];
        const char *before = i == 0 ? "Its kernel time is " : i + 1 == named ? " and " : ", ";
        strbuf_printf(&text, "%s%s %s%s", before,
                      human_percent(100 * family->ns[SIDE_BASE] / run->kernel_ns, false).text,
                      prose_quote(&story->texts, family->name), i + 1 == named ? "." : "");
    }
    const char *kept = prose_format(&story->texts, "%.*s", STR_ARG(str_trim(strbuf_str(&text))));
    strbuf_free(&text);
    return kept;
}

static void note_wrong_sign(struct story *story)
{
    const struct story_side *base = &story->sides[SIDE_BASE], *fresh = &story->sides[SIDE_NEW];
    double kernel_pct = change_pct(base->kernel_ns, fresh->kernel_ns);
    double wall_pct = change_pct(base->wall_ns, fresh->wall_ns);
    if (!(kernel_pct * wall_pct < 0) || fmin(fabs(kernel_pct), fabs(wall_pct)) < MIN_CHANGE_PCT)
        return;
    int heavier = kernel_pct > 0 ? SIDE_NEW : SIDE_BASE;
    double more_pct = change_pct(story->sides[!heavier].kernel_ns, story->sides[heavier].kernel_ns);
    story_remark(&story->wall_notes, "wrong_sign", heavier,
                 prose_format(&story->texts,
                              "Kernel time alone gives the wrong sign: %s has %s more of it, and "
                              "the shorter %s.",
                              story->sides[heavier].called, human_percent(more_pct, false).text,
                              story->per_step ? "step" : "run"));
}

static void note_host_bound(struct story *story)
{
    double base_pct = idle_pct(&story->sides[SIDE_BASE]),
           new_pct = idle_pct(&story->sides[SIDE_NEW]);
    bool base_bound = base_pct >= HOST_BOUND_IDLE_PCT, new_bound = new_pct >= HOST_BOUND_IDLE_PCT;
    if (!base_bound && !new_bound)
        return;
    int side = !new_bound ? SIDE_BASE : !base_bound ? SIDE_NEW : SIDES;
    const char *who;
    if (side == SIDES)
        who = prose_format(&story->texts,
                           "Both runs are bound by their hosts: the GPUs idle %s and %s",
                           human_percent(base_pct, false).text, human_percent(new_pct, false).text);
    else
        who = prose_sentence(&story->texts, "%s is bound by its host: the GPU idles %s",
                             story->sides[side].called,
                             human_percent(base_bound ? base_pct : new_pct, false).text);
    story_remark(
        &story->wall_notes, "host_bound", side,
        prose_format(&story->texts, "%s of the time, so faster kernels gain little.", who));
}

static void note_overlap(struct story *story)
{
    double hidden_ns[SIDES] = {0};
    for (size_t i = 0; i < story->families.count; i++)
        for (int side = 0; side < story->results->side_count; side++)
            if (str_is(story->families.items[i].name, FAMILY_COMMUNICATION))
                hidden_ns[side] = story->families.items[i].ns[side] -
                                  story->sides[side].parts_ns[WALL_COMMUNICATION];
    if (!(fmax(hidden_ns[SIDE_BASE], hidden_ns[SIDE_NEW]) >
          MIN_HIDDEN * story->sides[SIDE_BASE].wall_ns))
        return;
    const char *amount = prose_format(&story->texts, "%s", human_time(hidden_ns[SIDE_BASE]).text);
    if (story->compared)
        amount = prose_format(&story->texts, "%s (base) and %s (new)", amount,
                              human_time(hidden_ns[SIDE_NEW]).text);
    story_remark(
        &story->wall_notes, "overlap", story->compared ? SIDES : SIDE_BASE,
        prose_format(&story->texts, "Other kernels hide a further %s of communication.", amount));
}

void story_add_headline(struct story *story)
{
    story->headline = story->compared ? comparison_headline(story) : run_headline(story);
    story->explanation = story->compared ? comparison_explanation(story) : run_explanation(story);
    note_wrong_sign(story);
    note_host_bound(story);
    note_overlap(story);
}
