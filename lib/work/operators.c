/* The table of operators. To add one, add its name to a line whose signature fits, or a line.
 * formulas.h says how a signature reads. "div/3" is only the overload or version of div that has
 * three arguments, and the first line that fits holds.
 *
 * A kernel belongs to the innermost operator, so those that only call others are not here. Nor is
 * attention over a paged cache, or a fused mixture of experts: the trace shows the whole pool, and
 * not how much of it a call touches. */
#include "trace/formats/conventions.h"
#include "work/formulas.h"

struct op_entry {
    const char *spaces, *names; /* each of the names, in each of the namespaces */
    cost_formula *formula;
    const char *signature;
};

/* The same operators of vLLM, SGLang, AITER and FlashInfer. */
#define SERVING "_C sgl_kernel aiter flashinfer"

/* clang-format off */
static const struct op_entry entries[] = {
    /* Matrix products */
    {"aten", "mm bmm mv dot vdot matmul", cost_matmul, "a b result -> dtype"},
    {"aten", "addmm baddbmm addmv", cost_matmul, "c a b beta _ result"},
    {"aten", "_addmm_activation", cost_matmul, "c a b beta _ _ result"},
    {"aten", "linear", cost_matmul, "a weights c"},
    {"aten", "_int_mm", cost_matmul, "a b result -> int32"},
    {"aten", "_scaled_mm", cost_matmul, "a b in in in in -> dtype"},
    {"aten", "_grouped_mm", cost_grouped_matmul, "a b offsets in -> dtype"},
    {"aten", "_scaled_grouped_mm", cost_grouped_matmul, "a b in in offsets in -> dtype"},
    {"_C", "cutlass_scaled_mm", cost_matmul, "result a b in in c"},
    {"_C", "cutlass_scaled_mm_azp", cost_matmul, "result a b in in in in c"},
    {"_C", "cutlass_scaled_fp4_mm", cost_matmul, "result a weights in in -> f4"},
    {"_C", "cutlass_moe_mm", cost_grouped_matmul, "result a weights in in offsets"},
    {"_C sgl_kernel", "marlin_gemm gptq_marlin_gemm awq_gemm gptq_gemm", cost_packed_matmul, "a in in in in in in in"},
    {"vllm", "rocm_unquantized_gemm", cost_matmul, "a weights c"},
    {"_C sgl_kernel", "dsv3_fused_a_gemm dsv3_router_gemm", cost_matmul, "result a weights"},
    {"_rocm_C", "wvSplitK LLMM1", cost_matmul, "weights a in"},
    {"sgl_kernel", "int8_scaled_mm fp8_scaled_mm fp8_blockwise_scaled_mm", cost_matmul, "a b in in _ c -> dtype"},
    {"aiter", "gemm_a8w8_ck gemm_a8w8_bpreshuffle_ck gemm_a8w8_bpreshuffle_cktile _gemm_a8w8_asm "
              "gemm_a8w8_blockscale_ck gemm_a8w8_blockscale_cktile gemm_a8w8_blockscale_bpreshuffle_ck "
              "gemm_a8w8_blockscale_bpreshuffle_cktile _flatmm_a8w8_blockscale_asm", cost_matmul, "a weights in in result"},
    {"aiter", "_gemm_a8w8_blockscale_bpreshuffle_asm", cost_matmul, "a weights result in in c"},
    {"aiter", "gemm_a4w4_blockscale _gemm_a4w4_blockscale", cost_matmul, "a weights in in result -> f4"},
    {"tex_ts", "te_gemm_ts", cost_matmul_by_sizes, "a _ _ _ _ b _ _ _ _ out _ _ _ in -> f8"},

    /* Convolutions. cuDNN's and MIOpen's operators take padding before stride. */
    {"aten", "convolution _convolution convolution_overrideable", cost_convolution,
     "x weights _ stride padding dilation transposed output_padding groups"},
    {"aten", "cudnn_convolution", cost_convolution, "x weights padding stride dilation"},
    {"aten", "cudnn_convolution_transpose", cost_convolution, "x weights padding output_padding stride dilation groups -> transposed"},
    {"aten", "cudnn_convolution_relu miopen_convolution_relu", cost_convolution, "x weights _ stride padding dilation"},
    {"aten", "miopen_convolution miopen_depthwise_convolution", cost_convolution, "x weights _ padding stride dilation"},
    {"aten", "miopen_convolution_transpose", cost_convolution, "x weights _ padding output_padding stride dilation groups -> transposed"},
    {"aten", "_conv_depthwise2d conv_depthwise3d", cost_convolution, "x weights _ _ stride padding dilation"},
    {"aten", "convolution_backward", cost_convolution_backward, "grad x weights _ _ _ _ transposed _ _ mask"},
    {"aten", "cudnn_convolution_backward_input miopen_convolution_backward_input", cost_convolution_to_input, "_ grad weights"},

    /* Attention */
    {"aten", "_flash_attention_forward", cost_attention, "q k v starts _ longest_q longest_k _ causal _ _ left right pages"},
    {"aten", "_flash_attention_backward", cost_attention, "_ q k v _ _ starts _ longest_q longest_k _ causal _ _ _ left right -> grads"},
    {"aten", "_efficient_attention_forward/13", cost_attention, "q k v in starts _ longest_q _ causal_from_top _ _ _ pages"},
    {"aten", "_efficient_attention_forward", cost_attention, "q k v in starts _ longest_q longest_k _ causal_from_top _ _ pages left"},
    {"aten", "_efficient_attention_backward", cost_attention,
     "_ q k v in _ starts _ longest_q longest_k _ _ _ _ causal_from_top _ _ _ left -> grads"},
    {"aten", "_cudnn_attention_forward", cost_attention,
     "q k v in starts _ longest_q longest_k _ _ causal_from_top _ _ pages pages -> heads_first"},
    {"aten", "_cudnn_attention_backward _scaled_dot_product_cudnn_attention_backward", cost_attention,
     "_ q k v _ _ _ _ in starts _ longest_q longest_k _ causal_from_top -> heads_first grads"},
    {"aten", "_scaled_dot_product_flash_attention", cost_attention, "q k v _ causal -> heads_first"},
    {"aten", "_scaled_dot_product_flash_attention_backward", cost_attention, "_ q k v _ _ _ _ _ _ _ causal -> heads_first grads"},
    {"aten", "_scaled_dot_product_efficient_attention _scaled_dot_product_cudnn_attention", cost_attention,
     "q k v in _ _ causal_from_top -> heads_first"},
    {"aten", "_scaled_dot_product_efficient_attention_backward", cost_attention, "_ q k v in _ _ _ _ _ _ causal_from_top -> heads_first grads"},
    {"aten", "_scaled_dot_product_fused_attention_overrideable", cost_attention, "q k v in _ causal_from_top -> heads_first"},
    {"flash_attn", "_flash_attn_forward", cost_attention, "q k v _ _ causal left right"},
    {"flash_attn", "_flash_attn_backward", cost_attention, "_ q k v _ _ _ _ _ _ _ causal left right -> grads"},
    {"flash_attn", "_flash_attn_varlen_forward", cost_attention, "q k v starts _ longest_q longest_k _ _ causal left right _ _ _ pages pages pages"},
    {"flash_attn", "_flash_attn_varlen_backward", cost_attention, "_ q k v _ _ _ _ _ starts _ longest_q longest_k _ _ causal left right -> grads"},
    {"flash_attn_3", "fwd", cost_attention,
     "q k v pages _ pages _ starts _ _ pages pages longest_q longest_k pages pages pages _ _ _ _ _ _ _ causal left right chunk"},
    {"aiter", "mha_fwd fmha_v3_fwd", cost_attention, "q k v _ _ causal left right"},
    {"aiter", "mha_bwd", cost_attention, "_ q k v _ _ _ _ causal left right -> grads"},

    /* Norms and softmax */
    {"aten", "native_layer_norm", cost_listed, "both _ in in"},
    {"aten", "native_layer_norm_backward", cost_listed, "both in _ in in both out"},
    {"aten", "_fused_rms_norm", cost_listed, "both _ in"},
    {"aten", "_fused_rms_norm_backward", cost_listed, "both in _ in both"},
    {"aten", "native_batch_norm cudnn_batch_norm miopen_batch_norm _native_batch_norm_legit "
             "_native_batch_norm_legit_no_training _batch_norm_with_update batch_norm_elemt "
             "native_group_norm", cost_listed, "both in in in in"},
    {"aten", "native_batch_norm_backward cudnn_batch_norm_backward miopen_batch_norm_backward "
             "batch_norm_backward_elemt native_group_norm_backward", cost_listed, "both in in in in in in"},
    {"aten", "batch_norm_stats _foreach_norm", cost_listed, "in"},
    {"aten", "batch_norm_backward_reduce", cost_listed, "in in"},
    {"aten", "_softmax _log_softmax", cost_pointwise, "in _ half_to_float result"},
    {"aten", "_softmax_backward_data _log_softmax_backward_data", cost_listed, "both in"},
    {SERVING, "rmsnorm gemma_rmsnorm rms_norm_cu", cost_listed, "out in in"},
    {"_C", "rms_norm rms_norm_static_fp8_quant", cost_listed, "out in in in"},
    {"_C", "rms_norm_dynamic_per_token_quant rms_norm_per_block_quant", cost_listed, "out in in out _ _ both"},
    {"_C", "fused_add_rms_norm_static_fp8_quant", cost_listed, "out in both in in"},
    {SERVING, "fused_add_rms_norm fused_add_rmsnorm gemma_fused_add_rmsnorm fused_add_rms_norm_cu", cost_listed, "both both in"},
    {"aiter", "rms_norm rmsnorm2d_fwd", cost_listed, "both in"},
    {"aiter", "add_rmsnorm rmsnorm2d_fwd_with_add", cost_listed, "out in in out in"},
    {"aiter", "rmsnorm_quant rmsnorm2d_fwd_with_dynamicquant", cost_listed, "out in out in"},
    {"aiter", "rmsnorm2d_fwd_with_add_dynamicquant", cost_listed, "out in in out out in"},
    {"aiter", "_groupnorm_run", cost_listed, "both _ in in"},

    /* Pointwise */
    {"aten", "abs neg sign sgn ceil floor trunc frac relu silu mish hardswish hardsigmoid bitwise_not "
             "conj_physical", cost_pointwise, "in result"},
    {"aten", "exp exp2 expm1 log log2 log10 log1p sqrt rsqrt reciprocal sin cos tan asin acos atan sinh cosh "
             "tanh erf erfc erfinv sigmoid lgamma digamma", cost_pointwise, "in result -> float"},
    {"aten", "gelu leaky_relu logit round hardshrink softshrink", cost_pointwise, "in _ result"},
    {"aten", "hardtanh threshold softplus", cost_pointwise, "in _ _ result"},
    {"aten", "elu nan_to_num", cost_pointwise, "in _ _ _ result"},
    {"aten", "mul pow maximum minimum fmax fmin clamp_min clamp_max remainder fmod floor_divide copysign "
             "bitwise_and bitwise_or bitwise_xor bitwise_left_shift bitwise_right_shift __and__ __or__ __xor__ "
             "__iand__ __ior__ __ixor__ __lshift__ __rshift__ _prelu_kernel sigmoid_backward tanh_backward "
             "silu_backward mish_backward hardswish_backward hardsigmoid_backward", cost_pointwise, "in in result"},
    {"aten", "div/3", cost_pointwise, "in in result"},
    {"aten", "div true_divide atan2 hypot xlogy", cost_pointwise, "in in result -> float"},
    {"aten", "add sub rsub masked_fill threshold_backward gelu_backward logit_backward native_dropout_backward "
             "_masked_scale mse_loss", cost_pointwise, "in in _ result"},
    {"aten", "leaky_relu_backward hardtanh_backward softplus_backward", cost_pointwise, "in in _ _ result"},
    {"aten", "elu_backward", cost_pointwise, "in _ _ _ _ in result"},
    {"aten", "where clamp lerp", cost_pointwise, "in in in result"},
    {"aten", "addcmul addcdiv mse_loss_backward", cost_pointwise, "in in in _ result"},
    {"aten", "eq ne lt le gt ge logical_and logical_or logical_xor", cost_pointwise, "in in result -> bool"},
    {"aten", "logical_not isnan signbit isposinf isneginf", cost_pointwise, "in result -> bool"},
    {"aten", "native_dropout _fused_dropout", cost_pointwise, "in -> mask"},
    {"aten", "cumsum cumprod", cost_pointwise, "in _ dtype result -> total"},
    {"aten", "sort", cost_pointwise, "in -> indices"},
    {"aten", "bucketize", cost_pointwise, "in -> index"},
    {"aten", "normal_ uniform_ exponential_ random_", cost_listed, "out"},
    {"aten", "bernoulli_", cost_listed, "out in"},
    {"aten", "arange", cost_arange, "start end step result"},
    {"aten", "_fused_adam_ _fused_adamw_", cost_listed, "both in both both"},
    {"aten", "_amp_foreach_non_finite_check_and_unscale_", cost_listed, "both"},
    {SERVING, "silu_and_mul mul_and_silu gelu_and_mul gelu_tanh_and_mul fatrelu_and_mul swigluoai_and_mul "
              "silu_and_mul_quant scaled_silu_and_mul gelu_new gelu_fast gelu_quick", cost_listed, "out in in"},
    {"_C", "static_scaled_fp8_quant static_scaled_int8_quant dynamic_scaled_fp8_quant dynamic_scaled_int8_quant "
           "dynamic_per_token_scaled_fp8_quant", cost_listed, "out in in"},
    {"aiter", "static_per_tensor_quant dynamic_per_tensor_quant dynamic_per_token_scaled_quant", cost_listed, "out in in"},
    {"_C sgl_kernel", "per_token_group_fp8_quant per_token_group_quant_int8 sgl_per_token_quant_fp8 "
                      "sgl_per_token_group_quant_8bit", cost_listed, "in out out"},
    {"_C sgl_kernel", "rotary_embedding", cost_rotary, "positions both both head_size angles"},

    /* Reductions and resampling */
    {"aten", "sum nansum prod", cost_reduction, "in dim keepdim dtype result -> total"},
    {"aten", "mean", cost_reduction, "in dim keepdim dtype result"},
    {"aten", "amax amin", cost_reduction, "in dim keepdim result"},
    {"aten", "max min", cost_reduction, "in dim keepdim result -> indices"},
    {"aten", "argmax argmin", cost_reduction, "in dim keepdim result -> index"},
    {"aten", "any all", cost_reduction, "in dim keepdim result -> bool"},
    {"aten", "aminmax", cost_reduction, "in dim keepdim -> pair"},
    {"aten", "var std", cost_reduction, "in dim _ keepdim result"},
    {"aten", "var_mean std_mean", cost_reduction, "in dim _ keepdim -> pair"},
    {"aten", "linalg_vector_norm", cost_reduction, "in _ dim keepdim dtype result"},
    {"aten", "norm", cost_reduction, "in _ dim keepdim"},
    {"aten", "topk", cost_topk, "in k dim"},
    {"aten", "max_pool2d_with_indices", cost_pooling, "in kernel stride padding dilation ceil_mode -> pooled indices"},
    {"aten", "avg_pool2d", cost_pooling, "in kernel stride padding ceil_mode -> pooled"},
    {"aten", "max_pool2d_with_indices_backward", cost_listed, "in out _ _ _ _ _ in"},
    {"aten", "avg_pool2d_backward _adaptive_avg_pool2d_backward", cost_listed, "in out"},
    {"aten", "_adaptive_avg_pool2d upsample_nearest1d upsample_nearest2d upsample_nearest3d _upsample_nearest_exact2d "
             "upsample_linear1d upsample_bilinear2d upsample_bicubic2d upsample_trilinear3d", cost_resample, "in size"},
    {"aten", "upsample_nearest2d_backward upsample_bilinear2d_backward", cost_resample, "in _ size"},
    {"sgl_kernel", "topk_softmax topk_sigmoid", cost_listed, "out out in"},
    {"sgl_kernel", "moe_sum moe_sum_reduce", cost_listed, "in out"},
    {"sgl_kernel", "merge_state_v2", cost_listed, "in in in in out out"},
    {"_C", "merge_attn_states", cost_listed, "out out in in in in"},

    /* Copies */
    {"aten", "copy_", cost_moved, "out in"},
    {"aten", "fill_ zero_", cost_moved, "out"},
    {"aten", "cat flip roll tril triu", cost_moved, "both"},
    {"fbgemm", "permute_pooled_embs permute_pooled_embs_auto_grad", cost_moved, "both"},
    {"aten", "index_select", cost_index_select, "table dim index"},
    {"aten", "embedding", cost_index_select, "table index"},
    {"aten", "gather", cost_gather, "table _ index"},
    {"aten", "scatter", cost_gather, "table _ index source"},
    {"aten", "scatter_add scatter_reduce", cost_gather, "table _ index source -> total"},
    {"aten", "index_copy", cost_gather, "table _ index source -> slices"},
    {"aten", "index_add", cost_gather, "table _ index source -> slices total"},
    {"aten", "embedding_dense_backward", cost_listed, "both in"},
    {"_C_cache_ops sglang", "reshape_and_cache reshape_and_cache_flash store_cache", cost_cache_write, "k v cache _ in"},
    {"_C_cache_ops", "concat_and_cache_mla", cost_cache_write, "k v cache in"},

    /* Collectives for which the profiler recorded no facts */
    {"c10d", "_allgather_base_", cost_collective, "whole share"},
    {"c10d", "_reduce_scatter_base_", cost_collective, "share whole"},
    {"c10d", "allreduce_ broadcast_ alltoall_base_", cost_collective, "whole"},
    {"symm_mem vllm", "all_reduce multimem_all_reduce_ one_shot_all_reduce two_shot_all_reduce_", cost_collective, "whole"},
    {"_C_custom_ar sgl_kernel", "all_reduce mscclpp_allreduce", cost_collective, "_ whole"},
};
/* clang-format on */

static bool has_name(const struct op_entry *entry, struct str name, size_t argument_count)
{
    for (struct str rest = str_of(entry->names), word; str_split(&rest, ' ', &word);) {
        int64_t count = number_after(word, "/");
        if (str_equal(str_before(word, "/"), name) &&
            (count == NA || (size_t)count == argument_count))
            return true;
    }
    return false;
}

static const struct op_entry *entry_named(const struct op_call *call, struct str space,
                                          struct str name)
{
    for (const struct op_entry *entry = entries; entry < entries + COUNT_OF(entries); entry++)
        if (str_has_word(str_of(entry->spaces), space) &&
            has_name(entry, name, call->operands.count))
            return entry;
    return NULL;
}

/* aten::add also stands for add_, _foreach_add, _foreach_add_ and add.Tensor. */
static const struct op_entry *find_entry(struct op_call *call)
{
    struct str space = str_before(call->cells.op, "::");
    struct str name = str_before(str_after(call->cells.op, "::"), ".");
    const struct op_entry *entry = entry_named(call, space, name);
    if (!entry && str_starts(name, "_foreach_")) {
        name = str_after(name, "_foreach_");
        entry = entry_named(call, space, name);
    }
    call->is_in_place = !entry && str_ends(name, "_");
    return call->is_in_place ? entry_named(call, space, str_slice(name, 0, name.len - 1)) : entry;
}

static bool is_inductors(const struct op_call *call)
{
    struct str name = call->cells.op;
    return str_starts(name, "triton_poi_") || str_starts(name, "triton_red_") ||
           str_starts(name, "triton_per_") || str_starts(name, "triton_tem_") ||
           str_starts(name, "triton_for_") || str_starts(name, "triton_spl_");
}

static struct op_cost apply_formula(struct op_call *call)
{
    if (json_get(call->args, "collective")->text.len > 0)
        return cost_recorded_collective(call);
    if (call->cells.op.len == 0)
        return UNKNOWN_COST;
    if (is_inductors(call))
        return cost_inductor(call);
    const struct op_entry *entry = find_entry(call);
    if (!entry)
        return UNKNOWN_COST;
    op_call_name_operands(call, entry->signature);
    return entry->formula(call);
}

static double whole_or_nan(double amount)
{
    return amount >= 0 && amount < 0x1p63 ? round(amount) : NAN;
}

struct op_cost op_cost_of(struct op_call *call, const struct op_cells *cells)
{
    struct op_cost cost = op_call_read(call, cells) ? apply_formula(call) : UNKNOWN_COST;
    cost.flops = whole_or_nan(cost.flops);
    cost.bytes = whole_or_nan(cost.bytes);
    if (isnan(cost.bytes) && !(cost.flops > 0)) {
        cost.flops = NAN;
        cost.arithmetic = ARITHMETIC_UNKNOWN;
    }
    return cost;
}

/* A copy within the device reads and writes its memory. Any other crosses a link, once. */
struct op_cost op_cost_of_copy(struct op_call *call, const struct op_cells *cells)
{
    if (!op_call_read(call, &(struct op_cells){.args = cells->args}))
        return UNKNOWN_COST;
    struct str direction = json_get(call->args, "direction")->text;
    bool is_local = str_is(direction, "DtoD");
    enum launch_kind kind;
    bool is_memset = transfer_kind(cells->kernel_name, &kind) && kind == LAUNCH_MEMSET;
    double bytes = whole_or_nan((double)json_int(json_get(call->args, "bytes")) * (1 + is_local));
    if (isnan(bytes))
        return UNKNOWN_COST;
    return (struct op_cost){
        .bytes = bytes, .arithmetic = is_local || is_memset ? ARITHMETIC_NONE : ARITHMETIC_UNKNOWN};
}
