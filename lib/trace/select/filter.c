/* A filter is a row of sieves, one for each option given. Each counts what reached it and what
 * passed, and notes the values it refused until one passes, so that the first sieve to pass
 * nothing can say what there was to choose from. */
#include "trace/select/filter.h"

#include "kernel/demangle.h"
#include "kernel/kernel.h"
#include "trace/select/sieve.h"

static const char *const option_names[SIEVE_KEY_COUNT] = {
    [SIEVE_DEVICE] = "--device", [SIEVE_STREAM] = "--stream",
    [SIEVE_STEP] = "--step",     [SIEVE_WHOLE_STEPS] = "--whole-steps",
    [SIEVE_FROM] = "--from",     [SIEVE_DISPATCH] = "--dispatch",
    [SIEVE_TO] = "--to",         [SIEVE_RANGE] = "--range",
    [SIEVE_KERNEL] = "--kernel", [SIEVE_EXCLUDE] = "--exclude",
};

static const struct sieve_interval every_number = {NA + 1, INT64_MAX};

static struct sieve *add_sieve(struct filter *filter, enum sieve_key key)
{
    struct sieve *sieve = &filter->sieves[filter->count++];
    sieve->key = key;
    return sieve;
}

static void add_typed(struct sieve *sieve, const char *quote, const char *value)
{
    strbuf_printf(&sieve->typed, "%s%s %s%s%s", sieve->typed.len ? " " : "",
                  option_names[sieve->key], quote, value, quote);
}

/* Reads N, A:B, A: or :B. The interval is empty if B is not above A. */
static bool parse_interval(struct str text, struct sieve_interval *interval)
{
    size_t colon = str_find(text, ":");
    *interval = every_number;
    if (colon == STR_NOT_FOUND) {
        bool is_number = number_parse_int(text, &interval->first);
        interval->last = interval->first;
        return is_number;
    }
    struct str first = str_slice(text, 0, colon), end = str_slice(text, colon + 1, text.len);
    if (first.len && !number_parse_int(first, &interval->first))
        return false;
    if (end.len && !number_parse_int(end, &interval->last))
        return false;
    interval->last -= end.len > 0;
    return first.len || end.len;
}

static bool add_intervals(struct sieve *sieve, const char *value, struct error *err)
{
    const char *option = option_names[sieve->key];
    struct str rest = str_of(value), piece;
    add_typed(sieve, "", value);
    while (str_split(&rest, ',', &piece)) {
        struct sieve_interval interval;
        if (!parse_interval(str_trim(piece), &interval))
            return error_set(err, "%s takes N, A:B, A: or :B, in whole numbers, not \"%s\"", option,
                             value);
        if (interval.last < interval.first)
            return error_set(err,
                             "%s %s can match nothing: A:B ends just before B, so B must be "
                             "above A",
                             option, value);
        ARRAY_PUSH(&sieve->intervals, interval);
    }
    return true;
}

static bool add_numbers(struct filter *filter, enum sieve_key key, const struct cli_list *values,
                        struct error *err)
{
    struct sieve *sieve = values->count ? add_sieve(filter, key) : NULL;
    for (size_t i = 0; i < values->count; i++)
        if (!add_intervals(sieve, values->items[i], err))
            return false;
    return true;
}

static bool add_expressions(struct filter *filter, enum sieve_key key,
                            const struct cli_list *values, struct error *err)
{
    struct sieve *sieve = values->count ? add_sieve(filter, key) : NULL;
    for (size_t i = 0; i < values->count; i++) {
        struct pattern *pattern = pattern_compile(values->items[i], option_names[key], err);
        if (!pattern)
            return false;
        add_typed(sieve, "'", values->items[i]);
        ARRAY_PUSH(&sieve->expressions, (struct sieve_expression){values->items[i], pattern});
    }
    return true;
}

static bool parse_time(const char *value, int64_t *ns)
{
    static const struct {
        const char *suffix;
        int decimals;
    } units[] = {{"ns", 0}, {"us", 3}, {"µs", 3}, {"ms", 6}, {"s", 9}, {"", 3}};
    struct str text = str_trim(str_of(value));
    size_t unit = 0;
    while (!str_ends(text, units[unit].suffix))
        unit++;
    text.len -= strlen(units[unit].suffix);
    return number_parse_fixed(str_trim(text), units[unit].decimals, ns);
}

static bool add_time(struct filter *filter, enum sieve_key key, const char *value, int64_t *ns,
                     struct error *err)
{
    if (!value)
        return true;
    if (!parse_time(value, ns))
        return error_set(err, "%s takes microseconds, or a time such as 2.5ms or 1s, not \"%s\"",
                         option_names[key], value);
    struct sieve *sieve = add_sieve(filter, key);
    add_typed(sieve, "", value);
    ARRAY_PUSH(&sieve->intervals, key == SIEVE_FROM ? (struct sieve_interval){*ns, INT64_MAX}
                                                    : (struct sieve_interval){NA + 1, *ns - 1});
    return true;
}

static bool add_times(struct filter *filter, const char *from, const char *to, struct error *err)
{
    int64_t from_ns = NA, to_ns = INT64_MAX;
    if (!add_time(filter, SIEVE_FROM, from, &from_ns, err) ||
        !add_time(filter, SIEVE_TO, to, &to_ns, err))
        return false;
    if (from && to && to_ns <= from_ns)
        return error_set(err, "--from %s --to %s can match nothing: --to must be the later", from,
                         to);
    return true;
}

static bool add_sieves(struct filter *filter, const struct filter_options *options,
                       struct error *err)
{
    if (!add_numbers(filter, SIEVE_DEVICE, &options->device, err) ||
        !add_numbers(filter, SIEVE_STREAM, &options->stream, err))
        return false;
    if (options->whole_steps) {
        struct sieve *sieve = add_sieve(filter, SIEVE_WHOLE_STEPS);
        strbuf_add_cstr(&sieve->typed, option_names[SIEVE_WHOLE_STEPS]);
        ARRAY_PUSH(&sieve->intervals, every_number);
    }
    return add_numbers(filter, SIEVE_STEP, &options->step, err) &&
           add_numbers(filter, SIEVE_DISPATCH, &options->dispatch, err) &&
           add_times(filter, options->from, options->to, err) &&
           add_expressions(filter, SIEVE_RANGE, &options->range, err) &&
           add_expressions(filter, SIEVE_KERNEL, &options->kernel, err) &&
           add_expressions(filter, SIEVE_EXCLUDE, &options->exclude, err);
}

struct filter *filter_new(const struct filter_options *options, struct error *err)
{
    struct filter *filter = NEW(struct filter, 1);
    if (add_sieves(filter, options, err))
        return filter;
    filter_free(filter);
    return NULL;
}

bool filter_is_active(const struct filter *filter)
{
    return filter->count > 0;
}

static bool holds_number(struct sieve *sieve, int64_t value)
{
    for (size_t i = 0; i < sieve->intervals.count; i++)
        if (value >= sieve->intervals.items[i].first && value <= sieve->intervals.items[i].last)
            return true;
    if (!sieve->passed)
        number_set_add(&sieve->refused, value);
    return false;
}

/* A name pasted from a table is full of ( * and [, so an expression also matches as plain text. */
static bool matches_any(const struct sieve *sieve, struct str text)
{
    for (size_t i = 0; i < sieve->expressions.count; i++) {
        const struct sieve_expression *expression = &sieve->expressions.items[i];
        if (str_has(text, expression->text) || pattern_search(expression->pattern, text, NULL))
            return true;
    }
    return false;
}

/* A short name must be given whole: its words, such as "gemm", need not be in the kernel's name. */
static bool has_short_name(const struct sieve *sieve, struct str name)
{
    struct strbuf demangled = {0}, short_name = {0};
    struct kernel_rules *rules = kernel_rules_load(NULL, NULL);
    kernel_demangle(&demangled, name);
    kernel_short_name(&short_name, rules, strbuf_str(&demangled));
    bool found = false;
    for (size_t i = 0; i < sieve->expressions.count; i++)
        found = found || str_is(strbuf_str(&short_name), sieve->expressions.items[i].text);
    kernel_rules_free(rules);
    strbuf_free(&demangled);
    strbuf_free(&short_name);
    return found;
}

static bool matches_text(struct sieve *sieve, struct str text)
{
    uint32_t id = intern_add(&sieve->texts, text);
    if (id == sieve->text_matches.count)
        ARRAY_PUSH(&sieve->text_matches, matches_any(sieve, text) || (sieve->key != SIEVE_RANGE &&
                                                                      has_short_name(sieve, text)));
    return sieve->text_matches.items[id];
}

static bool passes(struct sieve *sieve, const struct filter_item *item)
{
    switch (sieve->key) {
    case SIEVE_DEVICE:
        return holds_number(sieve, item->device);
    case SIEVE_STREAM:
        return holds_number(sieve, item->stream);
    case SIEVE_WHOLE_STEPS:
    case SIEVE_STEP:
        return holds_number(sieve, item->step);
    case SIEVE_DISPATCH:
        return holds_number(sieve, item->dispatch);
    case SIEVE_FROM:
    case SIEVE_TO:
        return holds_number(sieve, item->start_ns);
    case SIEVE_RANGE:
        return matches_text(sieve, item->range);
    case SIEVE_KERNEL:
        return matches_text(sieve, item->name);
    default:
        return !matches_text(sieve, item->name);
    }
}

bool filter_keeps(struct filter *filter, const struct filter_item *item)
{
    for (size_t i = 0; i < filter->count; i++) {
        struct sieve *sieve = &filter->sieves[i];
        sieve->reached++;
        if (!passes(sieve, item))
            return false;
        sieve->passed++;
    }
    return true;
}

static void free_sieve(struct sieve *sieve)
{
    for (size_t i = 0; i < sieve->expressions.count; i++)
        pattern_free(sieve->expressions.items[i].pattern);
    strbuf_free(&sieve->typed);
    free(sieve->intervals.items);
    number_set_free(&sieve->refused);
    free(sieve->expressions.items);
    intern_free(&sieve->texts);
    free(sieve->text_matches.items);
}

void filter_free(struct filter *filter)
{
    for (size_t i = 0; filter && i < filter->count; i++)
        free_sieve(&filter->sieves[i]);
    free(filter);
}
