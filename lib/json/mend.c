/* Profilers write JSON with printf, so a name may hold any byte, and a number may be any word.
 * This parser takes such text and writes what was meant.
 *
 * The hard question is where a string ends. A quote ends it only if what follows could follow a
 * value there: in an object, a comma and a key with its colon, or a closing brace that is itself
 * followed by something sensible. Any other quote is text. In valid JSON that rule picks the true
 * quote every time.
 *
 * A record that lacks its end must not take the next with it. So the parser gives up where it
 * sees a brace and the key with which records open, in a place where valid JSON cannot have
 * them. It also gives up at a long run of zeros, which is what a file system leaves of a write that
 * never arrived: what follows belongs to some other record. */
#include "json/mend.h"

#include "json/tree.h"

enum { END_OF_TEXT = -1, HOLE_BYTES = 128 };

struct mender {
    const char *at, *end;
    struct str record_key, own_key;
    struct strbuf *out;
    size_t depth;
    const char *swallowed; /* where the next event starts, if this one turns out to lack its end */
    bool saw_junk, looked_past_end;
};

static int look(struct mender *mender, const char *at)
{
    if (at < mender->end)
        return (unsigned char)*at;
    mender->looked_past_end = true;
    return END_OF_TEXT;
}

static const char *after_space(const struct mender *mender, const char *at)
{
    while (at < mender->end && char_is_space(*at))
        at++;
    return at;
}

static bool is_word_byte(int c)
{
    return char_is_alpha((char)c) || char_is_digit((char)c) || c == '_';
}

/* Reads a key and its colon, and returns what follows, or NULL. Either quote may be missing from
 * a key that is one word; `quoted` asks for both. */
static const char *read_key(struct mender *mender, const char *at, bool quoted, struct str *key)
{
    bool opened = look(mender, at) == '"';
    const char *start = at + opened, *end = start;
    int c;
    if (opened) {
        while ((c = look(mender, end)) != '"' && c != END_OF_TEXT)
            end += c == '\\' && end + 1 < mender->end ? 2 : 1;
        at = c == '"' ? after_space(mender, end + 1) : end;
    }
    if (!opened || look(mender, at) != ':') {
        if (quoted)
            return NULL;
        for (end = start; is_word_byte(c = look(mender, end)) || (c == ' ' && end > start);)
            end++;
        at = end + (c == '"');
        if (end == start || look(mender, at) != ':' || (!opened && c != '"'))
            return NULL;
    }
    *key = (struct str){start, (size_t)(end - start)};
    return at + 1;
}

static struct str first_key(struct mender *mender, const char *at)
{
    struct str key = {0};
    if (look(mender, at) == '{')
        read_key(mender, after_space(mender, at + 1), true, &key);
    return key;
}

static bool opens_record(struct mender *mender, const char *at)
{
    struct str key = first_key(mender, at);
    return key.len > 0 && char_is_alpha(key.ptr[0]) &&
           (str_equal(key, mender->record_key) || str_equal(key, mender->own_key) ||
            str_is(key, "ph") || str_is(key, "schemaVersion") || str_is(key, "traceEvents"));
}

/* Whether the bracket or brace at `at` could close something. */
static bool closes(struct mender *mender, const char *at)
{
    int c;
    while ((c = look(mender, at)) == '}' || c == ']' || c == ' ')
        at++;
    return c < ' ' || c == ',' || c == '{' || c == '[';
}

/* The key that follows a comma at `at`, or a text with a NULL ptr. */
static struct str key_after_comma(struct mender *mender, const char *at, bool quoted)
{
    struct str key = {0};
    if (look(mender, at) != ',')
        return key;
    while (look(mender, at) == ',')
        at = after_space(mender, at + 1);
    read_key(mender, at, quoted, &key);
    return key;
}

static bool is_event_key(struct str key)
{
    static const char *const keys[] = {"ph", "cat", "name", "pid", "tid", "ts", "dur", "args"};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (str_is(key, keys[i]))
            return true;
    return false;
}

struct string_state {
    bool in_object;
    bool bare_quotes, bad_escapes;
    long open_braces;
};

/* Whether the quote just before `after` ends its string. */
static bool ends_string(struct mender *mender, const char *after, const struct string_state *state)
{
    const char *at = after_space(mender, after);
    /* A name may hold an object's text, whose own keys and brace end nothing. */
    bool in_quoted_object = state->bare_quotes && state->open_braces > 0;
    int c = look(mender, at);
    if (c == END_OF_TEXT)
        return true;
    if (c == '}' || c == ']')
        return (c == '}') == state->in_object && closes(mender, at);
    if (!state->in_object)
        return c == ',';
    struct str key = key_after_comma(mender, at, false);
    if (key.ptr)
        return !in_quoted_object || is_event_key(key);
    if (c == ',') {
        at = after_space(mender, at + 1);
        return look(mender, at) == END_OF_TEXT || (look(mender, at) == '}' && closes(mender, at));
    }
    return at > after && read_key(mender, at, true, &key) && is_event_key(key); /* no comma */
}

/* Whether the quote just before `after`, though it follows a backslash, ends a Windows path. */
static bool ends_path(struct mender *mender, const char *after, const struct string_state *state)
{
    const char *at = after_space(mender, after);
    struct str key = key_after_comma(mender, at, true);
    if (state->in_object && key.len > 0 && char_is_alpha(key.ptr[0]))
        return true;
    bool ends_line = memchr(after, '\n', (size_t)(at - after));
    return (state->bad_escapes || ends_line) && look(mender, at) == '}' && closes(mender, at);
}

static bool is_escape(struct mender *mender, const char *backslash)
{
    int c = look(mender, backslash + 1);
    if (c != 'u')
        return c > 0 && strchr("\"\\/bfnrt", c);
    for (int i = 2; i < 6; i++)
        if ((c = look(mender, backslash + i)) <= 0 || !strchr("0123456789abcdefABCDEF", c))
            return false;
    return true;
}

/* With `literal`, backslashes are text: the writer escaped nothing, so \n in a path is no line
 * feed. */
static void write_string(struct mender *mender, struct str text, bool literal)
{
    strbuf_add_char(mender->out, '"');
    size_t written = 0;
    for (size_t i = 0; i < text.len; i++) {
        unsigned char byte = (unsigned char)text.ptr[i];
        if (byte == '\\' && !literal) {
            i++;
        } else if (byte < ' ' || byte == '"' || byte == '\\') {
            strbuf_add(mender->out, str_slice(text, written, i));
            strbuf_printf(mender->out, byte < ' ' ? "\\u%04x" : "\\%c", byte);
            written = i + 1;
        }
    }
    strbuf_add(mender->out, str_slice(text, written, text.len));
    strbuf_add_char(mender->out, '"');
}

static enum mend_result mend_string(struct mender *mender, bool in_object)
{
    struct string_state state = {.in_object = in_object};
    const char *start = mender->at + 1, *at = start;
    for (int c; (c = look(mender, at)) != '"' || !ends_string(mender, at + 1, &state); at++) {
        if (c == END_OF_TEXT)
            return MEND_SHORT;
        if (c == '{' && mender->depth > 0 && opens_record(mender, at) && at > start) {
            mender->at = at;
            return MEND_BROKEN;
        }
        state.bare_quotes |= c == '"';
        state.open_braces += (c == '{') - (c == '}');
        if (c != '\\')
            continue;
        if (is_escape(mender, at) && !(at[1] == '"' && ends_path(mender, at + 2, &state))) {
            at++;
        } else {
            state.bad_escapes = true;
            if (look(mender, at + 1) == '"') {
                at++;
                break;
            }
        }
    }
    write_string(mender, (struct str){start, (size_t)(at - start)}, state.bad_escapes);
    mender->at = at + 1;
    return MEND_WHOLE;
}

/* A number, true or false stays; any other word, or none, becomes null. In an object, a comma
 * before a digit is a locale's doing and belongs to the word: 4,142 must not be read as 4. */
static void mend_word(struct mender *mender, bool in_object)
{
    const char *start = mender->at, *at = start;
    for (int c; (c = look(mender, at)) != END_OF_TEXT; at++) {
        bool in_number = c == ',' && in_object && char_is_digit((char)look(mender, at + 1));
        if (c != '\0' && strchr(",{}[]\"\n", c) && !in_number)
            break;
    }
    struct str word = str_trim((struct str){start, (size_t)(at - start)});
    bool valid = str_is(word, "true") || str_is(word, "false") ||
                 (word.len > 0 && tree_skip_number(word.ptr) == word.ptr + word.len);
    strbuf_add(mender->out, valid ? word : STR("null"));
    mender->at = at;
}

static enum mend_result mend_any(struct mender *mender, bool in_object);

static void separate(struct mender *mender)
{
    char last = mender->out->ptr[mender->out->len - 1];
    if (last != '{' && last != '[')
        strbuf_add_char(mender->out, ',');
}

/* Mends a key and its value. What is no key is passed over, up to where one might start. */
static enum mend_result mend_member(struct mender *mender)
{
    struct str key;
    const char *value = read_key(mender, mender->at, false, &key);
    if (!value) {
        mender->saw_junk = true;
        int c;
        do
            c = look(mender, ++mender->at);
        while (c != END_OF_TEXT && (c == '\0' || !strchr(",{}\"\n", c)));
        return MEND_WHOLE;
    }
    bool literal = false;
    for (size_t i = 0; i < key.len && !literal; i++)
        if (key.ptr[i] == '\\')
            literal = !is_escape(mender, &key.ptr[i++]);
    separate(mender);
    write_string(mender, key, literal);
    strbuf_add_char(mender->out, ':');
    mender->at = after_space(mender, value);
    return mend_any(mender, true);
}

static enum mend_result mend_container(struct mender *mender)
{
    bool object = *mender->at == '{';
    if (++mender->depth > JSON_MAX_DEPTH)
        return MEND_TOO_DEEP;
    strbuf_add_char(mender->out, *mender->at++);
    for (enum mend_result result = MEND_WHOLE;;) {
        mender->at = after_space(mender, mender->at);
        int c = look(mender, mender->at);
        if (c == END_OF_TEXT)
            return MEND_SHORT;
        if (c == (object ? '}' : ']')) {
            mender->at++;
            break;
        }
        struct str key;
        if (!object && (c == '}' || read_key(mender, mender->at, true, &key)))
            break; /* the array was left open */
        if (c == ',') {
            mender->at++;
        } else if (object) {
            result = c == '{' ? MEND_BROKEN : mend_member(mender);
        } else {
            separate(mender);
            result = mend_any(mender, false);
        }
        if (result != MEND_WHOLE)
            return result;
    }
    strbuf_add_char(mender->out, object ? '}' : ']');
    mender->depth--;
    return MEND_WHOLE;
}

static enum mend_result mend_any(struct mender *mender, bool in_object)
{
    int c = look(mender, mender->at);
    if (c == '{' && mender->depth > 0 && str_is(first_key(mender, mender->at), "ph")) {
        if (mender->swallowed && mender->saw_junk)
            return MEND_BROKEN;
        if (!mender->swallowed)
            mender->swallowed = mender->at;
    }
    if (c == '{' || c == '[')
        return mend_container(mender);
    if (c == '"')
        return mend_string(mender, in_object);
    mend_word(mender, in_object);
    return MEND_WHOLE;
}

enum mend_result mend_value(const struct mend_input *input, struct strbuf *out, size_t *len)
{
    struct mender mender = {.at = input->text.ptr,
                            .end = input->text.ptr + input->text.len,
                            .record_key = input->record_key,
                            .out = out};
    strbuf_set_len(out, 0);
    mender.own_key = first_key(&mender, mender.at);
    enum mend_result result = mend_any(&mender, input->in_object);
    if (result == MEND_BROKEN && mender.swallowed)
        mender.at = mender.swallowed;
    static const char hole[HOLE_BYTES];
    const char *end = result == MEND_SHORT ? mender.end : mender.at;
    const char *zeros = memmem(input->text.ptr, (size_t)(end - input->text.ptr), hole, sizeof hole);
    if (zeros && zeros > input->text.ptr) {
        *len = (size_t)(zeros - input->text.ptr);
        return MEND_BROKEN;
    }
    if (mender.looked_past_end && !input->final)
        result = MEND_SHORT;
    *len = result == MEND_SHORT ? input->text.len : (size_t)(mender.at - input->text.ptr);
    return result;
}

struct str mend_first_key(struct str text)
{
    struct mender mender = {.end = text.ptr + text.len};
    return first_key(&mender, text.ptr);
}

bool mend_opens_record(struct str text, struct str record_key)
{
    struct mender mender = {.end = text.ptr + text.len, .record_key = record_key};
    return opens_record(&mender, text.ptr);
}
