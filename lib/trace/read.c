#include "trace/read.h"

#include "trace/format.h"
#include "trace/formats/foreign.h"

struct trace *trace_read(struct source *source, const struct trace_options *options,
                         struct error *err)
{
    const struct trace_format *format = format_detect(source);
    if (!format) {
        foreign_refuse(source, err);
        return NULL;
    }
    struct builder *builder = builder_new(source_name(source), format->name, options, err);
    if (format->read(source, builder, err) && source_fault(source))
        builder_cut(builder, NULL, source_fault(source));
    return builder_finish(builder);
}
