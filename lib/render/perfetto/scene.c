/* Each launch keeps its times and labels. All else becomes JSON at once and is interned, since
 * most launches repeat an earlier one. The arguments are those that trace2seq reads back. */
#include "render/perfetto/scene.h"
#include "table/reader.h"
#include "json/output.h"

#define MAX_TIME_NS (INT64_MAX / 4)

enum value_type { AS_NUMBER, AS_TEXT, AS_SIZES };

struct argument {
    const char *column, *key;
    enum value_type type;
};

static const struct argument arguments[] = {
    {"grid", "grid", AS_SIZES},           {"block", "block", AS_SIZES},
    {"rank", "uplifter.rank", AS_NUMBER}, {"step", "uplifter.step", AS_NUMBER},
    {"gpu", "uplifter.gpu", AS_TEXT},     {"range", "uplifter.range", AS_TEXT},
    {"op", "uplifter.op", AS_TEXT},       {"shapes", "uplifter.shapes", AS_TEXT},
};

struct scene_reader {
    struct scene *scene;
    struct table *table;
    int name, start, duration, cycle, rep, index, parent, parent_rep;
    int kind, trace, rank, gpu, device, stream;
    int arguments[COUNT_OF(arguments)];
    struct intern device_keys, stream_keys, head_keys;
    ARRAY(uint32_t) heads; /* by key */
    struct strbuf text;
    size_t untimed;
};

static uint32_t keep_text(struct scene_reader *reading)
{
    uint32_t id = intern_add(&reading->scene->texts, strbuf_str(&reading->text));
    strbuf_set_len(&reading->text, 0);
    return id;
}

static void add_number(struct strbuf *out, int64_t value)
{
    char digits[NUMBER_MAX_LEN];
    strbuf_add(out,
               value == NA ? STR("null") : (struct str){digits, number_format(digits, value, 0)});
}

static void add_sizes(struct scene_reader *reading, int column)
{
    struct str cell = table_text(reading->table, column), rest = cell, piece;
    for (char before = '['; str_split(&rest, 'x', &piece); before = ',') {
        int64_t size = 0;
        if (!number_parse_int(piece, &size))
            table_fail(reading->table,
                       "%s is \"%.*s\", not sizes such as 8x1x1; mend the cell, or write NA",
                       table_column_name(reading->table, column).ptr, STR_BRIEF(cell));
        strbuf_add_char(&reading->text, before);
        add_number(&reading->text, size);
    }
    strbuf_add_char(&reading->text, ']');
}

static uint32_t read_tail(struct scene_reader *reading, int64_t device, int64_t stream)
{
    struct strbuf *text = &reading->text;
    strbuf_add_cstr(text, "\"device\":");
    add_number(text, device);
    strbuf_add_cstr(text, ",\"stream\":");
    add_number(text, stream);
    for (size_t i = 0; i < COUNT_OF(arguments); i++) {
        int column = reading->arguments[i];
        if (table_is_na(reading->table, column))
            continue;
        strbuf_add_cstr(text, ",\"");
        strbuf_add_cstr(text, arguments[i].key);
        strbuf_add_cstr(text, "\":");
        if (arguments[i].type == AS_NUMBER)
            add_number(text, table_int(reading->table, column));
        else if (arguments[i].type == AS_SIZES)
            add_sizes(reading, column);
        else
            json_add_string(text, table_text(reading->table, column));
    }
    return keep_text(reading);
}

/* Each name is escaped once. On a Qwen trace, escaping it for each launch takes 4.6 times the
 * instructions of all seq2trace. */
static uint32_t read_head(struct scene_reader *reading)
{
    struct str kind = table_text(reading->table, reading->kind);
    struct str name = table_text(reading->table, reading->name);
    const char *category = str_is(kind, "copy")     ? "gpu_memcpy"
                           : str_is(kind, "memset") ? "gpu_memset"
                                                    : "kernel";
    strbuf_add_cstr(&reading->text, category);
    strbuf_add(&reading->text, name);
    uint32_t key = intern_add(&reading->head_keys, strbuf_str(&reading->text));
    strbuf_set_len(&reading->text, 0);
    if (key == reading->heads.count) {
        strbuf_printf(&reading->text, "{\"ph\":\"X\",\"cat\":\"%s\",\"name\":", category);
        json_add_string(&reading->text, name);
        ARRAY_PUSH(&reading->heads, keep_text(reading));
    }
    return reading->heads.items[key];
}

/* "trace 1, rank 3, GPU 0 (NVIDIA H100)" */
static uint32_t title_device(struct scene_reader *reading, const int64_t key[3])
{
    struct strbuf *text = &reading->text;
    if (key[0] != NA && key[0] != 0)
        strbuf_printf(text, "trace %lld, ", (long long)key[0]);
    if (key[1] != NA)
        strbuf_printf(text, "rank %lld, ", (long long)key[1]);
    strbuf_add_cstr(text, "GPU");
    if (key[2] != NA)
        strbuf_printf(text, " %lld", (long long)key[2]);
    if (!table_is_na(reading->table, reading->gpu))
        strbuf_printf(text, " (%.*s)", STR_ARG(table_text(reading->table, reading->gpu)));
    return keep_text(reading);
}

/* The key is trace, rank, device and stream. */
static uint32_t find_stream(struct scene_reader *reading, const int64_t key[4])
{
    struct scene *scene = reading->scene;
    const char *bytes = (const char *)key;
    uint32_t stream = intern_add(&reading->stream_keys, (struct str){bytes, 4 * sizeof *key});
    if (stream < scene->streams.count)
        return stream;
    uint32_t device = intern_add(&reading->device_keys, (struct str){bytes, 3 * sizeof *key});
    if (device == scene->device_titles.count)
        ARRAY_PUSH(&scene->device_titles, title_device(reading, key));
    strbuf_add_cstr(&reading->text, "stream");
    if (key[3] != NA)
        strbuf_printf(&reading->text, " %lld", (long long)key[3]);
    ARRAY_PUSH(&scene->streams, (struct scene_stream){device, keep_text(reading), 0});
    return stream;
}

static uint32_t read_label(struct table *table, int column)
{
    int64_t value = table_int(table, column);
    if (value != NA && (value < 0 || value >= NO_ID))
        table_fail(table, "%s is %lld, which is no label; make the table again with seqcycles",
                   table_column_name(table, column).ptr, (long long)value);
    return value == NA ? NO_ID : (uint32_t)value;
}

static void read_row(struct scene_reader *reading)
{
    struct table *table = reading->table;
    int64_t start_ns = table_ns(table, reading->start);
    int64_t duration_ns = table_ns(table, reading->duration);
    if (start_ns == NA || duration_ns == NA) {
        reading->untimed++;
        return;
    }
    if (duration_ns < 0 || duration_ns > MAX_TIME_NS || llabs(start_ns) > MAX_TIME_NS) {
        table_fail(table, "no launch has such a start_us and duration_us; mend the row");
        return;
    }
    int64_t key[] = {table_int(table, reading->trace), table_int(table, reading->rank),
                     table_int(table, reading->device), table_int(table, reading->stream)};
    struct scene_launch launch = {.start_ns = start_ns, .end_ns = start_ns + duration_ns};
    launch.head = read_head(reading);
    launch.tail = read_tail(reading, key[2], key[3]);
    launch.stream = find_stream(reading, key);
    launch.cycle = read_label(table, reading->cycle);
    launch.rep = read_label(table, reading->rep);
    launch.index = read_label(table, reading->index);
    launch.parent = read_label(table, reading->parent);
    launch.parent_rep = read_label(table, reading->parent_rep);
    ARRAY_PUSH(&reading->scene->launches, launch);
}

static void find_columns(struct scene_reader *reading, struct table *table)
{
    reading->name = table_require(table, "kernel_name");
    reading->start = table_require(table, "start_us");
    reading->duration = table_require(table, "duration_us");
    reading->cycle = table_require(table, "cycle");
    reading->rep = table_require(table, "rep");
    reading->index = table_find(table, "index");
    reading->parent = table_find(table, "parent");
    reading->parent_rep = table_find(table, "parent_rep");
    reading->kind = table_find(table, "kind");
    reading->trace = table_find(table, "trace");
    reading->rank = table_find(table, "rank");
    reading->gpu = table_find(table, "gpu");
    reading->device = table_find(table, "device");
    reading->stream = table_find(table, "stream");
    for (size_t i = 0; i < COUNT_OF(arguments); i++)
        reading->arguments[i] = table_find(table, arguments[i].column);
}

bool scene_read(struct scene *scene, const char *path, struct error *err)
{
    struct table *table = table_open(path, TABLE_LABELLED, err);
    if (!table)
        return false;
    struct scene_reader reading = {.scene = scene, .table = table};
    find_columns(&reading, table);
    while (table_next(table))
        read_row(&reading);
    if (reading.untimed && table_ok(table))
        error_caveat(err, CAVEAT_LEFT_OUT,
                     "%s: warning: left out %zu of the rows, whose start_us or duration_us is NA",
                     table_name(table), reading.untimed);
    intern_free(&reading.device_keys);
    intern_free(&reading.stream_keys);
    intern_free(&reading.head_keys);
    free(reading.heads.items);
    strbuf_free(&reading.text);
    return table_close(table);
}

void scene_free(struct scene *scene)
{
    free(scene->launches.items);
    free(scene->streams.items);
    free(scene->device_titles.items);
    free(scene->spans.items);
    intern_free(&scene->texts);
}
