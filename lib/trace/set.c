/* Workers take the paths in order. What each has to say is kept with its path, and passed on in
 * the order of the paths, so that the messages do not depend on who was faster. */
#include "trace/set.h"

#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/cores.h"
#include "base/progress.h"
#include "base/strbuf.h"
#include "trace/format.h"

enum { STACK_BYTES = 8 << 20 };

struct read_job {
    const char *path;
    bool may_be_lost;
    struct source *source; /* while it is being read */
    struct error *outcome; /* NULL if there is nothing to say */
};

struct read_pool {
    struct trace_set *set;
    struct trace_options options;
    struct read_job *jobs;

    pthread_mutex_t lock; /* guards these, and each job's source */
    size_t next;
    uint64_t finished_bytes;
    bool failed;
};

/* 0 if some input is a pipe. */
static uint64_t total_bytes(const char *const *paths, size_t count)
{
    uint64_t total = 0;
    for (size_t i = 0; i < count; i++) {
        struct stat about;
        int failed = strcmp(paths[i], "-") ? stat(paths[i], &about) : fstat(STDIN_FILENO, &about);
        if (failed || !S_ISREG(about.st_mode))
            return 0;
        total += (uint64_t)about.st_size;
    }
    return total;
}

static uint64_t bytes_read(void *context)
{
    struct read_pool *pool = context;
    pthread_mutex_lock(&pool->lock);
    uint64_t bytes = pool->finished_bytes;
    for (size_t i = 0; i < pool->next; i++)
        if (pool->jobs[i].source)
            bytes += source_stored_position(pool->jobs[i].source);
    pthread_mutex_unlock(&pool->lock);
    return bytes;
}

static void run_job(struct read_pool *pool, size_t index)
{
    struct read_job *job = &pool->jobs[index];
    struct error *err = NEW(struct error, 1);
    struct source *source = source_open(job->path, err);
    pthread_mutex_lock(&pool->lock);
    job->source = source;
    pthread_mutex_unlock(&pool->lock);

    struct trace_options options = pool->options;
    options.may_be_lost = job->may_be_lost;
    if (source)
        pool->set->items[index] = trace_read(source, &options, err);

    pthread_mutex_lock(&pool->lock);
    job->source = NULL;
    if (source)
        pool->finished_bytes += MAX(source_stored_size(source), source_stored_position(source));
    pool->failed |= err->status == STATUS_ERROR;
    pthread_mutex_unlock(&pool->lock);
    source_close(source);
    if (err->status != STATUS_OK || err->notes[0])
        job->outcome = err;
    else
        free(err);
}

static void *work(void *context)
{
    struct read_pool *pool = context;
    for (;;) {
        pthread_mutex_lock(&pool->lock);
        size_t index = pool->next;
        bool more = !pool->failed && index < pool->set->count;
        pool->next += more;
        pthread_mutex_unlock(&pool->lock);
        if (!more)
            return NULL;
        run_job(pool, index);
    }
}

/* The calling thread is one of the workers. Demangling a long name takes a deep stack, and under
 * `ulimit -s unlimited`, as on many clusters, a thread's default one is small. */
static void run_pool(struct read_pool *pool, size_t workers)
{
    pthread_attr_t deep;
    pthread_attr_init(&deep);
    pthread_attr_setstacksize(&deep, STACK_BYTES);
    pthread_t *threads = NEW(pthread_t, workers);
    size_t started = 0;
    while (started + 1 < workers && pthread_create(&threads[started], &deep, work, pool) == 0)
        started++;
    pthread_attr_destroy(&deep);
    work(pool);
    for (size_t i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
    free(threads);
}

static void pass_on(const struct read_pool *pool, struct error *err)
{
    bool any_launch = false;
    for (size_t i = 0; i < pool->set->count; i++)
        any_launch |= pool->set->items[i] != NULL;
    for (size_t i = 0; i < pool->set->count; i++) {
        struct error *outcome = pool->jobs[i].outcome;
        bool last_word = !any_launch && i + 1 == pool->set->count;
        if (outcome && outcome->status == STATUS_NEGATIVE && !last_word) {
            outcome->status = STATUS_OK;
            error_note(outcome, "%s", outcome->text);
        }
        if (outcome && err->status == STATUS_OK)
            error_merge(err, outcome);
        free(outcome);
    }
    if (!any_launch && err->status == STATUS_OK)
        error_set(
            err,
            "%s and %zu more: none of these traces has a kernel left; copy or record them again",
            pool->jobs[0].path, pool->set->count - 1);
}

bool trace_set_read(struct trace_set *set, const struct trace_files *files,
                    const struct trace_options *options, struct error *err)
{
    const char *const *paths = (const char *const *)files->paths.items;
    size_t count = files->paths.count;
    *set = (struct trace_set){NEW(struct trace *, count), count};
    struct read_pool pool = {.set = set, .options = *options, .jobs = NEW(struct read_job, count)};
    size_t from_stdin = 0;
    for (size_t i = 0; i < count; i++) {
        pool.jobs[i].path = paths[i];
        pool.jobs[i].may_be_lost = files->in_folder.items[i] && count > 1 && !options->strict;
        from_stdin += strcmp(paths[i], "-") == 0;
    }
    if (from_stdin > 1) {
        free(pool.jobs);
        return error_set(err, "standard input can be read only once; name the other traces");
    }
    size_t threads = options->threads ? options->threads : cores_usable();
    size_t workers = MAX(MIN(threads, count), 1);
    pool.options.threads = threads / workers;

    pthread_mutex_init(&pool.lock, NULL);
    struct progress *progress = progress_start(total_bytes(paths, count), bytes_read, &pool);
    run_pool(&pool, workers);
    progress_end(progress);
    pthread_mutex_destroy(&pool.lock);

    pass_on(&pool, err);
    free(pool.jobs);
    return err->status == STATUS_OK;
}

char *trace_set_name(const struct trace_set *set)
{
    struct strbuf name = {0};
    size_t others = 0;
    for (size_t i = 0; i < set->count; i++) {
        if (set->items[i] && name.ptr)
            others++;
        else if (set->items[i])
            strbuf_add_cstr(&name, set->items[i]->name);
    }
    if (others)
        strbuf_printf(&name, " and %zu more", others);
    return name.ptr;
}

int64_t trace_set_origin_ns(const struct trace_set *set, size_t index, bool absolute)
{
    if (absolute)
        return 0;
    struct trace *const *first = set->items;
    while (!*first)
        first++;
    const struct trace *trace = set->items[index];
    int64_t origin_ns = (*first)->first_ns + ((*first)->epoch_ns - trace->epoch_ns);
    /* Clocks that are centuries apart leave the trace counting from its own first kernel. */
    return origin_ns > INT64_MAX / 2 || origin_ns < -INT64_MAX / 2 ? trace->first_ns : origin_ns;
}

void trace_set_free(struct trace_set *set)
{
    for (size_t i = 0; i < set->count; i++)
        trace_free(set->items[i]);
    free(set->items);
    *set = (struct trace_set){0};
}
