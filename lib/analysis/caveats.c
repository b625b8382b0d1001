/* A caveat is a line of the form "program: file: cause; way out [kind]", and any other line is
 * passed over. */
#include "analysis/caveats.h"

#include <errno.h>
#include <stdio.h>

#include "analysis/prose.h"
#include "base/human.h"
#include "io/source.h"

static const double MAX_UNEVEN_IF_CUT = 0.01; /* of the kernel time */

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

/* The side whose file, or a file in whose folder, the text opens with; SIDES for neither or both.
 */
static int side_named(const struct analysis *analysis, struct str text)
{
    int found = SIDES;
    for (int side = 0; side < analysis->results.side_count; side++) {
        struct str name = analysis->sides[side].name;
        if (name.len == 0 || text.len <= name.len || memcmp(text.ptr, name.ptr, name.len) != 0 ||
            !(strchr(":/", text.ptr[name.len]) || str_ends(name, "/")))
            continue;
        if (found != SIDES)
            return SIDES;
        found = side;
    }
    return analysis->compared ? found : SIDE_BASE;
}

/* The file is called as elsewhere in the report, and the word "warning" goes. */
static const char *quote(struct intern *texts, const struct side_totals *side, struct str text)
{
    size_t end = str_find(text, ": "), word = str_find(text, "warning: ");
    if (end >= word)
        end = 0;
    struct str file = str_slice(text, 0, end), before = str_slice(text, end, word), after = STR("");
    if (word < text.len)
        after = str_slice(text, word + strlen("warning: "), text.len);
    if (side && str_equal(file, side->name))
        file = side->brief;
    return prose_sentence(texts, "%s%s%s.", prose_name(texts, file), prose_quote(texts, before),
                          prose_quote(texts, after));
}

/* Whether something other than the ends of the two recordings vouches for equal work. */
static bool work_was_counted(const struct analysis *analysis)
{
    struct str basis = analysis->results.facts.scale_basis;
    if (basis.len)
        return !str_is(basis, "none");
    return analysis->sides[SIDE_BASE].steps != NA && analysis->sides[SIDE_NEW].steps != NA;
}

static const char *way_out_for_gate(const struct analysis *analysis, enum caveat kind)
{
    if (kind == CAVEAT_FILE_LOST || kind == CAVEAT_RANKS_DIFFER)
        return "Record every rank again, or take the same ones from both sides";
    if (kind == CAVEAT_SCALE)
        return "Mark the steps, or give --scale";
    if (kind == CAVEAT_CUT && !work_was_counted(analysis))
        return "Nothing shows that the sides hold equal work, so record it again";
    if (kind == CAVEAT_CUT && analysis->compared &&
        fabs(results_added_by_name_ns(&analysis->results, 1, false)) >
            MAX_UNEVEN_IF_CUT * analysis->results.sums[SIDE_BASE].total_ns)
        return "The sides' launches differ, and the cut may have taken them, so record it again";
    return NULL;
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

static bool add_file(struct remarks *warnings, struct intern *texts,
                     const struct analysis *analysis, const char *path, struct error *err)
{
    struct strbuf messages = {0};
    bool ok = read_messages(&messages, path, err);
    double counts[CAVEATS] = {0};
    struct intern seen = {0};
    for (struct str rest = strbuf_str(&messages), line; str_split(&rest, '\n', &line);) {
        line = str_trim(line);
        enum caveat kind = take_kind(&line);
        uint32_t known = intern_count(&seen);
        if (kind == CAVEATS || intern_add(&seen, line) < known || ++counts[kind] > QUOTED_OF_A_KIND)
            continue;
        struct str text = after_program(line);
        int side = analysis ? side_named(analysis, text) : SIDES;
        const char *quoted = quote(texts, side == SIDES ? NULL : &analysis->sides[side], text);
        struct remark *remark = remarks_add(warnings, caveat_word(kind), side, quoted);
        remark->way_out = analysis ? way_out_for_gate(analysis, kind) : NULL;
    }
    for (enum caveat kind = 0; kind < CAVEATS; kind++)
        if (counts[kind] > QUOTED_OF_A_KIND)
            remarks_add(warnings, caveat_word(kind), SIDES,
                        prose_format(texts, "The filters' messages have %s of the kind %s.",
                                     human_count(counts[kind] - QUOTED_OF_A_KIND, "more caveat",
                                                 "more caveats")
                                         .text,
                                     caveat_word(kind)));
    intern_free(&seen);
    strbuf_free(&messages);
    return ok;
}

bool caveats_add(struct remarks *warnings, struct intern *texts, const struct analysis *analysis,
                 const struct cli_list *paths, struct error *err)
{
    for (size_t i = 0; i < paths->count; i++)
        if (!add_file(warnings, texts, analysis, paths->items[i], err))
            return false;
    return true;
}
