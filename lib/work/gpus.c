/* The figures are the makers' peaks without sparsity, for one device as the driver shows it, which
 * is half an MI250. No kernel reaches them. Each row names where they were read; a 0 is a
 * precision that the GPU lacks, or a figure that could not be confirmed.
 *
 *     1  github.com/gmasse/gpu-specs
 *     2  Stas Bekman, Machine Learning Engineering, compute/accelerator
 *     3  PyTorch, torch/_inductor/analysis/device_info.py
 *     4  glennklockwood.com/garden/processors
 *     5  ROCm documentation, GPU architecture
 *     6  github.com/citsjtu2020/LLM-Prof, whose f16 and i8 stand for bf16 and f8 too
 *     7  the maker's product page, as several articles quote it
 *
 * Only 5 is a maker's own; the others quote data sheets. */
#include "work/gpus.h"

#include "base/mem.h"
#include "base/number.h"

/* The first row whose words are all in the name holds. */
/* clang-format off */
static const struct gpu_model models[] = {
    /*                   GB/s   f64    f32    tf32   f16    bf16   f8     i8     f4 */
    {"V100S",          {1134, {8.2,   16.4,  0,     130}}, NULL},                                       /* 1 */
    {"V100 PCIe",      {900,  {7,     14,    0,     112}}, NULL},                                       /* 1 */
    {"V100",           {900,  {7.8,   15.7,  0,     125}}, NULL},                                       /* 1 */
    {"T4",             {300,  {0,     8.1,   0,     65,    0,     0,     130}}, NULL},                  /* 1 */
    {"A10",            {600,  {0,     31.2,  62.5,  125,   125,   0,     250}}, NULL},                  /* 1 */
    {"A100 80GB PCIe", {1935, {19.5,  19.5,  156,   312,   312,   0,     624}}, NULL},                  /* 1 */
    {"A100 80GB",      {2039, {19.5,  19.5,  156,   312,   312,   0,     624}}, NULL},                  /* 1 */
    {"A100 40GB",      {1555, {19.5,  19.5,  156,   312,   312,   0,     624}}, NULL},                  /* 1 */
    {"A100",           {1555, {19.5,  19.5,  156,   312,   312,   0,     624}}, "A100 40GB"},           /* 1 */
    {"A800 80GB",      {2039, {0,     0,     0,     312,   312,   0,     624}}, "A800 SXM"},            /* 6 */
    {"L4",             {300,  {0,     30.3,  60,    121,   121,   242,   242}}, NULL},                  /* 1 */
    {"L40S",           {864,  {0,     91.6,  183,   362,   362,   733,   733}}, NULL},                  /* 1 */
    {"H100 PCIe",      {2000, {51,    51,    378,   756,   756,   1513,  1513}}, NULL},                 /* 2; f64: 1 */
    {"H100 NVL",       {3900, {0}}, NULL},                                                              /* 2 */
    {"H100 HBM3",      {3350, {67,    67,    494.5, 989,   989,   1979,  1979}}, NULL},                 /* 2; f64: 3 */
    {"H100",           {3350, {67,    67,    494.5, 989,   989,   1979,  1979}}, "H100 HBM3"},          /* 2; f64: 3 */
    {"H800",           {3350, {0,     0,     0,     989,   989,   1979,  1979}}, "H800 SXM"},           /* 6 */
    {"H20 3e",         {4800, {0,     0,     0,     148,   148,   296,   296}}, NULL},                  /* 6 */
    {"H20",            {4022, {0,     0,     0,     148,   148,   296,   296}}, NULL},                  /* 6 */
    {"H200 NVL",       {4800, {0,     60,    417.5, 835,   835,   1670,  1670}}, NULL},                 /* 2 */
    {"H200",           {4800, {67,    67,    494.5, 989,   989,   1979,  1979}}, NULL},                 /* 2; f64 as the H100 */
    {"GH200 HBM3e",    {4800, {67,    67,    494.5, 989,   989,   1979,  1979}}, NULL},                 /* 2; f64 as the H100 */
    {"GH200",          {4000, {67,    67,    494.5, 989,   989,   1979,  1979}}, "GH200 96GB"},         /* 2; f64 as the H100 */
    {"B200",           {8000, {40,    80,    1125,  2250,  2250,  4500,  4500, 9000}}, NULL},           /* 2; f64: 4 */
    {"GB200",          {8000, {45,    80,    1250,  2500,  2500,  5000,  5000, 10000}}, NULL},          /* 2; f64, GB/s: 4 */
    {"B300",           {8000, {1.25,  80,    1125,  2250,  2250,  4500,  0,    13500}}, NULL},          /* 2; f64, GB/s: 4 */
    {"GB300",          {8000, {0,     80,    1250,  2500,  2500,  5000,  0,    15000}}, NULL},          /* 2; GB/s: 4 */
    {"GB10",           {273,  {0}}, NULL},                                                              /* 7 */
    {"MI100",          {1228, {11.5,  46.1,  0,     184.6, 92.3}}, NULL},                               /* 5 */
    {"MI210",          {1600, {45.3,  45.3,  0,     181,   181,   0,     181}}, NULL},                  /* 3 */
    {"MI250X MI250",   {1600, {47.9,  47.9,  0,     191.5, 191.5, 0,     191.5}}, "MI250X"},            /* 2; GB/s: 5 */
    {"MI250X",         {1600, {47.9,  47.9,  0,     191.5, 191.5, 0,     191.5}}, NULL},                /* 2; GB/s: 5 */
    {"MI250",          {1600, {45.3,  45.3,  0,     181,   181,   0,     181}}, NULL},                  /* 5 */
    {"MI300A",         {5300, {122.6, 122.6, 490.3, 980.6, 980.6, 1961,  1961}}, NULL},                 /* 3 */
    {"MI300X",         {5300, {163.4, 163.4, 653.7, 1307,  1307,  2615,  2615}}, NULL},                 /* 3 */
    {"MI325X",         {6000, {163.4, 163.4, 653.7, 1307,  1307,  2615,  2615}}, NULL},                 /* 2; f64 as the MI300X; GB/s: 7 */
    {"MI350X",         {8000, {72.1,  144.2, 0,     2310,  2310,  4614,  4614, 9200}}, NULL},           /* 3; f4: 2 */
    {"MI355X",         {8000, {78.6,  157.3, 0,     2500,  2500,  5000,  5000, 10100}}, NULL},          /* 2; f64 is half of f32, as above; GB/s: 7 */
};
/* clang-format on */

static const char *const arithmetic_names[] = {"f64", "f32", "tf32", "f16",  "bf16",
                                               "f8",  "i8",  "f4",   "none", ""};

const char *arithmetic_name(enum arithmetic arithmetic)
{
    return arithmetic_names[arithmetic];
}

enum arithmetic arithmetic_named(struct str name)
{
    enum arithmetic arithmetic = 0;
    while (arithmetic < ARITHMETIC_UNKNOWN && !str_is_nocase(name, arithmetic_names[arithmetic]))
        arithmetic++;
    return arithmetic;
}

/* Words are runs of letters and digits, so "A10" is not in "NVIDIA A100-SXM4-40GB". */
static bool name_has_word(struct str name, struct str word)
{
    size_t matched = 0, length = 0;
    for (size_t i = 0; i <= name.len; i++) {
        if (i < name.len && (char_is_alpha(name.ptr[i]) || char_is_digit(name.ptr[i]))) {
            matched += length < word.len && char_lower(name.ptr[i]) == char_lower(word.ptr[length]);
            length++;
        } else if (matched == word.len && length == word.len) {
            return true;
        } else {
            matched = length = 0;
        }
    }
    return false;
}

const struct gpu_model *gpu_model_of(struct str name)
{
    if (name_has_word(name, STR("MIG"))) /* a slice of a GPU */
        return NULL;
    for (const struct gpu_model *model = models; model < models + COUNT_OF(models); model++) {
        bool has_all = true;
        for (struct str rest = str_of(model->words), word; str_split(&rest, ' ', &word);)
            has_all &= name_has_word(name, word);
        if (has_all)
            return model;
    }
    return NULL;
}

void gpu_limits_complete(struct gpu_limits *limits, const struct gpu_limits *from)
{
    if (limits->gb_s == 0)
        limits->gb_s = from->gb_s;
    for (size_t i = 0; i < CEILING_COUNT; i++)
        if (limits->tflops[i] == 0)
            limits->tflops[i] = from->tflops[i];
}

static bool parse_figure(struct gpu_limits *limits, struct str name, struct str text)
{
    static const double least = 1e-3, most = 1e12;
    enum arithmetic arithmetic = arithmetic_named(name);
    double giga;
    if (!number_parse_double(text, &giga) || giga < least || giga > most)
        return false;
    if (str_is_nocase(name, "dram"))
        limits->gb_s = giga;
    else if (arithmetic < ARITHMETIC_NONE)
        limits->tflops[arithmetic] = giga / 1000;
    else
        return false;
    return true;
}

bool gpu_limits_parse(struct gpu_limits *limits, struct str list, struct error *err)
{
    for (struct str item; str_split(&list, ',', &item);) {
        const struct gpu_model *model = str_has(item, "=") ? NULL : gpu_model_of(item);
        if (model)
            gpu_limits_complete(limits, &model->limits);
        else if (!parse_figure(limits, str_trim(str_before(item, "=")),
                               str_trim(str_after(item, "="))))
            return error_set(err,
                             "--roofs: \"%.*s\" is no roof and no GPU that cyclestats(1) lists; "
                             "give dram in GB/s, and f64, f32, tf32, f16, bf16, f8, i8 or f4 in "
                             "GFLOP/s, as dram=4300,bf16=650000",
                             STR_BRIEF(item));
    }
    return true;
}
