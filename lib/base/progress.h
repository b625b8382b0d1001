/* A line of progress on standard error: bytes, rate and time left. It appears only on a terminal
 * and after a second, and is wiped at the end. */
#ifndef UPLIFTER_BASE_PROGRESS_H
#define UPLIFTER_BASE_PROGRESS_H

#include <stdint.h>

#include "base/strbuf.h"

struct progress;

/* A thread asks `done_bytes` a few times a second until progress_end. total_bytes is 0 if not
 * known. Returns NULL where nothing is to be shown. */
struct progress *progress_start(uint64_t total_bytes, uint64_t (*done_bytes)(void *context),
                                void *context);

/* Wipes the line and frees `progress`. Accepts NULL. */
void progress_end(struct progress *progress);

/* Appends the line's text: "1.2 GB of 4.8 GB (25%), 310 MB/s, 12 s left". */
void progress_describe(struct strbuf *out, uint64_t done_bytes, uint64_t total_bytes,
                       double seconds);

/* For a child process whose standard error is about to become a file: lets the program that it
 * runs show its progress on the terminal all the same. */
void progress_lend_terminal(void);

#endif
