#include "trace/formats/chrome/walk.h"

#include "base/mem.h"
#include "json/mend.h"

enum { HEAD_BYTES = 4096, LEADING_MEMBERS = 3, OPENING_BYTES = 8 };

struct event_walk {
    struct json *json;
    const struct chrome_visitor *visitor;
    bool found_events;
    bool in_document; /* something was visited since the last end_document */
};

static void walk_document(struct event_walk *walk);

static bool is_property(struct str key)
{
    return str_is(key, "deviceProperties") || str_is(key, "baseTimeNanoseconds");
}

static struct str head(struct event_walk *walk, size_t len)
{
    return str_slice(json_ahead(walk->json, len), 0, len);
}

/* Among events, another trace may start: after one that was cut, or in a list of traces. */
static bool at_document(struct event_walk *walk)
{
    struct str key = mend_first_key(head(walk, 64));
    return is_property(key) ||
           str_has_word(STR("schemaVersion traceEvents displayTimeUnit otherData distributedInfo"),
                        key);
}

/* Outside any list, an object is a document unless it opens as an event does. */
static bool at_event(struct event_walk *walk)
{
    struct str keys = STR("ph cat name pid tid ts dur args id bp s tts");
    struct str text = head(walk, HEAD_BYTES), key = mend_first_key(text);
    return str_starts(text, "{}") || (str_has_word(keys, key) && !str_has(text, "\"traceEvents\""));
}

static void end_document(struct event_walk *walk)
{
    if (walk->in_document && walk->visitor->end_document)
        walk->visitor->end_document(walk->visitor->context);
    walk->in_document = false;
}

struct glance {
    struct str phase, category, opening;
};

static struct glance glance_at_event(struct event_walk *walk)
{
    struct json_value leading[LEADING_MEMBERS];
    struct glance glance = {0};
    /* Backwards, so that the first of two equal keys counts, as in json_get. */
    for (size_t i = json_glance(walk->json, leading, LEADING_MEMBERS); i-- > 0;) {
        if (JSON_KEY_IS(&leading[i], "ph"))
            glance.phase = leading[i].text;
        else if (JSON_KEY_IS(&leading[i], "cat"))
            glance.category = leading[i].text;
        else if (JSON_KEY_IS(&leading[i], "name") && leading[i].text.len > 0)
            glance.opening = str_slice(leading[i].text, 0, OPENING_BYTES);
    }
    return glance;
}

/* If not, the stream is told to pass over all that opens like it, as far as it took to decide. */
static bool is_wanted(struct event_walk *walk, const struct glance *glance)
{
    const struct chrome_visitor *visitor = walk->visitor;
    if (!glance->phase.ptr || !visitor->wants ||
        visitor->wants(visitor->context, glance->phase, glance->category, glance->opening))
        return true;
    const char *end = glance->phase.ptr + glance->phase.len + 1;
    if (glance->category.ptr)
        end = MAX(end, glance->category.ptr + glance->category.len + 1);
    struct str deciding = {glance->opening.ptr, 0};
    while (visitor->wants(visitor->context, glance->phase, glance->category, deciding))
        deciding.len++;
    if (deciding.len > 0)
        end = MAX(end, deciding.ptr + deciding.len);
    json_pass_over_like(walk->json, end);
    return false;
}

static void visit_event(struct event_walk *walk)
{
    const struct chrome_visitor *visitor = walk->visitor;
    struct glance glance = glance_at_event(walk);
    if (!glance.phase.ptr && !glance.opening.ptr && at_document(walk)) {
        walk_document(walk);
        return;
    }
    walk->in_document = true;
    walk->found_events |= glance.phase.ptr != NULL;
    if (!is_wanted(walk, &glance))
        return;
    const struct json_value *event = json_take(walk->json);
    if (event->type != JSON_OBJECT)
        return;
    walk->found_events = walk->found_events || json_get(event, "ph")->type == JSON_STRING;
    visitor->event(visitor->context, event);
}

static void walk_events(struct event_walk *walk)
{
    while (json_seek_record(walk->json))
        visit_event(walk);
}

static void visit_property(struct event_walk *walk, struct str key)
{
    if (walk->visitor->property)
        walk->visitor->property(walk->visitor->context, key, json_take(walk->json));
}

static void walk_document(struct event_walk *walk)
{
    end_document(walk);
    if (!json_enter(walk->json, JSON_OBJECT))
        return;
    for (struct str key; json_next_key(walk->json, &key);) {
        walk->in_document = true;
        if (str_is(key, "traceEvents") && json_enter(walk->json, JSON_ARRAY)) {
            walk->found_events = true;
            walk_events(walk);
        } else if (str_is(key, "distributedInfo") && json_enter(walk->json, JSON_OBJECT)) {
            while (json_next_key(walk->json, &key)) /* its process groups can take megabytes */
                if (str_is(key, "rank"))
                    visit_property(walk, key);
        } else if (is_property(key)) {
            visit_property(walk, key);
        }
    }
    end_document(walk);
}

/* A bare array with nothing in it but empty objects is a trace without events. */
static bool at_empty_array(struct event_walk *walk)
{
    struct str text = head(walk, HEAD_BYTES);
    for (size_t i = 1; i < text.len; i++)
        if (!char_is_space(text.ptr[i]) && !strchr("{},]", text.ptr[i]))
            return false;
    return true;
}

bool chrome_walk(struct json *json, const struct chrome_visitor *visitor)
{
    struct event_walk walk = {.json = json, .visitor = visitor};
    while (json_next_item(json)) {
        char first = *json_ahead(json, 1).ptr;
        if (first == '[') {
            walk.found_events |= at_empty_array(&walk);
            json_enter(json, JSON_ARRAY);
            walk_events(&walk);
        } else if (first == '{' && !at_event(&walk)) {
            walk_document(&walk);
        } else {
            walk_events(&walk);
        }
        end_document(&walk);
    }
    return walk.found_events;
}
