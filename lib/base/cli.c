/* The start and the end of a program, and its messages. */
#include "base/cli.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/utf8.h"

static const char *program_name = "uplifter";

void cli_start(const char *name)
{
    program_name = name;
    signal(SIGPIPE, SIG_DFL); /* a closed pipe ends us quietly, whatever the parent chose */
    signal(SIGXFSZ, SIG_IGN); /* a file size limit is a failed write */

    /* A file that we open must not become a standard stream that was closed. */
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", O_RDONLY) < 0)
            _exit(STATUS_ERROR);
}

void cli_print_version(void)
{
    printf("%s (Uplifter) %s\n", program_name, UPLIFTER_VERSION);
}

__attribute__((format(printf, 2, 0))) static void print_line(bool point_to_help, const char *format,
                                                             va_list args)
{
    char line[4096];
    struct strbuf safe = {0};
    vsnprintf(line, sizeof line, format, args);
    utf8_add_printable(&safe, str_of(line));
    const char *text = strbuf_str(&safe).ptr;
    if (point_to_help)
        fprintf(stderr, "%s: %s; see %s --help\n", program_name, text, program_name);
    else
        fprintf(stderr, "%s: %s\n", program_name, text);
    strbuf_free(&safe);
}

/* Prints "program: text" on standard error, safe for a terminal. */
__attribute__((format(printf, 1, 2))) static void cli_message(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    print_line(false, format, args);
    va_end(args);
}

noreturn void cli_usage_error(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    print_line(true, format, args);
    va_end(args);
    exit(STATUS_ERROR);
}

int cli_finish(struct error *err)
{
    if (fflush(stdout) != 0 || ferror(stdout))
        error_write_failed(err, "stdout", errno);

    /* The notes come before the end of the output, when a later filter may read them. */
    struct str rest = str_of(err->notes), note;
    while (str_split(&rest, '\n', &note))
        if (note.len)
            cli_message("%.*s", STR_ARG(note));
    if (fclose(stdout) != 0)
        error_write_failed(err, "stdout", errno);
    if (err->status != STATUS_OK && *err->text)
        cli_message("%s", err->text);
    return (int)err->status;
}

bool cli_colour_allowed(int fd)
{
    const char *no_colour = getenv("NO_COLOR"), *terminal = getenv("TERM");
    return isatty(fd) && !(no_colour && *no_colour) && !(terminal && !strcmp(terminal, "dumb"));
}
