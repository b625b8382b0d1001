/* The builder's joins, against a search through everything, on events in random order. */
#include <stdio.h>

#include "base/progress.h"
#include "trace/builder/builder.h"
#include "trace/host/calls.h"
#include "unit.h"

enum { MAX_EVENTS = 60, THREADS = 2, SCOPES = 2, CLOCK_NS = 1000, STEP_NS = 300 };

struct plan { /* launch i has correlation i / 2, and so call i / 2 if that is of its scope */
    uint32_t count;
    struct host_span calls[MAX_EVENTS], ranges[MAX_EVENTS];
    struct launch_record launches[MAX_EVENTS];
    char names[MAX_EVENTS][16];
};

static struct host_span random_span(struct random *random)
{
    struct host_span span = {.scope = random_below(random, SCOPES)};
    span.thread = random_below(random, THREADS);
    span.start_ns = random_below(random, CLOCK_NS);
    span.end_ns = span.start_ns + random_below(random, CLOCK_NS / 2);
    return span;
}

static void make_plan(struct random *random, uint32_t count, struct plan *plan)
{
    plan->count = count;
    for (uint32_t i = 0; i < count; i++) {
        snprintf(plan->names[i], sizeof plan->names[i], "%u", i);
        plan->calls[i] = random_span(random);
        plan->ranges[i] = random_span(random);
        struct launch_record *launch = &plan->launches[i];
        *launch = launch_record_blank;
        launch->name = str_of(plan->names[i]);
        launch->start_ns = random_below(random, count);
        launch->duration_ns = 1;
        launch->scope = random_below(random, SCOPES);
        launch->stream = i; /* so that none takes another's step */
        launch->correlation = i / 2;
    }
}

static struct trace *build(const struct plan *plan, struct error *err)
{
    struct builder *builder =
        builder_new("plan", "test", &(struct trace_options){.ops = true}, err);
    for (uint32_t i = 0; i < plan->count; i++) {
        uint32_t backwards = plan->count - 1 - i;
        builder_launch(builder, &plan->launches[i]);
        builder_call(builder, &plan->calls[backwards], backwards, STR("cudaLaunchKernel"));
        builder_range(builder, &plan->ranges[i], str_of(plan->names[i]));
        builder_op(builder, &plan->ranges[i], str_of(plan->names[i]), STR("[]"));
    }
    for (int64_t step = 2; step >= 0; step--)
        builder_step(builder, &(struct host_span){1, 9, step * STEP_NS, (step + 1) * STEP_NS},
                     step);
    return builder_finish(builder);
}

/* Appends the ranges around the call, outermost first, and returns the innermost's name. */
static const char *ranges_around(const struct plan *plan, const struct host_span *call,
                                 struct strbuf *nest)
{
    bool taken[MAX_EVENTS] = {false};
    for (const char *innermost = "";;) {
        const struct host_span *outer = NULL;
        for (const struct host_span *range = plan->ranges; range < plan->ranges + plan->count;
             range++) {
            if (taken[range - plan->ranges] || range->scope != call->scope ||
                range->thread != call->thread || range->start_ns > call->start_ns ||
                range->end_ns <= call->start_ns)
                continue;
            if (!outer || range->start_ns < outer->start_ns ||
                (range->start_ns == outer->start_ns && range->end_ns > outer->end_ns))
                outer = range;
        }
        if (!outer)
            return innermost;
        taken[outer - plan->ranges] = true;
        innermost = plan->names[outer - plan->ranges];
        strbuf_printf(nest, "%s%s", nest->len ? " > " : "", innermost);
    }
}

static int64_t step_at(uint64_t scope, int64_t time_ns)
{
    return scope == 1 && time_ns < 3 * STEP_NS ? time_ns / STEP_NS : NA;
}

static bool links_a_launch(const struct plan *plan, int64_t call, uint64_t scope)
{
    for (int64_t i = 2 * call; i < 2 * call + 2 && i < plan->count; i++)
        if (plan->launches[i].scope == scope && plan->calls[call].scope == scope)
            return true;
    return false;
}

/* The step of a launch without a call, by the nearest correlation that has one. */
static int64_t inferred_step(const struct plan *plan, const struct launch_record *launch)
{
    int64_t own = launch->correlation, before = own, after = own;
    while (before >= 0 && !links_a_launch(plan, before, launch->scope))
        before--;
    while (after < plan->count && !links_a_launch(plan, after, launch->scope))
        after++;
    if (before < 0)
        return NA;
    int64_t time_ns = plan->calls[before].start_ns;
    if (after < plan->count && after - own < own - before)
        time_ns = MAX(time_ns, MIN(plan->calls[after].start_ns, launch->start_ns));
    return step_at(launch->scope, time_ns);
}

static bool context_is_right(const struct plan *plan, const struct trace *trace,
                             const struct launch *launch)
{
    int64_t number = trace->queues.items[launch->queue].stream;
    const struct host_span *call = &plan->calls[number / 2];
    const struct launch_context *context = &trace->contexts.items[launch->context];
    if (call->scope != plan->launches[number].scope)
        return context->step == inferred_step(plan, &plan->launches[number]) &&
               context->range == 0 && context->op == 0;
    struct strbuf nest = {0};
    const char *op = ranges_around(plan, call, &nest);
    bool right = context->step == step_at(call->scope, call->start_ns) &&
                 str_equal(intern_text(&trace->texts, context->range), strbuf_str(&nest)) &&
                 str_is(intern_text(&trace->texts, context->op), op);
    strbuf_free(&nest);
    return right;
}

static bool follows(const struct trace *trace, const struct launch *launch)
{
    const struct launch *last = launch - 1;
    return last->start_ns < launch->start_ns ||
           (last->start_ns == launch->start_ns &&
            trace->queues.items[last->queue].stream < trace->queues.items[launch->queue].stream);
}

static bool joins_are_right(struct random *random, uint32_t size)
{
    struct plan *plan = NEW(struct plan, 1);
    make_plan(random, size, plan);
    struct error err = {0};
    struct trace *trace = build(plan, &err);
    bool right = trace && trace->launches.count == size;
    for (uint32_t i = 0; right && i < size; i++) {
        const struct launch *launch = &trace->launches.items[i];
        right = launch->dispatch == i && (i == 0 || follows(trace, launch)) &&
                context_is_right(plan, trace, launch);
    }
    trace_free(trace);
    free(plan);
    return right;
}

TEST(each_launch_gets_its_place_step_ranges_and_operator)
{
    check_property(joins_are_right, 2000, MAX_EVENTS);
}

TEST(progress_gives_bytes_rate_and_time_left)
{
    struct strbuf line = {0};
    progress_describe(&line, 1200000000, 4800000000, 4);
    assert_str(strbuf_str(&line), "1.2 GB of 4.8 GB (25%), 300 MB/s, 12 s left");
    strbuf_set_len(&line, 0);
    progress_describe(&line, 5000000, 0, 2);
    assert_str(strbuf_str(&line), "5.0 MB, 2.5 MB/s");
    strbuf_free(&line);
}

TEST(only_the_first_word_tells_whether_a_call_synchronises)
{
    assert_true(call_synchronises(STR("cudaMemcpy2D")));
    assert_false(call_synchronises(STR("cudaMemcpy2DAsync")));
    assert_true(call_synchronises(STR("cudaMemcpy, then cudaMallocAsync")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_first_word_tells_whether_a_call_synchronises),
        cmocka_unit_test(each_launch_gets_its_place_step_ranges_and_operator),
        cmocka_unit_test(progress_gives_bytes_rate_and_time_left),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
