/* The caveats of earlier filters, taken from their saved messages. */
#ifndef UPLIFTER_ANALYSIS_CAVEATS_H
#define UPLIFTER_ANALYSIS_CAVEATS_H

#include "analysis/remarks.h"
#include "base/cli.h"
#include "base/intern.h"

struct caveat_line {
    enum caveat kind;
    struct str text; /* without the program's name and the kind */
};

struct caveats {                      /* all zero is empty */
    size_t counts[CAVEATS];           /* a line that is repeated counts once */
    ARRAY(struct caveat_line) quoted; /* the first few of each kind */
    struct intern lines;
};

/* The caller frees the caveats either way. On failure, fills err and returns false. */
bool caveats_read(struct caveats *caveats, const struct cli_list *paths, struct error *err);

/* The line as a sentence. If it opens with the file `name`, that is called `brief`. */
const char *caveat_sentence(const struct caveat_line *line, struct str name, struct str brief);

/* Adds a warning for each kind of which some are not quoted. */
void caveats_warn_of_rest(const struct caveats *caveats, struct remarks *warnings);

/* Adds a warning for each quoted line too, for a report that has no sides. */
void caveats_warn(const struct caveats *caveats, struct remarks *warnings);

void caveats_free(struct caveats *caveats);

#endif
