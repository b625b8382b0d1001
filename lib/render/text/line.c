#include "render/text/line.h"

#include <locale.h>
#include <math.h>
#include <sys/ioctl.h>
#include <wchar.h>

#include "base/cli.h"
#include "base/number.h"
#include "base/utf8.h"

static size_t size_from(const char *variable, size_t measured, size_t otherwise)
{
    const char *text = getenv(variable);
    int64_t given;
    if (text && number_parse_int(str_of(text), &given) && given > 0)
        return (size_t)given;
    return measured ? measured : otherwise;
}

struct screen screen_of(int fd)
{
    enum { USUAL_COLUMNS = 100, USUAL_LINES = 50, MIN_COLUMNS = 20, MAX_COLUMNS = 140 };
    struct winsize size = {0};
    if (ioctl(fd, TIOCGWINSZ, &size) != 0)
        size = (struct winsize){0};
    size_t columns = size_from("COLUMNS", size.ws_col, USUAL_COLUMNS);
    return (struct screen){
        .columns = MIN(MAX(columns, MIN_COLUMNS), MAX_COLUMNS),
        .lines = size_from("LINES", size.ws_row, USUAL_LINES),
        .colour = cli_colour_allowed(fd),
    };
}

/* The output must not depend on the user's locale, so wcwidth gets one of our own. Control
 * characters are the marks of prose, and take no room. */
static size_t code_width(uint32_t code)
{
    static locale_t utf8;
    if (!utf8)
        utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    locale_t before = uselocale(utf8);
    int width = wcwidth((wchar_t)code);
    uselocale(before);
    return width >= 0 ? (size_t)width : code >= ' ';
}

/* The longest start of text that fits the room. */
static struct str fitting(struct str text, size_t room, size_t *width)
{
    size_t len = 0;
    for (*width = 0; len < text.len;) {
        uint32_t code = 0;
        size_t more = utf8_decode(str_slice(text, len, text.len), &code);
        if (more == 0 || *width + code_width(code) > room)
            break;
        *width += code_width(code);
        len += more;
    }
    return str_slice(text, 0, len);
}

size_t line_width_of(const char *prose)
{
    size_t width;
    fitting(str_of(prose), SIZE_MAX, &width);
    return width;
}

static size_t room_left(const struct line *line)
{
    return line->screen->columns - MIN(line->column, line->screen->columns);
}

static void put(struct line *line, struct str text, size_t width, const char *end, enum tone tone)
{
    static const char *const colours[] = {
        [TONE_QUIET] = "2",   [TONE_STRONG] = "1",   [TONE_WORSE] = "31",
        [TONE_BETTER] = "32", [TONE_WARNING] = "33", [TONE_ACCENT] = "34",
    };
    if (width == 0)
        return;
    bool coloured = line->screen->colour && colours[tone];
    strbuf_printf(line->out, "%*s", (int)line->owed, "");
    if (coloured)
        strbuf_printf(line->out, "\033[%sm", colours[tone]);
    strbuf_printf(line->out, "%.*s%s%s", STR_ARG(text), end, coloured ? "\033[0m" : "");
    line->owed = 0;
    line->column += width;
}

void line_add(struct line *line, const char *prose, enum tone tone, size_t room)
{
    room = MIN(room, room_left(line));
    bool cut = room > 0 && line_width_of(prose) > room;
    size_t width;
    struct str shown = fitting(prose_plain(prose), room - cut, &width);
    put(line, shown, width + cut, cut ? "…" : "", tone);
}

void line_repeat(struct line *line, const char *glyph, size_t count, enum tone tone)
{
    struct strbuf run = {0};
    count = MIN(count, room_left(line));
    for (size_t i = 0; i < count; i++)
        strbuf_add_cstr(&run, glyph);
    put(line, strbuf_str(&run), count, "", tone);
    strbuf_free(&run);
}

void line_move_to(struct line *line, size_t column)
{
    if (column > line->column) {
        line->owed += column - line->column;
        line->column = column;
    }
}

static bool opens_with_unit(struct str text)
{
    static const char *const units[] = {"ns", "µs", "ms", "s"};
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        size_t len = strlen(units[i]);
        if (str_starts(text, units[i]) && (text.len == len || strchr(" .,:", text.ptr[len])))
            return true;
    }
    return false;
}

/* The last space up to `most` that does not part a time from its unit, or else `most`. */
static size_t break_before(struct str text, size_t most)
{
    for (size_t at = most; at > 0 && most < text.len; at--)
        if (text.ptr[at] == ' ' && !opens_with_unit(str_slice(text, at + 1, text.len)))
            return at;
    return most;
}

/* The length of a command's first word, with any spaces that stand in single quotes. */
static size_t shell_word_len(struct str command)
{
    size_t len = 0;
    for (bool quoted = false; len < command.len && (quoted || command.ptr[len] != ' '); len++) {
        if (command.ptr[len] == '\'')
            quoted = !quoted;
        else if (command.ptr[len] == '\\' && !quoted && len + 1 < command.len)
            len++;
    }
    return len;
}

void line_wrap_command(struct line *line, const char *prose)
{
    static const char goes_on[] = " \\";
    size_t indent = line->column;
    for (struct str rest = prose_plain(prose); rest.len;) {
        struct str word = str_slice(rest, 0, shell_word_len(rest));
        if (line->column > indent && 1 + word.len + strlen(goes_on) > room_left(line)) {
            put(line, str_of(goes_on), strlen(goes_on), "", TONE_PLAIN);
            line_end(line);
        }
        line_move_to(line, line->column > indent ? line->column + 1 : indent);
        put(line, word, word.len, "", TONE_PLAIN);
        rest = str_trim(str_slice(rest, word.len, rest.len));
    }
    line_end(line);
}

void line_wrap(struct line *line, const char *prose, enum tone tone)
{
    size_t indent = line->column, room = MAX(room_left(line), 2), width;
    for (struct str rest = prose_plain(prose); rest.len;) {
        struct str shown = fitting(rest, room, &width);
        shown = fitting(str_slice(rest, 0, break_before(rest, shown.len)), room, &width);
        line_move_to(line, indent);
        put(line, shown, width, "", tone);
        line_end(line);
        rest = str_trim(str_slice(rest, shown.len, rest.len));
    }
}

void line_end(struct line *line)
{
    strbuf_add_char(line->out, '\n');
    line->column = line->owed = 0;
}

void line_bar(struct line *line, struct doc_bar bar, size_t room, enum tone tone)
{
    bool has_axis = bar.axis > 0;
    double cells = (double)(room - has_axis);
    size_t left = (size_t)lround(bar.axis * cells);
    size_t side_room = bar.length < 0 ? left : room - has_axis - left;
    size_t halves = MIN((size_t)lround(2 * fabs(bar.length) * cells), 2 * side_room);
    size_t axis_column = line->column + left;
    if (bar.length < 0) {
        line_move_to(line, axis_column - (halves + 1) / 2);
        line_repeat(line, "▐", halves % 2, tone);
        line_repeat(line, "█", halves / 2, tone);
    }
    line_move_to(line, axis_column);
    line_repeat(line, "│", has_axis, TONE_QUIET);
    if (bar.length > 0) {
        line_repeat(line, "█", halves / 2, tone);
        line_repeat(line, "▌", halves % 2, tone);
    }
}
