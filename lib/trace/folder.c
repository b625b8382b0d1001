/* A profiler's folder holds more than traces: logs, summaries, side files, and often one run in
 * several formats. Content tells what is a trace, and names tell which traces repeat another. */
#include "trace/folder.h"

#include <sys/stat.h>

#include "base/strbuf.h"
#include "io/listing.h"
#include "trace/format.h"
#include "trace/formats/foreign.h"

enum { MAX_DEPTH = 6 };

/* Files that differ only in endings of one family are one run. The first ending that is there is
 * read, as it tells the most. */
static const struct ending {
    const char *family;
    const char *text;
} endings[] = {
    {"rocprofv3", "_results.db"},
    {"rocprofv3", "_results.json"},
    {"rocprofv3", "_kernel_trace.csv"},
    {"rocprofv3", "_results.pftrace"},
    {"xla", ".xplane.pb"},
    {"xla", ".trace.json"},
    {"nsys", ".sqlite"},
    {"nsys", "_cuda_gpu_trace.csv"},
    {"nsys", "_gputrace.csv"},
    {"nsys", ".nsys-rep"},
    {"nsys", ".qdrep"},
    {"rocprof", ".rpd"},
    {"rocprof", ".json"},
    {"rocprof", ".csv"},
    {"perfetto", ".pftrace"},
    {"lines", ".jsonl"},
    {"proton", ".chrome_trace"},
    {"", ""},
};

struct folder_entry {
    const char *path;
    enum { ENTRY_OTHER, ENTRY_FOLDER, ENTRY_TRACE, ENTRY_UNREADABLE } type;
    char *refusal; /* why it is unreadable */
    const struct ending *ending;
    uint32_t run;
};

struct folder_entries {
    struct folder_entry *items;
    size_t count;
};

static void find_run(struct folder_entry *entry, struct intern *runs)
{
    struct str path = path_without_packing(str_of(entry->path));
    for (entry->ending = endings; !str_ends(path, entry->ending->text);)
        entry->ending++;
    struct strbuf run = {0};
    strbuf_add(&run, str_slice(path, 0, path.len - strlen(entry->ending->text)));
    strbuf_printf(&run, "/%s", entry->ending->family);
    entry->run = intern_add(runs, strbuf_str(&run));
    strbuf_free(&run);
}

/* Side files and summaries end in .csv too. */
static bool is_named_as_trace(const struct folder_entry *entry)
{
    return *entry->ending->text && strcmp(entry->ending->text, ".csv") != 0;
}

/* PyTorch's first key, in a file that ends before anything more telling. */
static bool is_cut_kineto(struct str head)
{
    return str_has(head, "\"schemaVersion\"") && !str_has(head, "}");
}

/* Any JSON passes for Chrome's format, and any SQLite file for a database. */
static bool is_trace(const struct folder_entry *entry, const struct trace_format *format,
                     struct str head)
{
    if (format == &chrome_format)
        return str_has(head, "\"traceEvents\"") || str_has(head, "\"ph\"") ||
               str_has(head, "\"deviceProperties\"") || is_cut_kineto(head);
    if (format == &database_format)
        return is_named_as_trace(entry) || str_has(head, "StringIds") || str_has(head, "rocpd_");
    return format != NULL;
}

static void examine_file(struct folder_entry *entry)
{
    struct error refusal = {0};
    struct source *source = source_open(entry->path, &refusal);
    const struct trace_format *format = source ? format_detect(source) : NULL;
    struct str head = source ? source_peek(source, FORMAT_HEAD_BYTES) : STR("");
    if (format && is_trace(entry, format, head)) {
        entry->type = ENTRY_TRACE;
    } else if (!format &&
               (is_named_as_trace(entry) || (source && foreign_hides_trace(source, head)))) {
        if (source)
            foreign_refuse(source, head, &refusal);
        entry->type = ENTRY_UNREADABLE;
        entry->refusal = str_copy(str_of(refusal.text));
    }
    source_close(source);
}

/* A pipe or a device is passed over, since opening it may wait for ever. A link that leads
 * nowhere goes on to be refused. */
static void examine(struct folder_entry *entry, struct intern *runs)
{
    struct stat status;
    find_run(entry, runs);
    if (stat(entry->path, &status) != 0 || S_ISREG(status.st_mode))
        examine_file(entry);
    else if (S_ISDIR(status.st_mode))
        entry->type = ENTRY_FOLDER;
}

/* For each run, the trace to read, or NULL. The caller frees the result. */
static const struct folder_entry **choose_traces(const struct folder_entries *entries)
{
    const struct folder_entry **chosen = NEW(const struct folder_entry *, entries->count);
    for (size_t i = 0; i < entries->count; i++) {
        const struct folder_entry *entry = &entries->items[i], **best = &chosen[entry->run];
        if (entry->type == ENTRY_TRACE && (!*best || entry->ending < (*best)->ending))
            *best = entry;
    }
    return chosen;
}

static void add_path(struct trace_files *files, const char *path, bool in_folder)
{
    ARRAY_PUSH(&files->paths, str_copy(str_of(path)));
    ARRAY_PUSH(&files->in_folder, in_folder);
}

static void refuse(const struct trace_files *files, const struct folder_entry *entry,
                   struct error *err)
{
    if (files->strict)
        error_set(err, "%s", entry->refusal);
    else
        error_caveat(err, CAVEAT_FILE_LOST, "warning: left out %s", entry->refusal);
}

static void add_traces(struct trace_files *files, const struct folder_entries *entries,
                       struct error *err)
{
    const struct folder_entry **chosen = choose_traces(entries), *repeat = NULL;
    size_t repeats = 0;
    for (size_t i = 0; i < entries->count; i++) {
        const struct folder_entry *entry = &entries->items[i];
        if (entry == chosen[entry->run])
            add_path(files, entry->path, true);
        else if (entry->type == ENTRY_UNREADABLE && !chosen[entry->run])
            refuse(files, entry, err);
        else if (entry->type == ENTRY_TRACE && repeats++ == 0)
            repeat = entry;
    }
    if (repeats == 1)
        error_note(err, "%s: left out, as the same run as %s", repeat->path,
                   chosen[repeat->run]->path);
    else if (repeats)
        error_note(err, "%s: left out, as the same run as %s, and %zu more like it", repeat->path,
                   chosen[repeat->run]->path, repeats - 1);
    free(chosen);
}

static bool is_link(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

static void search(struct trace_files *files, const char *folder, int depth, struct error *err)
{
    struct listing paths = listing_read(folder, err);
    struct folder_entries entries = {NEW(struct folder_entry, paths.count), paths.count};
    struct intern runs = {0};
    size_t count_before = files->paths.count;
    for (size_t i = 0; i < entries.count; i++) {
        entries.items[i].path = paths.items[i];
        examine(&entries.items[i], &runs);
    }
    add_traces(files, &entries, err);
    bool goes_down = files->paths.count == count_before && depth < MAX_DEPTH;
    for (size_t i = 0; i < entries.count; i++) {
        struct folder_entry *entry = &entries.items[i];
        /* A link such as "latest" would bring a folder in twice. */
        if (goes_down && entry->type == ENTRY_FOLDER && !is_link(entry->path))
            search(files, entry->path, depth + 1, err);
        free(entry->refusal);
    }
    free(entries.items);
    listing_free(&paths);
    intern_free(&runs);
}

bool trace_files_add(struct trace_files *files, const char *operand, struct error *err)
{
    struct stat status;
    if (!strcmp(operand, "-") || stat(operand, &status) != 0 || !S_ISDIR(status.st_mode)) {
        add_path(files, operand, false);
        return true;
    }
    size_t count_before = files->paths.count;
    search(files, operand, 0, err);
    if (files->paths.count == count_before)
        error_set(err, "%s: the folder holds no trace; name one of its files to be told what it is",
                  operand);
    return err->status == STATUS_OK;
}

void trace_files_free(struct trace_files *files)
{
    for (size_t i = 0; i < files->paths.count; i++)
        free(files->paths.items[i]);
    free(files->paths.items);
    free(files->in_folder.items);
}
