/* Each record is read in the cheapest way that works:
 *
 * 1. One that the caller does not want needs only its end, which the vector scan finds.
 * 2. One that differs from an earlier record in its values alone is parsed by comparing the two
 *    (stencil.c), with no scan.
 * 3. Any other goes to the quick parser (quick.c), or to yajl if it has escapes.
 * 4. One that is damaged or very long is first rewritten as valid JSON (mend.c), for yajl.
 *
 * The levels around the records are few, and are walked a byte at a time. */
#include "json/stream.h"

#include <inttypes.h>

#include "json/mend.h"
#include "json/openings.h"
#include "json/stencil.h"
#include "json/tree.h"
#include "json/window.h"

enum {
    END_OF_INPUT = -1,
    LOOKAHEAD_BYTES = 256, /* holds any key that matters, and the space before it */
};

struct json {
    struct window window;
    scan_function *scanner; /* NULL leaves all to the mender and yajl */
    const char *name;
    struct error *err;
    struct json_damage damage;

    char open[JSON_MAX_DEPTH]; /* the bracket or brace of each level that was entered */
    size_t depth;
    bool pending;      /* the window is at a value that nobody has taken */
    bool pending_item; /* and json_next_item found it, so it may yet be sought as a record */
    enum { NOT_SCANNED, SCANNED_VALID, SCANNED_UNSURE } scanned;
    size_t valid_len; /* of a valid one, with the comma and the space that follow it */
    const struct json_value *stencilled; /* the pending value, if a stencil has parsed it */
    bool after_loss;                     /* so that one stretch of damage is counted once */

    struct strbuf key, record_key, mended;
    struct openings unwanted;
    struct stencils stencils;
    struct json_tree tree;
    struct scan scan;
};

static bool in_object(const struct json *json)
{
    return json->depth > 0 && json->open[json->depth - 1] == '{';
}

static void note_loss(struct json *json)
{
    if (!json->after_loss && json->damage.lost_count++ == 0)
        json->damage.lost_byte = json_offset(json);
    json->after_loss = true;
}

static void refuse(struct json *json, const char *what, int limit, const char *unit)
{
    error_set(json->err,
              "%s: byte %" PRIu64 ": %s more than %d %s, which no profiler writes; "
              "check that this is a trace, and that it was copied whole",
              json->name, json_offset(json), what, limit, unit);
}

/* Moves past space, and with `commas` past those too. Returns the byte that comes next. A failure,
 * also one of the caller's, ends the input. */
static inline int peek(struct json *json, bool commas)
{
    struct window *window = &json->window;
    if (json->err->status == STATUS_ERROR)
        return END_OF_INPUT;
    if (*window->at == '{')
        return '{';
    for (;;) {
        const char *at = window->at;
        while (char_is_space(*at) || (commas && *at == ','))
            at++;
        window->at = at;
        if (at < window->end)
            return (unsigned char)*at;
        if (window->ended)
            return END_OF_INPUT;
        window_fill(window, 1);
    }
}

static void consume(struct json *json, size_t len)
{
    json->window.at += len;
    json->pending = json->pending_item = false;
    json->scanned = NOT_SCANNED;
    json->stencilled = NULL;
}

static void consume_valid(struct json *json)
{
    consume(json, json->valid_len);
    json->after_loss = false;
}

/* Whether the next record or key follows the brace that the scan found. If not, the brace may be
 * part of a name with bare quotes, which the mender is better able to tell. */
static inline bool ends_record(struct json *json)
{
    if (window_text(&json->window).len < json->scan.len + LOOKAHEAD_BYTES)
        window_fill(&json->window, json->scan.len + LOOKAHEAD_BYTES);
    const char *at = json->window.at + json->scan.len, *limit = at + LOOKAHEAD_BYTES - 1;
    while (at < limit && (*at == ',' || char_is_space(*at)))
        at++;
    json->valid_len = (size_t)(at - json->window.at);
    if (in_object(json))
        return *at == '"';
    return *at == '{';
}

/* Whether the next value is an object whose end the scan has found. */
static inline bool scan_pending(struct json *json)
{
    while (json->scanned == NOT_SCANNED) {
        struct str text = window_text(&json->window);
        enum scan_result result = json->scanner && *text.ptr == '{'
                                      ? json->scanner(text.ptr, text.len, &json->scan)
                                      : SCAN_UNSURE;
        if (result == SCAN_SHORT && !json->window.ended)
            window_fill(&json->window, text.len + 1);
        else
            json->scanned =
                result == SCAN_FOUND && ends_record(json) ? SCANNED_VALID : SCANNED_UNSURE;
    }
    return json->scanned == SCANNED_VALID;
}

/* The tree points into the window, so a record is left to the scan if more must be read. */
static void try_stencils(struct json *json)
{
    struct str text = window_text(&json->window);
    const struct json_value *tree = stencils_parse(&json->stencils, text.ptr, &json->scan.len);
    if (tree && json->scan.len + LOOKAHEAD_BYTES <= MIN(text.len, SCAN_MAX_BYTES) &&
        ends_record(json)) {
        json->stencilled = tree;
        json->scanned = SCANNED_VALID;
    }
}

static const struct json_value *parse_valid(struct json *json)
{
    if (json->stencilled)
        return json->stencilled;
    struct str text = {json->window.at, json->scan.len};
    const struct json_value *tree = tree_parse_quickly(&json->tree, text.ptr, &json->scan);
    if (!tree)
        return tree_parse(&json->tree, text);
    stencils_learn(&json->stencils, text, tree);
    return tree;
}

/* Mends the next value, reading on as far as that needs, but not past `limit` bytes. */
static enum mend_result mend_pending(struct json *json, size_t limit, size_t *len)
{
    for (;;) {
        struct mend_input input = {window_text(&json->window), json->window.ended, in_object(json),
                                   strbuf_str(&json->record_key)};
        enum mend_result result = mend_value(&input, &json->mended, len);
        if (result != MEND_SHORT || input.final || input.text.len > limit)
            return result;
        window_fill(&json->window, MIN(2 * input.text.len, limit) + 1);
    }
}

/* Moves past the next value, and returns whether json->mended holds it. */
static bool mend_and_consume(struct json *json)
{
    size_t len;
    bool record = *json->window.at == '{' && !in_object(json);
    enum mend_result result = mend_pending(json, JSON_MAX_RECORD_BYTES, &len);
    if (result == MEND_TOO_DEEP || len > JSON_MAX_RECORD_BYTES) {
        if (result == MEND_TOO_DEEP)
            refuse(json, "values are nested", JSON_MAX_DEPTH, "deep");
        else
            refuse(json, "one event takes", JSON_MAX_RECORD_BYTES >> 20, "MiB");
        len = 0;
    } else if (result == MEND_SHORT) {
        json->damage.cut = true;
        json->damage.cut_in_record = record;
    } else if (result == MEND_BROKEN) {
        json->after_loss &=
            !mend_opens_record(str_slice(window_text(&json->window), 0, LOOKAHEAD_BYTES),
                               strbuf_str(&json->record_key));
        note_loss(json);
    }
    consume(json, len);
    return result == MEND_WHOLE && json->err->status != STATUS_ERROR;
}

const struct json_value *json_take(struct json *json)
{
    const struct json_value *value = NULL;
    if (!json->pending)
        return &json_absent;
    if (scan_pending(json) && (value = parse_valid(json)))
        consume_valid(json);
    if (!value && mend_and_consume(json)) {
        value = tree_parse(&json->tree, strbuf_str(&json->mended));
        if (json->tree.values.count == JSON_MAX_RECORD_VALUES)
            refuse(json, "one event holds", JSON_MAX_RECORD_VALUES, "values");
        else if (!value)
            note_loss(json);
    }
    json->after_loss &= !value;
    return value ? value : &json_absent;
}

/* For a string too long to mend, such as the system's trace that Chrome's format may carry. */
static void skip_long_string(struct json *json)
{
    struct window *window = &json->window;
    consume(json, 1);
    for (bool escaped = false;; window->at++) {
        if (window->at == window->end)
            window_fill(window, 1);
        if (window->at == window->end)
            return;
        if (*window->at == '"' && !escaped)
            break;
        escaped = !escaped && *window->at == '\\';
    }
    window->at++;
}

static void skip_unscanned(struct json *json)
{
    struct str key;
    size_t len;
    char first = *json->window.at;
    bool record = first == '{' && json->depth > 0 && !in_object(json);
    if (!record && json_enter(json, JSON_OBJECT)) {
        while (json_next_key(json, &key))
            continue;
    } else if (json_enter(json, JSON_ARRAY)) {
        while (json_next_item(json))
            continue;
    } else if (first == '"' && mend_pending(json, SCAN_MAX_BYTES, &len) == MEND_SHORT &&
               len > SCAN_MAX_BYTES) {
        skip_long_string(json);
    } else if (json->pending && mend_and_consume(json)) {
        json->after_loss = false;
    }
}

static inline void skip_pending(struct json *json)
{
    if (!json->pending)
        return;
    if (scan_pending(json))
        consume_valid(json);
    else
        skip_unscanned(json);
}

bool json_enter(struct json *json, enum json_type type)
{
    if (json->depth == 0 && !json->pending)
        json_next_item(json);
    char opener = type == JSON_OBJECT ? '{' : '[';
    if (!json->pending || *json->window.at != opener)
        return false;
    if (json->depth == JSON_MAX_DEPTH) {
        refuse(json, "values are nested", JSON_MAX_DEPTH, "deep");
        consume(json, 0);
        return false;
    }
    json->open[json->depth++] = opener;
    strbuf_set_len(&json->record_key, 0);
    consume(json, 1);
    return true;
}

/* Steps out at `c`, which ends the level or the input. Chrome's format lets a bare array stay
 * open. */
static bool leave(struct json *json, int c)
{
    if (json->depth == 0)
        return false;
    bool own = c == (in_object(json) ? '}' : ']');
    json->window.at += own;
    if (c == END_OF_INPUT)
        json->damage.cut |= json->depth > 1 || in_object(json);
    else if (!own)
        note_loss(json);
    json->depth--;
    return false;
}

/* Takes what stands before the next colon as the key, if that is near. */
static bool take_key(struct json *json)
{
    struct str text = str_slice(json_ahead(json, SCAN_MAX_BYTES), 0, SCAN_MAX_BYTES);
    size_t start = *text.ptr == '"', end = start;
    while (end < text.len && text.ptr[end] != '"' && (start || !strchr(":,{}[]", text.ptr[end])))
        end += text.ptr[end] == '\\' ? 2 : 1;
    size_t colon = end + (end < text.len && text.ptr[end] == '"');
    while (colon < text.len && char_is_space(text.ptr[colon]))
        colon++;
    if (colon >= text.len || text.ptr[colon] != ':') {
        json->window.at += MIN(MAX(end, 1), text.len);
        return false;
    }
    strbuf_set_len(&json->key, 0);
    strbuf_add(&json->key, str_slice(text, start, end));
    json->window.at += colon + 1;
    return true;
}

bool json_next_key(struct json *json, struct str *key)
{
    skip_pending(json);
    int c;
    do {
        c = peek(json, true);
        if (c == END_OF_INPUT || c == '}' || c == '{')
            return leave(json, c);
    } while (!take_key(json));
    c = peek(json, false);
    json->pending = c != END_OF_INPUT && c != ',' && c != '}' && c != ']';
    *key = strbuf_str(&json->key);
    return true;
}

bool json_next_item(struct json *json)
{
    skip_pending(json);
    int c;
    while (((c = peek(json, true)) == '}' || c == ']' || c == '\0') && json->depth == 0)
        json->window.at++;
    if (c == END_OF_INPUT || c == '}' || c == ']')
        return leave(json, c);
    json->pending = json->pending_item = true;
    return true;
}

/* Passes over what is no record, up to where one opens. A brace alone may be that of its args. */
static void skip_junk(struct json *json)
{
    struct window *window = &json->window;
    if (*window->at != '\0')
        note_loss(json);
    for (; window->at < window->end || json_ahead(json, 1).len > 0; window->at++) {
        if (*window->at != '{') {
            if (*window->at != '\0')
                note_loss(json);
            continue;
        }
        struct str ahead = str_slice(json_ahead(json, LOOKAHEAD_BYTES), 0, LOOKAHEAD_BYTES);
        if (json->record_key.len == 0 || mend_opens_record(ahead, strbuf_str(&json->record_key))) {
            note_loss(json);
            return;
        }
    }
}

/* Whether the bracket that comes next is a stray one, with more records behind it. */
static bool is_stray_closer(struct json *json)
{
    struct str ahead = str_slice(json_ahead(json, LOOKAHEAD_BYTES), 1, LOOKAHEAD_BYTES);
    while (ahead.len > 0 && (*ahead.ptr == ',' || char_is_space(*ahead.ptr)))
        ahead = str_slice(ahead, 1, ahead.len);
    return json->depth == 0 || (json->record_key.len > 0 &&
                                str_equal(mend_first_key(ahead), strbuf_str(&json->record_key)));
}

/* Moves to the next brace that opens a record, and returns false at the end. */
static bool find_record(struct json *json)
{
    for (int c; (c = peek(json, true)) != '{';) {
        if (c == END_OF_INPUT || (c == ']' && !is_stray_closer(json)))
            return leave(json, c);
        if (c == ']' || c == '}' || (c == '[' && json->depth == 0))
            json->window.at++;
        else if (c == 'n' && str_starts(json_ahead(json, 4), "null"))
            json->window.at += 4;
        else
            skip_junk(json);
    }
    if (json->record_key.len == 0) {
        struct str ahead = str_slice(json_ahead(json, LOOKAHEAD_BYTES), 0, LOOKAHEAD_BYTES);
        strbuf_add(&json->record_key, mend_first_key(ahead));
    }
    return true;
}

bool json_seek_record(struct json *json)
{
    if (json->pending_item)
        consume(json, 0);
    skip_pending(json);
    while (find_record(json)) {
        json->pending = true;
        if (!openings_match(&json->unwanted, json->window.at)) {
            try_stencils(json);
            return true;
        }
        if (!scan_pending(json))
            return true;
        consume_valid(json);
    }
    return false;
}

void json_pass_over_like(struct json *json, const char *end)
{
    openings_add(&json->unwanted, (struct str){json->window.at, (size_t)(end - json->window.at)});
}

const struct json_value *json_next_record(struct json *json)
{
    while (json_seek_record(json)) {
        const struct json_value *record = json_take(json);
        if (record->type == JSON_OBJECT)
            return record;
    }
    return NULL;
}

size_t json_glance(struct json *json, struct json_value *members, size_t wanted)
{
    if (!json->pending || !scan_pending(json))
        return 0;
    if (json->stencilled)
        return stencils_glance(&json->stencils, json->window.at, members, wanted);
    return tree_glance(json->window.at, &json->scan, members, wanted);
}

struct str json_ahead(struct json *json, size_t wanted)
{
    if (json->stencilled && window_text(&json->window).len < wanted) { /* its bytes will move */
        json->stencilled = NULL;
        json->scanned = NOT_SCANNED;
    }
    window_fill(&json->window, wanted);
    return window_text(&json->window);
}

uint64_t json_offset(const struct json *json)
{
    return window_offset(&json->window);
}

struct json *json_open_path(struct source *source, size_t threads, enum json_path path,
                            size_t chunk_bytes, struct error *err)
{
    struct json *json = NEW(struct json, 1);
    json->name = source_name(source);
    json->err = err;
    if (path != JSON_PATH_YAJL)
        json->scanner = path == JSON_PATH_FASTEST ? scan_fastest() : scan_portable;
    json->window = window_open(source, threads > 1, chunk_bytes);
    return json;
}

struct json *json_open(struct source *source, size_t threads, struct error *err)
{
    return json_open_path(source, threads, JSON_PATH_FASTEST, WINDOW_CHUNK_BYTES, err);
}

struct json_damage json_close(struct json *json)
{
    struct json_damage damage = json->damage;
    damage.total_bytes = json->window.end_offset;
    window_close(&json->window);
    strbuf_free(&json->key);
    strbuf_free(&json->record_key);
    strbuf_free(&json->mended);
    stencils_free(&json->stencils);
    tree_free(&json->tree);
    free(json);
    return damage;
}
