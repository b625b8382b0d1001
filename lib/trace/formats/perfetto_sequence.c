/* What each writer of a Perfetto trace has said so far: interned texts, defaults and clocks.
 *
 * A snapshot reads several clocks at one moment. If one of them is already tied to the trace's
 * clock, which is the time since boot, that ties the others. */
#include "trace/formats/conventions.h"
#include "trace/formats/perfetto.h"

enum { BOOT_CLOCK = 6, FIRST_OWN_CLOCK = 64, LAST_OWN_CLOCK = 127 };
enum { SNAPSHOT_CLOCK = 1 };
enum { CLOCK_ID = 1, CLOCK_TIME, CLOCK_IS_INCREMENTAL, CLOCK_UNIT_NS };
enum { DEFAULTS_EVENT = 11, DEFAULTS_CLOCK = 58, EVENT_DEFAULTS_TRACK = 11 };
enum { ENTRY_ID = 1, ENTRY_TEXT };

static const uint32_t interned_fields[TABLE_COUNT] = {
    [CATEGORIES] = 1, [EVENT_NAMES] = 2, [ANNOTATION_NAMES] = 3, [ANNOTATION_TEXTS] = 29};

static struct clocks *clocks_with(struct packet_sequences *sequences,
                                  struct packet_sequence *sequence, uint64_t id)
{
    return id >= FIRST_OWN_CLOCK && id <= LAST_OWN_CLOCK ? &sequence->clocks : &sequences->clocks;
}

static struct clock *find_clock(struct clocks *clocks, uint64_t id)
{
    uint32_t at = idmap_get(&clocks->ids, id);
    return at == NO_ID ? NULL : &clocks->all.items[at];
}

/* Arithmetic wraps, so that no value in a file is undefined behaviour. */
static uint64_t reading_ns(struct str reading)
{
    uint64_t unit_ns = proto_find(reading, CLOCK_UNIT_NS).value;
    return proto_find(reading, CLOCK_TIME).value * MAX(unit_ns, 1);
}

/* The snapshot's moment on the trace's clock; failing that, on the first clock that it reads. */
static uint64_t moment_ns(struct packet_sequences *sequences, struct str snapshot)
{
    uint64_t moment = 0;
    bool is_tied = false, is_first = true;
    struct proto_field field;
    for (struct proto cursor = proto_of(snapshot);
         proto_next_of(&cursor, SNAPSHOT_CLOCK, &field);) {
        uint64_t id = proto_find(field.bytes, CLOCK_ID).value;
        const struct clock *known = find_clock(&sequences->clocks, id);
        if (id == BOOT_CLOCK)
            return reading_ns(field.bytes);
        if (!is_tied && (known || is_first))
            moment = reading_ns(field.bytes) + (known ? known->offset_ns : 0);
        is_tied |= known != NULL;
        is_first = false;
    }
    return moment;
}

static void read_snapshot(struct packet_sequences *sequences, struct packet_sequence *sequence,
                          struct str snapshot)
{
    uint64_t moment = moment_ns(sequences, snapshot);
    struct proto_field field;
    for (struct proto cursor = proto_of(snapshot);
         proto_next_of(&cursor, SNAPSHOT_CLOCK, &field);) {
        uint64_t id = proto_find(field.bytes, CLOCK_ID).value;
        struct clocks *clocks = clocks_with(sequences, sequence, id);
        uint32_t at = idmap_number(&clocks->ids, id);
        if (at == clocks->all.count)
            ARRAY_PUSH(&clocks->all, (struct clock){0});
        clocks->all.items[at] = (struct clock){
            .offset_ns = moment - reading_ns(field.bytes),
            .unit_ns = MAX(proto_find(field.bytes, CLOCK_UNIT_NS).value, 1),
            .latest = proto_find(field.bytes, CLOCK_TIME).value,
            .is_incremental = proto_find(field.bytes, CLOCK_IS_INCREMENTAL).value != 0,
        };
    }
}

static int64_t packet_time_ns(struct packet_sequences *sequences, struct packet_sequence *sequence,
                              const struct packet *packet)
{
    if (!packet->has_time)
        return NA;
    uint64_t id = packet->clock ? packet->clock : sequence->default_clock;
    struct clocks *clocks = clocks_with(sequences, sequence, id);
    struct clock *clock = find_clock(clocks, id);
    if (!clock) /* a shared clock is of use as it is; a writer's own may count from anywhere */
        return clocks == &sequences->clocks ? (int64_t)packet->time : NA;
    clock->latest = packet->time + (clock->is_incremental ? clock->latest : 0);
    return (int64_t)(clock->latest * clock->unit_ns + clock->offset_ns);
}

static void read_interned(struct packet_sequences *sequences, struct packet_sequence *sequence,
                          struct str interned)
{
    struct proto_field field;
    for (struct proto cursor = proto_of(interned); proto_next(&cursor, &field);) {
        for (size_t table = 0; table < TABLE_COUNT; table++) {
            if (field.number != interned_fields[table])
                continue;
            strbuf_set_len(&sequences->text, 0);
            marker_add_without_serials(&sequences->text, proto_find(field.bytes, ENTRY_TEXT).bytes);
            dictionary_put(&sequence->interned[table], proto_find(field.bytes, ENTRY_ID).value,
                           strbuf_str(&sequences->text));
        }
    }
}

static void forget(struct packet_sequence *sequence)
{
    for (size_t table = 0; table < TABLE_COUNT; table++)
        dictionary_free(&sequence->interned[table]);
    sequence->default_clock = sequence->default_track = 0;
}

static struct packet_sequence new_sequence(struct error *err)
{
    struct packet_sequence sequence = {0};
    for (size_t table = 0; table < TABLE_COUNT; table++)
        sequence.interned[table].err = err;
    return sequence;
}

const struct packet_sequence *packet_sequences_advance(struct packet_sequences *sequences,
                                                       const struct packet *packet,
                                                       int64_t *time_ns)
{
    uint32_t at = idmap_number(&sequences->ids, packet->sequence);
    if (at == sequences->all.count)
        ARRAY_PUSH(&sequences->all, new_sequence(sequences->err));
    struct packet_sequence *sequence = &sequences->all.items[at];
    if (packet->forgets)
        forget(sequence);
    if (packet->defaults.len) {
        struct str event = proto_find(packet->defaults, DEFAULTS_EVENT).bytes;
        sequence->default_clock = proto_find(packet->defaults, DEFAULTS_CLOCK).value;
        sequence->default_track = proto_find(event, EVENT_DEFAULTS_TRACK).value;
    }
    read_interned(sequences, sequence, packet->interned);
    read_snapshot(sequences, sequence, packet->snapshot);
    /* A snapshot's own time is absolute, whatever the default clock, and must not advance it. */
    *time_ns = packet->snapshot.len ? NA : packet_time_ns(sequences, sequence, packet);
    return sequence;
}

static void free_clocks(struct clocks *clocks)
{
    idmap_free(&clocks->ids);
    free(clocks->all.items);
}

void packet_sequences_free(struct packet_sequences *sequences)
{
    for (size_t i = 0; i < sequences->all.count; i++) {
        forget(&sequences->all.items[i]);
        free_clocks(&sequences->all.items[i].clocks);
    }
    idmap_free(&sequences->ids);
    free(sequences->all.items);
    free_clocks(&sequences->clocks);
    strbuf_free(&sequences->text);
}
