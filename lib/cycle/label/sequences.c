/* Streams that run side by side interleave differently in each step, so each is a sequence. But a
 * runtime may scatter one chain of work over many streams, and then no stream holds the layer.
 * The two cases are told apart by trying both: each launch is predicted from the two before it,
 * once within its stream and once within its device. */
#include "cycle/label/sequences.h"

#include "base/random.h"
#include "base/sort.h"

enum {
    MIN_SCATTERED = 3,   /* streams */
    MAX_SLOTS = 1 << 18, /* for the words seen, so that they stay in the cache */
    NAME_BITS = 21,      /* three names make a word of 63 bits */
};

/* Reorders rows by key, and otherwise keeps their order. Returns where each key's rows end; the
 * caller frees that. */
static uint32_t *group_rows(uint32_t *rows, uint32_t count, const uint32_t *keys,
                            uint32_t key_count)
{
    uint32_t *next = NEW(uint32_t, (size_t)key_count + 1);
    if (key_count == 1) {
        next[0] = count;
        return next;
    }
    for (uint32_t i = 0; i < count; i++)
        next[keys[i] + 1]++;
    for (uint32_t key = 0; key < key_count; key++)
        next[key + 1] += next[key];
    uint32_t *grouped = mem_alloc(count, sizeof *grouped);
    for (uint32_t i = 0; i < count; i++)
        grouped[next[keys[i]]++] = rows[i];
    memcpy(rows, grouped, count * sizeof *rows);
    free(grouped);
    return next;
}

struct timed_row {
    int64_t start_ns;
    uint32_t row;
};

static int compare_starts(const void *left, const void *right)
{
    const struct timed_row *a = left, *b = right;
    return a->start_ns != b->start_ns ? ORDER(a->start_ns, b->start_ns) : ORDER(a->row, b->row);
}

static void sort_by_start(const struct launch_row *all, uint32_t *rows, uint32_t count)
{
    uint32_t sorted = 1;
    while (sorted < count && all[rows[sorted - 1]].start_ns <= all[rows[sorted]].start_ns)
        sorted++;
    if (sorted >= count)
        return;
    struct timed_row *timed = mem_alloc(count, sizeof *timed);
    for (uint32_t i = 0; i < count; i++)
        timed[i] = (struct timed_row){all[rows[i]].start_ns, rows[i]};
    qsort(timed, count, sizeof *timed, compare_starts);
    for (uint32_t i = 0; i < count; i++)
        rows[i] = timed[i].row;
    free(timed);
}

struct device { /* its launches in order of start, and its streams numbered from 0 */
    const struct launch_row *all;
    uint32_t *rows, *streams;
    uint32_t count, stream_count;
};

/* How many launches form a word of three names that the device has not seen before, or that
 * cannot be formed for want of launches. */
static uint32_t count_surprises(const struct device *device, bool by_stream)
{
    size_t slot_count = 64;
    while (slot_count < MAX_SLOTS && slot_count < 4 * (size_t)device->count)
        slot_count *= 2;
    uint64_t *seen = NEW(uint64_t, slot_count), *words = NEW(uint64_t, device->stream_count);
    uint32_t surprises = 0;
    for (uint32_t i = 0; i < device->count; i++) {
        uint64_t *word = &words[by_stream ? device->streams[i] : 0];
        bool is_early = *word >> NAME_BITS == 0;
        uint32_t name = device->all[device->rows[i]].name % ((1 << NAME_BITS) - 1) + 1;
        *word = (*word << NAME_BITS | name) & INT64_MAX;
        uint64_t *slot = &seen[random_mix(*word) & (slot_count - 1)];
        surprises += is_early || *slot != *word;
        *slot = *word;
    }
    free(words);
    free(seen);
    return surprises;
}

static bool has_main_stream(const struct device *device)
{
    uint32_t *counts = NEW(uint32_t, device->stream_count), most = 0;
    for (uint32_t i = 0; i < device->count; i++) {
        uint32_t count = ++counts[device->streams[i]];
        most = MAX(most, count);
    }
    free(counts);
    return most >= device->count - device->count / 5;
}

/* Where one stream holds four launches in five, the chain is that stream. Otherwise the device wins
 * unless it has over a quarter more surprises than its streams. */
static bool is_scattered(const struct device *device)
{
    if (device->stream_count < MIN_SCATTERED || has_main_stream(device))
        return false;
    return 4 * (uint64_t)count_surprises(device, false) <=
           5 * (uint64_t)count_surprises(device, true);
}

/* `numbers` gives each stream its number within its device. */
static void add_sequences(struct sequences *sequences, struct device *device,
                          const uint32_t *numbers, enum cycles_by by)
{
    uint32_t first = (uint32_t)(device->rows - sequences->rows);
    sort_by_start(device->all, device->rows, device->count);
    for (uint32_t i = 0; i < device->count; i++)
        device->streams[i] = numbers[device->all[device->rows[i]].stream];
    if (by == CYCLES_BY_DEVICE || (by == CYCLES_BY_AUTO && is_scattered(device))) {
        ARRAY_PUSH(&sequences->ends, first + device->count);
        return;
    }
    uint32_t *ends = group_rows(device->rows, device->count, device->streams, device->stream_count);
    for (uint32_t stream = 0; stream < device->stream_count; stream++)
        ARRAY_PUSH(&sequences->ends, first + ends[stream]);
    free(ends);
}

struct sequences sequences_of(const struct launches *launches, enum cycles_by by)
{
    uint32_t count = (uint32_t)launches->all.count;
    uint32_t *stream_counts = NEW(uint32_t, launches->device_count);
    uint32_t *numbers = NEW(uint32_t, launches->streams.count);
    for (size_t stream = 0; stream < launches->streams.count; stream++)
        numbers[stream] = stream_counts[launches->streams.items[stream].device]++;

    struct sequences sequences = {.rows = mem_alloc(count, sizeof *sequences.rows)};
    uint32_t *keys = mem_alloc(count, sizeof *keys);
    for (uint32_t row = 0; row < count; row++) {
        uint32_t stream = launches->all.items[row].stream;
        if (stream == NO_ID)
            continue;
        keys[sequences.count] = launches->streams.items[stream].device;
        sequences.rows[sequences.count++] = row;
    }
    uint32_t *ends = group_rows(sequences.rows, sequences.count, keys, launches->device_count);
    for (uint32_t id = 0, first = 0; id < launches->device_count; first = ends[id++]) {
        struct device device = {launches->all.items, sequences.rows + first, keys + first,
                                ends[id] - first, stream_counts[id]};
        add_sequences(&sequences, &device, numbers, by);
    }
    free(ends);
    free(keys);
    free(numbers);
    free(stream_counts);
    return sequences;
}

void sequences_free(struct sequences *sequences)
{
    free(sequences->rows);
    free(sequences->ends.items);
}
