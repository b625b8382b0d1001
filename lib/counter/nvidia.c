/* NVIDIA GPUs. The names are those of Nsight Compute and CUPTI, in seconds, bytes and hertz; the
 * quoted ones are the labels of its details page. Flops are weighted as in its roofline charts.
 * tensor.c works out the inputs named "tensor". */
#include "counter/tensor.h"

#define ANY ""
#define VOLTA "sm_70 sm_72"
#define HAS_PACKED_F32 "sm_100 sm_103"

#define OPERATION(name) "smsp__sass_thread_inst_executed_op_" name "_pred_on.sum"
#define FLOPS(type, pack, rate) \
    "(" OPERATION(type "add" pack) rate " + " OPERATION(type "mul" pack) rate \
        " + 2 * " OPERATION(type "fma" pack) rate ")"
#define FLOPS_FROM_COUNTS(type, pack) FLOPS(type, pack, "")
#define FLOPS_FROM_RATES(type, pack) "cycles * " FLOPS(type, pack, ".per_cycle_elapsed")

#define SECTORS(kind) "l1tex__t_sectors_pipe_lsu_mem_" kind ".sum"
#define REQUESTS(kind) "l1tex__t_requests_pipe_lsu_mem_" kind ".sum"
#define GLOBAL_PLAIN(of) "(" of("global_op_ld") " + " of("global_op_st") ")"
#define GLOBAL_ATOMIC(of) "(" of("global_op_atom") " + " of("global_op_red") ")"
#define GLOBAL(of) "(" GLOBAL_PLAIN(of) " + " GLOBAL_ATOMIC(of) ")"

#define CONFLICTS(kind) "l1tex__data_bank_conflicts_pipe_lsu_mem_shared" kind ".sum"
#define WAVEFRONTS(kind) "l1tex__data_pipe_lsu_wavefronts_mem_shared" kind ".sum"

static const struct formula metrics[] = {
    /* No column uses these, but the reader looks for the device in them. */
    {ANY, "device_index", "device__attribute_device_index"},
    {ANY, "major", "device__attribute_compute_capability_major"},
    {ANY, "minor", "device__attribute_compute_capability_minor"},

    {ANY, "block_threads", "block_size"},
    {ANY, "block_threads", "launch__block_size"},
    {ANY, "block_threads", "'Block Size'"},
    {ANY, "threads", "grid_blocks * block_threads"},
    {ANY, "threads", "launch__thread_count"},
    {ANY, "threads", "launch__grid_size * block_threads"},
    {ANY, "threads", "'Grid Size' * block_threads"},

    {ANY, "seconds", "gpu__time_duration.sum"},
    {ANY, "seconds", "gpu__time_duration.avg"},
    {ANY, "seconds", "Duration"},
    {ANY, "duration_us", "1e6 * seconds"},
    {ANY, "hertz", "smsp__cycles_elapsed.avg.per_second"},
    {ANY, "hertz", "sm__cycles_elapsed.avg.per_second"},
    {ANY, "cycles", "seconds * hertz"},

    /* An instruction on halves works on a pair, and so do FADD2, FMUL2 and FFMA2. */
    {ANY, "flops_f16", "2 * " FLOPS_FROM_COUNTS("h", "")},
    {ANY, "flops_f16", "2 * " FLOPS_FROM_RATES("h", "")},
    {ANY, "packed_f32", "2 * " FLOPS_FROM_COUNTS("f", "2")},
    {ANY, "packed_f32", "2 * " FLOPS_FROM_RATES("f", "2")},
    {"!" HAS_PACKED_F32, "packed_f32", "0"},
    {ANY, "flops_f32", "packed_f32 + " FLOPS_FROM_COUNTS("f", "")},
    {ANY, "flops_f32", "packed_f32 + " FLOPS_FROM_RATES("f", "")},
    {ANY, "flops_f64", FLOPS_FROM_COUNTS("d", "")},
    {ANY, "flops_f64", FLOPS_FROM_RATES("d", "")},

    {ANY, "flops_matrix", "tensor.sum"},
    {ANY, "flops_matrix", "cycles * tensor.sum.per_cycle_elapsed"},
    {ANY, "flops_matrix", "seconds * tensor.sum.per_second"},
    /* Only on Volta does every tensor instruction do the same work. */
    {VOLTA, "flops_matrix", "512 * sm__inst_executed_pipe_tensor.sum"},
    {VOLTA, "flops_matrix", "512 * cycles * smsp__inst_executed_pipe_tensor.sum.per_cycle_elapsed"},
    {ANY, "flops_matrix", "zero(sm__pipe_tensor_cycles_active.avg.pct_of_peak_sustained_elapsed)"},
    {ANY, "flops", "known(flops_f16, flops_f32, flops_f64, flops_matrix)"},

    /* The hardware's own count of conflicts comes last: it holds stalls that no layout cures. */
    {ANY, "lds_conflicts", "memory_l1_wavefronts_shared - memory_l1_wavefronts_shared_ideal"},
    {ANY, "lds_useful", "memory_l1_wavefronts_shared - lds_conflicts"},
    {ANY, "lds_conflicts", "UncoalescedSharedAccess.excess"},
    {ANY, "lds_useful", "UncoalescedSharedAccess.total - lds_conflicts"},
    {ANY, "lds_conflicts", CONFLICTS("")},
    {ANY, "lds_conflicts", CONFLICTS("_op_ld") " + " CONFLICTS("_op_st")},
    {ANY, "lds_useful", WAVEFRONTS("") " - lds_conflicts"},
    {ANY, "lds_useful", WAVEFRONTS("_op_ld") " + " WAVEFRONTS("_op_st") " - lds_conflicts"},
    {ANY, "lds_bytes", "128 * lds_useful"},
    {ANY, "conflicts_per_access", "lds_conflicts / lds_useful"},
    {ANY, "lds_insts",
     "smsp__sass_inst_executed_op_shared_ld.sum + smsp__sass_inst_executed_op_shared_st.sum"},

    {ANY, "l1_bytes", "l1tex__t_bytes.sum"},
    {ANY, "l1_bytes",
     "32 * (" GLOBAL(SECTORS) " + " SECTORS("local_op_ld") " + " SECTORS("local_op_st") ")"},
    {ANY, "l2_bytes", "lts__t_bytes.sum"},
    {ANY, "l2_bytes", "32 * lts__t_sectors.sum"},
    {ANY, "dram_bytes", "dram__bytes.sum"},
    {ANY, "dram_bytes", "dram__bytes_read.sum + dram__bytes_write.sum"},
    {ANY, "dram_bytes", "seconds * dram__bytes.sum.per_second"},
    {ANY, "dram_bytes", "seconds * 'Memory Throughput'"},

    {ANY, "l1_hit_pct", "l1tex__t_sector_hit_rate.pct"},
    {ANY, "l1_hit_pct", "'L1/TEX Hit Rate'"},
    {ANY, "l1_hit_pct", "'L1 Hit Rate'"},
    {ANY, "l2_hit_pct", "lts__t_sector_hit_rate.pct"},
    {ANY, "l2_hit_pct", "'L2 Hit Rate'"},
    {ANY, "occupancy_pct", "sm__warps_active.avg.pct_of_peak_sustained_active"},
    {ANY, "occupancy_pct", "'Achieved Occupancy'"},

    {ANY, "coalescing_pct",
     "100 * memory_l2_theoretical_sectors_global_ideal / memory_l2_theoretical_sectors_global"},
    {ANY, "coalescing_pct",
     "100 - 100 * UncoalescedGlobalAccess.excess / UncoalescedGlobalAccess.total"},
    {ANY, "lines_per_request", GLOBAL(SECTORS) " / " GLOBAL(REQUESTS)},
    {ANY, "lines_per_request", GLOBAL_PLAIN(SECTORS) " / " GLOBAL_PLAIN(REQUESTS)},

    {ANY, "atomics", GLOBAL_ATOMIC(REQUESTS)},
    /* The average over the slices of L2 would hide one hot address. */
    {ANY, "atomic_busy_pct", "lts__d_atomic_input_cycles_active.max.pct_of_peak_sustained_elapsed"},
};

static const struct formula peak_roofs[] = {
    {ANY, "sm_ghz", "sm__cycles_elapsed.avg.per_second / 1e9"},
    {ANY, "sm_ghz", "hertz / 1e9"},
    {ANY, "l2_pct", "lts__t_sectors.sum.pct_of_peak_sustained_elapsed"},
    {ANY, "l2_pct", "lts__t_sectors.avg.pct_of_peak_sustained_elapsed"},

    {ANY, "roof_l1_gbs", "128 * sm_ghz * device__attribute_multiprocessor_count"},
    {ANY, "roof_lds_gbs", "roof_l1_gbs"},
    {ANY, "roof_l2_gbs", "32 * lts__t_sectors.sum / seconds / 1e9 / (l2_pct / 100)"},
    {ANY, "roof_dram_gbs",
     "dram__bytes.sum.peak_sustained * dram__cycles_elapsed.avg.per_second / 1e9"},
    {ANY, "roof_dram_gbs", "'Memory Throughput' / 1e9 / ('DRAM Throughput' / 100)"},
    {ANY, "roof_f32_gflops", "2 * sm_ghz * " OPERATION("ffma") ".peak_sustained"},
    {ANY, "roof_f64_gflops", "2 * sm_ghz * " OPERATION("dfma") ".peak_sustained"},
    {ANY, "roof_matrix_gflops", "sm_ghz * tensor.sum.peak_sustained"},
    {VOLTA, "roof_matrix_gflops",
     "512 * sm_ghz * sm__inst_executed_pipe_tensor.sum.peak_sustained"},
};

/* A sum over the multiprocessors is the sum over their quarters. */
static void respell(struct strbuf *out, struct str name)
{
    if (str_starts_nocase(name, "sm__sass_")) {
        strbuf_add_cstr(out, "smsp__sass_");
        name = str_slice(name, strlen("sm__sass_"), name.len);
    }
    strbuf_add(out, name);
}

const struct vendor nvidia_vendor = {
    .metrics = FORMULA_LIST(metrics),
    .peak_roofs = FORMULA_LIST(peak_roofs),
    .respell = respell,
    .needs_readings = is_tensor_counter,
};
