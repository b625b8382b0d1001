/* What to say when a filter keeps nothing: the option at fault, and what it could have matched. */
#include "base/sort.h"
#include "base/utf8.h"
#include "trace/select/clause.h"

enum { MAX_TEXTS_SHOWN = 3, SHOWN_BYTES = 100 };

/* Opens a list of all that there was to choose from. */
static void open_list(struct strbuf *out, const struct clause *clause, size_t count)
{
    const struct clause_words *words = &clause_words[clause->key];
    if (count == 0)
        strbuf_printf(out, "no %s is recorded", words->one);
    else if (count == 1)
        strbuf_printf(out, "the only %s is ", words->one);
    else
        strbuf_printf(out, "the %s are ", words->several);
}

static void add_starts(struct strbuf *out, const struct clause *clause)
{
    char first[NUMBER_MAX_LEN], last[NUMBER_MAX_LEN];
    int first_len = (int)number_format(first, clause->refused.least, 3);
    int last_len = (int)number_format(last, clause->refused.greatest, 3);
    strbuf_printf(out, "start_us runs from %.*s to %.*s", first_len, first, last_len, last);
}

struct near_text {
    size_t distance;
    struct str text;
};

static int compare_nearness(const void *left, const void *right)
{
    const struct near_text *a = left, *b = right;
    int order = ORDER(a->distance, b->distance);
    order = order ? order : ORDER(a->text.len, b->text.len);
    return order ? order : str_compare(a->text, b->text);
}

static void add_quoted(struct strbuf *out, struct str text)
{
    struct str shown = utf8_clip(text, SHOWN_BYTES);
    strbuf_printf(out, "\"%.*s%s\"", STR_ARG(shown), shown.len < text.len ? "..." : "");
}

static void add_nearest(struct strbuf *out, const struct clause *clause)
{
    struct str word = str_of(clause->expressions.items[0].text);
    struct near_text *texts = NEW(struct near_text, intern_count(&clause->texts));
    size_t count = 0;
    for (uint32_t id = 0; id < intern_count(&clause->texts); id++) {
        struct str text = intern_text(&clause->texts, id);
        if (text.len)
            texts[count++] = (struct near_text){str_distance_within(word, text), text};
    }
    qsort(texts, count, sizeof *texts, compare_nearness);
    if (count > MAX_TEXTS_SHOWN)
        strbuf_printf(out, "the nearest of %zu %s are ", count, clause_words[clause->key].several);
    else
        open_list(out, clause, count);
    for (size_t i = 0; i < count && i < MAX_TEXTS_SHOWN; i++) {
        strbuf_add_cstr(out, i ? ", " : "");
        add_quoted(out, texts[i].text);
    }
    if (count && !texts[0].distance && word.len <= STR_MAX_WORD_BYTES)
        strbuf_add_cstr(out, "; case matters");
    free(texts);
}

static void add_kernel_hint(struct strbuf *out, struct str word)
{
    int64_t number;
    if (number_parse_int(word, &number))
        strbuf_add_cstr(out, "; --dispatch chooses by number");
    else if (str_has(word, "*") && !str_has(word, ".*"))
        strbuf_add_cstr(out, "; in a regular expression, .* stands for any text");
}

static void add_what_there_is(struct strbuf *out, const struct clause *clause)
{
    if (clause->key == CLAUSE_EXCLUDE) {
        strbuf_add_cstr(out, "it matches every name; narrow it with ^ and $");
    } else if (clause->key == CLAUSE_FROM || clause->key == CLAUSE_TO) {
        add_starts(out, clause);
    } else if (clause->expressions.count > 0) {
        add_nearest(out, clause);
    } else {
        open_list(out, clause, clause->refused.values.count);
        number_set_describe(out, &clause->refused);
    }
    if (clause->key == CLAUSE_KERNEL)
        add_kernel_hint(out, str_of(clause->expressions.items[0].text));
}

bool filter_fail_empty(const struct filter *filter, const char *input, struct error *err)
{
    const struct clause *clause = filter->clauses;
    struct strbuf earlier = {0}, holds = {0};
    for (; clause->passed && clause + 1 < filter->clauses + filter->count; clause++)
        if (clause->passed < clause->reached)
            strbuf_printf(&earlier, "%s %s", earlier.len ? "" : " left by", clause->typed.ptr);
    add_what_there_is(&holds, clause);
    if (clause->reached == 1)
        error_negative(err, "%s: %s drops the one launch%s; %s", input, clause->typed.ptr,
                       strbuf_str(&earlier).ptr, holds.ptr);
    else
        error_negative(err, "%s: %s keeps none of the %zu launches%s; %s", input, clause->typed.ptr,
                       clause->reached, strbuf_str(&earlier).ptr, holds.ptr);
    strbuf_free(&earlier);
    strbuf_free(&holds);
    return false;
}
