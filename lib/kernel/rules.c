/* A rules file has a rule a line: FAMILY PATTERN [SHORT NAME]. Tabs part the fields where a line
 * has any, so that a pattern can hold a space; otherwise spaces do. */
#include "kernel/rules.h"

#include "base/mem.h"
#include "base/utf8.h"
#include "io/source.h"
#include "kernel/traits.h"

enum { RULES_MAX_BYTES = 1 << 20 };

struct kernel_rules {
    ARRAY(struct user_rule) user;
};

/* A field may stand in quotes, from a spreadsheet or a habit of the shell. Returns false if they
 * are never closed. */
static bool take_field(struct str *rest, bool tabs_only, struct str *field)
{
    size_t len = 0;
    if (str_starts(*rest, "\"") || str_starts(*rest, "'")) {
        const char *close = memchr(rest->ptr + 1, rest->ptr[0], rest->len - 1);
        if (!close)
            return false;
        len = (size_t)(close - rest->ptr) + 1;
        *field = str_slice(*rest, 1, len - 1);
    } else {
        while (len < rest->len && rest->ptr[len] != '\t' && (tabs_only || rest->ptr[len] != ' '))
            len++;
        *field = str_trim(str_slice(*rest, 0, len));
    }
    *rest = str_trim(str_slice(*rest, len, rest->len));
    return true;
}

static bool is_family_word(struct str word)
{
    for (size_t i = 0; i < word.len; i++)
        if (!char_is_alpha(word.ptr[i]) && (i == 0 || !strchr("0123456789_-", word.ptr[i])))
            return false;
    return word.len > 0;
}

/* "quantization" would be a family of its own, and pair with nothing that is built in. */
static void warn_of_near_miss(const char *name, const char *origin, struct error *err)
{
    for (enum family family = FAMILY_OTHER; family < FAMILY_COUNT; family++)
        if (str_distance(str_of(name), str_of(family_name(family))) == 1)
            error_note(err,
                       "%s: warning: \"%s\" is a new family; write \"%s\" for the built-in one",
                       origin, name, family_name(family));
}

static bool add_rule(struct kernel_rules *rules, struct str line, const char *origin,
                     struct error *err)
{
    if (!utf8_is_valid(line) || memchr(line.ptr, '\0', line.len))
        return error_set(err, "%s: this is not UTF-8 text; save the rules as UTF-8", origin);
    bool tabs = memchr(line.ptr, '\t', line.len);
    struct str family, expression, short_name;
    if (!take_field(&line, false, &family) || !take_field(&line, tabs, &expression) ||
        !take_field(&line, true, &short_name))
        return error_set(err, "%s: a quote is not closed on this line; close it, or drop it",
                         origin);
    if (!is_family_word(family) || !expression.len)
        return error_set(err,
                         "%s: a rule is a family (one word), a pattern and perhaps a short name, "
                         "with tabs or spaces between, as in: gemm ^my_matmul_ my GEMM",
                         origin);

    char *text = str_copy(expression);
    struct user_rule rule = {.pattern = pattern_compile(text, origin, err)};
    free(text);
    if (!rule.pattern)
        return false;
    rule.family = str_copy(family);
    for (char *c = rule.family; *c; c++)
        *c = char_lower(*c);
    rule.short_name = str_copy(str_starts(short_name, "#") ? STR("") : short_name);
    ARRAY_PUSH(&rules->user, rule);
    warn_of_near_miss(rule.family, origin, err);
    return true;
}

/* A line ends in LF, CRLF or CR. */
static struct str take_line(struct str *rest)
{
    size_t len = 0;
    while (len < rest->len && rest->ptr[len] != '\n' && rest->ptr[len] != '\r')
        len++;
    struct str line = str_slice(*rest, 0, len);
    *rest = str_slice(*rest, len, rest->len);
    *rest = str_slice(*rest, str_starts(*rest, "\r\n") ? 2 : 1, rest->len);
    return str_trim(line);
}

static bool add_rules(struct kernel_rules *rules, struct source *source, struct error *err)
{
    const char *name = source_name(source);
    struct str rest = source_peek(source, RULES_MAX_BYTES + 1);
    if (source_fault(source))
        return error_set(err, "%s: %s; copy the rules again", name, source_fault(source));
    if (rest.len > RULES_MAX_BYTES)
        return error_set(err, "%s: a rules file has 1 MiB at most; is this the right file?", name);

    struct strbuf origin = {0};
    bool ok = true;
    for (size_t number = 1; ok && rest.len; number++) {
        struct str line = take_line(&rest);
        if (!line.len || line.ptr[0] == '#')
            continue;
        strbuf_set_len(&origin, 0);
        strbuf_printf(&origin, "%s:%zu", name, number);
        ok = add_rule(rules, line, origin.ptr, err);
    }
    strbuf_free(&origin);
    return ok;
}

struct kernel_rules *kernel_rules_load(const char *path, struct error *err)
{
    struct kernel_rules *rules = NEW(struct kernel_rules, 1);
    if (!path)
        return rules;
    struct source *source = source_open(path, err);
    bool ok = source && add_rules(rules, source, err);
    source_close(source);
    if (ok)
        return rules;
    kernel_rules_free(rules);
    return NULL;
}

void kernel_rules_free(struct kernel_rules *rules)
{
    if (!rules)
        return;
    for (size_t i = 0; i < rules->user.count; i++) {
        free(rules->user.items[i].family);
        pattern_free(rules->user.items[i].pattern);
        free(rules->user.items[i].short_name);
    }
    free(rules->user.items);
    free(rules);
}

const struct user_rule *user_rule_find(const struct kernel_rules *rules, struct str name)
{
    for (size_t i = 0; rules != BUILT_IN_RULES && i < rules->user.count; i++)
        if (pattern_search(rules->user.items[i].pattern, name, NULL))
            return &rules->user.items[i];
    return NULL;
}
