#include "analysis/remarks.h"

#include "base/mem.h"

struct remark *remarks_add(struct remarks *remarks, const char *kind, int side, const char *format,
                           ...)
{
    va_list args;
    va_start(args, format);
    const char *text = prose_vsentence(format, args);
    va_end(args);
    ARRAY_PUSH(remarks, (struct remark){.kind = kind, .text = text, .side = side, .dispatch = NA});
    return &remarks->items[remarks->count - 1];
}
