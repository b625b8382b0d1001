/* Command lines and messages. One table gives the parser and --help; only this file prints. */
#ifndef UPLIFTER_BASE_CLI_H
#define UPLIFTER_BASE_CLI_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdnoreturn.h>

#include "base/error.h"

enum { CLI_LIST_MAX = 64 };

struct cli_list { /* the values of an option that may be repeated, which point into argv */
    const char *items[CLI_LIST_MAX];
    size_t count;
};

enum cli_type { CLI_IS_FLAG, CLI_IS_COUNT, CLI_IS_REAL, CLI_IS_TEXT, CLI_IS_CHOICE, CLI_IS_LIST };

/* An option that is not given leaves its target alone, so the target holds the default. */
struct cli_option {
    const char *name; /* "skip" for --skip; "o,output" for -o and --output */
    enum cli_type type;
    const char *value_name; /* in --help; a choice's words, as "align|match" */
    const char *help;
    union {
        bool *flag;
        size_t *count;
        double *real;
        const char **text;
        unsigned *choice; /* the word's position, from 0; an enum's address will do */
        struct cli_list *list;
    } target;
    double min, max; /* of a count or a real, both allowed */
};

/* clang-format off */
#define CLI_FLAG(name, to, help) {name, CLI_IS_FLAG, NULL, help, {.flag = (to)}, 0, 0}
#define CLI_COUNT(name, to, min, max, help) {name, CLI_IS_COUNT, "N", help, {.count = (to)}, min, max}
#define CLI_REAL(name, value, to, min, max, help) {name, CLI_IS_REAL, value, help, {.real = (to)}, min, max}
#define CLI_TEXT(name, value, to, help) {name, CLI_IS_TEXT, value, help, {.text = (to)}, 0, 0}
#define CLI_CHOICE(name, words, to, help) {name, CLI_IS_CHOICE, words, help, {.choice = (to)}, 0, 0}
#define CLI_LIST(name, value, to, help) {name, CLI_IS_LIST, value, help, {.list = (to)}, 0, 0}
#define CLI_END {NULL, CLI_IS_FLAG, NULL, NULL, {NULL}, 0, 0}
/* clang-format on */

#define CLI_ANY_NUMBER SIZE_MAX

struct cli_program {
    const char *name;
    const char *operands; /* in the usage line, as "BASE [NEW]" */
    size_t min_operands, max_operands;
    const char *summary;
    const char *example; /* one command a line */
    const struct cli_option *options;
    bool writes_table; /* so it takes --columns, which the table writer obeys */
};

struct cli_operands { /* points into argv; with none given, paths[0] is "-" and count is 1 */
    const char *const *paths;
    size_t count;
};

/* Parses options and operands, in any order up to "--", and sets up the signals of a filter.
 * Exits after --help or --version, and with status 2 on a bad command line. */
struct cli_operands cli_parse(int argc, char **argv, const struct cli_program *program);

/* The value of --columns, or NULL. */
const char *cli_columns(void);

/* What cli_parse does first, for a program that parses its own command line. */
void cli_start(const char *name);

/* What --version prints. */
void cli_print_version(void);

/* The same, for a command line that makes no sense: adds where help is, and exits with 2. */
noreturn void cli_usage_error(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Closes standard output, prints err's notes and failure, and returns main's exit status. */
int cli_finish(struct error *err);

/* Whether colour may be written to fd: it is a terminal, and NO_COLOR is unset or empty. */
bool cli_colour_allowed(int fd);

#endif
