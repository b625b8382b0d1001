/* Names for kernels on a plot: brief, but each unlike the others. */
#include "base/utf8.h"
#include "kernel/demangle.h"
#include "kernel/kernel.h"
#include "kernel/name.h"
#include "render/roofline/plot.h"

enum { DIFFERENCE_BYTES = 20 };

/* Advisor names a loop "[loop in FUNCTION at FILE:LINE]". */
static void add_cpu_name(struct strbuf *out, struct str name)
{
    if (str_starts(name, "[loop in ") && str_ends(name, "]"))
        name = str_slice(name, strlen("[loop in "), name.len - 1);
    size_t at = MIN(str_find(name, " at "), name.len);
    struct name_parts parts = name_parts_of(str_slice(name, 0, at));
    strbuf_add(out, parts.own);
    name_parts_free(&parts);
    if (at < name.len)
        strbuf_printf(out, " (%.*s)", STR_ARG(str_slice(name, at + strlen(" at "), name.len)));
}

struct plotted_kernels plotted_kernels_find(const struct roofline *roofline)
{
    struct plotted_kernels kernels = {0};
    for (size_t first = 0, end; first < roofline->points.count; first = end) {
        end = roofline_next_kernel(roofline, first);
        struct plotted_kernel kernel = {.points = &roofline->points.items[first],
                                        .point_count = end - first};
        const struct roofline_kernel *about = &roofline->kernels.items[kernel.points->kernel];
        kernel.source = about->source;
        kernel_demangle(&kernel.full, about->name);
        if (about->label.len > 0)
            strbuf_add(&kernel.brief, about->label);
        else if (about->is_cpu_loop)
            add_cpu_name(&kernel.brief, strbuf_str(&kernel.full));
        else
            kernel_short_name(&kernel.brief, BUILT_IN_RULES, strbuf_str(&kernel.full));
        ARRAY_PUSH(&kernels, kernel);
    }
    return kernels;
}

void plotted_kernels_free(struct plotted_kernels *kernels)
{
    for (size_t i = 0; i < kernels->count; i++) {
        strbuf_free(&kernels->items[i].full);
        strbuf_free(&kernels->items[i].brief);
    }
    free(kernels->items);
}

/* The name with its template arguments, without the type that it returns and those it takes. */
static struct str without_parameters(struct str name)
{
    if (str_starts(name, "void "))
        name = str_slice(name, strlen("void "), name.len);
    size_t depth = 0;
    for (size_t i = name.len; i-- > 1 && str_ends(name, ")");) {
        depth += name.ptr[i] == ')';
        if (name.ptr[i] == '(' && --depth == 0)
            return str_slice(name, 0, i);
    }
    return name;
}

static size_t common_len(const struct plotted_kernel *a, const struct plotted_kernel *b)
{
    size_t len = 0;
    while (len < MIN(a->full.len, b->full.len) && a->full.ptr[len] == b->full.ptr[len])
        len++;
    return len;
}

/* Of the others with the same short name, the one whose full name is most like it, or NULL. */
static const struct plotted_kernel *find_namesake(const struct plotted_kernels *kernels,
                                                  const struct plotted_kernel *own)
{
    const struct plotted_kernel *likest = NULL;
    for (size_t i = 0; i < kernels->count; i++) {
        const struct plotted_kernel *other = &kernels->items[i];
        if (other != own && str_equal(strbuf_str(&other->brief), strbuf_str(&own->brief)) &&
            (!likest || common_len(own, other) > common_len(own, likest)))
            likest = other;
    }
    return likest;
}

/* Cuts from the middle, since the end often tells most: a line number, a tile size. */
static void add_shortened(struct strbuf *out, struct str text, size_t max_bytes)
{
    if (text.len <= max_bytes) {
        strbuf_add(out, text);
        return;
    }
    size_t tail_start = utf8_clip(text, text.len - max_bytes / 2).len;
    size_t bracket = str_find(text, " (");
    if (bracket != STR_NOT_FOUND && text.len - bracket < max_bytes * 2 / 3)
        tail_start = bracket;
    struct str tail = str_slice(text, tail_start, text.len);
    strbuf_printf(out, "%.*s…%.*s", STR_ARG(utf8_clip(text, max_bytes - MIN(tail.len, max_bytes))),
                  STR_ARG(tail));
}

/* Appends the words at which one name parts from the other. */
static void add_difference(struct strbuf *out, const struct plotted_kernel *own,
                           const struct plotted_kernel *other)
{
    struct str full = strbuf_str(&own->full);
    size_t differs = common_len(own, other), start = differs;
    while (start > 0 && differs - start < DIFFERENCE_BYTES / 2 &&
           (char_is_alpha(full.ptr[start - 1]) || char_is_digit(full.ptr[start - 1])))
        start--;
    struct str rest = str_slice(full, utf8_clip(full, start).len, full.len);
    struct str shown = utf8_clip(rest, DIFFERENCE_BYTES);
    strbuf_printf(out, " …%.*s%s", STR_ARG(shown), shown.len < rest.len ? "…" : "");
}

void plotted_kernel_name(struct strbuf *out, const struct plotted_kernels *kernels, size_t number,
                         size_t max_bytes)
{
    const struct plotted_kernel *own = &kernels->items[number];
    const struct plotted_kernel *namesake = find_namesake(kernels, own);
    struct str full = strbuf_str(&own->full), bare = without_parameters(full);
    if (!namesake) {
        add_shortened(out, strbuf_str(&own->brief), max_bytes);
    } else if (str_equal(full, strbuf_str(&namesake->full))) {
        add_shortened(out, strbuf_str(&own->brief), max_bytes - DIFFERENCE_BYTES);
        strbuf_add_cstr(out, " in ");
        add_shortened(out, own->source, DIFFERENCE_BYTES + 8);
    } else if (bare.len <= max_bytes &&
               !str_equal(bare, without_parameters(strbuf_str(&namesake->full)))) {
        strbuf_add(out, bare);
    } else {
        add_shortened(out, strbuf_str(&own->brief), max_bytes - DIFFERENCE_BYTES);
        add_difference(out, own, namesake);
    }
}
