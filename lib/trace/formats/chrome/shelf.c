/* Events that cannot be used until their document has ended wait in a spool, as JSON. */
#include "trace/formats/chrome/event.h"
#include "json/output.h"

struct shelved { /* the JSON follows */
    int64_t start_ns, duration_ns;
    size_t json_len;
};

void shelf_put(struct chrome *chrome, struct shelf *shelf, const struct event *event)
{
    if (!shelf->spool)
        shelf->spool = spool_new();
    strbuf_set_len(&shelf->json, 0);
    json_write(&shelf->json, event->whole);
    struct shelved header = {event->start_ns, event->duration_ns, shelf->json.len};
    if (spool_write(shelf->spool, (struct str){(char *)&header, sizeof header}, chrome->err))
        spool_write(shelf->spool, strbuf_str(&shelf->json), chrome->err);
}

bool shelf_take(struct chrome *chrome, struct shelf *shelf, struct event *event)
{
    struct shelved header;
    if (!shelf->spool || builder_failed(chrome->builder) ||
        spool_read(shelf->spool, (char *)&header, sizeof header, chrome->err) < sizeof header)
        return false;
    const struct json_value *whole =
        tree_parse(&shelf->tree, spool_take(shelf->spool, header.json_len, chrome->err));
    event_read(event, whole ? whole : &json_absent);
    event->start_ns = header.start_ns;
    event->duration_ns = header.duration_ns;
    return true;
}

void shelf_free(struct shelf *shelf)
{
    spool_free(shelf->spool);
    strbuf_free(&shelf->json);
    tree_free(&shelf->tree);
    *shelf = (struct shelf){0};
}
