#include "merge/trend/changepoints.h"

#include "base/sort.h"
#include "stats/median.h"
#include "unit.h"

static const struct shift_rules rules = {
    .least_size = 0.03, .alpha = 0.01, .tests = 1, .least_noise = 0.001};

static double normal(struct random *random)
{
    double radius = sqrt(-2 * log(1 - random_unit(random)));
    return radius * cos(6.283185307 * random_unit(random));
}

static int ascending(const void *left, const void *right)
{
    return ORDER(*(const double *)left, *(const double *)right);
}

static bool median_is_middle(struct random *random, uint32_t size)
{
    double values[64];
    for (uint32_t i = 0; i < size; i++)
        values[i] = random_below(random, 9);
    double median = median_of(values, size);
    qsort(values, size, sizeof *values, ascending);
    return median == (values[(size - 1) / 2] + values[size / 2]) / 2;
}

TEST(the_median_is_that_of_the_sorted_values)
{
    check_property(median_is_middle, 400, 64);
}

static bool finds_short_stay(struct random *random, uint32_t size)
{
    size_t count = 20 + size, first = 5 + random_below(random, (uint32_t)count - 15);
    double *values = NEW(double, count);
    for (size_t i = 0; i < count; i++)
        values[i] = 0.01 * normal(random) + (i >= first && i < first + 4 ? 0.2 : 0);
    struct shifts shifts = {0};
    shifts_find(&shifts, values, count, &rules, NULL);
    bool found =
        shifts.count == 2 && shifts.items[0].at == first && shifts.items[1].at == first + 4;
    free(shifts.items);
    free(values);
    return found;
}

TEST(a_short_stay_shows_in_a_long_series)
{
    check_property(finds_short_stay, 60, 2000);
}

TEST(noise_alone_seldom_gives_a_shift)
{
    enum { TRIALS = 2000, LONGEST = 100 };
    struct random random = {1};
    struct shifts shifts = {0};
    size_t alarms = 0;
    for (size_t trial = 0; trial < TRIALS; trial++) {
        double values[LONGEST];
        size_t count = 1 + trial % LONGEST;
        for (size_t i = 0; i < count; i++)
            values[i] = normal(&random);
        shifts_find(&shifts, values, count, &rules, NULL);
        alarms += shifts.count > 0;
    }
    free(shifts.items);
    assert_in_range(alarms, 0, 2 * TRIALS / 100);
}

TEST(a_slow_value_shortly_before_a_shift_does_not_move_it)
{
    const double values[] = {0, 0, 0, 0, 0, 0, 1, 0, 1, 1, 1, 1, 1, 1, 1, 1};
    double levels[COUNT_OF(values)];
    struct shifts shifts = {0};
    shifts_find(&shifts, values, COUNT_OF(values), &rules, levels);
    assert_int_equal(shifts.count, 1);
    assert_int_equal(shifts.items[0].at, 8);
    assert_near(levels[8], 1, 1e-9);
    free(shifts.items);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_median_is_that_of_the_sorted_values),
        cmocka_unit_test(a_short_stay_shows_in_a_long_series),
        cmocka_unit_test(noise_alone_seldom_gives_a_shift),
        cmocka_unit_test(a_slow_value_shortly_before_a_shift_does_not_move_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
