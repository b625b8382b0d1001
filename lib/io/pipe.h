/* A faster way than write(2) to send a table through a pipe to another of our programs. */
#ifndef UPLIFTER_IO_PIPE_H
#define UPLIFTER_IO_PIPE_H

#include "base/str.h"

/* Tells the writer, if fd is a pipe, that this process takes its bytes with read(2) alone. */
void pipe_promise_to_read(int fd);

struct pipe_feed { /* the fields are private */
    int fd;        /* -1 where all is left to the caller */
    char *ring;
    size_t position;
};

/* fd may be anything, and stays the caller's. A pipe is widened. End it with pipe_feed_end. */
struct pipe_feed pipe_feed_start(int fd);

/* Sends some of the bytes, perhaps none, and returns the rest. The caller writes those in the
 * usual way, and so meets any error. */
struct str pipe_feed(struct pipe_feed *feed, struct str bytes);

void pipe_feed_end(struct pipe_feed *feed);

#endif
