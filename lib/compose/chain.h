/* Running our own filters as pipelines, without a shell.
 *
 * When one filter fails, those after it complain of empty input. So what they say is held back,
 * and only the messages up to the first failure are handed up, as notes. */
#ifndef UPLIFTER_COMPOSE_CHAIN_H
#define UPLIFTER_COMPOSE_CHAIN_H

#include "base/cli.h"
#include "base/mem.h"

/* A table between two pipelines: an unlinked file, which filters open by `path`. */
struct scratch {
    int fd;
    char path[24];
    const char *stands_for; /* the user's name for what it holds, which messages show instead */
};

/* On failure, fills err and returns false. scratch_close is safe either way, and on all zero. */
bool scratch_open(struct scratch *scratch, const char *stands_for, struct error *err);
void scratch_close(struct scratch *scratch);

enum { CHAIN_MAX_FILTERS = 4 };

struct filter_call {
    ARRAY(char *) words; /* owned; the first is the filter's name */
};

struct chain { /* all zero is empty, and has our standard input and output */
    struct filter_call calls[CHAIN_MAX_FILTERS];
    size_t count;
    const char *input_name;       /* shown in messages for "stdin" */
    const struct scratch *output; /* takes the last filter's output */
    const struct scratch *notes;  /* gets a copy of the messages, if set */
    bool shows_progress;          /* the first filter may, where our standard error is a terminal */

    /* If set, the first filter may refuse its input: that sets *is_lost, and is only a caveat. */
    bool *is_lost;
    ARRAY(const struct scratch *) operands;
};

/* Adds a filter to the pipeline; the others add to the last filter's command line. All copy their
 * text. A NULL value adds nothing. */
void chain_add(struct chain *chain, const char *filter);
void chain_word(struct chain *chain, const char *word);
void chain_option(struct chain *chain, const char *option, const char *value);
void chain_scratch(struct chain *chain, const struct scratch *operand);

/* Adds an operand to the first filter: `path` or, if that is NULL, the scratch. */
void chain_operand(struct chain *chain, const char *path, const struct scratch *scratch);

/* Adds the options of a table that a filter shares with us, with the values of their targets. One
 * that its own range or words do not allow stands for an option that was not given. */
void chain_options(struct chain *chain, const struct cli_option *options);

/* Appends the notes in `said` to the file, each after the prefix. A failure is added to `said`. */
void notes_save(const struct scratch *file, const char *prefix, struct error *said);

/* Runs the chains, `at_once` at a time, and frees them. After a failure it starts no more, gives
 * err the filter's exit status and returns false. */
bool chains_run(struct chain *chains, size_t count, size_t at_once, struct error *err);

#endif
