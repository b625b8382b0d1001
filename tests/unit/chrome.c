/* The ways of reading a Chrome trace, held together: vector, portable and plain yajl; any chunk
 * size; with a thread and without. The traces are random, and so is their damage. */
#include <inttypes.h>
#include <stdio.h>

#include "trace/formats/chrome/event.h"
#include "unit.h"
#include "json/window.h"

struct sample {
    struct strbuf json;
    struct strbuf kernels;     /* a line for each, as describe writes it */
    ARRAY(size_t) kernel_ends; /* in json */
};

struct spelling {
    const char *written, *meant;
};

static const struct spelling sound_pieces[] = {
    {"gemm", "gemm"},
    {"<float, 128>", "<float, 128>"},
    {"{lambda(int)#1}", "{lambda(int)#1}"},
    {"}]", "}]"},
    {"{[", "{["},
    {"\\\"", "\""},
    {"\\\\", "\\"},
    {"\\\\\\\\\\\"", "\\\\\""},
    {"\\u003c", "<"},
    {"\\ud83d\\ude80", "\xf0\x9f\x9a\x80"},
    {"\\\"}, {\\\"ph\\\": \\\"X\\\"", "\"}, {\"ph\": \"X\""},
    {"a_name_long_enough_to_cross_the_edge_of_a_block",
     "a_name_long_enough_to_cross_the_edge_of_a_block"},
};

static const char *const unescaped_pieces[] = {
    "say \"hi\" x", "one \" quote", "C:\\work\\utils",
    "two\nlines",   "\x01\x1f",     "{\"mode\": \"fast\", \"n\": \"1\"}(3)",
};

static const char *const sound_args[] = {
    "",
    ", \"grid\": [4, 1, 1]",
    ", \"dims\": [[], [1, 2], [[3]]]",
    ", \"on\": true, \"off\": null",
    ", \"rate\": -1.5e+3",
    ", \"inner\": {\"cat\": \"kernel\", \"ph\": \"X\", \"ts\": 1, \"dur\": 1}",
};

static const char *const faulty_args[] = {
    ", \"rate\": inf",
    ", \"rate\": N/A",
    ", \"rate\": -Infinity",
    ", \"rate\": ",
    ",",
    ", \"rate\": 0,625",
    ", bytes\": 4",
    ", \"dims\": [1, 2,]",
    ", \"dir\": \"C:\\dir\\\"",
};

static void add_name(struct random *random, bool faults, struct strbuf *json, struct strbuf *meant)
{
    strbuf_add_char(json, 'k');
    strbuf_add_char(meant, 'k');
    if (faults && random_below(random, 3) == 0) {
        const char *piece = PICK(random, unescaped_pieces);
        strbuf_add_cstr(json, piece);
        strbuf_add_cstr(meant, piece);
        return;
    }
    for (uint32_t left = random_below(random, 6); left > 0; left--) {
        struct spelling piece = PICK(random, sound_pieces);
        strbuf_add_cstr(json, piece.written);
        strbuf_add_cstr(meant, piece.meant);
    }
}

static void add_event(struct random *random, bool faults, uint32_t number, struct sample *sample)
{
    static const char *const categories[] = {"kernel", "kernel", "python_function", "cpu_op"};
    static const char *const spaces[] = {"", " ", "\n    ", "\r\n\t"};
    const char *category = PICK(random, categories), *space = PICK(random, spaces);
    struct strbuf name = {0}, *json = &sample->json;
    strbuf_printf(json, "{%s\"ph\":%s\"X\", \"cat\": \"%s\", \"name\": \"", space, space, category);
    add_name(random, faults, json, &name);
    uint32_t duration_ns = random_below(random, 100000);
    strbuf_printf(json, "\",%s\"pid\": 0, \"ts\": %u.5, \"dur\": %u.%03u, \"args\": {\"stream\": 7",
                  space, number, duration_ns / 1000, duration_ns % 1000);
    bool faulty = faults && random_below(random, 3) == 0;
    strbuf_printf(json, "%s}%s}", faulty ? PICK(random, faulty_args) : PICK(random, sound_args),
                  space);
    if (strcmp(category, "kernel") == 0) {
        strbuf_printf(&sample->kernels, "%u500 %u 7 %s|", number, duration_ns, name.ptr);
        ARRAY_PUSH(&sample->kernel_ends, json->len);
    }
    strbuf_free(&name);
}

static struct sample make_sample(struct random *random, uint32_t events, bool faults)
{
    static const char *const shapes[][3] = {
        {"{\"schemaVersion\": 1, \"traceEvents\": [\n", ",\n  ", "\n], \"traceName\": \"x\"}"},
        {"[", ",", "]"},
        {"", "\n", "\n"},
    };
    const char *const *shape = PICK(random, shapes);
    struct sample sample = {0};
    strbuf_add_cstr(&sample.json, shape[0]);
    for (uint32_t number = 1; number <= events; number++) {
        add_event(random, faults, number, &sample);
        strbuf_add_cstr(&sample.json, shape[number < events ? 1 : 2]);
    }
    return sample;
}

static void free_sample(struct sample *sample)
{
    strbuf_free(&sample->json);
    strbuf_free(&sample->kernels);
    free(sample->kernel_ends.items);
}

struct reading {
    struct strbuf kernels;
    size_t count;
    struct error err;
};

static void describe(const struct trace *trace, struct reading *reading)
{
    for (size_t i = 0; trace && i < trace->launches.count; i++) {
        const struct launch *launch = &trace->launches.items[i];
        strbuf_printf(&reading->kernels, "%" PRId64 " %" PRId64 " %" PRId64 " %s|",
                      launch->start_ns, launch->duration_ns,
                      trace->queues.items[launch->queue].stream,
                      intern_text(&trace->names, launch->name).ptr);
        reading->count++;
    }
}

static struct reading read_by(struct str text, enum json_path path, size_t chunk_bytes,
                              size_t threads)
{
    struct reading reading = {0};
    struct error *err = &reading.err;
    struct source *source = source_from_memory("sample", text, err);
    if (!source)
        return reading;
    struct builder *builder = builder_new("sample", "JSON", &(struct trace_options){0}, err);
    chrome_read_json(json_open_path(source, threads, path, chunk_bytes, err), builder);
    struct trace *trace = builder_finish(builder);
    describe(trace, &reading);
    trace_free(trace);
    source_close(source);
    return reading;
}

static struct reading read_as_usual(struct str text)
{
    return read_by(text, JSON_PATH_FASTEST, WINDOW_CHUNK_BYTES, 1);
}

static bool paths_agree(struct random *random, struct str text, const struct reading *usual,
                        enum json_path last)
{
    bool same = true;
    for (enum json_path path = JSON_PATH_FASTEST; same && path <= last; path++) {
        struct reading other =
            read_by(text, path, 1 + random_below(random, 500), 1 + random_below(random, 2));
        same = str_equal(strbuf_str(&usual->kernels), strbuf_str(&other.kernels)) &&
               strcmp(usual->err.notes, other.err.notes) == 0 &&
               strcmp(usual->err.text, other.err.text) == 0;
        if (!same)
            print_error("%.*s\nusually: %s %s%s\nby path %d: %s %s%s\n", STR_ARG(text),
                        strbuf_str(&usual->kernels).ptr, usual->err.notes, usual->err.text, path,
                        strbuf_str(&other.kernels).ptr, other.err.notes, other.err.text);
        strbuf_free(&other.kernels);
    }
    return same;
}

static bool reads_whole(struct random *random, uint32_t size, bool faults)
{
    struct sample sample = make_sample(random, size, faults);
    struct reading usual = read_as_usual(strbuf_str(&sample.json));
    bool right = str_equal(strbuf_str(&usual.kernels), strbuf_str(&sample.kernels)) &&
                 !usual.err.notes[0] && usual.err.status != STATUS_ERROR;
    if (!right)
        print_error("%s\ngot: %s %s%s\n", sample.json.ptr, strbuf_str(&usual.kernels).ptr,
                    usual.err.notes, usual.err.text);
    right = right && paths_agree(random, strbuf_str(&sample.json), &usual, JSON_PATH_YAJL);
    strbuf_free(&usual.kernels);
    free_sample(&sample);
    return right;
}

static bool sound_reads_whole(struct random *random, uint32_t size)
{
    return reads_whole(random, size, false);
}

static bool faulty_reads_whole(struct random *random, uint32_t size)
{
    return reads_whole(random, size, true);
}

TEST(every_path_reads_a_sound_trace_to_the_same_kernels)
{
    check_property(sound_reads_whole, 300, 80);
}

TEST(every_path_mends_what_profilers_get_wrong_without_a_loss)
{
    check_property(faulty_reads_whole, 300, 80);
}

static bool every_cut_keeps_what_precedes(struct random *random, uint32_t size)
{
    struct sample sample = make_sample(random, size, false);
    bool right = true;
    size_t whole = 0;
    for (size_t len = 1; right && len <= sample.json.len; len++) {
        whole += whole < sample.kernel_ends.count && sample.kernel_ends.items[whole] == len;
        struct str text = {sample.json.ptr, len};
        struct reading usual = read_as_usual(text);
        right = usual.count == whole &&
                str_starts(strbuf_str(&sample.kernels), strbuf_str(&usual.kernels).ptr);
        if (!right)
            print_error("%.*s\ngot: %s\n", STR_ARG(text), strbuf_str(&usual.kernels).ptr);
        right = right && (len % 7 != 0 || paths_agree(random, text, &usual, JSON_PATH_YAJL));
        strbuf_free(&usual.kernels);
    }
    free_sample(&sample);
    return right;
}

TEST(a_trace_cut_at_any_byte_yields_the_kernels_before_the_cut)
{
    check_property(every_cut_keeps_what_precedes, 12, 6);
}

/* Replaces a byte in the middle half of the text by one that means something in JSON. */
static void garble(struct random *random, struct strbuf *json)
{
    static const char bytes[] = "\"\"{}[]\\,: x\n";
    uint32_t quarter = (uint32_t)json->len / 4;
    json->ptr[quarter + random_below(random, 2 * quarter)] = PICK(random, bytes);
}

static bool one_bad_byte_costs_one_event(struct random *random, uint32_t size)
{
    struct sample sample = make_sample(random, size + 8, false);
    garble(random, &sample.json);
    struct reading usual = read_as_usual(strbuf_str(&sample.json));
    bool right = usual.count + 1 >= sample.kernel_ends.count;
    if (!right)
        print_error("%s\ngot: %s %s%s\n", sample.json.ptr, strbuf_str(&usual.kernels).ptr,
                    usual.err.notes, usual.err.text);
    /* yajl alone also parses the events that do not matter, so it may find more to warn of. */
    struct reading plain = read_by(strbuf_str(&sample.json), JSON_PATH_YAJL, 100, 1);
    right = right && plain.count + 1 >= sample.kernel_ends.count &&
            paths_agree(random, strbuf_str(&sample.json), &usual, JSON_PATH_PORTABLE);
    strbuf_free(&plain.kernels);
    strbuf_free(&usual.kernels);
    free_sample(&sample);
    return right;
}

TEST(one_garbled_byte_costs_at_most_one_kernel_on_every_path)
{
    check_property(one_bad_byte_costs_one_event, 1500, 8);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_path_reads_a_sound_trace_to_the_same_kernels),
        cmocka_unit_test(every_path_mends_what_profilers_get_wrong_without_a_loss),
        cmocka_unit_test(a_trace_cut_at_any_byte_yields_the_kernels_before_the_cut),
        cmocka_unit_test(one_garbled_byte_costs_at_most_one_kernel_on_every_path),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
