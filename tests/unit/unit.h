/* cmocka, and seeded property tests on top of it. */
#ifndef UPLIFTER_TESTS_UNIT_H
#define UPLIFTER_TESTS_UNIT_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/mem.h"
#include "base/random.h"
#include "base/str.h"

#define TEST(name) static void name(void **state __attribute__((unused)))

#define PICK(random, list) ((list)[random_below(random, COUNT_OF(list))])

#define assert_str(got, wanted) \
    do { \
        struct str got_ = (got); \
        if (!str_is(got_, wanted)) \
            fail_msg("got \"%.*s\", wanted \"%s\"", STR_ARG(got_), wanted); \
    } while (0)

/* cmocka's own assert_float_equal rounds to float. */
#define assert_near(got, wanted, tolerance) \
    do { \
        double got_ = (got), wanted_ = (wanted); \
        if (!(fabs(got_ - wanted_) <= (tolerance))) \
            fail_msg("got %.17g, wanted %.17g", got_, wanted_); \
    } while (0)

/* Tries a property with the seeds 1 to `trials`, at sizes that grow from 1 to max_size, so that
 * the first failure is a small one. */
static inline void check_property(bool (*holds)(struct random *, uint32_t size), uint32_t trials,
                                  uint32_t max_size)
{
    for (uint32_t seed = 1; seed <= trials; seed++) {
        struct random random = {seed};
        uint32_t size = 1 + (uint32_t)((uint64_t)(max_size - 1) * seed / trials);
        if (!holds(&random, size))
            fail_msg("the property fails with seed %u at size %u", seed, size);
    }
}

#endif
