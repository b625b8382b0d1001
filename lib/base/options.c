/* cli_parse: the command line, and the --help that the same table gives. */
#include <getopt.h>
#include <stdio.h>

#include "base/cli.h"
#include "base/mem.h"
#include "base/number.h"

enum { HELP_COLUMN = 26, HELP_WIDTH = 80 };
enum { MAX_OPTIONS = 64, FIRST_LONG_CODE = 256 };

/* A program's own options and the common ones, also in the two forms that getopt_long takes. */
struct parser {
    const struct cli_option *options[MAX_OPTIONS];
    size_t count;
    struct option longs[MAX_OPTIONS + 1];
    char shorts[2 * MAX_OPTIONS + 3];
};

static const char *columns;

static const struct cli_option columns_option =
    CLI_TEXT("columns", "NAME,...", &columns, "write only these columns, in this order");
static const struct cli_option help_option = CLI_FLAG("h,help", NULL, "print this help");
static const struct cli_option version_option = CLI_FLAG("version", NULL, "print the version");

const char *cli_columns(void)
{
    return columns;
}

static char short_name(const struct cli_option *option)
{
    return (char)(option->name[1] == ',' ? option->name[0] : '\0');
}

static const char *long_name(const struct cli_option *option)
{
    return short_name(option) ? option->name + 2 : option->name;
}

/* Prints words from `column` on, and starts each further line at `indent`. */
static void print_wrapped(const char *text, int column, int indent)
{
    struct str rest = str_of(text), word;
    while (str_split(&rest, ' ', &word)) {
        if (column > indent && column + 1 + (int)word.len >= HELP_WIDTH) {
            putchar('\n');
            column = 0;
        }
        column += printf("%*s%.*s", column > indent ? 1 : indent - column, "", STR_ARG(word));
    }
    putchar('\n');
}

static void print_option(const struct cli_option *option)
{
    int column = short_name(option) ? printf("  -%c, ", short_name(option)) : printf("  ");
    column += printf("--%s", long_name(option));
    if (option->value_name)
        column += printf(" %s", option->value_name);
    if (column + 2 > HELP_COLUMN) {
        putchar('\n');
        column = 0;
    }
    print_wrapped(option->help, column, HELP_COLUMN);
}

static void print_help(const struct cli_program *program, const struct parser *parser)
{
    printf("usage: %s [OPTION...]%s%s\n\n", program->name, *program->operands ? " " : "",
           program->operands);
    print_wrapped(program->summary, 0, 0);
    puts("\noptions:");
    for (size_t i = 0; i < parser->count; i++)
        print_option(parser->options[i]);
    puts("\nexample:");
    struct str rest = str_trim(str_of(program->example)), line;
    while (str_split(&rest, '\n', &line))
        printf("  %.*s\n", STR_ARG(line));
}

static noreturn void finish_early(void)
{
    struct error err = {0};
    exit(cli_finish(&err));
}

/* The name in "--name=value". */
static struct str name_in(const char *argument)
{
    argument += strspn(argument, "-");
    return (struct str){argument, strcspn(argument, "=")};
}

static noreturn void refuse_unknown(const struct parser *parser, const char *argument)
{
    struct str_nearest nearest = str_nearest_to(name_in(argument));
    for (size_t i = 0; i < parser->count; i++)
        str_nearest_try(&nearest, str_of(long_name(parser->options[i])));
    if (nearest.best.len)
        cli_usage_error("no option %s; the nearest is --%s", argument, nearest.best.ptr);
    cli_usage_error("no option %s", argument);
}

static void add_option(struct parser *parser, const struct cli_option *option)
{
    if (parser->count == MAX_OPTIONS)
        abort();
    bool has_value = option->type != CLI_IS_FLAG;
    int code = short_name(option) ? short_name(option) : FIRST_LONG_CODE + (int)parser->count;
    parser->longs[parser->count] =
        (struct option){long_name(option), has_value ? required_argument : no_argument, NULL, code};
    parser->options[parser->count++] = option;
    if (short_name(option)) {
        char *end = strchr(parser->shorts, '\0');
        end[0] = short_name(option);
        end[1] = has_value ? ':' : '\0';
    }
}

/* Returns the option for which getopt_long gave `code` at this argument. It is stricter than
 * getopt_long in two ways: a long name may not be shortened, since a new option would then break
 * old scripts, and -output is a mistake, not "-o utput". */
static const struct cli_option *find_option(const struct parser *parser, int code,
                                            const char *argument)
{
    const struct cli_option *found = NULL, *spelt = NULL;
    for (size_t i = 0; i < parser->count; i++) {
        if (parser->longs[i].val == code)
            found = parser->options[i];
        if (str_is(name_in(argument), parser->longs[i].name))
            spelt = parser->options[i];
    }
    if (!found || spelt != (argument[1] == '-' ? found : NULL))
        refuse_unknown(parser, argument);
    return found;
}

static noreturn void refuse_number(const struct cli_option *option, const char *value)
{
    const char *what = option->type == CLI_IS_COUNT ? "a whole number" : "a number";
    if (option->max >= 1e9)
        cli_usage_error("--%s takes %s from %g up, not \"%s\"", long_name(option), what,
                        option->min, value);
    cli_usage_error("--%s takes %s from %g to %g, not \"%s\"", long_name(option), what, option->min,
                    option->max, value);
}

static size_t parse_count(const struct cli_option *option, const char *value)
{
    int64_t count;
    if (!number_parse_int(str_of(value), &count) || (double)count < option->min ||
        (double)count > option->max)
        refuse_number(option, value);
    return (size_t)count;
}

static double parse_real(const struct cli_option *option, const char *value)
{
    struct str text = str_of(value);
    if (!strcmp(option->value_name, "PCT") && str_ends(text, "%"))
        text.len--;
    double real;
    if (!number_parse_double(text, &real) || real < option->min || real > option->max)
        refuse_number(option, value);
    return real;
}

static unsigned parse_choice(const struct cli_option *option, const char *value)
{
    struct str rest = str_of(option->value_name), word;
    for (unsigned i = 0; str_split(&rest, '|', &word); i++)
        if (str_is(word, value))
            return i;
    cli_usage_error("--%s takes %s, not \"%s\"", long_name(option), option->value_name, value);
}

static void set_option(const struct cli_option *option, const char *value)
{
    if (option->type == CLI_IS_FLAG) {
        *option->target.flag = true;
    } else if (option->type == CLI_IS_COUNT) {
        *option->target.count = parse_count(option, value);
    } else if (option->type == CLI_IS_REAL) {
        *option->target.real = parse_real(option, value);
    } else if (option->type == CLI_IS_CHOICE) {
        *option->target.choice = parse_choice(option, value);
    } else if (option->type == CLI_IS_TEXT) {
        *option->target.text = value;
    } else {
        struct cli_list *list = option->target.list;
        if (list->count == CLI_LIST_MAX)
            cli_usage_error("--%s may be given %d times at most", long_name(option), CLI_LIST_MAX);
        list->items[list->count++] = value;
    }
}

static noreturn void refuse_value(const struct cli_option *option)
{
    if (option->type == CLI_IS_FLAG)
        cli_usage_error("--%s takes no value", long_name(option));
    cli_usage_error("--%s needs a value, %s", long_name(option), option->value_name);
}

/* Sets the options, moves the operands to argv + 1, and returns their count. */
static size_t read_arguments(int argc, char **argv, const struct cli_program *program)
{
    enum { OPERAND = 1 };
    struct parser parser = {.shorts = "-:"}; /* operands come in order, and getopt is silent */
    for (const struct cli_option *option = program->options; option->name; option++)
        add_option(&parser, option);
    if (program->writes_table)
        add_option(&parser, &columns_option);
    add_option(&parser, &help_option);
    add_option(&parser, &version_option);

    size_t count = 0;
    optind = 0;
    for (int at = 1, code; (code = getopt_long(argc, argv, parser.shorts, parser.longs, NULL)) > 0;
         at = optind) {
        if (code == OPERAND) {
            argv[++count] = optarg;
            continue;
        }
        if (code == '?' || code == ':')
            refuse_value(find_option(&parser, optopt, argv[at]));
        const struct cli_option *option = find_option(&parser, code, argv[at]);
        if (option == &help_option)
            print_help(program, &parser);
        if (option == &version_option)
            cli_print_version();
        if (option == &help_option || option == &version_option)
            finish_early();
        set_option(option, optarg);
    }
    while (optind < argc) /* those after "--" */
        argv[++count] = argv[optind++];
    return count;
}

struct cli_operands cli_parse(int argc, char **argv, const struct cli_program *program)
{
    static const char *const standard_input[] = {"-"};
    cli_start(program->name);
    size_t count = read_arguments(argc, argv, program);
    char **operands = argv + 1;
    if (count < program->min_operands)
        cli_usage_error("too few operands: it takes %s", program->operands);
    if (count > program->max_operands)
        cli_usage_error("too many operands, from \"%s\" on: it takes %s",
                        operands[program->max_operands],
                        program->max_operands ? program->operands : "none");
    if (count == 0)
        return (struct cli_operands){standard_input, 1};
    return (struct cli_operands){(const char *const *)operands, count};
}
