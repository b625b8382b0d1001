#include "compose/output.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/str.h"
#include "io/outfile.h"
#include "table/reader.h"
#include "table/writer.h"

static const struct {
    const char *name, *extension, *other_extension;
} formats[] = {
    [OUTPUT_TEXT] = {"text", ".txt", ".log"},
    [OUTPUT_MARKDOWN] = {"markdown", ".md", ".markdown"},
    [OUTPUT_HTML] = {"html", ".html", ".htm"},
    [OUTPUT_JSON] = {"json", ".json", ".json"},
    [OUTPUT_XLSX] = {"xlsx", ".xlsx", ".xlsx"},
    [OUTPUT_TSV] = {"tsv", ".tsv", ".tsv"},
};

static bool is_stdout(const char *path)
{
    return !path || !strcmp(path, "-");
}

static bool choose_format(struct output_options *options, struct error *err)
{
    if (options->format != OUTPUT_BY_EXTENSION)
        return true;
    const char *dot = is_stdout(options->path) ? ".txt" : strrchr(options->path, '.');
    for (options->format = 0; dot && options->format < COUNT_OF(formats); options->format++)
        if (str_is_nocase(str_of(dot), formats[options->format].extension) ||
            str_is_nocase(str_of(dot), formats[options->format].other_extension))
            return true;
    return error_set(err,
                     "%s: the extension names no format; end it in .xlsx, .html, .md, .json, .txt "
                     "or .tsv, or give --format",
                     options->path);
}

static bool is_same_file(const char *a, const char *b)
{
    struct stat x, y;
    return stat(a, &x) == 0 && stat(b, &y) == 0 && S_ISREG(x.st_mode) && x.st_dev == y.st_dev &&
           x.st_ino == y.st_ino;
}

bool output_check(struct output_options *options, struct cli_operands inputs, struct error *err)
{
    struct stat status;
    if (!choose_format(options, err))
        return false;
    if (options->format != OUTPUT_TSV && (options->all_columns || cli_columns()))
        return error_set(err, "only a table has columns to choose; add --format tsv");
    if (is_stdout(options->path))
        return options->format != OUTPUT_XLSX || !isatty(STDOUT_FILENO) ||
               error_set(err, "a workbook is not for a terminal; give -o FILE.xlsx");
    for (size_t i = 0; i < inputs.count; i++)
        if (is_same_file(options->path, inputs.paths[i]))
            return error_set(err, "%s: this is one of the inputs; give -o another name",
                             options->path);
    if (stat(options->path, &status) == 0 && S_ISFIFO(status.st_mode))
        return true; /* its reader would take a trial for the end */
    struct outfile *trial = outfile_open(options->path, err);
    outfile_abort(trial);
    return trial != NULL;
}

/* The keys of a comparison stand before base_count, whatever their names. */
static bool is_default_column(const struct table *table, int column)
{
    return str_has_word(str_of(kind_columns(TABLE_COMPARISON)), table_column_name(table, column)) ||
           column < table_find(table, "base_count");
}

static void copy_rows(struct table *table, bool all_columns, FILE *out, struct error *err)
{
    ARRAY(int) columns = {0};
    struct tsv tsv = tsv_start(out);
    for (int i = 0; i < table_width(table); i++) {
        if (all_columns || is_default_column(table, i)) {
            ARRAY_PUSH(&columns, i);
            tsv_text(&tsv, table_column_name(table, i));
        }
    }
    tsv_end_row(&tsv);
    while (table_next(table)) {
        for (size_t i = 0; i < columns.count; i++)
            tsv_text(&tsv, table_text(table, columns.items[i]));
        tsv_end_row(&tsv);
    }
    tsv_finish(&tsv, err);
    free(columns.items);
}

static bool write_table(const struct output_options *options, const struct scratch *from,
                        struct error *err)
{
    struct error reading = {0};
    struct table *table = table_open(from->path, ~0U, &reading);
    struct outfile *file = table ? outfile_open(options->path, err) : NULL;
    if (file)
        copy_rows(table,
                  options->all_columns || cli_columns() || table_kind(table) != TABLE_COMPARISON,
                  outfile_stream(file), err);
    table_close(table);
    if (reading.status == STATUS_ERROR) /* a table without rows is copied like any other */
        error_merge(err, &reading);
    return file && outfile_commit(file, err);
}

static bool render(struct output_options options, const struct scratch *table,
                   const struct sides *sides, size_t named, struct error *err)
{
    static const char *const name_options[] = {"--base-name", "--new-name"};
    struct chain chain = {0};
    chain_add(&chain, options.format == OUTPUT_XLSX ? "heatmap-xlsx" : "cycreport");
    if (options.format != OUTPUT_XLSX)
        chain_option(&chain, "--format", formats[options.format].name);
    chain_option(&chain, "--output", is_stdout(options.path) ? NULL : options.path);
    bool has_launches = true;
    named = MIN(named, COUNT_OF(name_options));
    for (size_t i = 0; i < named; i++) {
        chain_option(&chain, name_options[i], sides_name(sides, i));
        has_launches &= sides_launches(sides, i) != NULL;
    }
    for (size_t i = 0; i < named && has_launches; i++) {
        chain_word(&chain, "--launches");
        chain_scratch(&chain, sides_launches(sides, i));
    }
    chain_word(&chain, "--notes");
    chain_scratch(&chain, sides_notes(sides));
    chain_options(&chain, (struct cli_option[]){GATE_OPTIONS(&options.gate), CLI_END});
    chain_scratch(&chain, table);
    return chains_run(&chain, 1, 1, err);
}

bool output_write(const struct output_options *options, const struct scratch *table,
                  const struct sides *sides, size_t named, struct error *err)
{
    if (options->format != OUTPUT_TSV)
        return render(*options, table, sides, named, err);
    struct output_options gate_alone = {"/dev/null", OUTPUT_JSON, .gate = options->gate};
    return write_table(options, table, err) &&
           (options->gate.mode == GATE_OFF || render(gate_alone, table, sides, named, err));
}
