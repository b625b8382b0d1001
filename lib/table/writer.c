/* Every cell is followed by a tab, and tsv_end_row turns the last one into a line feed. */
#include "table/writer.h"

#include <errno.h>
#include <math.h>
#include <unistd.h>

#include "base/cli.h"
#include "base/utf8.h"
#include "table/lines.h"
#include "table/selection.h"

enum { FLUSH_BYTES = 1 << 16 };

struct tsv tsv_start_whole(FILE *out)
{
    return (struct tsv){
        .out = out, .feed = pipe_feed_start(fileno(out)), .is_terminal = isatty(fileno(out))};
}

struct tsv tsv_start(FILE *out)
{
    struct tsv tsv = tsv_start_whole(out);
    tsv.selected = cli_columns() ? selection_new(cli_columns()) : NULL;
    return tsv;
}

static inline char *room_for(struct tsv *tsv, size_t len)
{
    struct strbuf *pending = &tsv->pending;
    if (pending->capacity - pending->len > len + 1)
        return pending->ptr + pending->len;
    return strbuf_reserve(pending, len + 1);
}

/* Takes in `len` bytes that were written at room_for. */
static inline void end_cell(struct tsv *tsv, size_t len)
{
    tsv->pending.len += len;
    tsv->pending.ptr[tsv->pending.len++] = '\t';
}

void tsv_escaped(struct tsv *tsv, struct str cells)
{
    char *out = room_for(tsv, cells.len);
    if (cells.len)
        memcpy(out, cells.ptr, cells.len);
    end_cell(tsv, cells.len);
}

void tsv_names(struct tsv *tsv, const char *names)
{
    struct str rest = str_of(names), name;
    while (str_split(&rest, ' ', &name))
        tsv_escaped(tsv, name);
}

static inline bool is_special(char c)
{
    return ((signed char)c < ' ') | (c == '\\'); /* bytes past ASCII too */
}

static bool is_plain(struct str text)
{
    enum { BLOCK = 32 }; /* a fixed count, so that compilers use vectors */
    unsigned char special = 0;
    size_t i = 0;
    for (; i + BLOCK <= text.len; i += BLOCK)
        for (size_t j = 0; j < BLOCK; j++)
            special |= is_special(text.ptr[i + j]);
    for (; i < text.len; i++)
        special |= is_special(text.ptr[i]);
    return !special;
}

/* The reader undoes what editors and spreadsheets do to a cell: spaces or quotes around it,
 * no-break spaces, a byte order mark. So where these are part of the text, they are escaped. */
static bool looks_added(uint32_t code, bool is_first, bool is_last)
{
    return (code == ' ' && (is_first || is_last)) || (code == '"' && is_first) ||
           code == UTF8_NO_BREAK_SPACE || code == UTF8_BYTE_ORDER_MARK;
}

void tsv_escape(struct strbuf *out, struct str text)
{
    if (text.len == 0)
        text = STR("NA");
    if (is_plain(text) && !looks_added((uint32_t)text.ptr[0], true, false) &&
        !looks_added((uint32_t)text.ptr[text.len - 1], false, true)) {
        strbuf_add(out, text);
        return;
    }
    for (bool is_first = true; text.len; is_first = false) {
        uint32_t code = utf8_take(&text);
        if (code == '\t' || code == '\n' || code == '\r' || code == '\\' ||
            looks_added(code, is_first, text.len == 0))
            utf8_add_escape(out, code);
        else
            utf8_add_code(out, code ? code : UTF8_REPLACEMENT);
    }
}

void tsv_text(struct tsv *tsv, struct str text)
{
    tsv_escape(&tsv->pending, text);
    strbuf_add_char(&tsv->pending, '\t');
}

void tsv_cstr(struct tsv *tsv, const char *text)
{
    tsv_text(tsv, str_of(text ? text : ""));
}

void tsv_na(struct tsv *tsv)
{
    tsv_escaped(tsv, STR("NA"));
}

static inline void write_fixed(struct tsv *tsv, int64_t value, int decimals)
{
    if (value == NA)
        tsv_na(tsv);
    else
        end_cell(tsv, number_format(room_for(tsv, NUMBER_MAX_LEN), value, decimals));
}

void tsv_int(struct tsv *tsv, int64_t value)
{
    write_fixed(tsv, value, 0);
}

void tsv_ns(struct tsv *tsv, int64_t ns)
{
    write_fixed(tsv, ns, 3);
}

static void write_printed(struct tsv *tsv, double value, const char *text)
{
    bool is_negative_zero = text[0] == '-' && !text[strspn(text, "-0.")];
    tsv_escaped(tsv, isfinite(value) ? str_of(text + is_negative_zero) : STR("NA"));
}

void tsv_double(struct tsv *tsv, double value, int decimals)
{
    char text[400];
    snprintf(text, sizeof text, "%.*f", decimals, value);
    write_printed(tsv, value, text);
}

void tsv_significant(struct tsv *tsv, double value, int digits)
{
    char text[64];
    snprintf(text, sizeof text, "%.*g", digits, value);
    write_printed(tsv, value, text);
}

/* Writes the first `len` pending bytes. */
static void flush(struct tsv *tsv, size_t len)
{
    struct str rest = {tsv->pending.ptr, len};
    if (len == 0)
        return;
    if (!tsv->write_errno) {
        if (fflush(tsv->out) == 0) /* what the caller wrote comes first */
            rest = pipe_feed(&tsv->feed, rest);
        if (fwrite(rest.ptr, 1, rest.len, tsv->out) < rest.len || fflush(tsv->out) != 0)
            tsv->write_errno = errno ? errno : EIO;
    }
    tsv->pending.len -= len;
    memmove(tsv->pending.ptr, tsv->pending.ptr + len, tsv->pending.len);
}

/* Until the table is finished, what has been written is whole blocks and ends inside a row. The
 * reader refuses such a table, so the output of a program that was killed passes for no result. */
static void flush_blocks(struct tsv *tsv)
{
    size_t len = tsv->pending.len - tsv->pending.len % CUT_BLOCK_BYTES;
    while (len > 0 && tsv->pending.ptr[len - 1] == '\n')
        len -= CUT_BLOCK_BYTES;
    flush(tsv, len);
}

static void add_printable_cells(struct strbuf *out, struct str cells)
{
    struct str cell;
    while (str_split(&cells, '\t', &cell)) {
        utf8_add_printable(out, cell);
        strbuf_add_char(out, '\t');
    }
}

/* Applies --columns, and a terminal's escapes, to the row in hand. */
static void rewrite_row(struct tsv *tsv)
{
    struct strbuf row = {0}, *pending = &tsv->pending;
    struct str cells = {pending->ptr + tsv->row_start, pending->len - tsv->row_start - 1};
    if (tsv->selected)
        selection_add_row(tsv->selected, cells, &row);
    else
        strbuf_add(&row, cells);
    pending->len = tsv->row_start;
    if (row.len && tsv->is_terminal)
        add_printable_cells(pending, strbuf_str(&row));
    else if (row.len)
        tsv_escaped(tsv, strbuf_str(&row));
    strbuf_free(&row);
}

void tsv_end_row(struct tsv *tsv)
{
    if (tsv->pending.len > tsv->row_start && (tsv->selected || tsv->is_terminal))
        rewrite_row(tsv);
    if (tsv->pending.len > tsv->row_start)
        tsv->pending.ptr[tsv->pending.len - 1] = '\n';
    if (tsv->pending.len >= FLUSH_BYTES)
        flush_blocks(tsv);
    tsv->row_start = tsv->pending.len;
}

bool tsv_finish(struct tsv *tsv, struct error *err)
{
    flush(tsv, tsv->pending.len);
    pipe_feed_end(&tsv->feed);
    strbuf_free(&tsv->pending);
    if (tsv->selected && !selection_end(tsv->selected, err))
        return false;
    return !tsv->write_errno ||
           error_write_failed(err, tsv->out == stdout ? "stdout" : "the table", tsv->write_errno);
}
