/* What the library hands up in place of printing: one failure, and any number of notes.
 *
 * Each reads "file:line: cause; way out". base/cli puts the program's name before it. */
#ifndef UPLIFTER_BASE_ERROR_H
#define UPLIFTER_BASE_ERROR_H

#include <stdbool.h>

#include "base/status.h"

struct error { /* all zero is no failure and no note; it owns no memory */
    enum status status;
    char text[2048];
    char notes[8192]; /* a note a line, printed whether or not the program fails */
};

/* Both record a failure and return false. The first one stays, but an error replaces a negative
 * answer. */
bool error_set(struct error *err, const char *format, ...) __attribute__((format(printf, 2, 3)));
bool error_negative(struct error *err, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Adds a note or a warning. Those that no longer fit are replaced by one line that says so. */
void error_note(struct error *err, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* A caveat is a note that limits the result. It ends in its kind, as in "... [cut]", by which
 * reports and the gate pick it out of a program's saved messages. */
enum caveat {
    CAVEAT_CUT,          /* a trace ends before the recording did */
    CAVEAT_DAMAGED,      /* events or rows were skipped */
    CAVEAT_LEFT_OUT,     /* undamaged launches were left out */
    CAVEAT_FILE_LOST,    /* a file that should hold a rank or a run gave nothing */
    CAVEAT_RANKS_DIFFER, /* runs that were merged hold different ranks */
    CAVEAT_MIXED,        /* what was merged is unlike, or the same twice */
    CAVEAT_WHOLE_GRAPHS, /* graphs were recorded without their kernels */
    CAVEAT_PAIRING,      /* rows may pair unlike work */
    CAVEAT_SCALE,        /* the sides may hold different amounts of work */
    CAVEAT_ONE_RUN,      /* one run stands against several */
    CAVEAT_OTHER,
    CAVEATS,
};

const char *caveat_word(enum caveat kind);

void error_caveat(struct error *err, enum caveat kind, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Adds the notes and the failure of `from`, which a thread or an attempt filled, to err. */
void error_merge(struct error *err, const struct error *from);

/* What to do about a path that could not be opened, with errno `cause`. */
const char *error_way_out(int cause);

/* Records that writing to `name` failed with errno `cause`, and returns false. */
bool error_write_failed(struct error *err, const char *name, int cause);

#endif
