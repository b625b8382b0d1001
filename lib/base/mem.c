#include "base/mem.h"

#include <err.h>
#include <stdint.h>
#include <stdnoreturn.h>
#include <unistd.h>

#include "base/status.h"

/* The one message that base/cli does not print, since that allocates. */
static noreturn void out_of_memory(void)
{
    warnx("out of memory; give it less input at a time, or raise the memory limit");
    _exit(STATUS_ERROR); /* not exit: half a table must not be flushed */
}

static void *checked(void *block)
{
    if (!block)
        out_of_memory();
    return block;
}

void *mem_alloc(size_t count, size_t size)
{
    return mem_resize(NULL, count, size);
}

void *mem_zalloc(size_t count, size_t size)
{
    return checked(calloc(MAX(count, 1), size));
}

void *mem_resize(void *block, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes))
        out_of_memory();
    return checked(realloc(block, MAX(bytes, 1)));
}

void *mem_reserve(void *items, size_t *capacity, size_t wanted, size_t size)
{
    if (items && wanted <= *capacity)
        return items;
    *capacity = MAX(wanted, *capacity + *capacity / 2 + 4);
    return mem_resize(items, *capacity, size);
}
