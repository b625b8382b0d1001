/* Properties of a comparison, on generated tables. A row is known by its max_dispatch. */
#include "unit.h"

#include "align/comparison_table.h"
#include "align/pairing.h"
#include "align/ring/ring_index.h"

static const char *const names[] = {
    "gemm_a",
    "gemm_b",
    "Cijk_Alik_Bljk",
    "splitKreduce_kernel",
    "flash_fwd",
    "attn_reduce",
    "softmax",
    "rms_norm",
    "fused_add_norm",
    "silu",
    "triton_poi_fused_add_mul_1",
    "triton_per_fused_2",
    "elementwise_kernel<add>",
    "elementwise_kernel<mul>",
    "elementwise_kernel<copy>",
    "fill",
    "conv",
    "nchwToNhwc",
    "ncclAllReduce",
    "mystery",
    "enigma<1>",
    "enigma<2>",
    "triton_",
    "triton__0d1d2d",
    "CUDA graph 1",
};

static struct stats_table new_table(void)
{
    struct stats_table table = {.name = STR("table")};
    stats_layout_init(&table.layout, NULL, 0);
    return table;
}

static struct stats_row random_row(struct random *random, int64_t cycle, int64_t reps, size_t name)
{
    struct stats_row row = stats_row_empty();
    row.cycle = cycle;
    row.count = row.reps = reps;
    row.avg_ns = row.trimmed_ns = llround(1000 * exp(5 * random_unit(random)));
    row.trimmed_se_ns = row.avg_ns / 100;
    row.total_ns = row.avg_ns * reps + random_below(random, 3);
    row.steps = 3;
    row.kernel_name = str_of(names[name]);
    if (random_below(random, 3) == 0) {
        static const char *const shapes[] = {"[[8,8],[8]]", "[[8,8],[8,4]]", "[[2,3,4]]", "[[],"};
        row.op = random_below(random, 2) ? STR("mm") : STR("add");
        row.shapes = str_of(shapes[random_below(random, COUNT_OF(shapes))]);
    }
    return row;
}

static void add_row(struct stats_table *table, struct stats_row row)
{
    row.index = row.cycle ? (int64_t)table->rows.count : NA;
    ARRAY_PUSH(&table->rows, row);
}

static void add_cycle(struct stats_table *table, struct random *random, int64_t cycle,
                      uint32_t length)
{
    int64_t reps = 1 + random_below(random, 40);
    for (uint32_t i = 0; i < length; i++) {
        struct stats_row row =
            random_row(random, cycle, reps, random_below(random, COUNT_OF(names)));
        row.parent = cycle > 1 ? 1 : NA;
        row.max_dispatch = (int64_t)table->rows.count;
        add_row(table, row);
    }
}

static struct stats_table random_table(struct random *random, uint32_t size)
{
    struct stats_table table = new_table();
    for (uint32_t cycle = 1, cycles = random_below(random, 5); cycle <= cycles; cycle++)
        add_cycle(&table, random, cycle, 1 + random_below(random, size));
    for (size_t name = 0; name < COUNT_OF(names); name++) {
        struct stats_row row = random_row(random, 0, 1 + random_below(random, 99), name);
        row.max_dispatch = (int64_t)table.rows.count;
        if (!table.rows.count || random_below(random, 4) == 0)
            add_row(&table, row);
    }
    return table;
}

struct result {
    int64_t base, new, pair, group, impact_ns;
    bool is_same;
};

typedef ARRAY(struct result) results;

static results compare(struct stats_table *base, struct stats_table *new,
                       struct compare_options options)
{
    struct error err = {0};
    char *text = NULL;
    size_t len = 0;
    FILE *out = open_memstream(&text, &len);
    struct kernel_rules *rules = kernel_rules_load(NULL, &err);
    assert_true(compare_tables(base, new, rules, &options, out, &err));
    kernel_rules_free(rules);
    fclose(out);

    results rows = {0};
    struct source *source = source_from_memory("comparison", (struct str){text, len}, &err);
    struct table *table = table_from_source(source, TABLE_COMPARISON, &err);
    int base_id = table_find(table, "base_max_dispatch"),
        new_id = table_find(table, "new_max_dispatch");
    while (table_next(table))
        ARRAY_PUSH(&rows,
                   (struct result){table_int(table, base_id), table_int(table, new_id),
                                   table_int(table, 0), table_int(table, 1), table_ns(table, 6),
                                   str_is(table_text(table, 3), "same")});
    assert_true(table_close(table));
    source_close(source);
    free(text);
    return rows;
}

static int64_t total_ns(const struct stats_table *table)
{
    int64_t sum = 0;
    for (size_t i = 0; i < table->rows.count; i++)
        sum += table->rows.items[i].total_ns;
    return sum;
}

static bool holds_each_once(const results *rows, size_t count, bool of_base)
{
    bool *seen = NEW(bool, count), holds = true;
    size_t found = 0;
    for (size_t i = 0; i < rows->count; i++) {
        int64_t id = of_base ? rows->items[i].base : rows->items[i].new;
        if (id != NA) {
            holds = holds && !seen[id];
            seen[id] = true;
            found++;
        }
    }
    free(seen);
    return holds && found == count;
}

/* Groups count up from 1, and so do pairs, until pair 0. No group spans two pairs. */
static bool follows(struct result row, struct result before)
{
    if (row.group == before.group)
        return row.pair == before.pair;
    return row.group == before.group + 1 &&
           (row.pair == 0 || row.pair == before.pair ||
            (row.pair == before.pair + 1 && (before.pair > 0 || before.group == 0)));
}

static bool nothing_is_lost(struct random *random, uint32_t size)
{
    struct stats_table base = random_table(random, size), new = random_table(random, size);
    struct compare_options options = COMPARE_DEFAULTS;
    options.mode = random_below(random, 4) ? COMPARE_ALIGN : COMPARE_MATCH;
    options.pair_by = random_below(random, 4) ? PAIR_BY_LIKENESS : PAIR_BY_NUMBER;
    options.scale = 0.3 + random_unit(random);
    results rows = compare(&base, &new, options);

    bool holds = holds_each_once(&rows, base.rows.count, true) &&
                 holds_each_once(&rows, new.rows.count, false);
    int64_t impact_ns = 0;
    for (size_t i = 0; i < rows.count; i++) {
        impact_ns += rows.items[i].impact_ns;
        holds = holds && follows(rows.items[i], i ? rows.items[i - 1] : (struct result){0});
    }
    holds = holds && impact_ns == llround((double)total_ns(&new) * options.scale) - total_ns(&base);
    free(rows.items);
    stats_table_free(&base);
    stats_table_free(&new);
    return holds;
}

TEST(every_row_comes_once_and_the_impacts_sum)
{
    check_property(nothing_is_lost, 400, 30);
}

/* Without steps, the scale is looked for. A table and a multiple of it must show that multiple. */
static bool finds_multiple(struct random *random, uint32_t size)
{
    struct random again = *random;
    struct stats_table base = random_table(random, size), new = random_table(&again, size);
    int64_t times = 2 + random_below(random, 7);
    for (size_t i = 0; i < base.rows.count; i++) {
        struct stats_row *row = &base.rows.items[i];
        row->steps = new.rows.items[i].steps = NA;
        row->count *= times;
        row->reps *= times;
        row->total_ns *= times;
    }
    struct error err = {0};
    struct kernel_rules *rules = kernel_rules_load(NULL, &err);
    struct comparison comparison;
    comparison_init(&comparison, &base, &new, rules, &COMPARE_DEFAULTS);
    struct groups groups = pair_rows(&comparison, &err);
    bool holds = comparison.scale.factor == (double)times;
    groups_free(&groups);
    comparison_free(&comparison);
    kernel_rules_free(rules);
    stats_table_free(&base);
    stats_table_free(&new);
    return holds;
}

TEST(a_longer_recording_of_the_same_work_is_scaled)
{
    check_property(finds_multiple, 200, 30);
}

static bool equals_itself(struct random *random, uint32_t size)
{
    struct random again = *random;
    struct stats_table base = random_table(random, size), new = random_table(&again, size);
    results rows = compare(&base, &new, COMPARE_DEFAULTS);
    bool holds = rows.count == base.rows.count;
    for (const struct result *row = rows.items; row < rows.items + rows.count; row++)
        holds = holds && row->base == row->new && row->is_same && row->impact_ns == 0;
    free(rows.items);
    stats_table_free(&base);
    stats_table_free(&new);
    return holds;
}

TEST(a_table_equals_itself)
{
    check_property(equals_itself, 200, 30);
}

/* The new side starts elsewhere, runs at another speed, and has lost one kernel in twenty. */
static bool finds_rotation(struct random *random, uint32_t size)
{
    struct stats_table base = new_table(), new = new_table();
    uint32_t length = 20 + size, start = random_below(random, length);
    add_cycle(&base, random, 1, length);
    for (uint32_t i = 0; i < length; i++) {
        struct stats_row row = base.rows.items[(start + i) % length];
        row.trimmed_ns = llround((double)row.trimmed_ns * (2 + random_unit(random) / 10));
        if (i % 20 != 7)
            add_row(&new, row);
    }
    results rows = compare(&base, &new, COMPARE_DEFAULTS);
    size_t right = 0;
    for (size_t i = 0; i < rows.count; i++)
        right += rows.items[i].base == rows.items[i].new;
    bool holds = 100 * right >= 98 * new.rows.count;
    free(rows.items);
    stats_table_free(&base);
    stats_table_free(&new);
    return holds;
}

TEST(the_rotation_is_found_in_short_cycles_and_long)
{
    check_property(finds_rotation, 100, 60);
    check_property(finds_rotation, 4, 1600);
}

static struct ring random_ring(struct random *random, size_t length, uint32_t kinds)
{
    struct ring ring = {NEW(struct ring_place, length), length};
    for (size_t i = 0; i < length; i++)
        ring.places[i] =
            (struct ring_place){random_below(random, kinds), (float)(5 + 5 * random_unit(random))};
    return ring;
}

/* The added ring starts elsewhere, and has a name of its own in one place of ten. */
static bool matches_names(struct random *random, uint32_t size)
{
    uint32_t length = 1 + size, start = random_below(random, length);
    struct ring known = random_ring(random, length, 2 + random_below(random, 40));
    struct ring added = random_ring(random, length, 1);
    for (uint32_t i = 0; i < length; i++) {
        added.places[i] = known.places[(start + i) % length];
        added.places[i].name += i % 10 == 9 ? 100 : 0;
    }
    struct ring_match match = ring_match_names(known, added);
    bool holds = match.common == length - length / 10;
    for (uint32_t i = 0; i < length; i++)
        holds = holds && (i % 10 == 9 ? match.mates[i] == NO_ID
                                      : known.places[match.mates[i]].name == added.places[i].name);
    free(match.mates);
    free(known.places);
    free(added.places);
    return holds;
}

TEST(equal_names_pair_at_any_rotation)
{
    check_property(matches_names, 200, 80);
    check_property(matches_names, 4, 3000);
}

static bool finds_itself_first(struct random *random, uint32_t size)
{
    size_t count = 1 + size;
    struct ring *rings = NEW(struct ring, count);
    for (size_t i = 0; i < count; i++)
        rings[i] = random_ring(random, 6 + random_below(random, 9), 20);
    struct ring_index *list = ring_index_new(rings, count);
    bool holds = true, *taken = NEW(bool, count);
    for (uint32_t i = 0, found[RING_INDEX_MOST_FOUND]; i < count; i++) {
        holds = holds && ring_index_find(list, rings[i], taken, found) > 0 && found[0] == i;
        taken[i] = true;
        holds = holds && (!ring_index_find(list, rings[i], taken, found) || found[0] > i);
        free(rings[i].places);
    }
    ring_index_free(list);
    free(taken);
    free(rings);
    return holds;
}

TEST(the_index_finds_a_ring_itself_first_until_it_is_taken)
{
    check_property(finds_itself_first, 10, 1000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_row_comes_once_and_the_impacts_sum),
        cmocka_unit_test(a_longer_recording_of_the_same_work_is_scaled),
        cmocka_unit_test(a_table_equals_itself),
        cmocka_unit_test(the_rotation_is_found_in_short_cycles_and_long),
        cmocka_unit_test(equal_names_pair_at_any_rotation),
        cmocka_unit_test(the_index_finds_a_ring_itself_first_until_it_is_taken),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
