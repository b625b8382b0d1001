/* A dictionary that overflows to disk holds what one in memory does. */
#include "trace/formats/dictionary.h"
#include "base/strbuf.h"
#include "unit.h"

/* Mostly the next number, as writers give them; else an old one, or one of any size. */
static uint64_t some_key(struct random *random, uint32_t next)
{
    uint32_t kind = random_below(random, 100);
    return kind < 80   ? next
           : kind < 99 ? random_below(random, next + 1)
                       : random_next(random) >> 24;
}

static bool holds_the_same(struct random *random, uint32_t entries)
{
    struct error err = {0};
    struct dictionary held = {0}, stored = {.err = &err};
    struct strbuf text = {0};
    bool same = true;
    for (uint32_t next = 1; same && next <= entries; next++) {
        uint64_t key = some_key(random, next), other = some_key(random, next + 1);
        int width = (int)random_below(random, next % 500 ? 40 : 10000);
        strbuf_set_len(&text, 0);
        strbuf_printf(&text, "%.*u", width, width ? next : 0);
        dictionary_put(&held, key, strbuf_str(&text));
        dictionary_put(&stored, key, strbuf_str(&text));
        same = str_equal(dictionary_get(&stored, key), strbuf_str(&text)) &&
               str_equal(dictionary_get(&stored, other), dictionary_get(&held, other));
    }
    same = same && err.status == STATUS_OK && stored.ids.count < held.ids.count / 2;
    dictionary_free(&held);
    dictionary_free(&stored);
    strbuf_free(&text);
    return same;
}

TEST(most_entries_leave_memory_and_none_is_lost)
{
    assert_true(holds_the_same(&(struct random){1}, 100000));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(most_entries_leave_memory_and_none_is_lost),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
