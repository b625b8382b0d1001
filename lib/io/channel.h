/* A channel is a pipe or an unlinked file, which takes a table from one of our filters to another.
 *
 * Its reader says that it takes binary rows (table/binary.h) by locking one byte of it, which no
 * other program would do. The lock ends with the process, and a system that refuses it gets text.
 */
#ifndef UPLIFTER_IO_CHANNEL_H
#define UPLIFTER_IO_CHANNEL_H

#include <stdbool.h>

/* In all three, fd may be anything. What is no channel is left alone. */

void channel_accept_binary(int fd);
bool channel_accepts_binary(int fd);

/* Gives a pipe more room, if the user's quota allows, so that its ends wake each other less. */
void channel_widen(int fd);

#endif
