/* The checks on single launches, on generated runs with and without a planted fault. */
#include "unit.h"

#include "stats/anomaly.h"

enum { PLACES = 8 };

struct run {
    uint32_t steps, layers;
    double noise;
    uint32_t slow_layer, warm_steps, slip_at; /* 0 for none */
    double drift;                             /* over the whole run */
};

static struct run some_run(struct random *random, uint32_t size)
{
    return (struct run){.steps = 6 + random_below(random, size),
                        .layers = 6 + random_below(random, 20),
                        .noise = 0.08 * random_unit(random)};
}

static void write_rows(struct strbuf *rows, const struct run *run, struct random *random)
{
    static const double usual_us[PLACES] = {4, 35, 6, 90, 12, 55, 3, 22};
    strbuf_add_cstr(rows,
                    "cycle\trep\tindex\tparent\tparent_rep\tdispatch\tduration_us\tkernel_name\n");
    for (uint32_t at = 0; at < run->steps * run->layers * PLACES; at++) {
        uint32_t place = at % PLACES, layer = at / PLACES % run->layers + 1;
        uint32_t step = at / PLACES / run->layers + 1;
        double us = usual_us[(at + (run->slip_at && at >= run->slip_at)) % PLACES];
        us *= 1 + run->noise * (2 * random_unit(random) - 1);
        us *= layer == run->slow_layer ? 1.4 : 1;
        us *= step <= run->warm_steps ? 1.4 : 1;
        us *= 1 + run->drift * step / run->steps;
        strbuf_printf(rows, "2\t%u\t%u\t1\t%u\t%u\t%.3f\tk%u\n", layer, place, step, at, us, place);
    }
}

static struct anomalies check(const struct run *run, struct random *random)
{
    struct strbuf rows = {0};
    struct error err = {0};
    struct history history = {0};
    write_rows(&rows, run, random);
    struct source *source = source_from_memory("run", strbuf_str(&rows), &err);
    struct table *table = table_from_source(source, TABLE_LABELLED, &err);
    history_start(&history, table);
    while (table_next(table))
        history_add(&history, table);
    history_finish(&history);
    assert_true(table_close(table));
    struct anomalies found = anomalies_find(&history);
    history_free(&history);
    source_close(source);
    strbuf_free(&rows);
    return found;
}

static int count_found(const struct anomalies *found)
{
    return (found->slip.cost_ns > 0) + (found->warm_up.cost_ns > 0) + (found->drift.cost_ns > 0) +
           (found->slow_layer.cost_ns > 0) + (found->pause.cost_ns > 0);
}

static bool noise_is_no_finding(struct random *random, uint32_t size)
{
    struct run run = some_run(random, size);
    struct anomalies found = check(&run, random);
    return count_found(&found) == 0;
}

static bool slow_layer_is_found(struct random *random, uint32_t size)
{
    struct run run = some_run(random, size);
    run.slow_layer = 1 + random_below(random, run.layers);
    struct anomalies found = check(&run, random);
    return count_found(&found) == 1 && found.slow_layer.rep == run.slow_layer &&
           fabs(found.slow_layer.change_pct - 40) < 10;
}

static bool warm_up_is_found(struct random *random, uint32_t size)
{
    struct run run = some_run(random, size);
    run.warm_steps = 1 + random_below(random, run.steps / 3);
    struct anomalies found = check(&run, random);
    return count_found(&found) == 1 && found.warm_up.count == run.warm_steps;
}

static bool drift_is_found(struct random *random, uint32_t size)
{
    struct run run = some_run(random, size);
    run.drift = 0.3;
    struct anomalies found = check(&run, random);
    return count_found(&found) == 1 && found.drift.change_pct > 10;
}

static bool slip_is_found(struct random *random, uint32_t size)
{
    struct run run = some_run(random, size);
    run.slip_at = PLACES + random_below(random, (run.steps * run.layers - 4) * PLACES);
    struct anomalies found = check(&run, random);
    return count_found(&found) == 1 && found.slip.count == 1 &&
           found.slip.dispatches[0] - run.slip_at <= 1; /* a last place alone hardly shows */
}

TEST(noise_alone_raises_nothing)
{
    check_property(noise_is_no_finding, 200, 20);
}

TEST(each_fault_is_found_and_taken_for_no_other)
{
    check_property(slow_layer_is_found, 60, 20);
    check_property(warm_up_is_found, 60, 20);
    check_property(drift_is_found, 60, 20);
    check_property(slip_is_found, 60, 20);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(noise_alone_raises_nothing),
        cmocka_unit_test(each_fault_is_found_and_taken_for_no_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
