/* The column `args`: one JSON object, of what the operator and the launch itself recorded. */
#ifndef UPLIFTER_TRACE_ARGS_H
#define UPLIFTER_TRACE_ARGS_H

#include "base/intern.h"
#include "base/strbuf.h"

/* Appends `{"key":` to an empty object, or `,"key":` to one that is open. The caller appends the
 * value, and in the end calls args_close, which leaves an empty object as no text at all. */
void args_add_key(struct strbuf *object, const char *key);
struct str args_close(struct strbuf *object);

/* Adds the bytes, unless they are NA, and the direction, if the copy's name tells it. */
void args_add_transfer(struct strbuf *object, struct str name, int64_t bytes);

/* The id of an object with the members of both. Either may be 0, the empty text. */
uint32_t args_join(struct intern *texts, uint32_t of_op, uint32_t of_launch);

#endif
