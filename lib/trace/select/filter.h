/* Choosing launches by --kernel, --dispatch and their like, and saying why none was chosen. */
#ifndef UPLIFTER_TRACE_SELECT_FILTER_H
#define UPLIFTER_TRACE_SELECT_FILTER_H

#include "base/cli.h"
#include "base/number.h"

/* As the user typed them; all zero keeps everything. A launch must pass each option, and passes
 * one that is repeated by matching any of its values. */
struct filter_options {
    struct cli_list kernel, exclude, range;         /* regular expressions, or plain text */
    struct cli_list dispatch, device, stream, step; /* N, A:B, A: or :B, or several with commas */
    const char *from, *to;                          /* microseconds, or a time with its unit */
    bool whole_steps;
    const char *rules; /* the path of the user's kernel rules, for short names */
};

/* The rows of an option table that every program with these filters shares. */
#define FILTER_KERNEL_OPTIONS(options) \
    CLI_LIST("kernel", "REGEX", &(options)->kernel, "keep the kernels whose name matches"), \
        CLI_LIST("exclude", "REGEX", &(options)->exclude, "drop the kernels whose name matches"), \
        CLI_TEXT("rules", "FILE", &(options)->rules, "your own short names, for these two"), \
        CLI_LIST("dispatch", "N|A:B", &(options)->dispatch, \
                 "keep dispatch N, or those from A to just before B; either end may be left out"), \
        CLI_LIST("device", "N|A:B", &(options)->device, "keep these devices")

/* What the filters look at. A member is read only if its option was given. */
struct filter_item {
    struct str name, range;                 /* empty where unknown */
    int64_t dispatch, device, stream, step; /* NA where unknown */
    int64_t start_ns;
};

struct filter;

/* The options' texts must outlive the result, which the caller owns. On a value that makes no
 * sense, fills err and returns NULL. */
struct filter *filter_new(const struct filter_options *options, struct error *err);

/* Whether any option was given; if none was, filter_keeps is always true. */
bool filter_is_active(const struct filter *filter);

/* Also remembers what it saw, for filter_fail_empty. */
bool filter_keeps(struct filter *filter, const struct filter_item *item);

/* For when filter_keeps saw items and kept none. Fails err as STATUS_NEGATIVE with the option
 * that left nothing and what `input` does hold, and returns false. */
bool filter_fail_empty(const struct filter *filter, const char *input, struct error *err);

/* Accepts NULL. */
void filter_free(struct filter *filter);

#endif
