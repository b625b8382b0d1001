#include <stdio.h>

#include "unit.h"

#include "align/ring/ring.h"
#include "merge/rankset.h"

enum { NAMES = 64, LONGEST = 400 };

static bool is_sound(struct ring_match match, struct ring known, struct ring added)
{
    bool taken[2 * LONGEST] = {false};
    size_t common = 0;
    for (size_t at = 0; at < added.length; at++) {
        uint32_t mate = match.mates[at];
        if (mate == NO_ID)
            continue;
        if (mate >= known.length || taken[mate] || known.places[mate].name != added.places[at].name)
            return false;
        taken[mate] = true;
        common++;
    }
    return common == match.common;
}

static struct ring random_ring(struct random *random, struct ring_place *places, size_t length,
                               uint32_t names)
{
    for (size_t at = 0; at < length; at++)
        places[at] =
            (struct ring_place){random_below(random, names), (float)(10 * random_unit(random))};
    return (struct ring){places, length};
}

/* The added ring is the known one from another start, with one place in twenty dropped or put in.
 */
static bool finds_what_was_kept(struct random *random, uint32_t size)
{
    struct ring_place known_places[LONGEST], added_places[2 * LONGEST];
    uint32_t start = random_below(random, size);
    struct ring known =
        random_ring(random, known_places, size, 4 + random_below(random, NAMES - 5));
    struct ring added = {added_places, 0};
    size_t kept = 0;
    for (uint32_t at = 0; at < size; at++) {
        if (random_below(random, 40) == 0)
            added_places[added.length++] = (struct ring_place){NAMES - 1, 0};
        if (at == 0 || random_below(random, 40) != 0) {
            added_places[added.length++] = known_places[(start + at) % size];
            kept++;
        }
    }
    struct ring_match match = ring_match_names(known, added);
    bool holds = match.common == kept && is_sound(match, known, added);
    free(match.mates);
    return holds;
}

TEST(a_ring_is_found_again_from_any_start_and_with_a_few_changes)
{
    check_property(finds_what_was_kept, 2000, LONGEST);
}

static bool pairs_soundly(struct random *random, uint32_t size)
{
    struct ring_place known_places[LONGEST], added_places[LONGEST];
    uint32_t names = 1 + random_below(random, 6);
    struct ring known = random_ring(random, known_places, size, names);
    struct ring added = random_ring(random, added_places, 1 + random_below(random, size), names);
    struct ring_match match = ring_match_names(known, added);
    bool holds = is_sound(match, known, added);
    free(match.mates);
    return holds;
}

TEST(unrelated_rings_pair_no_place_twice_or_with_another_name)
{
    check_property(pairs_soundly, 2000, 60);
}

static uint64_t add_random_ranks(struct random *random, struct rankset *set, uint32_t count)
{
    uint64_t bits = 0;
    while (count--) {
        uint32_t first = random_below(random, 60), more = random_below(random, 3);
        char text[32];
        snprintf(text, sizeof text, "%u-%u", first, first + more);
        assert_true(rankset_add_text(set, str_of(text)));
        bits |= ((UINT64_C(2) << more) - 1) << first;
    }
    return bits;
}

static bool acts_as_bits(struct random *random, uint32_t size)
{
    struct rankset a = {0}, b = {0}, read_back = {0};
    struct strbuf text = {0};
    uint64_t a_bits = add_random_ranks(random, &a, size), b_bits = add_random_ranks(random, &b, 2);
    bool holds = rankset_overlaps(&a, &b) == ((a_bits & b_bits) != 0);
    rankset_add_all(&a, &b);
    uint64_t both = a_bits | b_bits;
    holds = holds && a.spans.count == (size_t)__builtin_popcountll(both & ~(both << 1)) &&
            rankset_add_text(&read_back, rankset_format(&a, &text)) &&
            rankset_equal(&a, &read_back);
    rankset_free(&a);
    rankset_free(&b);
    rankset_free(&read_back);
    strbuf_free(&text);
    return holds;
}

TEST(a_set_of_ranks_keeps_the_fewest_spans)
{
    check_property(acts_as_bits, 500, 40);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ring_is_found_again_from_any_start_and_with_a_few_changes),
        cmocka_unit_test(unrelated_rings_pair_no_place_twice_or_with_another_name),
        cmocka_unit_test(a_set_of_ranks_keeps_the_fewest_spans),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
