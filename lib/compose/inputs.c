#include "compose/inputs.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/listing.h"
#include "io/spool.h"
#include "table/reader.h"
#include "trace/folder.h"

void input_feed(struct chain *chain, const struct input *input)
{
    chain_operand(chain, input->path, &input->copy);
}

void input_add_stats(struct chain *chain, const struct input *input)
{
    if (input->stage == STAGE_STATS)
        input_feed(chain, input);
    else
        chain_operand(chain, NULL, &input->stats);
}

/* Looks at the start alone, since a trace may be gigabytes. A profiler's CSV has a column of kernel
 * names too, but none called duration_us. */
static enum table_kind kind_of(const char *path, bool *lacks_work)
{
    enum { HEAD_BYTES = 1 << 18 };
    struct error ignored = {0};
    struct source *file = source_open(path, &ignored);
    struct source *head =
        file ? source_from_memory(path, source_peek(file, HEAD_BYTES), &ignored) : NULL;
    struct table *table = head ? table_from_source(head, ~0U, &ignored) : NULL;
    enum table_kind kind = table ? table_kind(table) : TABLE_FOREIGN;
    if (kind == TABLE_LAUNCHES && table_find(table, "duration_us") < 0)
        kind = TABLE_FOREIGN;
    *lacks_work = table && table_find(table, "args") >= 0 && table_find(table, "flops") < 0;
    table_close(table);
    source_close(head);
    source_close(file);
    return kind;
}

/* What is not ours is for trace2seq to read or refuse, and a table of a later step for cycalign. */
static enum stage stage_of(const char *path, bool *lacks_work)
{
    enum table_kind kind = kind_of(path, lacks_work);
    if (kind == TABLE_FOREIGN)
        return STAGE_TRACE;
    return kind == TABLE_LAUNCHES   ? STAGE_LAUNCHES
           : kind == TABLE_LABELLED ? STAGE_LABELLED
                                    : STAGE_STATS;
}

static void add_input(struct inputs *inputs, const char *path, enum stage stage)
{
    struct input input = {.name = str_copy(str_of(path)), .stage = stage};
    struct strbuf operand = {0};
    strbuf_printf(&operand, "%s%s", *path == '-' ? "./" : "", path);
    input.path = operand.ptr;
    ARRAY_PUSH(inputs, input);
}

/* A pipe can be read only once, and we must look at it before a filter does. */
static bool add_pipe(struct inputs *inputs, const char *path, const char *name, struct error *err)
{
    int fd = strcmp(path, "-") ? open(path, O_RDONLY | O_CLOEXEC) : dup(STDIN_FILENO);
    if (fd < 0)
        return error_set(err, "%s: cannot open: %s; check the path", path, strerror(errno));
    struct scratch copy = {0};
    bool ok = isatty(fd) ? error_set(err, "%s: no input, only a terminal; name a file", name)
                         : scratch_open(&copy, name, err);
    char buffer[1 << 16];
    for (ssize_t count; ok && (count = read(fd, buffer, sizeof buffer)) != 0;) {
        if (count > 0)
            ok = spool_write_file(copy.fd, (struct str){buffer, (size_t)count}, err);
        else if (errno != EINTR)
            ok = error_set(err, "%s: cannot read: %s; name a file", name, strerror(errno));
    }
    close(fd);
    struct input input = {.name = str_copy(str_of(name))};
    if (ok)
        input.stage = stage_of(copy.path, &input.lacks_work);
    input.copy = copy;
    ARRAY_PUSH(inputs, input);
    return ok;
}

static void add_tables(struct inputs *inputs, const char *folder, struct error *err)
{
    struct listing paths = listing_read(folder, err);
    for (size_t i = 0; i < paths.count; i++) {
        const char *path = paths.items[i];
        struct stat status;
        if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
            continue;
        bool lacks_work;
        if (kind_of(path, &lacks_work) == TABLE_STATS)
            add_input(inputs, path, STAGE_STATS);
        else if (strstr(strrchr(path, '/'), ".tsv"))
            error_caveat(err, CAVEAT_FILE_LOST, "%s: warning: left out, as it is no stats table",
                         path);
    }
    listing_free(&paths);
}

/* A folder means its traces or, if it has none, its stats tables. */
static bool add_folder(struct inputs *inputs, const char *folder, struct error *err)
{
    struct error found = {0};
    struct trace_files traces = {0};
    trace_files_add(&traces, folder, &found);
    for (size_t i = 0; i < traces.paths.count; i++)
        add_input(inputs, traces.paths.items[i], STAGE_TRACE);
    if (traces.paths.count == 0)
        add_tables(inputs, folder, err);
    if (traces.paths.count || inputs->count == 0)
        error_merge(err, &found);
    trace_files_free(&traces);
    return err->status == STATUS_OK;
}

bool inputs_find(struct inputs *inputs, const char *operand, const char *name, struct error *err)
{
    struct stat status;
    bool is_stdin = strcmp(operand, "-") == 0;
    if (!is_stdin && stat(operand, &status) != 0)
        return error_set(err, "%s: cannot open: %s; check the path", operand, strerror(errno));
    if (!is_stdin && S_ISDIR(status.st_mode))
        return add_folder(inputs, operand, err);
    if (is_stdin || !S_ISREG(status.st_mode))
        return add_pipe(inputs, operand, name, err);
    bool lacks_work;
    add_input(inputs, operand, stage_of(operand, &lacks_work));
    inputs->items[inputs->count - 1].lacks_work = lacks_work;
    return true;
}

void input_free(struct input *input)
{
    scratch_close(&input->copy);
    scratch_close(&input->stats);
    free(input->path);
    free(input->name);
}
