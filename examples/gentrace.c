/* Writes a synthetic PyTorch profiler trace of an LLM that decodes, so that the demo, the tests
 * and the benchmarks know the right answer.
 *
 * Like Kineto it writes all the operators first, then the launches and kernels. It does so by
 * playing the same seeded run twice, and needs no memory for a trace of any size. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "base/cli.h"
#include "base/mem.h"
#include "base/number.h"
#include "base/random.h"

enum gpu { NVIDIA, AMD };
enum part { BEFORE_LAYERS, LAYER, AFTER_LAYERS };
enum fusion { ALWAYS, UNFUSED_ONLY, FUSED_ONLY };

struct role {
    const char *name;
    enum part part;
    enum fusion fusion;
    double typical_us;
    int blocks;
    const char *op, *shapes;
    const char *kernel[2]; /* by GPU; NULL for AMD where it is the same */
};

#define ELEMENTWISE(functor, operands) \
    "void at::native::vectorized_elementwise_kernel<4, at::native::" functor \
    ", std::array<char*, " operands "ul> >(int, at::native::" functor \
    ", std::array<char*, " operands "ul>)"
#define GEMM(nvidia_tile, amd_tile) \
    { \
        "sm90_xmma_gemm_bf16bf16_bf16f32_f32_tn_n_tilesize" nvidia_tile \
        "_warpgroupsize1x1x1_execute_segment_k_off_kernel__5x_cublas", \
            "Cijk_Alik_Bljk_BBS_BH_Bias_HA_S_SAV_UserArgs_MT" amd_tile \
            "_MI16x16x1_SN_LDSB1_GRVWA8_GRVWB8_ISA942_WG64_4_1" \
    }
#define ADD ELEMENTWISE("CUDAFunctor_add<c10::BFloat16>", "3")
#define RMS_NORM \
    "void vllm::rms_norm_kernel<c10::BFloat16>(c10::BFloat16*, c10::BFloat16 const*, " \
    "c10::BFloat16 const*, float, int, int)"
#define ALL_REDUCE \
    { \
        "ncclDevKernel_AllReduce_Sum_bf16_RING_LL(ncclDevKernelArgsStorage<4096ul>)", \
            "ncclDevKernel_Generic(ncclDevKernelArgsStorage<4096ul>)" \
    }

/* clang-format off */
static const struct role roles[] = {
    {"embed", BEFORE_LAYERS, ALWAYS, 6, 64, "aten::index_select", "[128256,4096],[],[64]",
     {"void at::native::(anonymous namespace)::indexSelectLargeIndex<c10::BFloat16, long, "
      "unsigned int, 2, 2, -2, true>(int, long)"}},
    {"attn_norm", LAYER, ALWAYS, 5, 64, "_C::rms_norm", "[64,4096],[4096]", {RMS_NORM}},
    {"qkv_proj", LAYER, ALWAYS, 31, 96, "aten::mm", "[64,4096],[4096,6144]",
     GEMM("64x64x64", "64x64x128")},
    {"rope", LAYER, ALWAYS, 4, 64, "_C::rotary_embedding", "[64],[64,4096],[64,1024]",
     {"void vllm::rotary_embedding_kernel<c10::BFloat16, true>(long const*, c10::BFloat16*, "
      "c10::BFloat16*, c10::BFloat16 const*, int, long, long, int, int, int)"}},
    {"kv_cache", LAYER, ALWAYS, 3.5, 64, "_C_cache_ops::reshape_and_cache", "[64,8,128]",
     {"void vllm::reshape_and_cache_flash_kernel<__nv_bfloat16, __nv_bfloat16, "
      "(vllm::Fp8KVCacheDataType)0>(__nv_bfloat16 const*, __nv_bfloat16*, long const*, int)",
      "void vllm::reshape_and_cache_kernel<__hip_bfloat16, __hip_bfloat16, "
      "(vllm::Fp8KVCacheDataType)0>(__hip_bfloat16 const*, __hip_bfloat16*, long const*, int)"}},
    {"attention", LAYER, ALWAYS, 58, 512, "vllm::unified_attention", "[64,32,128],[64,8,128]",
     {"void flash::flash_fwd_splitkv_kernel<Flash_fwd_kernel_traits<128, 64, 128, 4, false, "
      "false, cutlass::bfloat16_t>, false, false, true>(flash::Flash_fwd_params)",
      "void paged_attention_ll4mi_QKV_mfma16_kernel<__hip_bfloat16, __hip_bfloat16, 16, 128, "
      "256, false, 4>(__hip_bfloat16 const*, float*, int)"}},
    {"o_proj", LAYER, ALWAYS, 22, 64, "aten::mm", "[64,4096],[4096,4096]",
     GEMM("64x64x64", "64x32x256")},
    {"attn_reduce", LAYER, ALWAYS, 14, 16, "c10d::allreduce_", "[64,4096]", ALL_REDUCE},
    {"attn_add", LAYER, ALWAYS, 2.5, 256, "aten::add", "[64,4096],[64,4096],[]", {ADD}},
    {"mlp_norm", LAYER, ALWAYS, 5, 64, "_C::rms_norm", "[64,4096],[4096]", {RMS_NORM}},
    {"up_proj", LAYER, ALWAYS, 96, 224, "aten::mm", "[64,4096],[4096,28672]",
     GEMM("128x64x64", "128x64x128")},
    {"silu", LAYER, UNFUSED_ONLY, 7, 896, "aten::silu", "[64,14336]",
     {ELEMENTWISE("(anonymous namespace)::silu_kernel(at::TensorIteratorBase&)::"
                  "{lambda(c10::BFloat16)#1}", "2")}},
    {"mul", LAYER, UNFUSED_ONLY, 8, 896, "aten::mul", "[64,14336],[64,14336]",
     {ELEMENTWISE("BinaryFunctor<c10::BFloat16, c10::BFloat16, c10::BFloat16, "
                  "at::native::binary_internal::MulFunctor<float> >", "3")}},
    {"silu_mul", LAYER, FUSED_ONLY, 7.5, 896, "triton_poi_fused_mul_silu_1", "[64,28672]",
     {"triton_poi_fused_mul_silu_1"}},
    {"down_proj", LAYER, ALWAYS, 54, 64, "aten::mm", "[64,14336],[14336,4096]",
     GEMM("64x64x128", "64x32x256")},
    {"mlp_reduce", LAYER, ALWAYS, 14, 16, "c10d::allreduce_", "[64,4096]", ALL_REDUCE},
    {"mlp_add", LAYER, ALWAYS, 2.5, 256, "aten::add", "[64,4096],[64,4096],[]", {ADD}},
    {"lm_head", AFTER_LAYERS, ALWAYS, 390, 1002, "aten::mm", "[64,4096],[4096,128256]",
     GEMM("128x128x64", "256x64x64")},
    {"softmax", AFTER_LAYERS, ALWAYS, 48, 64, "aten::_softmax", "[64,128256],[],[]",
     {"void at::native::(anonymous namespace)::cunn_SoftMaxForward<4, float, float, float, "
      "at::native::(anonymous namespace)::SoftMaxForwardEpilogue>(float*, float const*, int)"}},
    {"sample", AFTER_LAYERS, ALWAYS, 21, 64, "aten::argmax", "[64,128256],[],[]",
     {"void at::native::reduce_kernel<512, 1, at::native::ReduceOp<float, "
      "at::native::ArgMaxOps<float>, unsigned int, long, 4> >(at::native::ReduceOp<float, "
      "at::native::ArgMaxOps<float>, unsigned int, long, 4>)"}},
};
/* clang-format on */

static const struct vendor {
    const char *gpu, *launch, *replay;
    int stream, units;
    int64_t tick_ns;
} vendors[] = {
    [NVIDIA] = {"Synthetic NVIDIA GPU", "cudaLaunchKernel", "cudaGraphLaunch", 7, 132, 32},
    [AMD] = {"Synthetic AMD GPU", "hipLaunchKernel", "hipGraphLaunch", 0, 304, 40},
};

struct plan {
    size_t seed, layers, steps, rank, frames;
    double noise_pct;
    enum gpu gpu;
    bool graph, fuse, types;
    double factors[COUNT_OF(roles)];
};

struct run { /* one playing of the plan */
    const struct plan *plan;
    bool writes_host; /* operators, frames and steps; else launches and kernels */
    struct random random;
    int64_t host_ns, device_ns, correlation;
};

enum { HOST_THREAD = 4242, OP_NS = 6000, CALL_NS = 3000, GAP_NS = 1100, PAUSE_NS = 150000 };

/* Writes an event up to the inside of its args. */
static void open_event(const char *category, const char *name, int pid, int tid, int64_t start_ns,
                       int64_t duration_ns)
{
    printf("  {\n    \"ph\": \"X\", \"cat\": \"%s\", \"name\": \"%s\", \"pid\": %d, \"tid\": %d,\n"
           "    \"ts\": %" PRId64 ".%03" PRId64 ", \"dur\": %" PRId64 ".%03" PRId64 ",\n"
           "    \"args\": {\n      ",
           category, name, pid, tid, start_ns / 1000, start_ns % 1000, duration_ns / 1000,
           duration_ns % 1000);
}

static void open_host_event(const char *category, const char *name, int64_t start_ns,
                            int64_t duration_ns)
{
    open_event(category, name, HOST_THREAD, HOST_THREAD, start_ns, duration_ns);
}

static void close_event(void)
{
    fputs("\n    }\n  },\n", stdout);
}

static void write_flow(char phase, int64_t id, int pid, int tid, int64_t time_ns)
{
    printf("  {\n    \"ph\": \"%c\", \"id\": %" PRId64 ", \"pid\": %d, \"tid\": %d, "
           "\"ts\": %" PRId64 ".%03" PRId64 ",\n"
           "    \"cat\": \"ac2g\", \"name\": \"ac2g\"%s\n  },\n",
           phase, id, pid, tid, time_ns / 1000, time_ns % 1000,
           phase == 'f' ? ", \"bp\": \"e\"" : "");
}

/* Every tensor is bf16, and an input without a shape is a scalar. */
static void write_types(const char *shapes)
{
    fputs(", \"Input type\": [", stdout);
    for (const char *at = shapes; (at = strchr(at, '[')); at++)
        printf("%s\"%s\"", at == shapes ? "" : ", ", at[1] == ']' ? "Scalar" : "c10::BFloat16");
    putchar(']');
}

static void write_operator(const struct run *run, const struct role *role)
{
    for (size_t frame = 0; frame < run->plan->frames; frame++) {
        char name[96];
        snprintf(name, sizeof name, "model/layers/%s.py(%zu): forward", role->name, 40 + frame);
        open_host_event("python_function", name, run->host_ns + (int64_t)frame,
                        OP_NS - 2 * (int64_t)frame);
        int64_t id = run->correlation * (int64_t)run->plan->frames + (int64_t)frame;
        printf("\"Python parent id\": %" PRId64 ", \"Python id\": %" PRId64
               ", \"Ev Idx\": %" PRId64,
               id - 1, id, id);
        close_event();
    }
    open_host_event("cpu_op", role->op, run->host_ns + 1000, OP_NS - 2000);
    printf("\"External id\": %" PRId64 ", \"Record function id\": 0, \"Input Dims\": [%s]",
           run->correlation, role->shapes);
    if (run->plan->types)
        write_types(role->shapes);
    close_event();
}

/* The host issues a kernel, or with no role a whole graph. */
static void issue(struct run *run, const struct role *role)
{
    const struct vendor *vendor = &vendors[run->plan->gpu];
    int64_t call_ns = run->host_ns + (OP_NS - CALL_NS) / 2;
    run->correlation++;
    if (!run->writes_host) {
        open_host_event("cuda_runtime", role ? vendor->launch : vendor->replay, call_ns, CALL_NS);
        printf("\"External id\": %" PRId64 ", \"correlation\": %" PRId64, run->correlation,
               run->correlation);
        close_event();
        write_flow('s', run->correlation, HOST_THREAD, HOST_THREAD, call_ns);
    } else if (role) {
        write_operator(run, role);
    }
    run->host_ns += OP_NS;
}

/* Nearly normal, from sums alone, so that every machine draws the same. */
static double draw_deviation(struct random *random)
{
    double sum = 0;
    for (int i = 0; i < 3; i++)
        sum += random_unit(random);
    return 2 * sum - 3;
}

static void run_kernel(struct run *run, const struct role *role)
{
    const struct plan *plan = run->plan;
    const struct vendor *vendor = &vendors[plan->gpu];
    double ns = 1000 * role->typical_us * plan->factors[role - roles] *
                (1 + plan->noise_pct / 100 * draw_deviation(&run->random));
    int64_t duration_ns = MAX(llround(ns / (double)vendor->tick_ns), 1) * vendor->tick_ns;
    int64_t start_ns = MAX(run->device_ns + GAP_NS, run->host_ns);
    run->device_ns = start_ns + duration_ns;
    if (run->writes_host)
        return;
    const char *name = role->kernel[plan->gpu] ? role->kernel[plan->gpu] : role->kernel[NVIDIA];
    open_event("kernel", name, 0, vendor->stream, start_ns, duration_ns);
    printf("\"External id\": %" PRId64 ", \"device\": 0, \"stream\": %d, \"correlation\": %" PRId64
           ",\n      \"grid\": [%d, 1, 1], \"block\": [256, 1, 1]",
           run->correlation, vendor->stream, run->correlation, role->blocks);
    close_event();
    write_flow('f', run->correlation, 0, vendor->stream, start_ns);
}

static void run_part(struct run *run, enum part part)
{
    enum fusion absent = run->plan->fuse ? UNFUSED_ONLY : FUSED_ONLY;
    for (const struct role *role = roles; role < roles + COUNT_OF(roles); role++) {
        if (role->part != part || role->fusion == absent)
            continue;
        if (!run->plan->graph)
            issue(run, role);
        run_kernel(run, role);
    }
}

static void play(const struct plan *plan, bool writes_host)
{
    const int64_t first_ns = INT64_C(1400000000000000);
    struct run run = {plan, writes_host, {plan->seed + (plan->rank << 32)}, first_ns, first_ns, 0};
    for (size_t step = 1; step <= plan->steps && !ferror(stdout); step++) {
        int64_t start_ns = run.host_ns;
        if (plan->graph)
            issue(&run, NULL);
        run_part(&run, BEFORE_LAYERS);
        for (size_t layer = 0; layer < plan->layers; layer++)
            run_part(&run, LAYER);
        run_part(&run, AFTER_LAYERS);
        run.host_ns = run.device_ns + PAUSE_NS; /* the host waits for the token */
        if (writes_host) {
            char name[48];
            snprintf(name, sizeof name, "ProfilerStep#%zu", step);
            open_host_event("user_annotation", name, start_ns, run.host_ns - start_ns - 1);
            printf("\"Record function id\": 0");
            close_event();
        }
    }
}

static void write_trace(const struct plan *plan)
{
    const struct vendor *vendor = &vendors[plan->gpu];
    printf("{\n  \"schemaVersion\": 1,\n  \"deviceProperties\": [\n"
           "    {\"id\": 0, \"name\": \"%s\", \"numSms\": %d}\n  ],\n"
           "  \"distributedInfo\": {\"backend\": \"nccl\", \"rank\": %zu},\n"
           "  \"displayTimeUnit\": \"ms\",\n  \"baseTimeNanoseconds\": 1790000000000000000,\n"
           "  \"traceEvents\": [\n",
           vendor->gpu, vendor->units, plan->rank);
    play(plan, true);
    play(plan, false);
    puts("  {\n    \"name\": \"process_labels\", \"ph\": \"M\", \"pid\": 0, \"tid\": 0,\n"
         "    \"args\": {\"labels\": \"GPU 0\"}\n  }\n  ],\n  \"traceName\": \"synthetic\"\n}");
}

static void plant(struct plan *plan, const char *change)
{
    struct str rest = str_of(change), name;
    double factor = 0;
    str_split(&rest, '=', &name);
    bool found = false;
    if (!number_parse_double(rest, &factor) || factor <= 0 || factor > 1000)
        cli_usage_error("--change takes a role and a factor, as attention=1.2, not \"%s\"", change);
    for (size_t i = 0; i < COUNT_OF(roles); i++) {
        if (str_is(name, roles[i].name) || str_is(name, "all")) {
            plan->factors[i] *= factor;
            found = true;
        }
    }
    if (!found)
        cli_usage_error("--change: no role \"%.*s\"", STR_ARG(name));
}

int main(int argc, char **argv)
{
    struct plan plan = {.seed = 1, .layers = 12, .steps = 8, .noise_pct = 2};
    struct cli_list changes = {0};
    const struct cli_option options[] = {
        CLI_COUNT("seed", &plan.seed, 0, UINT32_MAX, "the same seed gives the same trace (1)"),
        CLI_COUNT("layers", &plan.layers, 1, 10000, "layers in a step, of 15 launches each (12)"),
        CLI_COUNT("steps", &plan.steps, 1, 1e9, "steps, of 4 launches beside their layers (8)"),
        CLI_REAL("noise", "PCT", &plan.noise_pct, 0, 30, "standard deviation of durations (2)"),
        CLI_CHOICE("gpu", "nvidia|amd", &plan.gpu, "whose kernel names and clock (nvidia)"),
        CLI_COUNT("rank", &plan.rank, 0, 1e6, "the rank that recorded it (0)"),
        CLI_COUNT("frames", &plan.frames, 0, 500, "Python frames around each operator (0)"),
        CLI_FLAG("types", &plan.types, "record the operators' element types, which rates need"),
        CLI_FLAG("graph", &plan.graph, "replay each step as a graph, which has no operators"),
        CLI_FLAG("fuse", &plan.fuse, "run silu and mul as one kernel, silu_mul, in half the time"),
        CLI_LIST("change", "ROLE=FACTOR", &changes,
                 "multiply a kernel's time; ROLE is all, embed, attn_norm, qkv_proj, rope, "
                 "kv_cache, attention, o_proj, attn_reduce, attn_add, mlp_norm, up_proj, silu, "
                 "mul, silu_mul, down_proj, mlp_reduce, mlp_add, lm_head, softmax or sample"),
        CLI_END,
    };
    const struct cli_program program = {
        .name = "gentrace",
        .operands = "",
        .summary = "Write a synthetic PyTorch profiler trace of an LLM that decodes.",
        .example = "gentrace --seed 2 --change attention=1.3 --fuse | gzip > new.json.gz",
        .options = options,
    };
    cli_parse(argc, argv, &program);
    for (size_t i = 0; i < COUNT_OF(roles); i++)
        plan.factors[i] = 1;
    for (size_t i = 0; i < changes.count; i++)
        plant(&plan, changes.items[i]);

    write_trace(&plan);
    struct error err = {0};
    return cli_finish(&err);
}
