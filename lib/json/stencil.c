/* A stencil is a copy of one record, its tree, and a hole for each string or number that was seen
 * to vary. Another record fits if it has the same bytes between the holes, and a plain string or
 * number in each. Its tree is then the stencil's, with new texts in the holes.
 *
 * A new stencil has no holes. They are cut when a record differs from it in values alone, so what
 * never varies, such as the category, tells the wrong stencil within a few bytes. */
#include "json/stencil.h"

#include "base/lanes.h"

enum {
    MAX_VALUES = 128,
    EAGER_MISSES = 256, /* after so many, the records seem to have no shape in common, */
    MISS_PERIOD = 32,   /* and only one in so many is learnt from */
};

struct hole {
    struct str before; /* the bytes since the last hole */
    struct json_value *value;
};

struct stencil {
    struct strbuf record;
    struct json_value tree[MAX_VALUES];
    struct str texts[MAX_VALUES]; /* of the tree's values, in `record` */
    bool varies[MAX_VALUES];
    struct hole holes[MAX_VALUES]; /* the last has no value, and ends the record */
};

/* Fitting. */

/* Stops at the closing quote, or at what no stencil takes, which then fails the comparison. */
static inline const char *skip_string(const char *at)
{
    uint32_t plain = lanes_bits(lanes_plain(at));
    return plain == LANES_ALL ? lanes_skip_plain(at + LANES) : at + __builtin_ctz(~plain);
}

/* Likewise stops at an exponent, or after 16 digits. Returns NULL for what is no number. */
static inline const char *skip_number(const char *at)
{
    if (*at == '-')
        at++;
    const char *end = lanes_skip_digits(at);
    if (end == at || (*at == '0' && end > at + 1))
        return NULL;
    if (*end != '.')
        return end;
    at = end + 1;
    end = lanes_skip_digits(at);
    return end == at ? NULL : end;
}

/* Returns the end of the record, or NULL. */
static const char *fit(struct stencil *stencil, const char *at)
{
    for (const struct hole *hole = stencil->holes;; hole++) {
        const char *start = lanes_skip_same(at, hole->before);
        if (!start || !hole->value)
            return start;
        at = hole->value->type == JSON_STRING ? skip_string(start) : skip_number(start);
        if (!at)
            return NULL;
        hole->value->text = (struct str){start, (size_t)(at - start)};
    }
}

static void bring_to_front(struct stencils *stencils, size_t index)
{
    struct stencil *stencil = stencils->list[index];
    for (; index > 0; index--)
        stencils->list[index] = stencils->list[index - 1];
    stencils->list[0] = stencil;
}

const struct json_value *stencils_parse(struct stencils *stencils, const char *text, size_t *len)
{
    for (size_t i = 0; i < stencils->count; i++) {
        const char *end = fit(stencils->list[i], text);
        if (end) {
            bring_to_front(stencils, i);
            *len = (size_t)(end - text);
            return stencils->list[0]->tree;
        }
    }
    return NULL;
}

/* A text outside the holes points into the stencil, and the caller wants its place in the record.
 */
size_t stencils_glance(const struct stencils *stencils, const char *text,
                       struct json_value *members, size_t wanted)
{
    const struct stencil *stencil = stencils->list[0];
    const char *learnt = stencil->record.ptr;
    size_t count = 0;
    for (size_t i = 1; count < wanted && i < stencil->tree->size; i++) {
        struct json_value member = stencil->tree[i];
        if (member.type != JSON_STRING)
            break;
        member.text.ptr = text + (stencil->texts[i].ptr - learnt);
        text = member.text.ptr + member.text.len;
        learnt = stencil->texts[i].ptr + stencil->texts[i].len;
        members[count++] = member;
    }
    return count;
}

/* Learning. */

static bool can_vary(const struct json_value *value)
{
    return value->type == JSON_STRING || value->type == JSON_NUMBER;
}

/* Moves *rest past a text that lies in it, and returns what came before that. */
static struct str take_before(struct str *rest, struct str text)
{
    struct str before = {rest->ptr, (size_t)(text.ptr - rest->ptr)};
    *rest = str_slice(*rest, before.len + text.len, rest->len);
    return before;
}

static bool differs_only_in_values(const struct stencil *stencil, struct str record,
                                   const struct json_value *tree)
{
    struct str learnt = strbuf_str(&stencil->record);
    if (stencil->tree->size != tree->size)
        return false;
    for (size_t i = 0; i < tree->size; i++)
        if (stencil->tree[i].type != tree[i].type ||
            (can_vary(&tree[i]) && !str_equal(take_before(&learnt, stencil->texts[i]),
                                              take_before(&record, tree[i].text))))
            return false;
    return str_equal(learnt, record);
}

static void cut_holes(struct stencil *stencil, const struct json_value *tree)
{
    struct str rest = strbuf_str(&stencil->record);
    struct hole *hole = stencil->holes;
    for (size_t i = 0; i < tree->size; i++) {
        stencil->varies[i] |= !str_equal(stencil->texts[i], tree[i].text);
        if (stencil->varies[i])
            *hole++ = (struct hole){take_before(&rest, stencil->texts[i]), &stencil->tree[i]};
    }
    *hole = (struct hole){rest, NULL};
}

static struct str moved(struct str text, const char *from, const char *to)
{
    return text.ptr ? (struct str){to + (text.ptr - from), text.len} : (struct str){0};
}

static void copy_record(struct stencil *stencil, struct str record, const struct json_value *tree)
{
    strbuf_set_len(&stencil->record, 0);
    strbuf_add(&stencil->record, record);
    strbuf_pad(&stencil->record, LANES);
    for (size_t i = 0; i < tree->size; i++) {
        struct json_value *value = &stencil->tree[i];
        *value = tree[i];
        value->key = moved(value->key, record.ptr, stencil->record.ptr);
        value->text = stencil->texts[i] = moved(value->text, record.ptr, stencil->record.ptr);
        stencil->varies[i] = false;
    }
}

static bool has_controls(struct str text)
{
    for (size_t i = 0; i < text.len; i++)
        if ((unsigned char)text.ptr[i] < ' ')
            return true;
    return false;
}

/* Lists of lists, such as an operator's shapes, are seldom alike twice in a row. Controls would let
 * a stencil fit what is not JSON, or the zeros after the text. */
static bool is_worth_learning(const struct json_value *tree)
{
    if (tree->size > MAX_VALUES)
        return false;
    for (const struct json_value *value = tree; value < tree + tree->size; value++)
        if (has_controls(value->key) || has_controls(value->text) ||
            (value->type == JSON_ARRAY && value->size > 1 && value[1].type == JSON_ARRAY))
            return false;
    return true;
}

void stencils_learn(struct stencils *stencils, struct str record, const struct json_value *tree)
{
    bool is_due = stencils->misses < EAGER_MISSES || stencils->misses % MISS_PERIOD == 0;
    stencils->misses++;
    if (!is_due || !is_worth_learning(tree))
        return;
    size_t i = 0;
    while (i < stencils->count && !differs_only_in_values(stencils->list[i], record, tree))
        i++;
    if (i == stencils->count) {
        if (stencils->count < STENCILS_MAX)
            stencils->list[stencils->count++] = NEW(struct stencil, 1);
        i = stencils->count - 1;
        copy_record(stencils->list[i], record, tree);
    }
    cut_holes(stencils->list[i], tree);
    bring_to_front(stencils, i);
}

void stencils_free(struct stencils *stencils)
{
    for (size_t i = 0; i < stencils->count; i++) {
        strbuf_free(&stencils->list[i]->record);
        free(stencils->list[i]);
    }
}
