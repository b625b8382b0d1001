#include "trace/formats/conventions.h"
#include "base/mem.h"

#include <inttypes.h>
#include <stdio.h>

struct launch_record launch_between(int64_t start_ns, int64_t end_ns)
{
    struct launch_record record = launch_record_blank;
    record.start_ns = start_ns;
    if (start_ns == NA || end_ns == NA ||
        __builtin_sub_overflow(end_ns, start_ns, &record.duration_ns))
        record.duration_ns = NA;
    return record;
}

struct human place_of_byte(uint64_t offset)
{
    struct human place;
    snprintf(place.text, sizeof place.text, "byte %" PRIu64, offset);
    return place;
}

void numbers_in(struct str text, int64_t *numbers, size_t count)
{
    for (size_t at = 0, found = 0; at < text.len && found < count; at++) {
        size_t first = at;
        while (at < text.len && char_is_digit(text.ptr[at]))
            at++;
        int64_t number;
        if (at > first && number_parse_int(str_slice(text, first, at), &number))
            numbers[found++] = number;
    }
}

int64_t number_in(struct str text)
{
    int64_t number = NA;
    numbers_in(text, &number, 1);
    return number;
}

struct marker {
    struct str name, shapes;
    bool is_op;
};

static struct marker parse_marker(struct str text)
{
    size_t sequence = str_find(text, ", seq = "), serial = str_find(text, ", op_id = ");
    size_t sizes = str_find(text, ", sizes = "), end = MIN(sequence, MIN(serial, sizes));
    struct marker marker = {.name = str_slice(text, 0, end),
                            .shapes = str_before(str_after(text, ", sizes = "), ", input_op_ids")};
    /* record_function's annotations have an op_id too, but neither a namespace nor a gradient. */
    marker.is_op = str_starts(text, "aten::") || sequence != STR_NOT_FOUND ||
                   (end != STR_NOT_FOUND && str_has(marker.name, "::"));
    return marker;
}

void marker_add(struct builder *builder, const struct host_span *span, struct str text)
{
    struct marker marker = parse_marker(text);
    if (marker.name.len)
        builder_range(builder, span, marker.name);
    if (marker.is_op)
        builder_op(builder, span, marker.name, marker.shapes);
}

void marker_add_without_serials(struct strbuf *out, struct str text)
{
    struct marker marker = parse_marker(text);
    strbuf_add(out, marker.name);
    if (marker.is_op && marker.name.len < text.len)
        strbuf_add_cstr(out, ", seq = 0");
    if (marker.shapes.len)
        strbuf_printf(out, ", sizes = %.*s", STR_ARG(marker.shapes));
}

bool transfer_kind(struct str operation, enum launch_kind *kind)
{
    if (str_has(operation, "Fill") || str_has(operation, "emset"))
        *kind = LAUNCH_MEMSET;
    else if (str_has(operation, "Copy") || str_has(operation, "COPY") ||
             str_has(operation, "emcpy"))
        *kind = LAUNCH_COPY;
    else
        return false;
    return true;
}

bool calls_matter(const struct builder *builder)
{
    const struct trace_options *options = builder_options(builder);
    return options->waits || options->replays || options->captured;
}

void launch_add_named(struct builder *builder, const struct launch_record *record)
{
    if (record->kind == LAUNCH_KERNEL && record->name.len == 0)
        builder_skipped(builder, NULL, "name that the file lacks, for which (unnamed) stands", 1);
    builder_launch(builder, record);
}
