#include "merge/rankset.h"

#include <inttypes.h>

#include "base/number.h"

void rankset_add_span(struct rankset *set, struct rank_span span)
{
    struct rank_span *spans = ARRAY_RESERVE(&set->spans, set->spans.count + 1);
    size_t from = 0, count = set->spans.count;
    while (from < count && spans[from].last < span.first - 1)
        from++;
    size_t to = from;
    for (; to < count && spans[to].first - 1 <= span.last; to++)
        span = (struct rank_span){MIN(span.first, spans[to].first), MAX(span.last, spans[to].last)};
    memmove(&spans[from + 1], &spans[to], (count - to) * sizeof *spans);
    spans[from] = span;
    set->spans.count = count + 1 - (to - from);
}

static bool parse_span(struct str text, struct rank_span *span)
{
    size_t dash = str_find(text, "-");
    struct str last = dash == STR_NOT_FOUND ? text : str_slice(text, dash + 1, text.len);
    return number_parse_int(str_trim(str_slice(text, 0, dash)), &span->first) &&
           number_parse_int(str_trim(last), &span->last) && span->first <= span->last;
}

bool rankset_add_text(struct rankset *set, struct str text)
{
    /* pandas writes 3.0 in a column that has an NA. */
    struct str rest = str_ends(text, ".0") ? str_slice(text, 0, text.len - 2) : text, piece;
    struct rank_span span;
    if (text.len == 0 || (number_parse_int(rest, &span.first) && span.first < 0))
        return true;
    while (str_split(&rest, ',', &piece)) {
        if (!parse_span(piece, &span))
            return false;
        rankset_add_span(set, span);
    }
    return true;
}

void rankset_add_all(struct rankset *set, const struct rankset *more)
{
    for (size_t i = 0; i < more->spans.count; i++)
        rankset_add_span(set, more->spans.items[i]);
}

bool rankset_overlaps(const struct rankset *a, const struct rankset *b)
{
    for (size_t i = 0, j = 0; i < a->spans.count && j < b->spans.count;) {
        if (a->spans.items[i].last < b->spans.items[j].first)
            i++;
        else if (b->spans.items[j].last < a->spans.items[i].first)
            j++;
        else
            return true;
    }
    return false;
}

bool rankset_equal(const struct rankset *a, const struct rankset *b)
{
    size_t count = a->spans.count;
    return count == b->spans.count &&
           (!count || !memcmp(a->spans.items, b->spans.items, count * sizeof *a->spans.items));
}

struct str rankset_format(const struct rankset *set, struct strbuf *out)
{
    strbuf_set_len(out, 0);
    for (size_t i = 0; i < set->spans.count; i++) {
        struct rank_span span = set->spans.items[i];
        strbuf_printf(out, "%s%" PRId64, i ? "," : "", span.first);
        if (span.last > span.first)
            strbuf_printf(out, "-%" PRId64, span.last);
    }
    return strbuf_str(out);
}

void rankset_free(struct rankset *set)
{
    free(set->spans.items);
    *set = (struct rankset){0};
}
