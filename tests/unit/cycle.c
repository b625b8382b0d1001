/* Plants cycles in generated sequences, damages them, and requires them back. */
#include "unit.h"

#include "cycle/detect/catalog.h"
#include "cycle/label/labels.h"
#include "cycle/phase.h"
#include "cycle/repetitions.h"

enum { SHARED_NAMES = 5, MAX_BLOCK = 300, MAX_LAYER = 48, MAX_NAMES = 400 };

struct block {
    uint32_t names[MAX_BLOCK], count;
    uint32_t first_slot;
};

struct planted { /* a launch, and the place that it was made for, or NO_ID */
    uint32_t name, slot;
};

struct plot {
    struct random *random;
    ARRAY(struct planted) launches;
    uint32_t name_count, slot_count;
};

/* As in real layers, a few kernels serve in many places. The ends are distinct, since a pattern's
 * start cannot be told otherwise. */
static struct block make_block(struct plot *plot, uint32_t min_count, uint32_t max_count)
{
    struct block block = {.first_slot = plot->slot_count};
    block.count = min_count + random_below(plot->random, max_count - min_count + 1);
    for (uint32_t i = 0; i < block.count; i++) {
        bool is_shared = i > 0 && i + 1 < block.count && random_below(plot->random, 5) < 2;
        block.names[i] = is_shared ? random_below(plot->random, SHARED_NAMES)
                                   : SHARED_NAMES + plot->name_count++;
    }
    plot->slot_count += block.count;
    return block;
}

static void plant(struct plot *plot, const struct block *block, uint32_t times)
{
    for (uint32_t i = 0; i < times * block->count; i++)
        ARRAY_PUSH(&plot->launches, (struct planted){block->names[i % block->count],
                                                     block->first_slot + i % block->count});
}

/* Drops a launch, puts a stray one before it, or swaps it with the one before. */
static void damage(struct plot *plot, uint32_t one_in)
{
    struct planted *whole = plot->launches.items;
    uint32_t count = (uint32_t)plot->launches.count;
    memset(&plot->launches, 0, sizeof plot->launches);
    for (uint32_t i = 0; i < count; i++) {
        enum { DROP, STRAY, SWAP, NONE } fault = NONE;
        if (plot->launches.count && random_below(plot->random, one_in) == 0)
            fault = random_below(plot->random, NONE);
        if (fault == STRAY)
            ARRAY_PUSH(&plot->launches,
                       (struct planted){whole[random_below(plot->random, count)].name, NO_ID});
        if (fault != DROP)
            ARRAY_PUSH(&plot->launches, whole[i]);
        if (fault == SWAP) {
            struct planted *last = &plot->launches.items[plot->launches.count - 1];
            last[0] = last[-1];
            last[-1] = whole[i];
        }
    }
    free(whole);
}

static struct labels detect(const struct plot *plot, bool outermost)
{
    struct launches launches = {.device_count = 1};
    ARRAY_PUSH(&launches.streams, (struct stream){0});
    for (uint32_t name = 0; name < MAX_NAMES; name++)
        intern_add(&launches.names, (struct str){(const char *)&name, sizeof name});
    for (uint32_t i = 0; i < plot->launches.count; i++)
        ARRAY_PUSH(&launches.all,
                   (struct launch_row){i, plot->launches.items[i].name, 0, NO_ID, NO_ID});
    struct cycles_options options = {.level = outermost ? CYCLES_OUTER : CYCLES_INNER};
    struct labels labels = labels_find(&launches, &options, NULL);
    launches_free(&launches);
    return labels;
}

static uint64_t place_of(const struct labels *labels, size_t row)
{
    struct launch_label label = labels->of_row[row];
    return label.rep == NO_ID ? 0 : idmap_pair(labels->reps.items[label.rep].cycle, label.index);
}

/* The share of planted launches that are at the commonest place of their slot, or 0 if slots
 * share places. */
static double share_in_place(const struct plot *plot, const struct labels *labels)
{
    struct idmap counts = {0}, owners = {0};
    uint32_t *best = NEW(uint32_t, plot->slot_count), planted = 0, in_place = 0;
    for (size_t row = 0; row < plot->launches.count; row++) {
        uint32_t slot = plot->launches.items[row].slot;
        planted += slot != NO_ID;
        if (slot == NO_ID || !place_of(labels, row))
            continue;
        uint64_t key = idmap_pair(slot, idmap_number(&owners, place_of(labels, row)));
        uint32_t seen = idmap_get(&counts, key), count = seen == NO_ID ? 1 : seen + 1;
        idmap_put(&counts, key, count);
        in_place += count > best[slot];
        best[slot] = MAX(best[slot], count);
    }
    bool pools_slots = owners.count < plot->slot_count - plot->slot_count / 20;
    idmap_free(&counts);
    idmap_free(&owners);
    free(best);
    return pools_slots ? 0 : (double)in_place / planted;
}

/* A fault in the last layer of a step may cost that layer, so `lost` repetitions are forgiven. */
static bool has_cycle(const struct labels *labels, uint32_t length, uint32_t reps, uint32_t lost)
{
    bool has = false;
    for (size_t i = 0; i < labels->cycles.count; i++) {
        uint32_t found = 0;
        for (size_t rep = 0; rep < labels->reps.count; rep++)
            found += labels->reps.items[rep].cycle == i + 1;
        has |= labels->cycles.items[i].length == length && reps - found <= lost;
    }
    return has;
}

/* Steps of two stacks of layers, as forward and backward are. `one_in` is 0 for no damage. */
static bool finds_training_steps(struct random *random, uint32_t size, uint32_t one_in)
{
    struct plot plot = {.random = random};
    struct block head = make_block(&plot, 4, 16), forward = make_block(&plot, 8, 24);
    struct block loss = make_block(&plot, 4, 16), backward = make_block(&plot, 16, MAX_LAYER);
    struct block tail = make_block(&plot, 4, 16);
    uint32_t layers = 5 + size, steps = 4 + random_below(random, 6);
    for (uint32_t step = 0; step < steps; step++) {
        plant(&plot, &head, 1);
        plant(&plot, &forward, layers);
        plant(&plot, &loss, 1);
        plant(&plot, &backward, layers);
        plant(&plot, &tail, 1);
    }
    if (one_in)
        damage(&plot, one_in);
    struct labels inner = detect(&plot, false), outer = detect(&plot, true);
    uint32_t own = head.count + loss.count + tail.count;
    bool holds = has_cycle(&inner, forward.count, layers * steps, one_in > 0) &&
                 has_cycle(&inner, backward.count, layers * steps, one_in > 0) &&
                 share_in_place(&plot, &inner) >= (one_in ? 0.97 : 1);
    if (!one_in)
        holds &= inner.cycles.count == 3 && has_cycle(&inner, own, steps, 0) &&
                 has_cycle(&outer, own + layers * (forward.count + backward.count), steps, 0);
    labels_free(&inner);
    labels_free(&outer);
    free(plot.launches.items);
    return holds;
}

static bool finds_clean_steps(struct random *random, uint32_t size)
{
    return finds_training_steps(random, size, 0);
}

static bool finds_damaged_steps(struct random *random, uint32_t size)
{
    return finds_training_steps(random, size, 100);
}

TEST(nested_cycles_come_back_exactly)
{
    check_property(finds_clean_steps, 100, 30);
}

TEST(nested_cycles_come_back_with_one_launch_in_a_hundred_damaged)
{
    check_property(finds_damaged_steps, 100, 30);
}

struct decoder {
    uint32_t depth, length, head, steps;
    uint32_t cut;    /* launches that the recording misses at its start */
    uint32_t one_in; /* launches is damaged; 0 for none */
};

/* Its tail starts as a layer does, like a final norm. The layer must come back with its length and
 * count, and without damage from its first place. */
static bool finds_decoder(struct decoder decoder, uint64_t seed)
{
    struct random random = {seed};
    struct plot plot = {.random = &random};
    struct block layer = make_block(&plot, decoder.length, decoder.length);
    struct block head = make_block(&plot, decoder.head, decoder.head),
                 tail = make_block(&plot, 4, 4);
    tail.names[0] = layer.names[0];
    tail.names[1] = SHARED_NAMES + plot.name_count++;
    for (uint32_t step = 0; step < decoder.steps; step++) {
        plant(&plot, &head, 1);
        plant(&plot, &layer, decoder.depth);
        plant(&plot, &tail, 1);
    }
    plot.launches.count -= decoder.cut;
    memmove(plot.launches.items, plot.launches.items + decoder.cut,
            plot.launches.count * sizeof *plot.launches.items);
    uint32_t reps = 0;
    for (size_t row = 0; row < plot.launches.count; row++)
        reps += plot.launches.items[row].slot == layer.count - 1;
    if (decoder.one_in)
        damage(&plot, decoder.one_in);
    struct labels labels = detect(&plot, false);
    bool holds = has_cycle(&labels, layer.count, reps, decoder.one_in ? 1 + reps / 50 : 0);
    for (size_t row = 0; !decoder.one_in && row < plot.launches.count; row++)
        if (plot.launches.items[row].slot < layer.count)
            holds &= labels.of_row[row].index == plot.launches.items[row].slot;
    labels_free(&labels);
    free(plot.launches.items);
    return holds;
}

/* Takes one field of the decoder through a range, with new names each time. */
static void sweep(struct decoder *decoder, uint32_t *field, uint32_t first, uint32_t last)
{
    for (*field = first; *field <= last; (*field)++)
        if (!finds_decoder(*decoder, *field))
            fail_msg(
                "lost %u layers of %u after a head of %u, in %u steps cut by %u, 1 in %u damaged",
                decoder->depth, decoder->length, decoder->head, decoder->steps, decoder->cut,
                decoder->one_in);
}

TEST(a_layer_is_found_at_any_depth)
{
    for (struct decoder decoder = {.length = 12, .head = 6, .steps = 1}; decoder.steps < 40;
         decoder.steps *= 3)
        sweep(&decoder, &decoder.depth, 4, 64);
}

TEST(a_layer_is_found_at_any_length)
{
    for (struct decoder decoder = {.depth = 8, .head = 6, .steps = 1}; decoder.steps < 40;
         decoder.steps *= 3)
        sweep(&decoder, &decoder.length, 5, 100);
}

TEST(a_layer_is_found_after_any_head)
{
    for (struct decoder decoder = {.depth = 6, .length = 12, .steps = 1}; decoder.steps < 40;
         decoder.steps *= 3)
        sweep(&decoder, &decoder.head, 1, MAX_BLOCK);
}

TEST(a_layer_is_found_wherever_the_recording_starts)
{
    for (struct decoder decoder = {8, 12, 5, .steps = 3}; decoder.head < 100; decoder.head *= 4)
        sweep(&decoder, &decoder.cut, 0, decoder.head + 7 * 12);
}

TEST(a_layer_is_found_at_any_noise_up_to_one_in_thirty)
{
    struct decoder decoder = {12, 16, 10, .steps = 6};
    sweep(&decoder, &decoder.one_in, 30, 200);
}

static bool finds_nothing_at_random(struct random *random, uint32_t size)
{
    struct plot plot = {.random = random};
    uint32_t names = 2 + random_below(random, 40), skew = random_below(random, 10);
    for (uint32_t i = 0; i < 200 * size; i++) {
        uint32_t name = random_below(random, 10) < skew ? 0 : random_below(random, names);
        ARRAY_PUSH(&plot.launches, (struct planted){name, NO_ID});
    }
    struct labels labels = detect(&plot, false);
    bool holds = labels.cycles.count == 0;
    labels_free(&labels);
    free(plot.launches.items);
    return holds;
}

TEST(names_at_random_have_no_cycle)
{
    check_property(finds_nothing_at_random, 100, 40);
}

/* Copies of earlier stretches make repeats of every length that overlap and contradict. */
static bool labels_a_tangle_soundly(struct random *random, uint32_t size)
{
    struct plot plot = {.random = random};
    ARRAY_PUSH(&plot.launches, (struct planted){0, NO_ID});
    while (plot.launches.count < 20 * size) {
        uint32_t count = (uint32_t)plot.launches.count;
        uint32_t reach = 4U << random_below(random, 8);
        uint32_t back = 1 + random_below(random, MIN(count, reach));
        uint32_t length = random_below(random, 2) ? 0 : back * random_below(random, 40) / 4;
        for (uint32_t i = 0; i < length; i++) {
            struct planted copy = plot.launches.items[count - back + i];
            ARRAY_PUSH(&plot.launches, copy);
        }
        ARRAY_PUSH(&plot.launches, (struct planted){random_below(random, 30), NO_ID});
    }
    damage(&plot, 50);
    struct labels labels = detect(&plot, size % 2);
    struct idmap name_at = {0}, filled = {0};
    bool holds = true;
    for (size_t row = 0; row < plot.launches.count; row++) {
        struct launch_label label = labels.of_row[row];
        if (label.rep == NO_ID)
            continue;
        uint32_t name = plot.launches.items[row].name;
        uint32_t known = idmap_get(&name_at, place_of(&labels, row));
        holds &= (known == NO_ID || known == name) &&
                 idmap_get(&filled, idmap_pair(label.rep, label.index)) == NO_ID &&
                 label.index < labels.cycles.items[labels.reps.items[label.rep].cycle - 1].length;
        idmap_put(&name_at, place_of(&labels, row), name);
        idmap_put(&filled, idmap_pair(label.rep, label.index), 0);
    }
    idmap_free(&name_at);
    idmap_free(&filled);
    labels_free(&labels);
    free(plot.launches.items);
    return holds;
}

TEST(a_place_holds_one_name_and_one_launch_a_repetition)
{
    check_property(labels_a_tangle_soundly, 100, 100);
}

TEST(a_pattern_is_the_same_however_it_is_rotated)
{
    const uint32_t twice[] = {1, 1, 2, 1, 1, 3, 1, 1, 2, 1, 1, 3};
    struct catalog catalog = {.name_count = 4};
    assert_int_equal(catalog_add(&catalog, (struct symbol_ring){twice, 6}, 0), 0);
    for (uint32_t first = 0; first < 6; first++) {
        struct symbol_ring rotated = {twice + first, 6};
        assert_int_equal(catalog_find(&catalog, rotated), 0);
        assert_int_equal(catalog_add(&catalog, rotated, (6 - first) % 6), 0);
    }
    assert_int_equal(catalog_find(&catalog, (struct symbol_ring){twice, 5}), NO_ID);
    catalog_free(&catalog);
}

TEST(numbers_that_come_again_are_another_repetition)
{
    static const struct {
        uint32_t stream, rep, index, id;
    } rows[] = {
        {0, 1, 0, 0}, {1, 1, 1, 0},               /* scattered over two streams */
        {0, 2, 0, 1}, {2, 2, 0, 2},               /* side by side */
        {0, 2, 1, 1}, {2, 2, 1, 2}, {0, 1, 2, 0}, /* out of order */
        {0, 1, 0, 3},                             /* in the next step */
    };
    struct repetitions repetitions = {0};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct row_label row = {0, rows[i].stream, 1, rows[i].rep, rows[i].index, NO_ID, NO_ID};
        assert_int_equal(repetitions_add(&repetitions, row), rows[i].id);
    }
    repetitions_free(&repetitions);
}

TEST(ranges_show_their_phase)
{
    static const char *const cases[][2] = {
        {"execute_context_0(0)_generation_4(4)", "decode"},
        {"execute_context_2(900)_generation_0(0)", "prefill"},
        {"execute_context_1(30)_generation_12(12)", "mixed"},
        {"execute_new_0_cached_3", "decode"},
        {"[Executor] _forward_step 7: 1 ctx reqs, 0 gen reqs", "prefill"},
        {"_forward_step 7: 2 ctx reqs, 512 ctx tokens, 0 gen reqs", "prefill"},
        {"_forward_step 8: 0 ctx reqs, 0 ctx tokens, 10 gen reqs", "decode"},
        {"_forward_step 9: 10 ctx reqs, 96 ctx tokens, 20 gen reqs", "mixed"},
        {"step[EXTEND bs=1 toks=512]", "prefill"},
        {"step[DECODE bs=16] > BatchPrefillWithPagedKVCache", "decode"},
        {"ProfilerStep#3 > runPrefill", "prefill"},
        {"LlamaDecoderLayer > mixed_precision", "none"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *phase = phase_of_range(str_of(cases[i][0]));
        assert_string_equal(phase ? phase : "none", cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nested_cycles_come_back_exactly),
        cmocka_unit_test(nested_cycles_come_back_with_one_launch_in_a_hundred_damaged),
        cmocka_unit_test(a_layer_is_found_at_any_depth),
        cmocka_unit_test(a_layer_is_found_at_any_length),
        cmocka_unit_test(a_layer_is_found_after_any_head),
        cmocka_unit_test(a_layer_is_found_wherever_the_recording_starts),
        cmocka_unit_test(a_layer_is_found_at_any_noise_up_to_one_in_thirty),
        cmocka_unit_test(numbers_that_come_again_are_another_repetition),
        cmocka_unit_test(names_at_random_have_no_cycle),
        cmocka_unit_test(a_place_holds_one_name_and_one_launch_a_repetition),
        cmocka_unit_test(a_pattern_is_the_same_however_it_is_rotated),
        cmocka_unit_test(ranges_show_their_phase),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
