#include "base/error.h"

#include <errno.h>
#include <stdio.h>

#include "base/utf8.h"

/* Messages quote the input, so they are made safe here, once, for every terminal and log. */
__attribute__((format(printf, 3, 0))) static void format_line(char *line, size_t size,
                                                              const char *format, va_list args)
{
    struct strbuf raw = {0}, safe = {0};
    strbuf_vprintf(&raw, format, args);
    utf8_add_printable(&safe, strbuf_str(&raw));
    snprintf(line, size, "%.*s", STR_ARG(utf8_clip(strbuf_str(&safe), size - 1)));
    strbuf_free(&raw);
    strbuf_free(&safe);
}

__attribute__((format(printf, 3, 0))) static void record(struct error *err, enum status status,
                                                         const char *format, va_list args)
{
    if (err->status >= status)
        return;
    err->status = status;
    format_line(err->text, sizeof err->text, format, args);
}

bool error_set(struct error *err, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    record(err, STATUS_ERROR, format, args);
    va_end(args);
    return false;
}

bool error_negative(struct error *err, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    record(err, STATUS_NEGATIVE, format, args);
    va_end(args);
    return false;
}

static void add_note(struct error *err, struct str note)
{
    static const char full[] = "further notes were left out\n";
    struct str notes = str_of(err->notes);
    char *end = err->notes + notes.len;
    size_t room = sizeof err->notes - notes.len;
    if (str_ends(notes, full))
        return;
    if (note.len + 1 + sizeof full <= room)
        snprintf(end, room, "%.*s\n", STR_ARG(note));
    else
        snprintf(end, room, "%s", full);
}

void error_note(struct error *err, const char *format, ...)
{
    char line[sizeof err->text];
    va_list args;
    va_start(args, format);
    format_line(line, sizeof line, format, args);
    va_end(args);
    add_note(err, str_of(line));
}

const char *caveat_word(enum caveat kind)
{
    static const char *const words[CAVEATS] = {
        [CAVEAT_CUT] = "cut",
        [CAVEAT_DAMAGED] = "damaged",
        [CAVEAT_LEFT_OUT] = "left_out",
        [CAVEAT_FILE_LOST] = "file_lost",
        [CAVEAT_RANKS_DIFFER] = "ranks_differ",
        [CAVEAT_MIXED] = "mixed",
        [CAVEAT_WHOLE_GRAPHS] = "whole_graphs",
        [CAVEAT_PAIRING] = "pairing",
        [CAVEAT_SCALE] = "scale",
        [CAVEAT_ONE_RUN] = "one_run",
        [CAVEAT_OTHER] = "caveat",
    };
    return words[kind];
}

void error_caveat(struct error *err, enum caveat kind, const char *format, ...)
{
    enum { ROOM_FOR_KIND = 32 };
    char line[sizeof err->text - ROOM_FOR_KIND];
    va_list args;
    va_start(args, format);
    format_line(line, sizeof line, format, args);
    va_end(args);
    error_note(err, "%s [%s]", line, caveat_word(kind));
}

void error_merge(struct error *err, const struct error *from)
{
    struct str rest = str_of(from->notes), note;
    while (str_split(&rest, '\n', &note))
        if (note.len)
            add_note(err, note);
    if (err->status < from->status) {
        err->status = from->status;
        memcpy(err->text, from->text, sizeof err->text);
    }
}

const char *error_way_out(int cause)
{
    if (cause == EMFILE || cause == ENFILE)
        return "raise the limit with ulimit -n";
    return cause == EACCES ? "check the permissions" : "check the path";
}

bool error_write_failed(struct error *err, const char *name, int cause)
{
    bool full = cause == ENOSPC || cause == EDQUOT || cause == EFBIG;
    return error_set(err, "%s: cannot write: %s; %s", name, strerror(cause ? cause : EIO),
                     full ? "free some space, or write elsewhere"
                          : "check the path and its permissions, or write elsewhere");
}
