/* A short name comes from one of four places:
 *
 *   - a launcher, such as ATen's elementwise_kernel<...>, is named after what it launches;
 *   - a name that a library generated becomes its job, tile, layout and library;
 *   - a kernel of torch.compile becomes the operators in it that do work;
 *   - any other keeps its own name, by which its authors and users know it. */
#include "kernel/subject.h"

#include "base/mem.h"
#include "base/utf8.h"
#include "kernel/words.h"

enum { JOB_MAX_LEN = 48, NUMBER_MAX_LEN = 5 };

static const struct launcher {
    const char *cues; /* in the function's name */
    enum family fixed, fallback;
} launchers[] = {
    {"atnativereducekernel", FAMILY_REDUCTION, FAMILY_OTHER},
    {"scattergatherelementwisekernel indexelementwisekernel", FAMILY_INDEX, FAMILY_OTHER},
    {"distributionelementwise", FAMILY_FILL, FAMILY_OTHER},
    {"elementwisekernel kbinbcast unaryopkernel", FAMILY_OTHER, FAMILY_ELEMENTWISE},
    {"multitensorapplykernel", FAMILY_OTHER, FAMILY_ELEMENTWISE},
    {"kentry trampolinekernel kokkos+parallellaunch", FAMILY_OTHER, FAMILY_OTHER},
};

/* Template arguments that wrap the job or give a type. */
static const char plumbing[] =
    "void const true false bool char short int long signed unsigned float double complex Half "
    "BFloat16 Float8* __* bfloat16_t half_t lambda operator apply OpaqueType Array array "
    "gpu_kernel_impl* gpu_index_kernel type_specialized* AUnaryFunctor BUnaryFunctor BinaryFunctor "
    "ReduceOp func_wrapper_t TensorList* FusedOptimizerTensor* BinaryOp* UnaryOpFunctor "
    "TernaryOp* PointwiseOp* TensorIterator* enable_* gfx* ParallelFor ParallelReduce";

static const struct {
    const char *name, *cues; /* in the function's name and its subject */
} generators[] = {
    {"Tensile", "cijk"},
    {"ATen", "catarraybatchedcopy"},
    {"MIOpen", "igemm+gtc* miopensp3asmconv*"},
    {"cuDNN", "scudnn hcudnn cudnn+xmma cudnn+cutlass cudnngenerated xmma+implicitgemm"},
    {"cuBLAS", "nvjet xmma volta+*gemm turing+*gemm ampere+*gemm maxwell+*gemm splitkreducekernel "
               "gemvx"},
    {"TensorRT-LLM", "fmhasm100* fmhasm103* bmm+transout"},
    {"CUTLASS", "cutlass+tensorop cutlass+simt cutlass+gemmuniversal cutlass3x"},
};

static bool is_bare_kernel(struct str own)
{
    return words_list_has("Kernel Kernel2 device_kernel", own);
}

static bool first_job_in(struct str arguments, struct str *job)
{
    while (name_next_identifier(&arguments, job))
        if (!words_list_has(plumbing, *job))
            return true;
    return false;
}

/* CuTe's compiler writes the Python module in lower case, and then the class. */
static struct str cute_class(struct str own)
{
    size_t start = 0;
    while (start < own.len && char_lower(own.ptr[start]) == own.ptr[start])
        start++;
    return start < own.len ? str_slice(own, start, own.len) : own;
}

struct subject subject_of(const struct name_parts *parts)
{
    struct subject subject = {.text = parts->own};
    if (name_is_whole_graph(parts->function))
        subject.fixed = FAMILY_GRAPH;
    struct words function;
    words_init(&function, parts->function);
    subject.is_inductor = words_match(&function, "tritonpoi tritonred tritonper");
    if (str_starts(parts->own, "kernel_cutlass_"))
        subject.text = cute_class(name_without_tuning(parts->own));
    else if (words_list_has("kernel Kernel* globalKernel run", parts->own))
        subject.text = parts->function;

    bool launches = is_bare_kernel(parts->own);
    for (size_t i = 0; i < COUNT_OF(launchers) && !launches; i++) {
        launches = words_match(&function, launchers[i].cues);
        if (launches) {
            subject.fixed = launchers[i].fixed;
            subject.fallback = launchers[i].fallback;
        }
    }
    struct str job;
    subject.is_argument = launches && first_job_in(parts->arguments, &job);
    if (subject.is_argument)
        subject.text = job;
    return subject;
}

static void add_piece(struct strbuf *out, char separator, struct str piece)
{
    if (out->len && piece.len)
        strbuf_add_char(out, separator);
    strbuf_add(out, piece);
}

/* Appends the words of text in lower case, joined by "_", but for those in `left_out`. */
static void add_words(struct strbuf *out, struct str text, const char *left_out)
{
    struct strbuf lower = {0};
    for (struct str word; words_next(&text, &word);) {
        strbuf_set_len(&lower, 0);
        for (size_t i = 0; i < word.len; i++)
            strbuf_add_char(&lower, char_lower(word.ptr[i]));
        if (!words_list_has(left_out, strbuf_str(&lower)))
            add_piece(out, '_', strbuf_str(&lower));
    }
    strbuf_free(&lower);
}

/* The first type among the arguments, but for int and bool, which say little. */
static struct str element_type(struct str arguments)
{
    static const char *const types[][2] = {
        {"bf16", "BFloat16 bfloat16* __nv_bfloat16 __hip_bfloat16"},
        {"f16", "Half half_t __half float16*"},
        {"f8", "Float8*"},
        {"f32", "float"},
        {"f64", "double"},
        {"i64", "long"},
    };
    for (struct str identifier; name_next_identifier(&arguments, &identifier);)
        for (size_t i = 0; i < COUNT_OF(types); i++)
            if (words_list_has(types[i][1], identifier))
                return str_of(types[i][0]);
    return (struct str){0};
}

static void describe_launched(struct kernel_traits *traits, const struct name_parts *parts,
                              const struct subject *subject)
{
    if (str_has(parts->own, "multi_tensor"))
        strbuf_add_cstr(&traits->job, "foreach");
    add_words(&traits->job, subject->text,
              "cuda functor kernel impl internal on self other op ops launch direct tensor scalar "
              "out gpu wrapped config bfloat16* float16*");
    if (subject->fixed == FAMILY_INDEX)
        return; /* its types are those of the indices */
    if (words_text_matches(parts->arguments, "aunaryfunctor bunaryfunctor onself onother"))
        strbuf_add_cstr(&traits->details, "scalar");
    add_piece(&traits->details, ' ', element_type(parts->arguments));
    if (words_list_has("elementwise_kernel elementwise_kernel_manual_unroll", parts->own))
        add_piece(&traits->details, ' ', STR("strided"));
}

/* Whether each matrix is transposed, as BLAS has it. */
static const char *layout_of(const struct words *words)
{
    static const char *const layouts[][2] = {
        {"TN", "alikbljk tn tnt tnn"},
        {"NN", "ailkbljk nn nnt nnn"},
        {"NT", "ailkbjlk nt ntt ntn"},
        {"TT", "alikbjlk tt ttt ttn"},
    };
    for (size_t i = 0; i < COUNT_OF(layouts); i++)
        if (words_match(words, layouts[i][1]))
            return layouts[i][0];
    return "";
}

static bool describe_generated(struct kernel_traits *traits, const struct name_parts *parts,
                               struct str subject, const char *label)
{
    struct strbuf text = {0};
    strbuf_printf(&text, "%.*s %.*s", STR_ARG(parts->function), STR_ARG(subject));
    struct words words;
    words_init(&words, strbuf_str(&text));
    strbuf_free(&text);

    for (size_t i = 0; i < COUNT_OF(generators); i++) {
        if (!words_match(&words, generators[i].cues))
            continue;
        strbuf_add_cstr(&traits->job, label);
        strbuf_add(&traits->details, utf8_clip(name_find_tile(subject), JOB_MAX_LEN));
        if (strcmp(label, "gemm") == 0)
            add_piece(&traits->details, ' ', str_of(layout_of(&words)));
        add_piece(&traits->details, ' ', STR("("));
        strbuf_printf(&traits->details, "%s)", generators[i].name);
        return true;
    }
    return false;
}

/* The number stays, as it finds the kernel in the code that torch.compile wrote. */
static void describe_inductor(struct kernel_traits *traits, struct str own)
{
    struct str operators = name_without_tuning(own);
    add_words(&traits->job, operators,
              "poi red per fused to view unsafe unsqueeze squeeze unbind expand empty like native "
              "split slice select t");
    struct str tuning = str_slice(own, operators.len, own.len), number;
    if (words_next(&tuning, &number) && number.len <= NUMBER_MAX_LEN &&
        char_is_digit(number.ptr[0]) && !name_is_hash(number))
        strbuf_printf(&traits->details, "#%.*s", STR_ARG(number));
}

/* The length of a word at the start of text that any kernel could have, or 0. */
static size_t filler_len(struct str text)
{
    static const char *const fillers[] = {"_kernel", "kernel", "DevKernel", "Kernel",
                                          "_cuda",   "CUDA",   "_impl"};
    for (size_t i = 0; i < COUNT_OF(fillers); i++) {
        size_t len = strlen(fillers[i]);
        if (str_starts(text, fillers[i]) &&
            (len == text.len || (text.ptr[len] < 'a' && text.ptr[len] != ' ')))
            return len;
    }
    return 0;
}

static void describe_own(struct kernel_traits *traits, struct str own)
{
    struct str rest = name_without_tuning(own);
    struct str tuning = str_slice(own, rest.len + 1, own.len);
    if (tuning.len > JOB_MAX_LEN / 2)
        tuning = utf8_clip(name_find_tile(tuning), JOB_MAX_LEN / 2);
    strbuf_add(&traits->details, tuning);

    while (rest.len) {
        size_t skipped = filler_len(rest);
        if (!skipped && (traits->job.len || rest.ptr[0] != '_'))
            strbuf_add_char(&traits->job, rest.ptr[0]);
        rest = str_slice(rest, MAX(skipped, 1), rest.len);
    }
    if (traits->job.len < 2) {
        strbuf_set_len(&traits->job, 0);
        strbuf_add(&traits->job, name_without_tuning(own));
    }
}

/* The function may be a mangled one of C++. */
static void describe_openmp(struct kernel_traits *traits, struct str function, struct str line)
{
    struct name_parts parts = name_parts_of(function);
    strbuf_add(&traits->job, parts.own);
    strbuf_printf(&traits->details, "line %.*s (OpenMP)",
                  STR_ARG(str_slice(line, 0, NUMBER_MAX_LEN)));
    name_parts_free(&parts);
}

/* Cuts from the middle, as both ends of a long name tend to matter. */
static void shorten(struct strbuf *job)
{
    if (job->len <= JOB_MAX_LEN)
        return;
    struct str whole = strbuf_str(job);
    size_t tail = whole.len - JOB_MAX_LEN / 3;
    while (tail < whole.len && (whole.ptr[tail] & 0xC0) == 0x80)
        tail++;
    struct strbuf cut = {0};
    strbuf_add(&cut, utf8_clip(whole, JOB_MAX_LEN - JOB_MAX_LEN / 3 - 2));
    strbuf_add_cstr(&cut, "..");
    strbuf_add(&cut, str_slice(whole, tail, whole.len));
    strbuf_free(job);
    *job = cut;
}

void subject_describe(struct kernel_traits *traits, const struct name_parts *parts,
                      const struct subject *subject, const char *label)
{
    if (label && describe_generated(traits, parts, subject->text, label))
        return;
    struct str function, line;
    if (name_split_openmp(parts->function, &function, &line))
        describe_openmp(traits, function, line);
    else if (subject->is_inductor)
        describe_inductor(traits, parts->own);
    else if (subject->is_argument)
        describe_launched(traits, parts, subject);
    if (!traits->job.len)
        describe_own(traits, subject->text);
    shorten(&traits->job);
}
