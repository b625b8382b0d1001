/* What an operand of uplifter stands for: its files, and how far each has come along the filters.
 */
#ifndef UPLIFTER_COMPOSE_INPUTS_H
#define UPLIFTER_COMPOSE_INPUTS_H

#include "compose/chain.h"

enum stage { STAGE_TRACE, STAGE_LAUNCHES, STAGE_LABELLED, STAGE_STATS };

struct input {
    char *name;
    enum stage stage;
    bool lacks_work; /* a launch table that seqwork has a use for */
    bool is_lost;    /* a trace in a folder that gave nothing */
    char *path;      /* as an operand; NULL for a pipe, which `copy` holds */
    struct scratch copy;
    struct scratch stats; /* made from it, unless it is at STAGE_STATS itself */
};

struct inputs { /* all zero is empty */
    struct input *items;
    size_t count, capacity;
};

/* Adds one input or more, and calls a pipe by `name`, which must outlive them. On failure, fills
 * err and returns false. */
bool inputs_find(struct inputs *inputs, const char *operand, const char *name, struct error *err);

/* Makes the input the operand of the chain's first filter. */
void input_feed(struct chain *chain, const struct input *input);

/* Adds its stats table to the operands of the chain's first filter. */
void input_add_stats(struct chain *chain, const struct input *input);

void input_free(struct input *input);

#endif
