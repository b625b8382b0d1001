/* Kernel names are C++ declarations as one of several demanglers printed them, plain symbols from
 * Triton or an assembler, or mangled names that are too new for the demangler, as Clang's are in
 * SGLang on ROCm. No grammar covers them all, so this counts brackets, and never fails. */
#include "kernel/name.h"

#include "base/mem.h"
#include "kernel/words.h"

static bool in_identifier(char c)
{
    return char_is_alpha(c) || char_is_digit(c) || c == '_';
}

static size_t skip_digits(struct str text, size_t at)
{
    while (at < text.len && char_is_digit(text.ptr[at]))
        at++;
    return at;
}

/* The offset after the ">" that closes the "<" at `open`. Inside round brackets, both compare. */
static size_t skip_template(struct str name, size_t open)
{
    size_t angles = 0, rounds = 0;
    for (size_t at = open; at < name.len; at++) {
        char c = name.ptr[at];
        if (c == '(')
            rounds++;
        else if (c == ')' && rounds)
            rounds--;
        else if (c == '<' && !rounds)
            angles++;
        else if (c == '>' && !rounds && --angles == 0)
            return at + 1;
    }
    return name.len;
}

static size_t unnamed_namespace_len(struct str rest)
{
    static const char *const spellings[] = {"(anonymous namespace)::", "<unnamed>::"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if (str_starts(rest, spellings[i]))
            return strlen(spellings[i]);
    return 0;
}

static bool is_return_type(struct str text)
{
    return str_is(text, "void") || str_is(text, "__global__") || str_ends(text, "::type") ||
           str_ends(text, "enable_if_t");
}

static void split_declaration(struct name_parts *parts, struct str name)
{
    struct strbuf *function = &parts->function_text, *arguments = &parts->arguments_text;
    for (size_t at = 0; at < name.len;) {
        char c = name.ptr[at];
        size_t unnamed = unnamed_namespace_len(str_slice(name, at, name.len));
        if (unnamed) {
            at += unnamed;
        } else if (c == '(' && function->len) {
            return;
        } else if (c == '<' && function->len) {
            size_t end = skip_template(name, at);
            strbuf_add(arguments, str_slice(name, at, end));
            at = end;
        } else if (c == ' ' && is_return_type(strbuf_str(function))) {
            strbuf_set_len(function, 0);
            strbuf_set_len(arguments, 0);
            at++;
        } else {
            strbuf_add_char(function, c);
            at++;
        }
    }
}

/* Takes a mangled identifier, which is its length and then its text, from *at. */
static struct str take_counted(struct str name, size_t *at)
{
    size_t start = skip_digits(name, *at), len = 0;
    for (size_t i = *at; i < start && len <= name.len; i++)
        len = len * 10 + (size_t)(name.ptr[i] - '0');
    *at = MIN(start + len, name.len);
    return str_slice(name, start, *at);
}

/* Values ("Li64E"), references ("S3_", "T0_") and types ("DF16b") hold digits that count nothing.
 */
static size_t skip_mangled_code(struct str name, size_t at)
{
    char code = name.ptr[at++];
    if (code == 'L' && at < name.len && name.ptr[at] >= 'a')
        return skip_digits(name, at + 1);
    return code == 'S' || code == 'T' || code == 'F' ? skip_digits(name, at) : at;
}

static void split_mangled(struct name_parts *parts, struct str name)
{
    size_t at = str_starts(name, "_ZN") || str_starts(name, "_ZL") ? 3 : 2;
    while (at < name.len && char_is_digit(name.ptr[at])) {
        struct str identifier = take_counted(name, &at);
        if (str_starts(identifier, "_GLOBAL__N"))
            continue;
        if (parts->function_text.len)
            strbuf_add_cstr(&parts->function_text, "::");
        strbuf_add(&parts->function_text, identifier);
        if (name.ptr[2] != 'N')
            break;
    }
    while (at < name.len) {
        if (!char_is_digit(name.ptr[at])) {
            at = skip_mangled_code(name, at);
            continue;
        }
        strbuf_add(&parts->arguments_text, take_counted(name, &at));
        strbuf_add_char(&parts->arguments_text, ',');
    }
}

struct name_parts name_parts_of(struct str name)
{
    struct name_parts parts = {0};
    if (str_starts(name, "_Z"))
        split_mangled(&parts, name);
    else
        split_declaration(&parts, name);
    if (!str_trim(strbuf_str(&parts.function_text)).len)
        strbuf_add(&parts.function_text, name);

    parts.function = parts.own = str_trim(strbuf_str(&parts.function_text));
    parts.arguments = strbuf_str(&parts.arguments_text);
    for (size_t at = 2; at < parts.function.len; at++)
        if (parts.function.ptr[at - 1] == ':' && parts.function.ptr[at - 2] == ':')
            parts.own = str_slice(parts.function, at, parts.function.len);
    return parts;
}

void name_parts_free(struct name_parts *parts)
{
    strbuf_free(&parts->function_text);
    strbuf_free(&parts->arguments_text);
}

bool name_next_identifier(struct str *rest, struct str *identifier)
{
    while (rest->len) {
        size_t len = unnamed_namespace_len(*rest);
        bool unnamed = len > 0;
        while (!unnamed && len < rest->len && in_identifier(rest->ptr[len]))
            len++;
        *identifier = str_slice(*rest, 0, len);
        *rest = str_slice(*rest, MAX(len, 1), rest->len);
        if (len && !unnamed && !char_is_digit(identifier->ptr[0]) && !str_starts(*rest, "::"))
            return true;
    }
    return false;
}

struct str name_find_tile(struct str text)
{
    for (size_t start = 0; start < text.len; start++) {
        size_t first_end = skip_digits(text, start), end = first_end;
        while (end > start && end + 1 < text.len && text.ptr[end] == 'x' &&
               char_is_digit(text.ptr[end + 1]))
            end = skip_digits(text, end + 1);
        if (end > first_end)
            return str_slice(text, start, end);
        start = end;
    }
    return (struct str){0};
}

static bool consists_of(struct str word, const char *characters)
{
    for (size_t i = 0; i < word.len; i++)
        if (!word.ptr[i] || !strchr(characters, word.ptr[i]))
            return false;
    return true;
}

bool name_is_hash(struct str word)
{
    enum { HEX_MIN_LEN = 8, BASE32_MIN_LEN = 32 };
    if (str_starts(word, "0x"))
        word = str_slice(word, 2, word.len);
    else if (skip_digits(word, 0) == word.len)
        return false;
    if (str_starts(word, "0") && consists_of(word, "0123456789cde"))
        return true;
    if (word.len >= BASE32_MIN_LEN)
        return consists_of(word, "0123456789abcdef") ||
               (consists_of(word, "abcdefghijklmnopqrstuvwxyz234567") &&
                !consists_of(word, "abcdefghijklmnopqrstuvwxyz"));
    bool lists_types = str_has(word, "f16") || str_has(word, "f32") || str_has(word, "f64");
    return word.len >= HEX_MIN_LEN && consists_of(word, "0123456789abcdef") && !lists_types;
}

static size_t word_len(struct str text)
{
    size_t len = 0;
    while (len < text.len && (char_is_alpha(text.ptr[len]) || char_is_digit(text.ptr[len])))
        len++;
    return len;
}

void name_add_without_hashes(struct strbuf *out, struct str name)
{
    for (size_t at = word_len(name), kept = 0; kept < name.len; kept = at) {
        struct str word = str_slice(name, at + 1, name.len);
        word.len = word_len(word);
        strbuf_add(out, str_slice(name, kept, at));
        if (!name_is_hash(word))
            strbuf_add(out, str_slice(name, at, at + 1 + word.len));
        at += 1 + word.len;
    }
}

bool name_split_openmp(struct str name, struct str *function, struct str *line)
{
    static const char prefix[] = "__omp_offloading_";
    struct str rest = str_slice(name, strlen(prefix), name.len), device, file;
    if (!str_starts(name, prefix) || !str_split(&rest, '_', &device) ||
        !str_split(&rest, '_', &file))
        return false;
    for (size_t at = rest.len; at-- > 1;) {
        size_t end = skip_digits(rest, at + 2);
        if (str_starts(str_slice(rest, at, rest.len), "_l") && end > at + 2) {
            *function = str_slice(rest, 0, at);
            *line = str_slice(rest, at + 2, end);
            return true;
        }
    }
    return false;
}

static bool opens_tuning(struct str word)
{
    return name_find_tile(word).len ||
           words_list_has("GROUP BLOCK NUM EVEN GRID SPLITK WAVES CONFIG", word);
}

static bool is_tuning_suffix(struct str word)
{
    return !word.len || char_is_digit(word.ptr[0]) || name_is_hash(word) ||
           words_list_has("ps vs novs", word) ||
           (word.len > 1 && word.ptr[0] == 'v' && skip_digits(word, 1) == word.len);
}

struct str name_without_tuning(struct str function)
{
    /* CuTe's compiler appends the type of every operand. */
    if (!str_starts(function, "_object_at_"))
        function = str_before(function, "_object_at_");

    size_t kept = 0;
    for (size_t start = 0, end = 0; start < function.len; start = ++end) {
        while (end < function.len && !strchr("_. ", function.ptr[end]))
            end++;
        struct str word = str_slice(function, start, end);
        if (kept && opens_tuning(word))
            break;
        if (kept ? !is_tuning_suffix(word) : word.len > 0)
            kept = end;
    }
    return kept ? str_slice(function, 0, kept) : function;
}
