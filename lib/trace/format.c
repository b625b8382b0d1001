#include "trace/format.h"
#include "trace/formats/foreign.h"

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

struct trace *trace_read(struct source *source, const struct trace_options *options,
                         struct error *err)
{
    const struct trace_format *format = format_detect(source);
    if (!format) {
        foreign_refuse(source, source_peek(source, FORMAT_HEAD_BYTES), err);
        return NULL;
    }
    struct builder *builder = builder_new(source_name(source), format->name, options, err);
    format->read(source, builder);
    if (source_fault(source))
        builder_cut(builder, NULL, source_fault(source));
    return builder_finish(builder);
}
