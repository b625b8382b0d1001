#include "base/progress.h"

#include <errno.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "base/mem.h"

enum { FIRST_DELAY_MS = 1000, INTERVAL_MS = 200 };

#define LENT_TERMINAL "UPLIFTER_PROGRESS_FD"

struct progress {
    int fd;
    uint64_t total_bytes;
    uint64_t (*done_bytes)(void *context);
    void *context;
    pthread_t thread;
    pthread_mutex_t lock; /* guards `ending` */
    pthread_cond_t wake;
    bool ending;
};

static void add_bytes(struct strbuf *out, double bytes)
{
    if (bytes >= 1e9)
        strbuf_printf(out, "%.1f GB", bytes / 1e9);
    else
        strbuf_printf(out, "%.*f MB", bytes < 1e7, bytes / 1e6);
}

void progress_describe(struct strbuf *out, uint64_t done_bytes, uint64_t total_bytes,
                       double seconds)
{
    double done = (double)done_bytes, total = (double)MAX(total_bytes, done_bytes);
    add_bytes(out, done);
    if (total_bytes > 0) {
        strbuf_add_cstr(out, " of ");
        add_bytes(out, total);
        strbuf_printf(out, " (%.0f%%)", floor(100 * done / total));
    }
    strbuf_add_cstr(out, ", ");
    add_bytes(out, done / seconds);
    strbuf_add_cstr(out, "/s");
    if (done_bytes > 0 && done < total) {
        double left = ceil(seconds * (total - done) / done);
        strbuf_printf(out, left < 120 ? ", %.0f s left" : ", %.0f min left",
                      left < 120 ? left : left / 60);
    }
}

static struct timespec now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time;
}

/* Returns false once the work has ended. */
static bool pause_ms(struct progress *progress, long ms)
{
    struct timespec until = now();
    long ns = until.tv_nsec + ms * 1000000;
    until = (struct timespec){until.tv_sec + ns / 1000000000, ns % 1000000000};
    pthread_mutex_lock(&progress->lock);
    for (int result = 0; !progress->ending && result != ETIMEDOUT;)
        result = pthread_cond_timedwait(&progress->wake, &progress->lock, &until);
    bool ending = progress->ending;
    pthread_mutex_unlock(&progress->lock);
    return !ending;
}

/* A job in the background must not write over the user's prompt. */
static bool in_foreground(const struct progress *progress)
{
    return tcgetpgrp(progress->fd) == getpgrp();
}

/* The cursor is left at the start of the line, so that whatever comes next writes over it. */
static void *show(void *argument)
{
    struct progress *progress = argument;
    struct timespec start = now();
    struct strbuf line = {0};
    for (long ms = FIRST_DELAY_MS; pause_ms(progress, ms); ms = INTERVAL_MS) {
        if (!in_foreground(progress))
            continue;
        struct timespec time = now();
        double seconds =
            (double)(time.tv_sec - start.tv_sec) + (double)(time.tv_nsec - start.tv_nsec) / 1e9;
        strbuf_set_len(&line, 0);
        progress_describe(&line, progress->done_bytes(progress->context), progress->total_bytes,
                          seconds);
        dprintf(progress->fd, "\rreading: %s\033[K\r", line.ptr);
    }
    if (line.len > 0 && in_foreground(progress))
        dprintf(progress->fd, "\r\033[K");
    strbuf_free(&line);
    return NULL;
}

static void release(struct progress *progress)
{
    pthread_cond_destroy(&progress->wake);
    pthread_mutex_destroy(&progress->lock);
    free(progress);
}

void progress_lend_terminal(void)
{
    char number[16];
    if (!isatty(STDERR_FILENO))
        return;
    snprintf(number, sizeof number, "%d", dup(STDERR_FILENO));
    setenv(LENT_TERMINAL, number, true);
}

static int terminal_fd(void)
{
    const char *lent = getenv(LENT_TERMINAL);
    return lent ? (int)strtol(lent, NULL, 10) : STDERR_FILENO;
}

struct progress *progress_start(uint64_t total_bytes, uint64_t (*done_bytes)(void *context),
                                void *context)
{
    const char *terminal = getenv("TERM");
    int fd = terminal_fd();
    if (!isatty(fd) || (terminal && strcmp(terminal, "dumb") == 0))
        return NULL;
    struct progress *progress = NEW(struct progress, 1);
    *progress = (struct progress){
        .fd = fd, .total_bytes = total_bytes, .done_bytes = done_bytes, .context = context};
    pthread_condattr_t steady;
    pthread_condattr_init(&steady);
    pthread_condattr_setclock(&steady, CLOCK_MONOTONIC);
    pthread_cond_init(&progress->wake, &steady);
    pthread_condattr_destroy(&steady);
    pthread_mutex_init(&progress->lock, NULL);
    if (pthread_create(&progress->thread, NULL, show, progress) == 0)
        return progress;
    release(progress);
    return NULL;
}

void progress_end(struct progress *progress)
{
    if (!progress)
        return;
    pthread_mutex_lock(&progress->lock);
    progress->ending = true;
    pthread_cond_signal(&progress->wake);
    pthread_mutex_unlock(&progress->lock);
    pthread_join(progress->thread, NULL);
    release(progress);
}
