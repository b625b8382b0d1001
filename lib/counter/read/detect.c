/* Tells the kind of a counter file from its first bytes, or else from its header line. */
#include "counter/read/detect.h"

#include <sys/stat.h>

#include "counter/read/readers.h"

enum { HEAD_BYTES = 1 << 16 };

#define READS_THESE \
    "pmc2tsv reads rocprof-compute workloads, the CSV files of rocprof, rocprofv3, Nsight " \
    "Compute and Advisor, and PyTorch traces with CUPTI counters"

#define ONLY_DESCRIBES "this only describes the GPU; name the counter file beside it, or its folder"

/* What users bring in place of a counter file, known by a text near its start. */
static const struct near_miss {
    const char *sign;
    bool opens_file;
    enum status status;
    const char *message;
} near_misses[] = {
    {"NVR", true, STATUS_ERROR,
     "this is Nsight Compute's binary report; export it with "
     "`ncu --import FILE --page raw --csv`, which needs no GPU"},
    {"SQLite format 3", true, STATUS_ERROR,
     "this is a profiler's database; record with `rocprofv3 --output-format csv --pmc COUNTERS`, "
     "or give trace2seq the database for its times"},
    {"ERR_NVGPUCTRPERM", false, STATUS_ERROR,
     "ncu was denied the GPU's counters (ERR_NVGPUCTRPERM); run it as root, or have the driver "
     "open them to all users"},
    {"No kernels were profiled", false, STATUS_NEGATIVE,
     "ncu profiled no kernel: its filter matched nothing, or the program launched none; if a "
     "child process does, add `--target-processes all`"},
    {"  Section: ", false, STATUS_ERROR,
     "this is Nsight Compute's text for people; give ncu `--page raw --csv`"},
    {"Vector Add Peak", false, STATUS_ERROR,
     "this holds only Advisor's roofs; name the survey, NAME.survey.csv, and NAME.roofs.csv "
     "beside it is read too"},
    {"Logical_Node_Id", false, STATUS_ERROR, ONLY_DESCRIBES},
    {"workload_name,", true, STATUS_ERROR, ONLY_DESCRIBES},
    {"device,HBMBw,", true, STATUS_ERROR, ONLY_DESCRIBES},
    {"", true, STATUS_ERROR,
     "no header names a column of kernels or loops, so this is no counter file; " READS_THESE},
};

static const struct near_miss *find_near_miss(struct str head)
{
    const struct near_miss *miss = near_misses;
    while (!(miss->opens_file ? str_starts(head, miss->sign) : str_has(head, miss->sign)))
        miss++;
    return miss;
}

/* What a program prints above ncu's table may open with a bracket too. */
static bool is_json(struct str head)
{
    struct str text = str_trim(head);
    struct str rest = str_trim(str_slice(text, 1, text.len));
    bool opens = (str_starts(text, "{") && str_starts(rest, "\"")) ||
                 (str_starts(text, "[") && str_starts(rest, "{"));
    return opens && !str_has(head, "==PROF==") && !str_has(head, "\"Kernel Name\",");
}

/* Whether the word opens a line, in quotes or not. */
static bool opens_a_line(struct str head, const char *word)
{
    for (size_t at; (at = str_find(head, word)) != STR_NOT_FOUND;) {
        size_t start = at > 0 && head.ptr[at - 1] == '"' ? at - 1 : at;
        if (start > 0 && (head.ptr[start - 1] == '\n' || head.ptr[start - 1] == '\r'))
            return true;
        head = str_slice(head, at + 1, head.len);
    }
    return false;
}

static bool refuse_table(struct table *table, struct error *err)
{
    size_t width = (size_t)table_width(table);
    struct str *names = NEW(struct str, width);
    for (size_t column = 0; column < width; column++)
        names[column] = table_column_name(table, (int)column);
    enum table_kind kind = kind_of_columns(names, width);
    free(names);
    if (kind == TABLE_COUNTERS)
        return error_set(err,
                         "%s: this is a counter table already; give it to kerndiag or "
                         "roofline-svg",
                         table_name(table));
    if (kind != TABLE_FOREIGN)
        return error_set(err, "%s: this is %s; " READS_THESE, table_name(table),
                         kind_description(kind));
    return error_set(err,
                     "%s: it has kernel names, but no column Dispatch_ID, Index or ID beside them "
                     "as a profiler writes it; export it again, with all its columns",
                     table_name(table));
}

static void read_table(struct recording *recording, struct csv *csv, const char *path,
                       struct error *err)
{
    if (is_advisor_survey(csv))
        read_advisor(recording, csv, path, err);
    else if (is_rocprof_file(csv))
        read_rocprof_file(recording, csv, path, err);
    else if (is_ncu_export(csv))
        read_ncu(recording, csv, err);
    else if (table_find(csv->table, "Invocations") >= 0)
        error_set(err,
                  "%s: this is ncu's summary, with no single launches; export it without "
                  "`--print-summary`",
                  table_name(csv->table));
    else
        refuse_table(csv->table, err);
}

void side_file_close(struct csv_side_file *file, struct error *err)
{
    if (!csv_side_close(file))
        error_caveat(err, CAVEAT_DAMAGED, "warning: some columns may be NA for want of %s",
                     file->problem.text);
}

bool counter_read_source(struct recording *recording, struct source *source, const char *path,
                         struct error *err)
{
    static const char by_rows[] =
        "Kernel_Name,KernelName,Kernel Name,Demangled Name," ADVISOR_NAME_COLUMN;
    struct str head = str_slice(source_peek(source, HEAD_BYTES), 0, HEAD_BYTES);
    if (is_json(head))
        return read_cupti(recording, source, err);

    const struct near_miss *miss = find_near_miss(head);
    bool is_binary = head.len > 0 && memchr(head.ptr, '\0', MIN(head.len, 32));
    bool is_window_export =
        opens_a_line(head, "Demangled Name") || opens_a_line(head, "Function Name");
    struct error header = {0};
    struct csv csv;
    if (is_binary || !csv_open(&csv, source, is_window_export ? "ID" : by_rows, &header)) {
        if (source_fault(source))
            return error_set(err, "%s: %s before any counter; copy or record it again",
                             source_name(source), source_fault(source));
        return (miss->status == STATUS_NEGATIVE ? error_negative : error_set)(
            err, "%s: %s", source_name(source), miss->message);
    }
    read_table(recording, &csv, path, &header);
    csv_close(&csv);
    error_merge(err, &header);
    return header.status == STATUS_OK;
}

bool counter_read_path(struct recording *recording, const char *path, struct error *err)
{
    bool is_stdin = strcmp(path, "-") == 0;
    struct stat status;
    if (!is_stdin && stat(path, &status) == 0 && S_ISDIR(status.st_mode))
        return read_rocprof_folder(recording, path, err);
    struct source *source = source_open(path, err);
    bool ok = source && counter_read_source(recording, source, is_stdin ? NULL : path, err);
    source_close(source);
    return ok;
}
