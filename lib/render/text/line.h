/* Lines for a terminal, measured in its columns. */
#ifndef UPLIFTER_RENDER_TEXT_LINE_H
#define UPLIFTER_RENDER_TEXT_LINE_H

#include "render/formats.h"

struct line { /* the line being written */
    struct strbuf *out;
    const struct screen *screen;
    size_t column;
    size_t owed; /* spaces, which are written only if something follows them */
};

size_t line_width_of(const char *prose);

/* Adds prose, cut with "…" if it is wider than `room` or than what is left of the line. */
void line_add(struct line *line, const char *prose, enum tone tone, size_t room);

/* Adds a glyph of one column, `count` times. */
void line_repeat(struct line *line, const char *glyph, size_t count, enum tone tone);

/* Moves right to a column, if that is still ahead. */
void line_move_to(struct line *line, size_t column);

/* Adds prose over as many lines as it needs, each further one starting under its first word. */
void line_wrap(struct line *line, const char *prose, enum tone tone);

/* The same for a shell command, which stays fit to paste: lines end in a backslash, and a word that
 * is wider than the screen is left whole. */
void line_wrap_command(struct line *line, const char *prose);

void line_end(struct line *line);

/* Adds a bar within the next `room` columns. It has an axis where that is not at the left. */
void line_bar(struct line *line, struct doc_bar bar, size_t room, enum tone tone);

#endif
