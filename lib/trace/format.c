#include "trace/format.h"

#define FORMAT_ADDRESS(format) &(format),

const struct trace_format *format_detect(struct source *source)
{
    static const struct trace_format *const formats[] = {TRACE_FORMATS(FORMAT_ADDRESS)};
    struct str head = str_slice(source_peek(source, FORMAT_HEAD_BYTES), 0, FORMAT_HEAD_BYTES);
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (formats[i]->detect(head))
            return formats[i];
    return NULL;
}
