/* Every cell is followed by a tab, and tsv_end_row turns the last one into a line feed. */
#include "table/writer.h"

#include <errno.h>
#include <math.h>
#include <unistd.h>

#include "base/cli.h"
#include "base/utf8.h"
#include "io/channel.h"
#include "table/lines.h"
#include "table/selection.h"

enum { FLUSH_BYTES = 1 << 16 };

/* A reader of binary rows holds all their texts. Some profilers make a new range for each launch,
 * and such a table goes as text. */
enum { MAX_BINARY_TEXT_BYTES = 16 << 20 };

struct tsv tsv_start_whole(FILE *out)
{
    channel_widen(fileno(out));
    return (struct tsv){.out = out, .is_terminal = isatty(fileno(out))};
}

struct tsv tsv_start(FILE *out)
{
    struct tsv tsv = tsv_start_whole(out);
    tsv.selected = cli_columns() ? selection_new(cli_columns()) : NULL;
    return tsv;
}

/* For a cell and its tab. */
static inline char *room_for(struct tsv *tsv, size_t len)
{
    return strbuf_reserve(&tsv->pending, len + 1);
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
    if (len == 0)
        return;
    if (!tsv->write_errno &&
        (fwrite(tsv->pending.ptr, 1, len, tsv->out) < len || fflush(tsv->out) != 0))
        tsv->write_errno = errno ? errno : EIO;
    tsv->written += len;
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

static void end_record(struct tsv *tsv)
{
    if (tsv->pending.len >= FLUSH_BYTES)
        flush_blocks(tsv);
    tsv->row_start = tsv->pending.len;
}

void tsv_end_row(struct tsv *tsv)
{
    if (tsv->pending.len > tsv->row_start && (tsv->selected || tsv->is_terminal))
        rewrite_row(tsv);
    if (tsv->pending.len > tsv->row_start)
        tsv->pending.ptr[tsv->pending.len - 1] = '\n';
    end_record(tsv);
}

/* Typed cells, and binary rows. */

uint32_t tsv_keep_text(struct tsv *tsv, struct str text)
{
    struct strbuf escaped = {0};
    tsv_escape(&escaped, text);
    uint32_t count = intern_count(&tsv->texts), id = intern_add(&tsv->texts, strbuf_str(&escaped));
    tsv->text_bytes += id == count ? escaped.len : 0;
    strbuf_free(&escaped);
    return id;
}

uint32_t *tsv_keep_texts(struct tsv *tsv, const struct intern *texts)
{
    uint32_t *ids = NEW(uint32_t, intern_count(texts));
    for (uint32_t id = 0; id < intern_count(texts); id++)
        ids[id] = tsv_keep_text(tsv, intern_text(texts, id));
    return ids;
}

void tsv_cell(struct tsv *tsv, struct typed_cell cell)
{
    if (cell.type == TYPED_TEXT)
        tsv_escaped(tsv, intern_text(&tsv->texts, (uint32_t)cell.value));
    else
        write_fixed(tsv, cell.value, cell.type == TYPED_TIME ? 3 : 0);
}

static void start_binary(struct tsv *tsv, size_t width)
{
    strbuf_add_cstr(&tsv->pending, BINARY_START);
    tsv->is_binary = true;
    tsv->change_count = (uint8_t)width;
    for (size_t i = 0; i < width; i++)
        tsv->changes[i] =
            (struct cell_change){(uint8_t)i, (uint8_t)tsv->row[i].type, tsv->row[i].value};
}

/* The reader may start late, so it is asked again after each write. */
static bool sends_binary(struct tsv *tsv, size_t width)
{
    if (tsv->selected || tsv->text_bytes > MAX_BINARY_TEXT_BYTES)
        return false;
    if (!tsv->is_binary && tsv->written >= SAMPLE_BYTES && tsv->written > tsv->asked_at) {
        tsv->asked_at = tsv->written;
        if (channel_accepts_binary(fileno(tsv->out)))
            start_binary(tsv, width);
    }
    return tsv->is_binary;
}

static void write_binary_row(struct tsv *tsv)
{
    for (; tsv->texts_sent < intern_count(&tsv->texts); tsv->texts_sent++) {
        strbuf_add_char(&tsv->pending, (char)BINARY_TEXT);
        strbuf_add(&tsv->pending, intern_text(&tsv->texts, tsv->texts_sent));
        strbuf_add_char(&tsv->pending, '\n');
    }
    size_t len = tsv->change_count * sizeof *tsv->changes;
    char *record = room_for(tsv, BINARY_ROW_HEAD + len);
    record[0] = (char)BINARY_ROW;
    record[1] = (char)tsv->change_count;
    memcpy(record + BINARY_ROW_HEAD, tsv->changes, len);
    tsv->pending.len += BINARY_ROW_HEAD + len;
    end_record(tsv);
}

void tsv_end_typed_row(struct tsv *tsv, size_t width)
{
    if (sends_binary(tsv, width)) {
        write_binary_row(tsv);
    } else {
        for (size_t i = 0; i < width; i++)
            tsv_cell(tsv, tsv->row[i]);
        tsv_end_row(tsv);
    }
    tsv->change_count = 0;
}

bool tsv_finish(struct tsv *tsv, struct error *err)
{
    if (tsv->is_binary)
        strbuf_add_char(&tsv->pending, (char)BINARY_END);
    flush(tsv, tsv->pending.len);
    intern_free(&tsv->texts);
    strbuf_free(&tsv->pending);
    if (tsv->selected && !selection_end(tsv->selected, err))
        return false;
    return !tsv->write_errno ||
           error_write_failed(err, tsv->out == stdout ? "stdout" : "the table", tsv->write_errno);
}
