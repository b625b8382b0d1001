#include "compose/chain.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdnoreturn.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/progress.h"
#include "base/strbuf.h"
#include "io/spool.h"

enum { NOT_FOUND_STATUS = 127 };

struct child {
    pid_t pid;
    int messages; /* a file that holds its standard error */
};

struct running {
    struct child children[CHAIN_MAX_FILTERS];
    size_t count;
};

bool scratch_open(struct scratch *scratch, const char *stands_for, struct error *err)
{
    *scratch = (struct scratch){.fd = spool_open_file(err), .stands_for = stands_for};
    snprintf(scratch->path, sizeof scratch->path, "/dev/fd/%d", scratch->fd);
    return scratch->fd >= 0;
}

void scratch_close(struct scratch *scratch)
{
    if (scratch->fd > STDERR_FILENO)
        close(scratch->fd);
    *scratch = (struct scratch){0};
}

void chain_add(struct chain *chain, const char *filter)
{
    chain->count++;
    chain_word(chain, filter);
}

void chain_word(struct chain *chain, const char *word)
{
    if (word)
        ARRAY_PUSH(&chain->calls[chain->count - 1].words, str_copy(str_of(word)));
}

void chain_option(struct chain *chain, const char *option, const char *value)
{
    chain_word(chain, value ? option : NULL);
    chain_word(chain, value);
}

static void chain_number(struct chain *chain, const char *option, double value)
{
    char text[32];
    snprintf(text, sizeof text, "%.17g", value);
    chain_option(chain, option, text);
}

void chain_scratch(struct chain *chain, const struct scratch *operand)
{
    ARRAY_PUSH(&chain->operands, operand);
    chain_word(chain, operand->path);
}

void chain_operand(struct chain *chain, const char *path, const struct scratch *scratch)
{
    if (!path)
        ARRAY_PUSH(&chain->operands, scratch);
    ARRAY_PUSH(&chain->calls[0].words, str_copy(str_of(path ? path : scratch->path)));
}

static void add_choice(struct chain *chain, const char *name, const struct cli_option *option)
{
    struct str rest = str_of(option->value_name), word;
    for (unsigned i = 0; str_split(&rest, '|', &word); i++) {
        if (i == *option->target.choice) {
            chain_word(chain, name);
            ARRAY_PUSH(&chain->calls[chain->count - 1].words, str_copy(word));
        }
    }
}

void chain_options(struct chain *chain, const struct cli_option *options)
{
    for (const struct cli_option *option = options; option->name; option++) {
        char name[64];
        snprintf(name, sizeof name, "--%s", option->name);
        double number = option->type == CLI_IS_REAL    ? *option->target.real
                        : option->type == CLI_IS_COUNT ? (double)*option->target.count
                                                       : NAN;
        if (number >= option->min && number <= option->max)
            chain_number(chain, name, number);
        else if (option->type == CLI_IS_FLAG)
            chain_word(chain, *option->target.flag ? name : NULL);
        else if (option->type == CLI_IS_TEXT)
            chain_option(chain, name, *option->target.text);
        else if (option->type == CLI_IS_CHOICE)
            add_choice(chain, name, option);
    }
}

void notes_save(const struct scratch *file, const char *prefix, struct error *said)
{
    struct strbuf text = {0};
    struct str rest = str_of(said->notes), note;
    while (str_split(&rest, '\n', &note))
        if (note.len)
            strbuf_printf(&text, "%s%.*s\n", prefix, STR_ARG(note));
    spool_write_file(file->fd, strbuf_str(&text), said);
    strbuf_free(&text);
}

static void chain_free(struct chain *chain)
{
    for (size_t i = 0; i < chain->count; i++) {
        for (size_t j = 0; j < chain->calls[i].words.count; j++)
            free(chain->calls[i].words.items[j]);
        free(chain->calls[i].words.items);
    }
    free(chain->operands.items);
    *chain = (struct chain){0};
}

/* The filter beside this program comes first, so that two installs never mix. */
static noreturn void become(char *const *words)
{
    char self[PATH_MAX];
    ssize_t len = readlink("/proc/self/exe", self, sizeof self);
    const char *slash = len > 0 ? memrchr(self, '/', (size_t)len) : NULL;
    if (slash) {
        struct strbuf path = {0};
        strbuf_printf(&path, "%.*s/%s", (int)(slash - self), self, words[0]);
        execv(path.ptr, words);
        strbuf_free(&path);
    }
    execvp(words[0], words);
    _exit(NOT_FOUND_STATUS);
}

/* `streams` become the child's standard input, output and error; -1 leaves ours. */
static pid_t spawn(struct chain *chain, struct filter_call *call, const int streams[3])
{
    pid_t pid = fork();
    if (pid != 0)
        return pid;
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (chain->shows_progress && call == chain->calls)
        progress_lend_terminal();
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (streams[fd] >= 0)
            dup2(streams[fd], fd);
    for (size_t i = 0; i < chain->operands.count; i++)
        fcntl(chain->operands.items[i]->fd, F_SETFD, 0);
    ARRAY_PUSH(&call->words, NULL);
    become(call->words.items);
}

static void close_unless_absent(int fd)
{
    if (fd >= 0)
        close(fd);
}

static bool start(struct chain *chain, struct running *running, struct error *err)
{
    int input = -1;
    bool ok = true;
    for (size_t i = 0; i < chain->count && ok; i++) {
        struct filter_call *call = &chain->calls[i];
        int ends[2] = {-1, -1}, messages = spool_open_file(err);
        bool is_last = i + 1 == chain->count;
        ok = messages >= 0 && (is_last || pipe2(ends, O_CLOEXEC) == 0);
        int output = is_last && chain->output ? chain->output->fd : ends[1];
        pid_t pid = ok ? spawn(chain, call, (int[]){input, output, messages}) : -1;
        ok = pid > 0;
        if (ok) {
            running->children[running->count++] = (struct child){pid, messages};
        } else {
            error_set(err, "cannot start %s: %s; raise the limit on processes or open files",
                      call->words.items[0], strerror(errno));
            close_unless_absent(messages);
        }
        close_unless_absent(input);
        close_unless_absent(ends[1]);
        input = ends[0];
    }
    close_unless_absent(input);
    return ok;
}

/* The name that a user knows for the file whose name opens `text`; *len is what it replaces. */
static const char *users_name(const struct chain *chain, struct str text, size_t *len)
{
    if (chain->input_name && str_starts(text, "stdin:")) {
        *len = strlen("stdin");
        return chain->input_name;
    }
    if (chain->output && str_starts(text, "stdout:")) {
        *len = strlen("stdout");
        return "a temporary file in $TMPDIR";
    }
    for (size_t i = 0; i < chain->operands.count && str_starts(text, "/dev/fd/"); i++) {
        const struct scratch *operand = chain->operands.items[i];
        *len = strlen(operand->path);
        if (str_starts(text, operand->path) && (text.len == *len || !char_is_digit(text.ptr[*len])))
            return operand->stands_for;
    }
    return NULL;
}

static void relay_messages(const struct chain *chain, int fd, struct error *err)
{
    char said[sizeof err->notes];
    ssize_t count = pread(fd, said, sizeof said, 0);
    struct str rest = {said, (size_t)MAX(count, 0)}, line;
    struct strbuf note = {0};
    while (str_split(&rest, '\n', &line)) {
        strbuf_set_len(&note, 0);
        for (size_t i = 0, len; i < line.len; i += len) {
            const char *name = users_name(chain, str_slice(line, i, line.len), &len);
            len = name ? len : 1;
            strbuf_add(&note, name ? str_of(name) : str_slice(line, i, i + 1));
        }
        if (note.len)
            error_note(err, "%s", note.ptr);
    }
    strbuf_free(&note);
}

/* Returns false if this filter is the cause of a failure. One that a closed pipe ended is not:
 * either a later one failed, or our own reader has gone and we end as quietly. */
static bool judge(const struct chain *chain, size_t position, int status, struct error *err)
{
    const char *name = chain->calls[position].words.items[0];
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGPIPE) {
        if (position + 1 == chain->count)
            raise(SIGPIPE);
        return true;
    }
    if (WIFSIGNALED(status))
        return error_set(err, "%s was ended by a signal (%s); if memory ran out, cut the trace",
                         name, strsignal(WTERMSIG(status)));
    if (WEXITSTATUS(status) == NOT_FOUND_STATUS)
        return error_set(err, "cannot run %s; install it beside uplifter, with its libraries",
                         name);
    if (chain->is_lost && position == 0 && WEXITSTATUS(status) != STATUS_OK) {
        bool is_empty = WEXITSTATUS(status) == STATUS_NEGATIVE;
        error_caveat(err, is_empty ? CAVEAT_OTHER : CAVEAT_FILE_LOST,
                     "%s: warning: left out, as %s", chain->input_name,
                     is_empty ? "it has no kernel" : "it cannot be read");
        *chain->is_lost = true;
        return false;
    }
    if (WEXITSTATUS(status) == STATUS_NEGATIVE)
        return error_negative(err, "%s", "");
    return WEXITSTATUS(status) == STATUS_OK || error_set(err, "%s", "");
}

static bool finish(const struct chain *chain, const struct running *running, struct error *err)
{
    bool ok = true;
    for (size_t i = 0; i < running->count; i++) {
        int status = 0;
        while (waitpid(running->children[i].pid, &status, 0) < 0 && errno == EINTR)
            continue;
        struct error theirs = {0}, ours = {0};
        if (ok) {
            relay_messages(chain, running->children[i].messages, &theirs);
            ok = judge(chain, i, status, &ours);
        }
        if (chain->notes) {
            notes_save(chain->notes, "", &theirs);
            notes_save(chain->notes, "uplifter: ", &ours);
        }
        error_merge(err, &theirs);
        error_merge(err, &ours);
        close(running->children[i].messages);
    }
    return err->status == STATUS_OK;
}

bool chains_run(struct chain *chains, size_t count, size_t at_once, struct error *err)
{
    signal(SIGCHLD, SIG_DFL); /* if the parent ignored it, there would be no exit statuses */
    struct running *running = NEW(struct running, count);
    size_t started = 0, finished = 0;
    bool ok = true;
    while (finished < started || (ok && started < count)) {
        if (ok && started < count && started - finished < at_once) {
            ok = start(&chains[started], &running[started], err);
            started++;
        } else {
            ok = finish(&chains[finished], &running[finished], err) && ok;
            finished++;
        }
    }
    for (size_t i = 0; i < count; i++)
        chain_free(&chains[i]);
    free(running);
    return ok;
}
