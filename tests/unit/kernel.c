#include "unit.h"

#include "base/mem.h"
#include "base/utf8.h"
#include "kernel/demangle.h"
#include "kernel/traits.h"

#define ATEN(job) "void at::native::vectorized_elementwise_kernel<4, at::native::" job " >(int)"

typedef void name_form(struct strbuf *out, struct str name);

static void check_forms(name_form *form, const char *const cases[][2], size_t count)
{
    struct strbuf text = {0};
    for (size_t i = 0; i < count; i++) {
        strbuf_set_len(&text, 0);
        form(&text, str_of(cases[i][0]));
        assert_str(strbuf_str(&text), cases[i][1]);
    }
    strbuf_free(&text);
}

TEST(names_are_demangled_without_their_endings)
{
    static const char *const cases[][2] = {
        {"_Z4copyPdi", "copy(double*, int)"},
        {"_Z4copyPdi.kd", "copy(double*, int)"},
        {"copy(double*, int) [clone .kd]", "copy(double*, int)"},
        {"attn_fwd (.kd)", "attn_fwd"},
        {"_Z4normIDF16bEvPT_", "void norm<std::bfloat16_t>(std::bfloat16_t*)"},
        {"_Z99cut_short", "_Z99cut_short"},
        {"i", "i"},
        {".kd", ".kd"},
        {"", ""},
    };
    check_forms(kernel_demangle, cases, COUNT_OF(cases));
}

TEST(a_long_name_is_demangled_and_an_absurd_one_is_kept)
{
    struct strbuf mangled = {0}, plain = {0};
    strbuf_add_cstr(&mangled, "_Z1f");
    for (int i = 0; i < 400; i++)
        strbuf_add_cstr(&mangled, "5thing");
    kernel_demangle(&plain, strbuf_str(&mangled));
    assert_true(str_starts(strbuf_str(&plain), "f(thing, thing"));

    for (int i = 0; i < 100000; i++)
        strbuf_add_char(&mangled, 'P');
    strbuf_set_len(&plain, 0);
    kernel_demangle(&plain, strbuf_str(&mangled));
    assert_true(str_equal(strbuf_str(&plain), strbuf_str(&mangled)));
    strbuf_free(&mangled);
    strbuf_free(&plain);
}

TEST(a_signature_drops_arguments_tuning_and_numbers)
{
    static const char *const cases[][2] = {
        {"gemm_kernel<float, 128>", "gemm_kernel"},
        {"aiter::fmoe_bf16_1tg_ps_32x256", "aiter::fmoe_bf16"},
        {"ck_tile::kentry_GROUP_K_128", "ck_tile::kentry"},
        {"triton_poi_fused_add_0", "triton_poi_fused_add"},
        {"fusion.12", "fusion"},
        {"Cijk_Alik_Bljk_BBS_MT64x32x256_MI16x16x1_SN", "Cijk_Alik_Bljk_BBS"},
        {"void a::(anonymous namespace)::b<int>(int)", "a::b"},
        {"void a::<unnamed>::b<(int)4>(int)", "a::b"},
        {"std::enable_if<((8)>(0)), void>::type a::b<8>(int)", "a::b"},
        {"_ZN3lib12_GLOBAL__N_16kernelITnPFvvEEEv", "lib::kernel"},
        {"Memcpy HtoD (Pageable -> Device)", "Memcpy HtoD"},
        {"128x128", "128x128"},
        {"triton_poi_fused_add_1_c66bc2xvjttsfnmx76roibaokm4qrhak", "triton_poi_fused_add"},
        {"__omp_offloading_32_6b6b_solve_l18", "__omp_offloading_solve"},
        {"CUDA graph 12", "CUDA graph"},
    };
    check_forms(kernel_signature, cases, COUNT_OF(cases));
}

TEST(a_stable_name_drops_only_what_a_rebuild_changes)
{
    static const char *const cases[][2] = {
        {"triton_poi_fused_add_1_c66bc2xvjttsfnmx76roibaokm4qrhak", "triton_poi_fused_add_1"},
        {"matmul_9f3ac01b_0d1d2de", "matmul"},
        {"cute_Gemm_object_at_0x7f12ab34cd50_t", "cute_Gemm_object_at_t"},
        {"__omp_offloading_fd00_a1__QQmain_l41", "__omp_offloading__QQmain"},
        {"__omp_offloading_fd00_a1_my_loop_l7_debug__", "__omp_offloading_my_loop"},
        {"xmma_gemm_bf16bf16_f32f32f32_128x64", "xmma_gemm_bf16bf16_f32f32f32_128x64"},
        {"void a::b<0, 16777216>(int)", "void a::b<0, 16777216>(int)"},
        {"deadbeef01", "deadbeef01"},
        {"_", "_"},
        {"", ""},
    };
    check_forms(kernel_stable_name, cases, COUNT_OF(cases));
}

TEST(some_names_say_nothing)
{
    static const char *const empty[] = {
        "triton_", "triton__0d1d2d", "triton__0d1de", "kernel", "9f3ac01b77", "main_kernel", ""};
    static const char *const telling[] = {"triton_poi_fused_7", "add", "kernel<Solve>", "fusion.3"};
    for (size_t i = 0; i < COUNT_OF(empty); i++)
        assert_true(kernel_name_says_nothing(str_of(empty[i])));
    for (size_t i = 0; i < COUNT_OF(telling); i++)
        assert_false(kernel_name_says_nothing(str_of(telling[i])));
}

/* "family: short name", with "<" or ">" after the family of a helper that runs before or after. */
static void describe(struct strbuf *out, struct str name)
{
    struct error err = {0};
    struct kernel_rules *rules = kernel_rules_load(NULL, &err);
    struct kernel_traits traits = kernel_traits_of(rules, name);
    assert_string_equal(traits.family, kernel_family(rules, name));
    static const char *const marks[] = {
        [PART_WHOLE] = "", [PART_PREPARES] = "<", [PART_FINISHES] = ">"};
    strbuf_printf(out, "%s%s: ", traits.family, marks[traits.part]);
    kernel_short_name(out, rules, name);
    kernel_traits_free(&traits);
    kernel_rules_free(rules);
}

TEST(a_launcher_is_named_after_what_it_launches)
{
    static const char *const cases[][2] = {
        {ATEN("CUDAFunctor_add<c10::BFloat16>"), "elementwise: add bf16"},
        {ATEN("AUnaryFunctor<float, at::native::binary_internal::MulFunctor<float> >"),
         "elementwise: mul scalar f32"},
        {ATEN("bfloat16_copy_kernel_cuda(at::TensorIteratorBase&)::{lambda(float)#1}"),
         "copy: copy bf16"},
        {ATEN("(anonymous namespace)::silu_kernel()::{lambda(c10::Half)#1}"),
         "activation: silu f16"},
        {ATEN("GeluCUDAKernelImpl()::{lambda(double)#1}"), "activation: gelu f64"},
        {ATEN("FillFunctor<long>"), "fill: fill i64"},
        {ATEN("lerp_kernel()"), "elementwise: lerp"},
        {"void at::native::elementwise_kernel<128, 2, "
         "at::native::gpu_kernel_impl_nocast<at::native::direct_copy_kernel_cuda(float)> >(int)",
         "copy: copy f32 strided"},
        {"void at::native::reduce_kernel<512, 1, at::native::ReduceOp<float, "
         "at::native::NormTwoOps<float> > >()",
         "reduction: norm_two f32"},
        {"void multi_tensor_apply_kernel<TensorListMetadata<4>, AdamFunctor<float> >()",
         "optimizer: foreach_adam f32"},
        {"void k_bin_bcast<&(op_add(float, float)), float>()", "elementwise: add f32"},
        {"void ck_tile::kentry<1, ck_tile::Rmsnorm2dFwd<float> >()", "norm: rmsnorm2d_fwd f32"},
        {"void cutlass::device_kernel<flash::enable_sm90_or_later<flash::FlashAttnFwdSm90<T> > >()",
         "attention: flash_attn_fwd_sm90"},
    };
    check_forms(describe, cases, COUNT_OF(cases));
}

TEST(a_generated_name_becomes_job_tile_layout_and_library)
{
    static const char *const cases[][2] = {
        {"Cijk_Alik_Bljk_BBS_BH_MT256x128x64_MI16x16x1", "gemm: gemm 256x128x64 TN (Tensile)"},
        {"nvjet_tst_192x8_64x8_4x1_v_bz_NNT", "gemm: gemm 192x8 NN (cuBLAS)"},
        {"ampere_sgemm_128x64_nt", "gemm: gemm 128x64 NT (cuBLAS)"},
        {"void cutlass::Kernel2<cutlass_80_tensorop_s16816gemm_relu_bf16_64x64_64x6_tn_align8>()",
         "gemm: gemm 64x64 TN (CUTLASS)"},
        {"sm80_xmma_wgrad_implicit_gemm_tilesize128x128x16_cudnn",
         "convolution: conv wgrad 128x128x16 (cuDNN)"},
        {"igemm_fwd_gtcx3_nhwc_bf16_bt64x64x16", "convolution: conv 64x64x16 (MIOpen)"},
        {"cudnn_generated_fort_native_sdpa_sm90_flash_fprop_64x128x64",
         "attention: attention 64x128x64 (cuDNN)"},
        {"void cublasLt::splitKreduce_kernel<32, 16>()", "gemm>: split-K reduce (cuBLAS)"},
    };
    check_forms(describe, cases, COUNT_OF(cases));
}

TEST(a_compiled_loop_is_not_the_gemm_whose_bias_it_adds)
{
    static const char *const cases[][2] = {
        {"triton_poi_fused_addmm_gelu_view_4", "activation: triton_addmm_gelu #4"},
        {"triton_red_fused__to_copy_mean_pow_rsqrt_0", "norm: triton_copy_mean_pow_rsqrt #0"},
        {"triton_poi_fused_clone_transpose_2", "copy: triton_clone_transpose #2"},
        {"triton_poi_fused_add_1_c66bc2xvjttsfnmx76roibaokm4qrhak", "elementwise: triton_add #1"},
        {"triton_per_fused_7", "reduction: triton #7"},
        {"triton_tem_fused_mm_3", "gemm: triton_tem_fused_mm 3"},
    };
    check_forms(describe, cases, COUNT_OF(cases));
}

TEST(other_kernels_keep_their_own_names)
{
    static const char *const cases[][2] = {
        {"void flash::flash_fwd_kernel<Traits<cutlass::gemm::Shape> >()", "attention: flash_fwd"},
        {"void flash::flash_fwd_splitkv_combine_kernel<T>()",
         "attention>: flash_fwd_splitkv_combine"},
        {"void vllm::reshape_and_cache_flash_kernel<T>()", "cache: reshape_and_cache_flash"},
        {"void BatchPrefillWithPagedKVCacheKernel<T>()", "attention: BatchPrefillWithPagedKVCache"},
        {"void aiter::add_rmsnorm_quant_kernel<T>()", "norm: add_rmsnorm_quant"},
        {"aiter::topksoftmax_4x128x8", "routing: topksoftmax 4x128x8"},
        {"aiter::fmoe_bf16_1tg_ps_32x256", "gemm: fmoe_bf16 1tg_ps_32x256"},
        {"_gemm_afp4wfp4_reduce_kernel", "gemm>: gemm_afp4wfp4_reduce"},
        {"void moe::dev::finalize::finalizeKernel<T>()", "routing>: finalize"},
        {"void deep_ep::internode_ll::dispatch<true>()", "communication: dispatch"},
        {"ncclDevKernel_AllReduce_RING_LL(Args)", "communication: nccl_AllReduce_RING_LL"},
        {"void aiter::cross_device_reduce_1stage<T>()",
         "communication: cross_device_reduce 1stage"},
        {"MIOpenBatchNormFwdInferSpatialEst", "norm: MIOpenBatchNormFwdInferSpatialEst"},
        {"Im2d2Col_v2", "convolution<: Im2d2Col v2"},
        {"void rotary_embedding_kernel<T>()", "rope: rotary_embedding"},
        {"void fbgemm_gpu::_offsets_range_cuda_kernel<int>()", "index: offsets_range"},
        {"convert_layout", "copy: convert_layout"},
        {"per_token_group_quant_8bit_kernel", "quantisation: per_token_group_quant_8bit"},
        {"_ZN3lib18act_and_mul_kernelI14__hip_bfloat16TnPFvvEEEv", "activation: act_and_mul"},
        {"void solve<Copy>(int)", "other: solve"},
        {"kernel", "other: kernel"},
        {"CUDA graph 12", "graph: CUDA graph 12"},
        {"CUDA graph", "graph: CUDA graph"},
        {"__omp_offloading_32_6b6b__Z5solvePd_l18", "other: solve line 18 (OpenMP)"},
    };
    check_forms(describe, cases, COUNT_OF(cases));
}

static void family(struct strbuf *out, struct str name)
{
    describe(out, name);
    strbuf_set_len(out, str_find(strbuf_str(out), ":"));
}

TEST(the_kernels_of_serving_engines_have_families)
{
    static const char *const cases[][2] = {
        {"_fwd_kernel", "attention"},
        {"_fwd_kernel_aligned_0d1d2de", "attention"},
        {"_bwd_kernel", "attention"},
        {"_layer_norm_fwd_kernel", "norm"},
        {"_fwd_kernel_ep_scatter_1", "routing"},
        {"void deep_gemm::sm90_fp8_paged_mqa_logits<64>()", "attention"},
        {"kuserbuffers_pushrecv(int, int)", "communication"},
        {"void moeA2ADispatchKernel<8>()", "communication"},
        {"void moeA2ACombineKernel<8>()", "communication"},
        {"void dpsk::blas::batched_transpose<float>()", "copy"},
        {"batched_transpose_32x32_half", "convolution<"},
        {"void gated_delta_net_cuda<128>(float const*)", "recurrent"},
        {"chunk_scaled_dot_kkt_fwd_kernel", "recurrent"},
        {"_bmm_chunk_fwd_kernel", "recurrent"},
        {"void deep_gemm::transpose_fp32<512u>()", "copy"},
        {"void deep_gemm::transpose_and_pack_fp32_into_ue8m0<512u>()", "quantisation"},
        {"deepgemm_compute_src2dst_triton_kernel", "routing"},
        {"contiguous_grouped_gemm_finalize_fusion", "gemm"},
        {"solve_93a2a7fe01", "other"},
        {"sm80_xmma_gemm_f32f32_tn_execute_split_k_kernel__5x_cublas", "gemm>"},
        {"void rope_norm<true>()", "rope"},
        {"applyMLARopeAndAssignQKVKernelGeneration", "rope"},
        {"concat_mla_k_kernel", "copy"},
        {"TopPRenormProbKernel", "sort"},
        {"mfma_moe1_silu_mul_afp8_wfp4", "gemm"},
        {"moe_reduction_kernel_plain_bf16_topk16", "routing>"},
        {"dgated_act_kernel", "activation"},
        {"_lora_shrink_kernel", "gemm"},
        {"_gumbel_sample_kernel", "sort"},
    };
    check_forms(family, cases, COUNT_OF(cases));
}

static bool any_text_gets_a_short_name(struct random *random, uint32_t size)
{
    static const char *const pieces[] = {
        "_Z",          "N",
        "9",           "12",
        "I",           "Li",
        "S",           "<",
        ">",           "(",
        ")",           "::",
        " ",           "void ",
        "_",           "x",
        ".",           "\xc3\xa9",
        "Kernel",      "kernel",
        "gemm",        "Cijk_A",
        "triton_poi",  "elementwise_kernel<",
        "float",       "kernel_cutlass_",
        "_object_at_", "<unnamed>::",
        "4x4",
    };
    struct strbuf name = {0}, text = {0};
    for (uint32_t i = 0; i < size; i++)
        strbuf_add_cstr(&name, pieces[random_below(random, COUNT_OF(pieces))]);
    describe(&text, strbuf_str(&name));
    bool is_blank = !str_trim(strbuf_str(&name)).len;
    bool holds = (is_blank || !str_ends(strbuf_str(&text), ": ")) && text.len < 140;
    kernel_signature(&text, strbuf_str(&name));
    holds = holds && utf8_is_valid(strbuf_str(&text));
    strbuf_free(&name);
    strbuf_free(&text);
    return holds;
}

TEST(any_text_gets_a_short_name_in_utf8)
{
    check_property(any_text_gets_a_short_name, 4000, 6);
    check_property(any_text_gets_a_short_name, 2000, 120);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_are_demangled_without_their_endings),
        cmocka_unit_test(a_long_name_is_demangled_and_an_absurd_one_is_kept),
        cmocka_unit_test(a_signature_drops_arguments_tuning_and_numbers),
        cmocka_unit_test(a_stable_name_drops_only_what_a_rebuild_changes),
        cmocka_unit_test(some_names_say_nothing),
        cmocka_unit_test(the_kernels_of_serving_engines_have_families),
        cmocka_unit_test(a_launcher_is_named_after_what_it_launches),
        cmocka_unit_test(a_generated_name_becomes_job_tile_layout_and_library),
        cmocka_unit_test(a_compiled_loop_is_not_the_gemm_whose_bias_it_adds),
        cmocka_unit_test(other_kernels_keep_their_own_names),
        cmocka_unit_test(any_text_gets_a_short_name_in_utf8),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
