/* The Go Uplifter's CSV files. Write errors are left on the stream. */
#ifndef UPLIFTER_COMPAT_GO_CSV_H
#define UPLIFTER_COMPAT_GO_CSV_H

#include "stats/table.h"

/* Writes the `count` rows of one cycle. */
void go_write_cycle(FILE *out, const struct stats_row *rows, size_t count);

/* The four match types that it knows. */
enum go_match { GO_EXACT, GO_SIMILAR, GO_NEW_ONLY, GO_REMOVED, GO_MATCH_TYPES };

struct go_line {
    enum go_match match;
    struct str base_name, new_name;
    int64_t new_ns;
};

struct go_comparison { /* all zero is empty */
    ARRAY(struct go_line) lines;
    size_t counts[GO_MATCH_TYPES];
    int64_t base_ns, new_ns; /* the sums of the averages */
    struct intern texts;
};

/* Reads our comparison table at path. The caller frees the comparison either way. On failure,
 * fills err and returns false. */
bool go_comparison_read(struct go_comparison *comparison, const char *path, struct error *err);

/* Its "match" mode lists the removed kernels last. */
void go_write_comparison(FILE *out, const struct go_comparison *comparison, bool removed_last);

void go_comparison_free(struct go_comparison *comparison);

#endif
