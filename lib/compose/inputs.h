/* What an operand of uplifter stands for: its files, and how far each has come along the filters.
 */
#ifndef UPLIFTER_COMPOSE_INPUTS_H
#define UPLIFTER_COMPOSE_INPUTS_H

#include "compose/chain.h"

enum stage { STAGE_TRACE, STAGE_LAUNCHES, STAGE_LABELLED, STAGE_STATS, STAGES };

struct input_file { /* the user's own, unless it was made here and `scratch` is open */
    char *path;
    struct scratch scratch;
};

struct input {
    char *name;
    enum stage stage;
    bool lacks_work; /* a launch table that seqwork has a use for */
    bool is_lost;    /* a trace in a folder that gave nothing */
    struct input_file made[STAGES];
};

struct inputs { /* all zero is empty */
    struct input *items;
    size_t count, capacity;
};

/* Adds one input or more, and calls a pipe by `name`, which must outlive them. On failure, fills
 * err and returns false. */
bool inputs_find(struct inputs *inputs, const char *operand, const char *name, struct error *err);

/* Adds the file to the command line of the chain's last filter. */
void input_add_file(struct chain *chain, const struct input_file *file);

void input_free(struct input *input);

#endif
