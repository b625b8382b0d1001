/* AMD Instinct GPUs. Counters have rocprof's names, less `_sum`. FILE.COLUMN is a cell of a file
 * that describes the machine, and the other lower-case inputs come from the readers.
 *
 * AMD's own tools disagree in three places. Here an L1 or L2 read moves a whole cache line, not
 * always 64 bytes; gfx950 counts its 128-byte reads in RDREQ_128B, not in BUBBLE; and an L2
 * channel of gfx90a moves 128 bytes a cycle. Only then does a plain copy move the bytes that it
 * copies, and the measured L2 roof lie below the peak. */
#include "counter/formula.h"

#define ANY ""
#define GCN "gfx9"
#define UP_TO_MI200 "gfx90"
#define BEFORE_MI200 "gfx906 gfx908"
#define MI300 "gfx94"
#define MI350 "gfx95"

/* A wavefront has 64 lanes. Masked ones count, and a packed pair counts once. */
#define VECTOR_FLOPS(type) \
    "64 * (SQ_INSTS_VALU_ADD_" type " + SQ_INSTS_VALU_MUL_" type " + SQ_INSTS_VALU_TRANS_" type \
    " + 2 * SQ_INSTS_VALU_FMA_" type ")"

#define MATRIX(type) "SQ_INSTS_VALU_MFMA_MOPS_" type
#define MATRIX_ROOF(type, unit) MATRIX(type) ", roofline.MFMA" type unit
#define MATRIX_COUNT(type, unit) MATRIX(type)
#define EACH_MATRIX_TYPE(of) \
    of("F16", "Flops") ", " of("BF16", "Flops") ", " of("F32", "Flops") ", " of( \
        "F64", "Flops") ", " of("F8", "Flops") ", " of("F6F4", "Flops") ", " of("I8", "Ops")

static const struct formula metrics[] = {
    {UP_TO_MI200, "line_bytes", "64"},
    {MI300 " " MI350, "line_bytes", "128"},
    {ANY, "cus", "sysinfo.cu_per_gpu"},
    {ANY, "cus", "sysinfo.numCU"},
    {ANY, "cus", "agent.Cu_Count"},
    {ANY, "xcds", "sysinfo.num_xcd"},
    {ANY, "xcds", "agent.Num_Xcc"},
    {UP_TO_MI200, "xcds", "1"},
    {ANY, "waves_per_cu", "sysinfo.max_waves_per_cu"},
    {ANY, "waves_per_cu", "sysinfo.maxWavesPerCU"},
    {ANY, "waves_per_cu", "agent.Max_Waves_Per_Cu"},

    {ANY, "threads", "grid_threads"},
    {ANY, "block_threads", "workgroup_threads"},
    {ANY, "duration_us", "duration_ns / 1000"},

    {ANY, "flops_f16", VECTOR_FLOPS("F16")},
    {ANY, "flops_f32", VECTOR_FLOPS("F32")},
    {ANY, "flops_f64", VECTOR_FLOPS("F64")},
    {ANY, "flops_matrix", "512 * known(" EACH_MATRIX_TYPE(MATRIX_COUNT) ")"},
    {ANY, "flops", "known(flops_f16, flops_f32, flops_f64, flops_matrix)"},

    {ANY, "lds_insts", "SQ_INSTS_LDS"},
    {ANY, "lds_conflicts", "SQ_LDS_BANK_CONFLICT"},
    {ANY, "lds_conflicts", "zero(LDSBankConflict)"}, /* a share of time, so no count but 0 */
    {ANY, "lds_useful_cycles", "SQ_LDS_IDX_ACTIVE - lds_conflicts"},
    {ANY, "lds_bytes", "128 * lds_useful_cycles"},
    {ANY, "conflicts_per_access", "lds_conflicts / lds_useful_cycles"},

    {ANY, "atomics", "TCP_TCC_ATOMIC_WITH_RET_REQ + TCP_TCC_ATOMIC_WITHOUT_RET_REQ"},
    {ANY, "atomic_latency_cycles", "TCC_EA_ATOMIC_LEVEL / TCC_EA_ATOMIC"},

    {ANY, "l1_bytes", "line_bytes * TCP_TOTAL_CACHE_ACCESSES"},
    {ANY, "l2_writes", "TCP_TCC_WRITE_REQ + atomics?"},
    {ANY, "l2_bytes", "line_bytes * TCP_TCC_READ_REQ + 64 * l2_writes"},
    {ANY, "l1_hit_pct", "100 - 100 * (TCP_TCC_READ_REQ + l2_writes) / TCP_TOTAL_CACHE_ACCESSES"},
    {ANY, "l2_hit_pct", "100 * TCC_HIT / (TCC_HIT + TCC_MISS)"},
    {ANY, "l2_hit_pct", "L2CacheHit"},
    {ANY, "coalescing_pct", "1600 * TA_TOTAL_WAVEFRONTS / TCP_TOTAL_ACCESSES"},
    {ANY, "lines_per_request", "TCP_TOTAL_CACHE_ACCESSES / TA_TOTAL_WAVEFRONTS"},

    {UP_TO_MI200, "wide_reads", "0"},
    {MI300, "wide_reads", "TCC_BUBBLE"},
    {MI350, "wide_reads", "TCC_EA_RDREQ_128B"},
    {ANY, "reads_64", "TCC_EA_RDREQ - wide_reads - TCC_EA_RDREQ_32B"},
    {ANY, "reads_64", "TCC_EA_RDREQ_64B"}, /* --roof-only on gfx950 leaves the total out */
    {ANY, "dram_bytes",
     "128 * wide_reads + 64 * reads_64"
     " + 32 * TCC_EA_RDREQ_32B + 64 * TCC_EA_WRREQ_64B + 32 * (TCC_EA_WRREQ - TCC_EA_WRREQ_64B)"},
    {ANY, "dram_bytes", "1024 * (FETCH_SIZE + WRITE_SIZE)"},
    {ANY, "dram_bytes", "1024 * (FetchSize + WriteSize)"},

    /* SQ_ACCUM_PREV_HIRES means something else in every pass. */
    {ANY, "wave_cycles", "waves_pass.SQ_ACCUM_PREV_HIRES"},
    {ANY, "wave_cycles", "waves_pass.SQ_LEVEL_WAVES_ACCUM"},
    {ANY, "wave_cycles", "SQ_LEVEL_WAVES_ACCUM"},
    {ANY, "active_cycles", "own_pass * waves_pass.GRBM_GUI_ACTIVE"}, /* own_pass is 1 or missing */
    {ANY, "active_cycles", "GRBM_GUI_ACTIVE"},
    {ANY, "occupancy_pct", "100 * wave_cycles / (active_cycles / xcds * cus * waves_per_cu)"},
    {ANY, "occupancy_pct", "OccupancyPercent"},
};

static const struct formula measured_roofs[] = {
    {ANY, "roof_lds_gbs", "roofline.LDSBw"},
    {ANY, "roof_l1_gbs", "roofline.L1Bw"},
    {ANY, "roof_l2_gbs", "roofline.L2Bw"},
    {ANY, "roof_dram_gbs", "roofline.HBMBw"},
    {ANY, "roof_f32_gflops", "roofline.FP32Flops"},
    {ANY, "roof_f64_gflops", "roofline.FP64Flops"},
    {ANY, "roof_matrix_gflops", "busiest(" EACH_MATRIX_TYPE(MATRIX_ROOF) ")"},
};

static const struct formula peak_roofs[] = {
    {GCN, "ghz", "sysinfo.max_sclk / 1000"},
    {GCN, "ghz", "sysinfo.sclk / 1000"},
    {GCN, "ghz", "agent.Max_Engine_Clk_Fcompute / 1000"},
    {ANY, "l2_channels", "sysinfo.total_l2_chan"},
    {ANY, "l2_channels", "sysinfo.L2Banks"},
    {ANY, "memory_channels", "sysinfo.num_memory_channels"},
    {ANY, "memory_channels", "sysinfo.num_hbm_channels"},

    {ANY, "roof_lds_gbs", "ghz * cus * 128"},
    {ANY, "roof_l1_gbs", "ghz * cus * line_bytes"},
    {BEFORE_MI200, "roof_l2_gbs", "ghz * l2_channels * 64"},
    {ANY, "roof_l2_gbs", "ghz * l2_channels * 128"},
    {ANY, "roof_dram_gbs", "sysinfo.hbm_bw"},
    {ANY, "roof_dram_gbs", "sysinfo.hbmBW"},
    {GCN, "roof_dram_gbs", "sysinfo.max_mclk * 0.032 * memory_channels"},
    {ANY, "roof_f32_gflops", "ghz * cus * 128"},
    {BEFORE_MI200, "roof_f64_gflops", "ghz * cus * 64"},
    {ANY, "roof_f64_gflops", "ghz * cus * 128"},
};

static void respell(struct strbuf *out, struct str name)
{
    if (str_ends_nocase(name, "_sum"))
        name.len -= strlen("_sum");
    if (str_starts_nocase(name, "TCC_EA0_")) {
        strbuf_add_cstr(out, "TCC_EA_");
        name = str_slice(name, strlen("TCC_EA0_"), name.len);
    }
    strbuf_add(out, name);
}

const struct vendor amd_vendor = {
    .metrics = FORMULA_LIST(metrics),
    .measured_roofs = FORMULA_LIST(measured_roofs),
    .peak_roofs = FORMULA_LIST(peak_roofs),
    .respell = respell,
};
