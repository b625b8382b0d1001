#include "trace/formats/foreign.h"

#include "table/kind.h"
#include "table/profiler_csv.h"

enum mark_test { STARTS, HOLDS, TAR_MAGIC, NAME_ENDS, COLUMNS };
enum { SEARCHED_BYTES = 4096, TAR_MAGIC_AT = 257, MAX_COLUMNS = 128 };

struct foreign {
    enum mark_test test;
    const char *mark;
    const char *what; /* follows "this is " */
};

#define NSYS_REPORT \
    "an Nsight Systems report, a closed format; run nsys export --type sqlite on it, and give " \
    "the .sqlite file"
#define NCU_REPORT \
    "an Nsight Compute report, which holds counters and no timeline; run ncu --import FILE --csv " \
    "--page raw | pmc2tsv"
#define WEB_PAGE "a web page, not the trace that it shows; download the raw file"
#define NSYS_EXPORT(type) type "; if Nsight Systems exported it, export it with --type sqlite"
#define COUNTERS "a file of hardware counters; pmc2tsv reads it"
#define NSYS_TRACE "; run nsys stats --report cuda_gpu_trace --format csv, or give the .sqlite file"
#define ROCPROF_PART \
    "a CSV file of rocprof without all the columns of a list of kernels; give the file as it was " \
    "written, or the *_kernel_trace.csv beside it"
#define TORCH_TABLE \
    "the PyTorch profiler's printed summary, which has no launches; give the file that " \
    "export_chrome_trace writes"

static const struct foreign wrappings[] = {
    {STARTS, "version https://git-lfs.",
     "a Git LFS pointer, not the file itself; run git lfs pull"},
    {STARTS, "/annex/objects/", "a git-annex pointer, not the file itself; run git annex get"},
    {STARTS, "NVIDIA Tegra Profiler Report", NSYS_REPORT},
    {STARTS, "PK\3\4", "a zip archive; unpack it with unzip, or pipe one trace in with unzip -p"},
    {TAR_MAGIC, "ustar", "a tar archive; unpack it with tar -xf, and give the folder"},
    {STARTS, "\3757zXZ", "compressed with xz; pipe it in with xz -dc"},
    {STARTS, "BZh", "compressed with bzip2; pipe it in with bzip2 -dc"},
    {STARTS, "\4\"M\30", "compressed with lz4; pipe it in with lz4 -dc"},
    {STARTS, "7z\274\257", "a 7-Zip archive; unpack it with 7z x"},
    {STARTS, "Rar!\32", "a RAR archive; unpack it with unrar x"},
    {NAME_ENDS, ".nsys-rep", NSYS_REPORT},
    {NAME_ENDS, ".qdrep", NSYS_REPORT},
    {NAME_ENDS, ".qdstrm",
     "Nsight Systems' raw stream; run QdstrmImporter on it, then nsys export --type sqlite"},
};

static const struct foreign others[] = {
    {NAME_ENDS, ".xlsx", "a workbook; give the trace as the profiler wrote it"},
    {NAME_ENDS, ".ncu-rep", NCU_REPORT},
    {STARTS, "NVR", NCU_REPORT},
    {STARTS, "PAR1", NSYS_EXPORT("a Parquet file")},
    {STARTS, "\211HDF", NSYS_EXPORT("an HDF5 file")},
    {STARTS, "ARROW1", NSYS_EXPORT("an Arrow file")},
    {STARTS, "\177ELF", "a program; run it under a profiler, and give the trace"},
    {STARTS, "\200\2", "a Python pickle, such as a memory snapshot; give the profiler's trace"},
    {STARTS, "\200\4", "a Python pickle, such as a memory snapshot; give the profiler's trace"},
    {STARTS, "\200\5", "a Python pickle, such as a memory snapshot; give the profiler's trace"},
    {STARTS, "\67\177\6\202", "a database's log; give the database beside it"},
    {NAME_ENDS, ".otf2", "an OTF2 trace; have rocprofv3 write rocpd, json, csv or pftrace"},
    {HOLDS, "brain.Event:", "a TensorBoard log; give the .xplane.pb file under plugins/profile"},
    {STARTS, "<?xml", "XML, such as a server's refusal; see whether the download failed"},
    {STARTS, "<", WEB_PAGE},
    {COLUMNS, "Kernel_Name,Counter_Name", COUNTERS},
    {COLUMNS, "Kernel Name,Metric Name", COUNTERS},
    {COLUMNS, "Kernel Name,Process ID", COUNTERS},
    {COLUMNS, "Name,Calls,TotalDurationNs",
     "rocprof's summary, which has no launches; give the *_kernel_trace.csv of rocprofv3 "
     "--kernel-trace, or the results.csv of rocprof --timestamp on"},
    {COLUMNS, "KernelName,gpu-id",
     "rocprof's list of kernels without their times; record with rocprof --timestamp on, or read "
     "its counters with pmc2tsv"},
    {COLUMNS, "Dispatch_ID,Kernel_Name",
     "a list of kernels without their times; give the timestamps.csv beside it, or read its "
     "counters with pmc2tsv"},
    {COLUMNS, "Domain,Function",
     "rocprof's list of calls on the host; give the *_kernel_trace.csv beside it, which "
     "--kernel-trace writes"},
    {COLUMNS, "Kind,Direction",
     "rocprofv3's list of copies; give the *_kernel_trace.csv beside it, with --copies"},
    {COLUMNS, "Node_Id,Agent_Type",
     "rocprofv3's list of GPUs; give the *_kernel_trace.csv beside it, which --kernel-trace "
     "writes"},
    {COLUMNS, "Start_Timestamp", ROCPROF_PART},
    {COLUMNS, "BeginNs", ROCPROF_PART},
    {COLUMNS, "Total Time (ns)", "an Nsight Systems summary, which has no launches" NSYS_TRACE},
    {COLUMNS, "Start (ns)", "an Nsight Systems report without grids and streams" NSYS_TRACE},
    {COLUMNS, "Kernel Start (ns)", "an Nsight Systems report without streams" NSYS_TRACE},
    {HOLDS, "NVPROF is profiling", "nvprof's output; record with nsys profile instead"},
    {HOLDS, " GrdX ", "an Nsight Systems report laid out for reading" NSYS_TRACE},
    {HOLDS, "Total Time (ns)", "an Nsight Systems summary, which has no launches" NSYS_TRACE},
    {HOLDS, "Self CPU", TORCH_TABLE},
    {HOLDS, "Self CUDA", TORCH_TABLE},
};

static bool passes(const struct foreign *foreign, struct str head, struct str name)
{
    switch (foreign->test) {
    case STARTS:
        return str_starts(str_trim(head), foreign->mark);
    case HOLDS:
        return str_has(str_slice(head, 0, SEARCHED_BYTES), foreign->mark);
    case TAR_MAGIC:
        return str_starts(str_slice(head, TAR_MAGIC_AT, head.len), foreign->mark);
    case NAME_ENDS:
        return str_ends(name, foreign->mark);
    default:
        return csv_has_header(head, foreign->mark);
    }
}

static const char *look_up(const struct foreign *known, size_t count, struct str head,
                           struct str name)
{
    for (size_t i = 0; i < count; i++)
        if (passes(&known[i], head, name))
            return known[i].what;
    return NULL;
}

/* A workbook is a zip too, but no trace comes out of it. */
static const char *name_wrapping(struct str head, struct str name)
{
    if (str_ends(name, ".xlsx"))
        return NULL;
    return look_up(wrappings, COUNT_OF(wrappings), head, name);
}

bool foreign_hides_trace(const struct source *source, struct str head)
{
    return name_wrapping(head, str_of(source_name(source))) != NULL;
}

static enum table_kind own_kind(struct str head)
{
    struct str names[MAX_COLUMNS], line = str_trim(str_before(head, "\n"));
    char separator = str_has(line, "\t") ? '\t' : ',';
    size_t count = 0;
    if (str_starts(head, "# Cycle Statistics"))
        return TABLE_GO_CYCLE;
    while (count < MAX_COLUMNS && str_split(&line, separator, &names[count]))
        count++;
    return kind_of_columns(names, count);
}

static const char *next_program(enum table_kind kind)
{
    switch (kind) {
    case TABLE_LAUNCHES:
        return "seqcycles";
    case TABLE_LABELLED:
        return "cyclestats";
    case TABLE_STATS:
    case TABLE_GO_CYCLE:
        return "cycalign";
    case TABLE_COUNTERS:
        return "kerndiag";
    case TABLE_COMPARISON:
    case TABLE_FINDINGS:
        return "cycreport";
    default:
        return "awk or a spreadsheet";
    }
}

static bool is_all(struct str head, const char *bytes, size_t count)
{
    for (size_t i = 0; i < head.len; i++)
        if (!memchr(bytes, head.ptr[i], count))
            return false;
    return true;
}

static bool refuse_unknown(struct str head, const char *name, struct error *err)
{
    if (is_all(head, "", 1) || is_all(head, " \t\r\n", 4))
        return error_set(err,
                         "%s: the file is blank; see whether the job was killed, or the disk "
                         "full, while it was written",
                         name);
    return error_set(err,
                     "%s: this is %s, and no trace of a known format; uplifter-traces(5) lists "
                     "them, and how to record each",
                     name, memchr(head.ptr, '\0', head.len) ? "binary" : "text");
}

bool foreign_refuse(const struct source *source, struct str head, struct error *err)
{
    const char *name = source_name(source), *what = name_wrapping(head, str_of(name));
    if (!what)
        what = look_up(others, COUNT_OF(others), head, str_of(name));
    if (what)
        return error_set(err, "%s: this is %s", name, what);
    enum table_kind kind = own_kind(head);
    if (kind != TABLE_FOREIGN)
        return error_set(err, "%s: this is %s, not a trace; give it to %s", name,
                         kind_description(kind), next_program(kind));
    if (source_fault(source))
        return error_set(err, "%s: %s, before the format shows; copy or record the trace again",
                         name, source_fault(source));
    return refuse_unknown(head, name, err);
}
