#include "trace/formats/chrome/event.h"

#include "base/random.h"

#define IS(text, literal) \
    ((text).len == sizeof(literal) - 1 && memcmp((text).ptr, literal, sizeof(literal) - 1) == 0)

static inline void take_first(const struct json_value **field, const struct json_value *member)
{
    if (*field == &json_absent)
        *field = member;
}

char event_phase(struct str text)
{
    return (char)(text.len == 1 && char_is_alpha(*text.ptr) ? *text.ptr : 0);
}

void event_read(struct event *event, const struct json_value *whole)
{
    const struct json_value *absent = &json_absent;
    const struct json_value *phase = absent, *category = absent, *name = absent;
    event->whole = whole;
    event->pid = event->tid = event->args = event->ts = event->dur = absent;
    JSON_EACH (member, whole) {
        if (JSON_KEY_IS(member, "ph"))
            take_first(&phase, member);
        else if (JSON_KEY_IS(member, "ts"))
            take_first(&event->ts, member);
        else if (JSON_KEY_IS(member, "cat"))
            take_first(&category, member);
        else if (JSON_KEY_IS(member, "pid"))
            take_first(&event->pid, member);
        else if (JSON_KEY_IS(member, "tid"))
            take_first(&event->tid, member);
        else if (JSON_KEY_IS(member, "dur"))
            take_first(&event->dur, member);
        else if (JSON_KEY_IS(member, "name"))
            take_first(&name, member);
        else if (JSON_KEY_IS(member, "args") && member->type == JSON_OBJECT)
            take_first(&event->args, member);
    }
    /* An event that has lost its phase, but has a duration, is a whole one. */
    event->phase = event_phase(phase->text);
    if (!event->phase && event->dur != absent)
        event->phase = 'X';
    event->category = category->text;
    event->name = name->text;
}

void event_read_times(struct event *event)
{
    event->start_ns = json_fixed(event->ts, 3);
    event->duration_ns = json_fixed(event->dur, 3);
}

/* So that a kernel with one byte of its category changed is not taken for some other event. */
static bool is_nearly_kernel(struct str category)
{
    return category.len == strlen("kernel") && str_distance(category, STR("kernel")) <= 1;
}

enum event_kind event_kind(struct str category)
{
    if (IS(category, "python_function"))
        return EVENT_FRAME;
    if (IS(category, "cpu_op") || IS(category, "Operator"))
        return EVENT_OP;
    if (IS(category, "kernel") || IS(category, "Kernel"))
        return EVENT_KERNEL;
    if (IS(category, "cuda_runtime") || IS(category, "Runtime"))
        return EVENT_CALL;
    if (IS(category, "user_annotation"))
        return EVENT_RANGE;
    if (IS(category, "gpu_memcpy") || IS(category, "Memcpy"))
        return EVENT_COPY;
    if (IS(category, "gpu_memset") || IS(category, "Memset"))
        return EVENT_MEMSET;
    if (IS(category, "mtia_ccp_events"))
        return EVENT_MTIA;
    if (IS(category, "cuda_profiler_range"))
        return EVENT_COUNTERS;
    if (str_ends(category, "_runtime") || str_ends(category, "_driver"))
        return EVENT_CALL;
    for (size_t i = 0; i < category.len; i++)
        if ((signed char)category.ptr[i] < ' ' || strchr("\"\\{}[]", category.ptr[i]))
            return EVENT_GARBLED;
    if (is_nearly_kernel(category))
        return EVENT_GARBLED;
    return category.len == 0 ? EVENT_BY_TRACK : EVENT_NONE;
}

uint64_t event_text_key(struct str text)
{
    uint64_t key = 0;
    for (size_t i = 0; i < text.len; i++)
        key = (i % 8 == 7 ? random_mix(key) : key << 8) ^ (unsigned char)text.ptr[i];
    return key;
}

uint64_t event_thread_key(const struct event *event)
{
    return random_mix(event_text_key(event->pid->text)) ^ event_text_key(event->tid->text);
}

int64_t event_id_number(struct str id)
{
    int64_t number = json_int(&(struct json_value){.text = id});
    if (number != NA)
        return number < 0 ? NA : number;
    struct str text = str_trim(id);
    size_t start = text.len;
    while (start > 0 && char_is_digit(text.ptr[start - 1]))
        start--;
    return number_parse_int(str_slice(text, start, text.len), &number) ? number : NA;
}

struct host_span event_span(const struct event *event, uint64_t scope, uint64_t thread)
{
    struct host_span span = {scope, thread, event->start_ns, NA};
    if (event->duration_ns != NA &&
        __builtin_add_overflow(event->start_ns, event->duration_ns, &span.end_ns))
        span.end_ns = NA;
    return span;
}
