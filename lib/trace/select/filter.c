/* A filter is a list of clauses, one for each option given. Each counts what reached it and what
 * passed, and notes the values it refused until one passes, so that the first clause to pass
 * nothing can say what there was to choose from. */
#include "trace/select/filter.h"

#include "kernel/demangle.h"
#include "kernel/kernel.h"
#include "trace/select/clause.h"

const struct clause_words clause_words[CLAUSE_KEY_COUNT] = {
    [CLAUSE_DEVICE] = {"--device", "device", "devices"},
    [CLAUSE_STREAM] = {"--stream", "stream", "streams"},
    [CLAUSE_WHOLE_STEPS] = {"--whole-steps", "step", "steps"},
    [CLAUSE_STEP] = {"--step", "step", "steps"},
    [CLAUSE_DISPATCH] = {"--dispatch", "dispatch", "dispatches"},
    [CLAUSE_FROM] = {"--from", "start", "starts"},
    [CLAUSE_TO] = {"--to", "start", "starts"},
    [CLAUSE_RANGE] = {"--range", "range", "ranges"},
    [CLAUSE_KERNEL] = {"--kernel", "name", "names"},
    [CLAUSE_EXCLUDE] = {"--exclude", "name", "names"},
};

static const struct clause_interval every_number = {NA + 1, INT64_MAX};

static struct clause *add_clause(struct filter *filter, enum clause_key key)
{
    struct clause *clause = &filter->clauses[filter->count++];
    clause->key = key;
    return clause;
}

static void add_typed(struct clause *clause, const char *quote, const char *value)
{
    strbuf_printf(&clause->typed, "%s%s %s%s%s", clause->typed.len ? " " : "",
                  clause_words[clause->key].option, quote, value, quote);
}

/* Reads N, A:B, A: or :B. The interval is empty if B is not above A. */
static bool parse_interval(struct str text, struct clause_interval *interval)
{
    *interval = every_number;
    if (!str_has(text, ":")) {
        bool is_number = number_parse_int(text, &interval->first);
        interval->last = interval->first;
        return is_number;
    }
    struct str first = str_before(text, ":"), end = str_after(text, ":");
    if (first.len && !number_parse_int(first, &interval->first))
        return false;
    if (end.len && !number_parse_int(end, &interval->last))
        return false;
    interval->last -= end.len > 0;
    return first.len || end.len;
}

static bool add_intervals(struct clause *clause, const char *value, struct error *err)
{
    const char *option = clause_words[clause->key].option;
    struct str rest = str_of(value), piece;
    add_typed(clause, "", value);
    while (str_split(&rest, ',', &piece)) {
        struct clause_interval interval;
        if (!parse_interval(str_trim(piece), &interval))
            return error_set(err, "%s takes N, A:B, A: or :B, in whole numbers, not \"%s\"", option,
                             value);
        if (interval.last < interval.first)
            return error_set(err,
                             "%s %s can match nothing: A:B ends just before B, so B must be "
                             "above A",
                             option, value);
        ARRAY_PUSH(&clause->intervals, interval);
    }
    return true;
}

static bool add_numbers(struct filter *filter, enum clause_key key, const struct cli_list *values,
                        struct error *err)
{
    struct clause *clause = values->count ? add_clause(filter, key) : NULL;
    for (size_t i = 0; i < values->count; i++)
        if (!add_intervals(clause, values->items[i], err))
            return false;
    return true;
}

static bool add_expressions(struct filter *filter, enum clause_key key,
                            const struct cli_list *values, struct error *err)
{
    struct clause *clause = values->count ? add_clause(filter, key) : NULL;
    for (size_t i = 0; i < values->count; i++) {
        struct pattern *pattern = pattern_compile(values->items[i], clause_words[key].option, err);
        if (!pattern)
            return false;
        add_typed(clause, "'", values->items[i]);
        ARRAY_PUSH(&clause->expressions, (struct clause_expression){values->items[i], pattern});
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

static bool add_time(struct filter *filter, enum clause_key key, const char *value, int64_t *ns,
                     struct error *err)
{
    if (!value)
        return true;
    if (!parse_time(value, ns))
        return error_set(err, "%s takes microseconds, or a time such as 2.5ms or 1s, not \"%s\"",
                         clause_words[key].option, value);
    struct clause *clause = add_clause(filter, key);
    add_typed(clause, "", value);
    ARRAY_PUSH(&clause->intervals, key == CLAUSE_FROM ? (struct clause_interval){*ns, INT64_MAX}
                                                      : (struct clause_interval){NA + 1, *ns - 1});
    return true;
}

static bool add_times(struct filter *filter, const char *from, const char *to, struct error *err)
{
    int64_t from_ns = NA, to_ns = INT64_MAX;
    if (!add_time(filter, CLAUSE_FROM, from, &from_ns, err) ||
        !add_time(filter, CLAUSE_TO, to, &to_ns, err))
        return false;
    if (from && to && to_ns <= from_ns)
        return error_set(err, "--from %s --to %s can match nothing: --to must be the later", from,
                         to);
    return true;
}

static bool add_clauses(struct filter *filter, const struct filter_options *options,
                        struct error *err)
{
    if (!add_numbers(filter, CLAUSE_DEVICE, &options->device, err) ||
        !add_numbers(filter, CLAUSE_STREAM, &options->stream, err))
        return false;
    if (options->whole_steps) {
        struct clause *clause = add_clause(filter, CLAUSE_WHOLE_STEPS);
        strbuf_add_cstr(&clause->typed, clause_words[CLAUSE_WHOLE_STEPS].option);
        ARRAY_PUSH(&clause->intervals, every_number);
    }
    return add_numbers(filter, CLAUSE_STEP, &options->step, err) &&
           add_numbers(filter, CLAUSE_DISPATCH, &options->dispatch, err) &&
           add_times(filter, options->from, options->to, err) &&
           add_expressions(filter, CLAUSE_RANGE, &options->range, err) &&
           add_expressions(filter, CLAUSE_KERNEL, &options->kernel, err) &&
           add_expressions(filter, CLAUSE_EXCLUDE, &options->exclude, err);
}

struct filter *filter_new(const struct filter_options *options, struct error *err)
{
    struct filter *filter = NEW(struct filter, 1);
    filter->rules = kernel_rules_load(options->rules, err);
    if (filter->rules && add_clauses(filter, options, err))
        return filter;
    filter_free(filter);
    return NULL;
}

bool filter_is_active(const struct filter *filter)
{
    return filter->count > 0;
}

static bool holds_number(struct clause *clause, int64_t value)
{
    for (size_t i = 0; i < clause->intervals.count; i++)
        if (value >= clause->intervals.items[i].first && value <= clause->intervals.items[i].last)
            return true;
    if (!clause->passed)
        number_set_add(&clause->refused, value);
    return false;
}

/* A name pasted from a table is full of ( * and [, so an expression also matches as plain text. */
static bool matches_any(const struct clause *clause, struct str text)
{
    for (size_t i = 0; i < clause->expressions.count; i++) {
        const struct clause_expression *expression = &clause->expressions.items[i];
        if (str_has(text, expression->text) || pattern_search(expression->pattern, text, NULL))
            return true;
    }
    return false;
}

/* A short name must be given whole: its words, such as "gemm", need not be in the kernel's name. */
static bool has_short_name(const struct clause *clause, const struct kernel_rules *rules,
                           struct str name)
{
    struct strbuf demangled = {0}, short_name = {0};
    kernel_demangle(&demangled, name);
    kernel_short_name(&short_name, rules, strbuf_str(&demangled));
    bool found = false;
    for (size_t i = 0; i < clause->expressions.count; i++)
        found = found || str_is(strbuf_str(&short_name), clause->expressions.items[i].text);
    strbuf_free(&demangled);
    strbuf_free(&short_name);
    return found;
}

static bool matches_text(struct clause *clause, const struct kernel_rules *rules, struct str text)
{
    uint32_t id = intern_add(&clause->texts, text);
    if (id == clause->text_matches.count)
        ARRAY_PUSH(&clause->text_matches,
                   matches_any(clause, text) ||
                       (clause->key != CLAUSE_RANGE && has_short_name(clause, rules, text)));
    return clause->text_matches.items[id];
}

static bool passes(struct clause *clause, const struct kernel_rules *rules,
                   const struct filter_item *item)
{
    switch (clause->key) {
    case CLAUSE_DEVICE:
        return holds_number(clause, item->device);
    case CLAUSE_STREAM:
        return holds_number(clause, item->stream);
    case CLAUSE_WHOLE_STEPS:
    case CLAUSE_STEP:
        return holds_number(clause, item->step);
    case CLAUSE_DISPATCH:
        return holds_number(clause, item->dispatch);
    case CLAUSE_FROM:
    case CLAUSE_TO:
        return holds_number(clause, item->start_ns);
    case CLAUSE_RANGE:
        return matches_text(clause, rules, item->range);
    case CLAUSE_KERNEL:
        return matches_text(clause, rules, item->name);
    default:
        return !matches_text(clause, rules, item->name);
    }
}

bool filter_keeps(struct filter *filter, const struct filter_item *item)
{
    for (size_t i = 0; i < filter->count; i++) {
        struct clause *clause = &filter->clauses[i];
        clause->reached++;
        if (!passes(clause, filter->rules, item))
            return false;
        clause->passed++;
    }
    return true;
}

static void free_clause(struct clause *clause)
{
    for (size_t i = 0; i < clause->expressions.count; i++)
        pattern_free(clause->expressions.items[i].pattern);
    strbuf_free(&clause->typed);
    free(clause->intervals.items);
    number_set_free(&clause->refused);
    free(clause->expressions.items);
    intern_free(&clause->texts);
    free(clause->text_matches.items);
}

void filter_free(struct filter *filter)
{
    if (!filter)
        return;
    for (size_t i = 0; i < filter->count; i++)
        free_clause(&filter->clauses[i]);
    kernel_rules_free(filter->rules);
    free(filter);
}
