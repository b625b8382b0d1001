/* A caveat is a line of the form "program: file: cause; way out [kind]", and any other line is
 * passed over. */
#include "analysis/caveats.h"

#include <errno.h>
#include <stdio.h>

#include "io/source.h"

enum { QUOTED_OF_A_KIND = 3 }; /* a folder of 512 ranks may say the same thing 512 times */

/* Takes the kind off the end of the line. Returns CAVEATS if it has none. */
static enum caveat take_kind(struct str *line)
{
    const char *bracket = str_ends(*line, "]") ? memrchr(line->ptr, '[', line->len) : NULL;
    size_t at = bracket ? (size_t)(bracket - line->ptr) : 0;
    for (enum caveat kind = 0; bracket && kind < CAVEATS; kind++) {
        if (str_is(str_slice(*line, at + 1, line->len - 1), caveat_word(kind))) {
            *line = str_trim(str_slice(*line, 0, at));
            return kind;
        }
    }
    return CAVEATS;
}

static struct str after_program(struct str line)
{
    size_t end = str_find(line, ": ");
    return end < line.len ? str_slice(line, end + 2, line.len) : line;
}

/* An empty file is the usual one. PowerShell saves messages as UTF-16, which a source converts. */
static bool read_messages(struct strbuf *messages, const char *path, struct error *err)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return error_set(err, "%s: cannot open: %s; check the path", path, strerror(errno));
    struct strbuf stored = {0};
    char buffer[1 << 12];
    for (size_t len; (len = fread(buffer, 1, sizeof buffer, file)) > 0;)
        strbuf_add(&stored, (struct str){buffer, len});
    bool ok = !ferror(file) ||
              error_set(err, "%s: cannot read: %s; name a file of messages", path, strerror(errno));
    fclose(file);
    struct source *source =
        ok && stored.len ? source_from_memory(path, strbuf_str(&stored), &(struct error){0}) : NULL;
    for (size_t len; source && (len = source_read(source, buffer, sizeof buffer)) > 0;)
        strbuf_add(messages, (struct str){buffer, len});
    source_close(source);
    strbuf_free(&stored);
    return ok;
}

static void add_line(struct caveats *caveats, struct str line)
{
    enum caveat kind = take_kind(&line);
    if (kind == CAVEATS || intern_find(&caveats->lines, line) != NO_ID)
        return;
    line = intern_keep(&caveats->lines, line);
    if (++caveats->counts[kind] <= QUOTED_OF_A_KIND)
        ARRAY_PUSH(&caveats->quoted, (struct caveat_line){kind, after_program(line)});
}

bool caveats_read(struct caveats *caveats, const struct cli_list *paths, struct error *err)
{
    struct strbuf messages = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < paths->count; i++) {
        ok = read_messages(&messages, paths->items[i], err);
        strbuf_add_char(&messages, '\n');
    }
    for (size_t i = 0; i < messages.len; i++) /* as in a table, CR ends a line too */
        if (messages.ptr[i] == '\r')
            messages.ptr[i] = '\n';
    for (struct str rest = strbuf_str(&messages), line; str_split(&rest, '\n', &line);)
        add_line(caveats, str_trim(line));
    strbuf_free(&messages);
    return ok;
}

/* The word "warning" goes. */
const char *caveat_sentence(const struct caveat_line *line, struct str name, struct str brief)
{
    struct str text = line->text;
    size_t end = str_find(text, ": "), word = str_find(text, "warning: ");
    if (end >= word)
        end = 0;
    struct str file = str_slice(text, 0, end), before = str_slice(text, end, word), after = STR("");
    if (word < text.len)
        after = str_slice(text, word + strlen("warning: "), text.len);
    return prose_sentence("%s%s%s.", prose_name(str_equal(file, name) ? brief : file),
                          prose_quote(before), prose_quote(after));
}

void caveats_warn_of_rest(const struct caveats *caveats, struct remarks *warnings)
{
    for (enum caveat kind = 0; kind < CAVEATS; kind++) {
        double more = (double)caveats->counts[kind] - QUOTED_OF_A_KIND;
        if (more > 0)
            remarks_add(warnings, caveat_word(kind), SIDES,
                        "The filters' messages have %s of the kind %s.",
                        human_count(more, "more caveat", "more caveats").text, caveat_word(kind));
    }
}

void caveats_warn(const struct caveats *caveats, struct remarks *warnings)
{
    for (size_t i = 0; i < caveats->quoted.count; i++) {
        const struct caveat_line *line = &caveats->quoted.items[i];
        remarks_add(warnings, caveat_word(line->kind), SIDES, "%s",
                    caveat_sentence(line, STR(""), STR("")));
    }
    caveats_warn_of_rest(caveats, warnings);
}

void caveats_free(struct caveats *caveats)
{
    free(caveats->quoted.items);
    intern_free(&caveats->lines);
}
