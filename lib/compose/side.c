#include "compose/side.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/cores.h"
#include "io/listing.h"
#include "io/spool.h"
#include "table/reader.h"
#include "trace/folder.h"

enum stage { TRACE, LAUNCHES, LABELLED, STATS }; /* how far a file has come */

struct file { /* the user's own, unless it was made here and `scratch` is open */
    char *path;
    struct scratch scratch;
};

struct input {
    char *name;
    enum stage stage;
    struct file made[STATS + 1]; /* by stage */
};

struct side {
    const char *name;
    ARRAY(struct input) inputs;
    struct file merged;
    bool has_launches;
};

static void add_file(struct chain *chain, const struct file *file)
{
    if (file->path)
        chain_word(chain, file->path);
    else
        chain_scratch(chain, &file->scratch);
}

/* Looks at the start alone, since a trace may be gigabytes. A profiler's CSV has a column of kernel
 * names too, but none called duration_us. */
static enum table_kind kind_of(const char *path)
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
    table_close(table);
    source_close(head);
    source_close(file);
    return kind;
}

/* What is not ours is for trace2seq to read or refuse, and a table of a later step for cycalign. */
static enum stage stage_of(const char *path)
{
    enum table_kind kind = kind_of(path);
    if (kind == TABLE_FOREIGN)
        return TRACE;
    return kind == TABLE_LAUNCHES ? LAUNCHES : kind == TABLE_LABELLED ? LABELLED : STATS;
}

static void add_input(struct side *side, const char *path, enum stage stage)
{
    struct input input = {.name = str_copy(str_of(path)), .stage = stage};
    struct strbuf operand = {0};
    strbuf_printf(&operand, "%s%s", *path == '-' ? "./" : "", path);
    input.made[stage].path = operand.ptr;
    ARRAY_PUSH(&side->inputs, input);
}

/* A pipe can be read only once, and we must look at it before a filter does. */
static bool add_pipe(struct side *side, const char *path, struct error *err)
{
    int fd = strcmp(path, "-") ? open(path, O_RDONLY | O_CLOEXEC) : dup(STDIN_FILENO);
    if (fd < 0)
        return error_set(err, "%s: cannot open: %s; check the path", path, strerror(errno));
    struct scratch copy = {0};
    bool ok = isatty(fd) ? error_set(err, "%s: no input, only a terminal; name a file", side->name)
                         : scratch_open(&copy, side->name, err);
    char buffer[1 << 16];
    for (ssize_t count; ok && (count = read(fd, buffer, sizeof buffer)) != 0;) {
        if (count > 0)
            ok = spool_write_file(copy.fd, (struct str){buffer, (size_t)count}, err);
        else if (errno != EINTR)
            ok = error_set(err, "%s: cannot read: %s; name a file", side->name, strerror(errno));
    }
    close(fd);
    struct input input = {str_copy(str_of(side->name)), .stage = ok ? stage_of(copy.path) : TRACE};
    input.made[input.stage].scratch = copy;
    ARRAY_PUSH(&side->inputs, input);
    return ok;
}

static void add_tables(struct side *side, const char *folder, struct error *err)
{
    struct listing paths = listing_read(folder, err);
    for (size_t i = 0; i < paths.count; i++) {
        const char *path = paths.items[i];
        struct stat status;
        if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
            continue;
        if (kind_of(path) == TABLE_STATS)
            add_input(side, path, STATS);
        else if (strstr(strrchr(path, '/'), ".tsv"))
            error_note(err, "%s: warning: left out, as it is no stats table", path);
    }
    listing_free(&paths);
}

/* A folder means its traces or, if it has none, its stats tables. */
static bool add_folder(struct side *side, const char *folder, struct error *err)
{
    struct error found = {0};
    struct trace_files traces = {0};
    trace_files_add(&traces, folder, &found);
    for (size_t i = 0; i < traces.paths.count; i++)
        add_input(side, traces.paths.items[i], TRACE);
    if (traces.paths.count == 0)
        add_tables(side, folder, err);
    if (traces.paths.count || side->inputs.count == 0)
        error_merge(err, &found);
    trace_files_free(&traces);
    return err->status == STATUS_OK;
}

static bool find_inputs(struct side *side, const char *operand, struct error *err)
{
    struct stat status;
    bool is_stdin = strcmp(operand, "-") == 0;
    side->name = is_stdin ? "stdin" : operand;
    if (!is_stdin && stat(operand, &status) != 0)
        return error_set(err, "%s: cannot open: %s; check the path", operand, strerror(errno));
    if (!is_stdin && S_ISDIR(status.st_mode))
        return add_folder(side, operand, err);
    if (is_stdin || !S_ISREG(status.st_mode))
        return add_pipe(side, operand, err);
    add_input(side, operand, stage_of(operand));
    return true;
}

/* Adds the filters that take an input from one stage to another. */
static void add_filters(struct chain *chain, const struct file *from, enum stage first,
                        enum stage last, const struct side_options *options)
{
    for (enum stage stage = first; stage < last; stage++) {
        if (stage == TRACE) {
            chain_add(chain, "trace2seq");
            chain_word(chain, "--ops");
            chain_word(chain, options->all_launches ? NULL : "--prefer-steps");
            if (from->path && isatty(STDERR_FILENO))
                chain_let_speak(chain);
        } else if (stage == LAUNCHES) {
            chain_add(chain, "seqcycles");
        } else {
            chain_add(chain, "cyclestats");
            chain_option(chain, "--rules", options->rules);
            if (options->skip_reps)
                chain_number(chain, "--skip", (double)options->skip_reps);
        }
        if (stage == first)
            add_file(chain, from);
    }
}

static size_t chains_at_once(void)
{
    size_t pairs = cores_usable() / 2;
    return MIN(MAX(pairs, 2), 16);
}

/* Brings inputs to `goal`: to LABELLED only those whose launches are kept. */
static bool advance(struct side *sides[2], enum stage goal, const struct side_options *options,
                    struct error *err)
{
    struct chain *chains = NEW(struct chain, sides[0]->inputs.count + sides[1]->inputs.count);
    size_t count = 0;
    bool ok = true;
    for (int s = 0; s < 2; s++) {
        for (size_t i = 0; ok && i < sides[s]->inputs.count; i++) {
            struct input *input = &sides[s]->inputs.items[i];
            if (input->stage >= goal || (goal == LABELLED && !sides[s]->has_launches))
                continue;
            struct scratch *output = &input->made[goal].scratch;
            ok = scratch_open(output, input->name, err);
            chains[count] = (struct chain){.input_name = input->name, .output = output};
            if (ok)
                add_filters(&chains[count++], &input->made[input->stage], input->stage, goal,
                            options);
            input->stage = goal;
        }
    }
    ok = chains_run(chains, count, chains_at_once(), err) && ok;
    free(chains);
    return ok;
}

static bool merge(struct side *side, struct error *err)
{
    if (side->inputs.count == 1)
        return true;
    if (!scratch_open(&side->merged.scratch, side->name, err))
        return false;
    struct chain chain = {.output = &side->merged.scratch};
    chain_add(&chain, "cycmerge");
    for (size_t i = 0; i < side->inputs.count; i++)
        add_file(&chain, &side->inputs.items[i].made[STATS]);
    return chains_run(&chain, 1, 1, err);
}

/* Every input's table stays open until the merge. */
static void allow_many_files(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

bool sides_prepare(struct side *sides[2], const char *const operands[2],
                   const struct side_options *options, struct error *err)
{
    allow_many_files();
    for (int s = 0; s < 2; s++) {
        struct side *side = sides[s] = NEW(struct side, 1);
        if (!find_inputs(side, operands[s], err))
            return false;
        bool is_summarised = side->inputs.items[0].stage == STATS;
        side->has_launches = options->keep_launches && side->inputs.count == 1 && !is_summarised;
        if (is_summarised && options->skip_reps)
            error_note(err, "%s: warning: --skip cannot change a stats table; give the trace",
                       side->name);
    }
    return advance(sides, LABELLED, options, err) && advance(sides, STATS, options, err) &&
           merge(sides[0], err) && merge(sides[1], err);
}

const char *side_name(const struct side *side)
{
    return side->name;
}

bool side_has_launches(const struct side *side)
{
    return side->has_launches;
}

void side_add_stats(const struct side *side, struct chain *chain)
{
    add_file(chain, side->inputs.count == 1 ? &side->inputs.items[0].made[STATS] : &side->merged);
}

void side_add_launches(const struct side *side, struct chain *chain)
{
    add_file(chain, &side->inputs.items[0].made[LABELLED]);
}

void side_free(struct side *side)
{
    if (!side)
        return;
    for (size_t i = 0; i < side->inputs.count; i++) {
        struct input *input = &side->inputs.items[i];
        for (enum stage stage = TRACE; stage <= STATS; stage++) {
            free(input->made[stage].path);
            scratch_close(&input->made[stage].scratch);
        }
        free(input->name);
    }
    scratch_close(&side->merged.scratch);
    free(side->inputs.items);
    free(side);
}
