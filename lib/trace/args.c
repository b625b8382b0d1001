#include "trace/args.h"

#include <inttypes.h>

void args_add_key(struct strbuf *object, const char *key)
{
    strbuf_add(object, object->len ? STR(",\"") : STR("{\""));
    strbuf_add_cstr(object, key);
    strbuf_add(object, STR("\":"));
}

struct str args_close(struct strbuf *object)
{
    if (object->len)
        strbuf_add_char(object, '}');
    return strbuf_str(object);
}

/* The first spelling, which is CUPTI's, or NULL. */
static const char *direction_of(struct str name)
{
    static const char *const spellings[][5] = {
        {"HtoD", "H2D", "HOST_TO_DEVICE", "Host-to-Device", "HostToDevice"},
        {"DtoH", "D2H", "DEVICE_TO_HOST", "Device-to-Host", "DeviceToHost"},
        {"DtoD", "D2D", "DEVICE_TO_DEVICE", "Device-to-Device", "DeviceToDevice"},
        {"HtoH", "H2H", "HOST_TO_HOST", "Host-to-Host", "HostToHost"},
        {"PtoP", "P2P", "PEER_TO_PEER", "Peer-to-Peer", "PeerToPeer"},
    };
    for (size_t style = 0; style < COUNT_OF(*spellings); style++)
        for (size_t i = 0; i < COUNT_OF(spellings); i++)
            if (str_has(name, spellings[i][style]))
                return spellings[i][0];
    return NULL;
}

void args_add_transfer(struct strbuf *object, struct str name, int64_t bytes)
{
    const char *direction = direction_of(name);
    if (bytes >= 0) {
        args_add_key(object, "bytes");
        strbuf_printf(object, "%" PRId64, bytes);
    }
    if (direction) {
        args_add_key(object, "direction");
        strbuf_printf(object, "\"%s\"", direction);
    }
}

uint32_t args_join(struct intern *texts, uint32_t of_op, uint32_t of_launch)
{
    if (of_op == 0 || of_launch == 0)
        return of_op ? of_op : of_launch;
    struct str first = intern_text(texts, of_op), second = intern_text(texts, of_launch);
    if (str_has(first, "\"collective\":") && str_has(second, "\"collective\":"))
        return of_op; /* the kernel's event repeats its operator's */
    struct strbuf both = {0};
    strbuf_add(&both, str_slice(first, 0, first.len - 1));
    strbuf_add_char(&both, ',');
    strbuf_add(&both, str_slice(second, 1, second.len));
    uint32_t id = intern_add(texts, strbuf_str(&both));
    strbuf_free(&both);
    return id;
}
