load common

ADD='void at::native::vectorized_elementwise_kernel<4, at::native::CUDAFunctor_add<float> >(int)'
MUL='void at::native::vectorized_elementwise_kernel<4, at::native::MulFunctor<float> >(int)'
POW='void at::native::vectorized_elementwise_kernel<4, at::native::pow_kernel_impl<float> >(int)'
SILU='void at::native::vectorized_elementwise_kernel<4, at::native::silu_kernel(float)>(int)'
COPY='void at::native::elementwise_kernel<128, 2, at::native::direct_copy_kernel_cuda(float)>(int)'
MEAN='void at::native::reduce_kernel<512, 1, at::native::ReduceOp<float, at::native::MeanOps<float> > >()'

# cycle NUMBER REPS US=NAME...: labelled rows without a header. Durations wobble by up to 1%.
# Cycle 0 is loose launches. PARENT, OP and RANGE, if set, fill those columns.
cycle() {
    printf '%s\n' "${@:3}" | awk -v cycle="$1" -v reps="$2" -v parent="${PARENT:-NA}" \
        -v op="${OP:-NA}" -v range="${RANGE:-NA}" -v OFS='\t' '
        { at = index($0, "="); us[NR] = substr($0, 1, at - 1); name[NR] = substr($0, at + 1) }
        END {
            for (rep = 1; rep <= reps; rep++)
                for (i = 1; i <= NR; i++)
                    print cycle, cycle ? rep : "NA", cycle ? i - 1 : "NA", parent, "NA",
                        sprintf("%.3f", us[i] * (1 + (rep % 5 - 2) * 0.00503)), range,
                        op == "each" ? "op" i : op, name[i]
        }'
}

# stats FILE [OPTION...]: turns such rows into a stats table.
stats() {
    { tsv 'cycle|rep|index|parent|parent_rep|duration_us|range|op|kernel_name'; cat; } |
        cyclestats "${@:2}" >"$1"
}

layer() {
    cycle "${1:-1}" "${2:-20}" 5=rms_norm 40=qkv_gemm 60=flash_fwd 20=out_gemm 3=silu_mul
}

# summary FILE ROW...: a stats table of one cycle, from "count|trimmed|se|steps|runs|name".
summary() {
    tsv "${@:2}" | awk -F '\t' -v OFS='\t' '
        BEGIN { print "cycle", "index", "count", "avg_duration_us", "trimmed_us", "trimmed_se_us",
                      "steps", "runs", "kernel_name" }
        { print 1, NR - 1, $1, $2, $2, $3, $4, $5, $6 }' >"$1"
}

compare() {
    cycalign base.tsv new.tsv "$@"
}

@test "a run against itself is exact and the same" {
    layer | stats base.tsv
    cycalign base.tsv base.tsv | pick pair group match_type verdict change_pct impact_us | same \
        '1|1|exact|same|0.00|0.000' '1|2|exact|same|0.00|0.000' '1|3|exact|same|0.00|0.000' \
        '1|4|exact|same|0.00|0.000' '1|5|exact|same|0.00|0.000'
}

@test "the new table may come on standard input" {
    layer | stats base.tsv
    cp base.tsv new.tsv
    compare >named
    cycalign base.tsv <new.tsv | cmp - named
}

@test "a cycle that starts elsewhere is turned to fit, and equal names keep their places" {
    cycle 1 20 5=norm 40=gemm 60=attention 40=gemm 3=gelu | stats base.tsv
    cycle 1 20 40=gemm 3=gelu 5=norm 40=gemm 60=attention | stats new.tsv
    compare | pick base_index new_index | same '0|2' '1|3' '2|4' '3|0' '4|1'
}

@test "kernels pair by name, by signature, and across vendors by family" {
    cycle 1 20 5=rms_norm '9=rope<4>' 40=Cijk_Alik_Bljk_MT64x64x64 60=attn_fwd | stats base.tsv
    cycle 1 20 5=rms_norm '9=rope<8>' 20=nvjet_tst_64x8_TNT 90=flash_fwd_kernel | stats new.tsv
    compare | pick match_type verdict change_pct delta_us | same \
        'exact|same|0.00|0.000' 'similar|same|0.00|0.000' \
        'replaced|faster|-50.00|-20.000' 'replaced|slower|50.00|30.000'
}

@test "kernels of unknown families pair by their place" {
    cycle 1 20 5=rms_norm 40=frobnicate 60=flash_fwd 20=gemm | stats base.tsv
    cycle 1 20 5=rms_norm 44=twiddle 60=flash_fwd 20=gemm | stats new.tsv
    compare | pick match_type change_pct new_kernel_name | grep -x 'replaced|10.00|twiddle'
}

@test "a kernel that is a hundred times slower is still the same kernel" {
    cycle 1 20 5=rms_norm 1=rope_a 60=flash_fwd 200=gemm | stats base.tsv
    cycle 1 20 5=rms_norm 100=rope_b 60=flash_fwd 200=gemm | stats new.tsv
    compare | pick match_type verdict new_kernel_name | grep -x 'replaced|slower|rope_b'
}

@test "a kernel of one side has NA for the other, and 0 for its time" {
    cycle 1 20 5=rms_norm 8="$COPY" 40=gemm 60=flash_fwd | stats base.tsv
    cycle 1 20 5=rms_norm 40=gemm 60=flash_fwd 30=ncclDevKernel_AllReduce | stats new.tsv
    compare | pick match_type verdict change_pct delta_us impact_us p_value base_index new_index |
        grep -v exact | same \
        'removed|removed|NA|-8.000|-160.000|NA|1|NA' 'new_only|new|NA|30.000|600.000|NA|NA|3'
}

@test "neighbours that changed places are paired by name" {
    cycle 1 20 5=rms_norm 40=q_gemm 30=k_gemm 60=flash_fwd | stats base.tsv
    cycle 1 20 5=rms_norm 30=k_gemm 40=q_gemm 60=flash_fwd | stats new.tsv
    compare | pick match_type new_index | same 'exact|0' 'exact|2' 'exact|1' 'exact|3'
}

@test "a name that moved to another job does not take its old job along" {
    cycle 1 20 5=rms_norm 100=gemm_a 3=gelu 40=gemm_b 60=flash_fwd | stats base.tsv
    cycle 1 20 5=rms_norm 100=gemm_c 3=gelu 40=gemm_a 60=flash_fwd | stats new.tsv
    compare | pick base_index new_index | same '0|0' '1|1' '2|2' '3|3' '4|4'
}

@test "an eager layer is grouped with the kernels that a compiler made of it" {
    cycle 1 20 4="$ADD" 4="$COPY" 4="$POW" 4="$MEAN" 4="$MUL" 30=gemm_1 50=flash_fwd 30=gemm_1 \
        80=gemm_2 6="$SILU" 6="$MUL" 80=gemm_3 | stats base.tsv
    cycle 1 20 5=triton_red_fused_add_mean_mul_pow_rsqrt_0 30=gemm_1 50=flash_fwd 30=gemm_1 \
        80=gemm_2 9=triton_poi_fused_mul_silu_1 80=gemm_3 | stats new.tsv
    compare | pick group match_type verdict change_pct base_index | same \
        '1|fused|faster|-75.00|'{0..4} '2|exact|same|0.00|5' '3|exact|same|0.00|6' \
        '4|exact|same|0.00|7' '5|exact|same|0.00|8' '6|fused|faster|-25.00|'{9,10} \
        '7|exact|same|0.00|11'
    cycalign new.tsv base.tsv | pick match_type change_pct | grep -c 'split|300.00' | same 5
}

@test "a piece that was put off goes with the kernel that names it" {
    cycle 1 20 5=rms_norm 80=gemm_1 6="$SILU" 80=gemm_1 6="$MUL" 70=gemm_2 | stats base.tsv
    cycle 1 20 5=rms_norm 80=gemm_1 80=gemm_1 9=triton_poi_fused_mul_silu_1 70=gemm_2 | stats new.tsv
    compare | pick match_type change_pct base_index | grep -v exact | same 'fused|-25.00|'{2,4}
}

@test "an activation that is gone after a new GEMM is its epilogue" {
    cycle 1 20 5=rms_norm 80=gemm_1 20="$SILU" 70=gemm_2 | stats base.tsv
    cycle 1 20 5=rms_norm 85=gemm_x 70=gemm_2 | stats new.tsv
    compare | pick match_type change_pct base_index | grep -v exact | same 'fused|-15.00|'{1,2}
}

@test "attention an operator at a time is grouped with flash attention" {
    cycle 1 20 5=layer_norm 40=qkv_gemm 30=bmm_nt 4="$MUL" 50=softmax_warp_forward 6="$COPY" \
        30=bmm_nn 20=out_gemm | stats base.tsv
    cycle 1 20 5=layer_norm 40=qkv_gemm 60=flash_fwd 20=out_gemm | stats new.tsv
    compare | pick match_type change_pct base_index | grep fused | same 'fused|-50.00|'{2..6}
}

@test "merged projections are grouped, also across the activation between them" {
    cycle 1 20 5=rms_norm 10=gemm_a 10=gemm_a 10=gemm_a 50=flash_fwd 10=gemm_a 5=rms_norm \
        40=gemm_b 6="$SILU" 40=gemm_b 6="$MUL" 38=gemm_c | stats base.tsv
    cycle 1 20 5=rms_norm 27=gemm_d 50=flash_fwd 10=gemm_a 5=rms_norm \
        72=gemm_e 6=silu_and_mul 38=gemm_c | stats new.tsv
    compare --scale 1 | pick group match_type change_pct base_index | grep fused | same \
        '2|fused|-10.00|'{1..3} '6|fused|-10.00|'{7,9} '7|fused|-50.00|'{8,10}
}

@test "a helper is judged with the kernel that it serves" {
    cycle 1 20 5=rms_norm 20=Cijk_Alik_Bljk 45=paged_attention 5=paged_attention_reduce |
        stats base.tsv
    cycle 1 20 5=rms_norm 15=nvjet_splitK 7=splitKreduce_kernel 40=fmha_fwd | stats new.tsv
    compare | pick group match_type change_pct base_index new_index | same \
        '1|exact|0.00|0|0' '2|split|10.00|1|1' '2|split|10.00|NA|2' \
        '3|fused|-20.00|2|3' '3|fused|-20.00|3|NA'
}

@test "a cycle of two layers is compared with a cycle of one, layer for layer" {
    cycle 1 10 5=rms_norm 40=gemm 30=flash_local 5=rms_norm 40=gemm 90=flash_full | stats base.tsv
    cycle 1 20 5=rms_norm 48=gemm 60=fmha_fwd | stats new.tsv
    compare | pick group match_type verdict change_pct base_index new_index | same \
        '1|exact|same|0.00|0|0' '1|exact|same|0.00|3|NA' \
        '2|exact|slower|20.00|1|1' '2|exact|slower|20.00|4|NA' \
        '3|replaced|same|0.00|2|2' '3|replaced|same|0.00|5|NA'
}

@test "cycles pair by likeness, whatever their numbers, and a lone one comes after" {
    { cycle 1 20 9=conv_a 2=batch_norm 1=relu 2=max_pool; layer 2; cycle 3 4 7=adam 1=lamb; } |
        stats base.tsv
    { layer 1; cycle 2 20 9=conv_a 2=batch_norm 1=relu 2=max_pool; } | stats new.tsv
    compare | pick pair base_cycle new_cycle | uniq | same '1|1|2' '2|2|1' '3|3|NA'
    compare --pair-by number | pick pair base_cycle | grep -v NA | uniq | same '1|1' '2|2' '3|3'
    compare --pair-by number | pick pair new_cycle | grep -v NA | uniq | same '1|1' '2|2'
}

@test "prefill pairs with prefill, where only the range tells it from decode" {
    { RANGE=prefill layer 1; RANGE=decode layer 2; } | stats base.tsv
    { RANGE=decode layer 1; RANGE=prefill layer 2; } | stats new.tsv
    compare | pick base_cycle new_cycle | uniq | same '1|2' '2|1'
}

@test "two variants of a layer together answer the other side's one" {
    { layer 1 15; cycle 2 5 5=rms_norm 40=qkv_gemm_v2 60=flash_fwd 20=out_gemm 3=silu_mul; } |
        stats base.tsv
    layer | stats new.tsv
    compare | pick pair verdict change_pct | sort -u | same '1|same|0.00'
}

@test "a layer is found inside the other side's step" {
    { cycle 1 5 2=embedding 90=head_gemm 4=softmax 2=argmax; PARENT=1 layer 2 10; } | stats base.tsv
    cycle 1 5 2=embedding 5=rms_norm 40=qkv_gemm 90=flash_fwd 20=out_gemm 3=silu_mul \
        5=rms_norm 40=qkv_gemm 90=flash_fwd 20=out_gemm 3=silu_mul 90=head_gemm 4=softmax \
        2=argmax | stats new.tsv
    compare | pick match_type | sort -u | same exact
    compare | pick verdict change_pct new_index | grep -v same | same 'slower|50.00|'{3,8}
}

# block ATTENTION_US ATTENTION_NAME: a layer whose four GEMMs have one name.
block() {
    printf '%s\n' 5=rms_norm 60=gemm "$1=$2" 20=gemm 5=rms_norm 80=gemm 6=gelu 90=gemm
}

# gemm_groups: for each group of GEMMs, the times that its rows show on either side.
gemm_groups() {
    compare | pick group base_family new_family base_median_us new_median_us | grep gemm |
        awk -F '|' '{ for (i = 4; i <= 5; i++) if ($i != "NA" && !seen[$1, $i + 0]++) us[$1] = us[$1] " " $i + 0 }
            END { for (group in us) print substr(us[group], 2) }' | sort -n
}

@test "the same layers pair however each side was cut" {
    mapfile -t local < <(block 30 flash_local)
    mapfile -t full < <(block 200 flash_full)
    cut_by_layer() { cycle 1 15 "${local[@]}"; cycle 2 5 "${full[@]}"; }
    cut_by_four() { cycle 1 5 "${local[@]:3}" "${local[@]}" "${local[@]}" "${full[@]}" "${local[@]:0:3}"; }
    cut_unevenly() { cycle 1 5 "${local[@]}" "${full[@]}"; cycle 2 10 "${local[@]:5}" "${local[@]:0:5}"; }
    for base in by_layer by_four unevenly; do
        for new in by_layer by_four unevenly; do
            "cut_$base" | stats base.tsv
            "cut_$new" | stats new.tsv
            compare 2>&1 | pick match_type verdict | sort -u | same 'exact|same'
            gemm_groups | uniq | same 20 60 80 90
        done
    done
}

@test "a launch that the cut left outside joins its like, where that is short of it" {
    { cycle 1 19 5=rms_norm 40=gemm 60=flash_fwd 90=gemm; cycle 0 1 90=gemm; } | stats base.tsv
    cycle 1 20 5=rms_norm 40=gemm 60=flash_fwd 90=gemm | stats new.tsv
    compare --scale 1 | pick group base_cycle | same '1|1' '2|1' '3|1' '4|1' '4|0'
    cycle 1 19 5=rms_norm 40=gemm 60=flash_fwd 90=gemm | stats new.tsv
    compare --scale 1 | pick verdict base_cycle | tail -n 1 | same 'removed|0'
}

@test "a kernel that stands in for another in some layers joins the group that lacks it" {
    layer 1 20 | stats base.tsv
    { cycle 1 20 5=rms_norm 40=qkv_gemm 60=flash_fwd 20=out_gemm 3=silu_mul |
        awk -F '\t' '!($2 % 4 == 0 && $NF == "flash_fwd")'; cycle 0 5 200=flash_global; } | stats new.tsv
    compare | pick group change_pct new_kernel_name | grep flash | same \
        '3|58.33|flash_fwd' '3|58.33|flash_global'
}

# placed FILE ROW...: a stats table, from "cycle|us|op|shapes|role|name".
placed() {
    tsv "${@:2}" | awk -F '\t' -v OFS='\t' '
        BEGIN { print "cycle", "index", "count", "avg_duration_us", "stddev_us", "op", "shapes", "role",
                      "kernel_name" }
        { print $1, NR - 1, 20, $2, 0.01, $3, $4, $5, $6 }' >"$1"
}

@test "blocks of the same kernels pair by their shapes, against their times" {
    stage() { printf '%s\n' "$1|$2|conv|[[$3,$3]]|NA|conv_a" "$1|9|bn|[[$3,$3]]|NA|batch_norm"; }
    mapfile -t rows < <(stage 1 50 14; stage 2 70 28)
    placed base.tsv "${rows[@]}"
    mapfile -t rows < <(stage 1 50 28; stage 2 70 14)
    placed new.tsv "${rows[@]}"
    compare | pick base_cycle new_cycle | uniq | same '1|2' '2|1'
}

@test "with a new batch size no shapes are alike, and order decides" {
    placed base.tsv '1|50|mm|[[8,64]]|NA|gemm' '1|9|gelu|[[8,256]]|NA|gelu' '1|70|mm|[[8,256]]|NA|gemm'
    placed new.tsv '1|90|mm|[[16,64]]|NA|gemm' '1|18|gelu|[[16,256]]|NA|gelu' '1|130|mm|[[16,256]]|NA|gemm'
    compare | pick base_index new_index | same '0|0' '1|1' '2|2'
}

@test "the kernels of one call are one group, whichever a library chose" {
    placed base.tsv '1|90|conv|[[8,8]]|NA|conv_direct' '1|9|bn|[[8,8]]|NA|batch_norm'
    placed new.tsv '1|10|conv|[[8,8]]|NA|pack_tiles' '1|50|conv|[[8,8]]|NA|sgemm' \
        '1|12|conv|[[8,8]]|NA|unpack_tiles' '1|9|bn|[[8,8]]|NA|batch_norm'
    compare | pick group match_type change_pct | uniq | same '1|split|-20.00' '2|exact|0.00'
}

@test "roles decide between rotations that names and times leave open" {
    placed base.tsv '1|50|NA|NA|mlp.up|gemm_a' '1|50|NA|NA|mlp.down|gemm_a'
    placed new.tsv '1|50|NA|NA|mlp.down|gemm_b' '1|50|NA|NA|mlp.up.gate|gemm_b'
    compare | pick base_index new_index | same '0|1' '1|0'
}

@test "kernels that are all called triton_ are told apart by operator, or by time, and are not exact" {
    for op in named NA; do
        norm=${op/named/triton_red_fused_layer_norm_0} gelu=${op/named/triton_poi_fused_gelu_1}
        placed base.tsv "1|10|$norm|NA|NA|triton_" "1|40|$gelu|NA|NA|triton_" '1|50|NA|NA|NA|gemm'
        placed new.tsv "1|40|$gelu|NA|NA|triton_" "1|10|$norm|NA|NA|triton_" '1|50|NA|NA|NA|gemm'
        compare | pick verdict base_index new_index | same 'same|0|1' 'same|1|0' 'same|2|2'
    done
    compare | pick match_type | same similar similar exact
}

@test "a name that differs only in a hash or a line number is the same kernel" {
    cycle 1 20 9=__omp_offloading_fd00_1a2b3c_solve_l42 50=gemm | stats base.tsv
    cycle 1 20 9=__omp_offloading_fd00_4d5e6f_solve_l57 50=gemm | stats new.tsv
    compare | pick match_type | same exact exact
}

@test "nameless kernels are one group with what lay between the same neighbours" {
    cycle 1 20 400=gemm_f32 4="$ADD" 4="$POW" 9="$MEAN" 4="$MUL" 50=flash_fwd 900=gemm_f32 | stats base.tsv
    cycle 1 20 40=gemm_bf16 5=triton__0d1d 2=triton_ 50=flash_fwd 90=gemm_bf16 | stats new.tsv
    compare --facts | pick group match_type change_pct doubt | uniq | same \
        '1|replaced|-90.00|NA' '2|fused|-66.67|NA' '3|exact|0.00|NA' '4|replaced|-90.00|NA'
}

@test "guesses in a row get a doubt, a caveat and no verdict" {
    cycle 1 20 50=flash_fwd 40=gemm_a 80=gemm_b | stats base.tsv
    cycle 1 20 50=flash_fwd 50=triton__0d1d 99=triton__0d1d2d | stats new.tsv
    compare --facts 2>notes | pick verdict doubt base_index new_index | same \
        'same|NA|0|0' 'unsure|names|1|1' 'unsure|names|2|2'
    grep 'may pair unlike work.*\[pairing\]$' notes
}

@test "unlike cycles are left unpaired, with a caveat" {
    { layer 1; cycle 2 20 90=fft_radix 30=sort_keys; } | stats base.tsv
    { layer 1; cycle 2 20 70=adam 40=max_pool; } | stats new.tsv
    compare 2>notes | pick verdict | uniq | same same removed new
    grep 'found no sure partner.*\[pairing\]$' notes
}

@test "a GEMM and its split-K reduction are judged together where either changed" {
    cycle 1 20 5=rms_norm 8=gemm_a 2=splitKreduce_kernel 9=gelu | stats base.tsv
    cycle 1 20 5=rms_norm 5=gemm_b 9=splitKreduce_kernel 9=gelu | stats new.tsv
    compare | pick group verdict change_pct | uniq | same '1|same|0.00' '2|slower|40.00' '3|same|0.00'
}

@test "unfused attention meets an attention kernel at any speed, also one of unknown family" {
    cycle 1 20 5=layer_norm 400=gemm_a 450=gemm_a 900=softmax_warp_forward 500=gemm_a 150=gemm_a \
        5=layer_norm 550=gemm_a 9=gelu 560=gemm_a | stats base.tsv
    for name in flash_fwd acme_custom; do
        cycle 1 20 5=layer_norm 40=gemm_b 37=$name 15=gemm_b 5=layer_norm 55=gemm_b 9=gelu 56=gemm_b |
            stats new.tsv
        compare | pick match_type change_pct base_index | grep fused | same 'fused|-98.00|'{2..4}
    done
}

@test "a cycle is compared with loose launches, name by name" {
    cycle 1 20 5=rms_norm 10=gemm 60=flash_fwd 90=gemm | stats base.tsv
    cycle 0 20 5=rms_norm 10=gemm 90=flash_fwd 90=gemm | stats new.tsv
    compare | pick pair group match_type verdict change_pct base_index | same \
        '1|1|exact|same|0.00|0' '1|2|exact|same|0.00|'{1,3} '1|3|exact|slower|50.00|2'
}

@test "flat profiles of two vendors are pooled by family, in pair 0" {
    cycle 0 20 10=Cijk_Alik_Bljk_MT16x16 30=Cijk_Alik_Bljk_MT64x64 6=attn_fwd | stats base.tsv
    cycle 0 20 5=sm90_xmma_gemm 15=sm90_xmma_gemm 9=flash_fwd | stats new.tsv
    compare | pick pair group match_type change_pct | same \
        '0|1|replaced|-50.00' '0|1|replaced|-50.00' '0|2|replaced|50.00'
}

@test "two tables of one cycle are pair 1, however unlike" {
    cycle 1 9 4=softmax | stats base.tsv
    cycle 1 9 70=ncclDevKernel_AllReduce | stats new.tsv
    compare | pick pair match_type | same '1|removed' '1|new_only'
}

@test "--mode match pairs by name and signature, wherever they are" {
    cycle 1 20 1=a 2=b 3=c '4=d<1>' 50=gemm 9=gemm 6=e | stats base.tsv
    cycle 1 20 9=gemm 50=gemm '4=d<2>' 3=c 2=b 1=a 6=f | stats new.tsv
    compare --mode match | pick match_type base_index new_index | sort | same \
        'exact|0|5' 'exact|1|4' 'exact|2|3' 'exact|4|1' 'exact|5|0' \
        'new_only|NA|6' 'removed|6|NA' 'similar|3|2'
}

@test "a replayed graph gets the eager run's operators" {
    OP=each cycle 1 20 40=gemm 6="$SILU" 6="$MUL" 60=flash_fwd | stats base.tsv
    cycle 1 20 40=gemm 7=silu_and_mul 60=flash_fwd | stats new.tsv
    compare | pick new_op | grep -v NA | same op1 'op2 + op3' op4
}

@test "tables made with --by are compared key against key" {
    cycle 1 20 5=rms_norm 40=gemm 3=gelu | stats base.tsv --by family
    cycle 1 20 50=gemm 5=rms_norm 4=rope | stats new.tsv --by family
    compare | pick pair match_type verdict impact_us base_family new_family | sort | same \
        '0|exact|same|0.000|norm|norm' '0|exact|slower|200.000|gemm|gemm' \
        '0|new_only|new|80.000|NA|rope' '0|removed|removed|-60.000|activation|NA'
}

@test "a --by table is scaled by what nearly all its rows agree on, also where its rows mix kernels" {
    cycle 1 20 40=gemm_a 40=gemm_b 1=add_a 1=add_b | stats base.tsv --by family
    cycle 1 40 40=gemm_a 40=gemm_b 1=add_a 1=add_b 1=add_c | stats new.tsv --by family
    compare | pick base_family impact_us | same 'gemm|0.000' 'elementwise|20.000'
}

@test "tables with different keys are refused" {
    layer | stats base.tsv
    layer | stats new.tsv --by family
    run -2 --separate-stderr compare
    [ "$output" = "" ]
    said 'new.tsv: this table is by family, and base.tsv is by place; give cyclestats the same --by'
}

@test "impacts are at equal work: by steps, by repetitions, or by --scale" {
    summary base.tsv '20|10|0.1|2|1|gemm' '20|1|0.1|2|1|norm'
    summary new.tsv '60|12|0.1|4|1|gemm' '60|1|0.1|4|1|norm'
    compare | pick impact_us | same 160.000 10.000
    compare --scale 0.25 | pick impact_us | same -20.000 -5.000
    summary new.tsv '60|12|0.1|NA|1|gemm' '60|1|0.1|NA|1|norm'
    compare | pick impact_us | same 40.000 0.000
}

@test "impacts sum to the whole difference, where each alone would round down" {
    summary base.tsv '1|1|NA|1|1|'{a,b,c}
    summary new.tsv '1|1|NA|3|1|'{a,b,c}
    compare | pick impact_us | same -0.667 -0.666 -0.667
}

scale() {
    compare --facts "$@" | pick scale scale_basis scale_base_count scale_new_count | uniq
}

# passes PASSES LAYERS: a model with an embedding and a head, which are a cycle if they repeat.
passes() {
    cycle $(($1 > 1)) "$1" 2=embedding 90=head_gemm
    PARENT=$( (($1 > 1)) && echo 1 || echo NA) layer 2 $(($1 * $2))
}

@test "merged GEMMs are no evidence of less work" {
    cycle 1 20 5=rms_norm 10=gemm_a 10=gemm_a 10=gemm_a 9=flash_fwd 40=gemm_c | stats base.tsv
    cycle 1 20 5=rms_norm 27=gemm_b 9=flash_fwd 40=gemm_c | stats new.tsv
    scale 2>&1 | same '1|equal|NA|NA'
}

@test "unmarked passes are counted, whatever the depth of each side" {
    passes 10 32 | stats base.tsv
    for depth in 32 24; do
        passes 4 $depth | stats new.tsv
        scale 2>&1 | same '2.5|repetitions|10|4'
        passes 1 $depth | stats new.tsv
        scale 2>&1 | same '10|repetitions|10|1'
    done
    passes 10 24 | stats new.tsv
    scale 2>&1 | same '1|equal|NA|NA'
    scale --scale 0.1 | same '0.10000000000000001|option|NA|NA'
}

@test "a program's set-up does not hide the number of passes" {
    { passes 10 32; cycle 0 1 50=init_gemm 9=fill 3=gelu; } | stats base.tsv
    { passes 4 32; cycle 0 1 50=init_gemm 9=fill 3=gelu; } | stats new.tsv
    scale 2>&1 | same '2.5|repetitions|10|4'
}

@test "a longer loop between the same start and end is not scaled, and a caveat says so" {
    { cycle 1 100 9=stencil 4=dot 3=axpy; cycle 0 2 5=assemble 5=residual; } | stats base.tsv
    { cycle 1 200 9=stencil 4=dot 3=axpy; cycle 0 2 5=assemble 5=residual; } | stats new.tsv
    scale 2>notes | same '1|none|NA|NA'
    grep -e '--scale 0.5 \[scale\]$' notes
}

@test "one pass of a shallower model is not less recording, with cycles or without" {
    for by in cycle,index kernel_name; do
        passes 1 32 | stats base.tsv --by $by
        passes 1 24 | stats new.tsv --by $by
        scale 2>notes | same '1|none|NA|NA'
        grep 'another depth.*--scale 1.333 \[scale\]$' notes
    done
}

@test "one pass against one is not scaled, even where only the layers pair" {
    { cycle 0 1 90=head_gemm; layer 1 32; } | stats base.tsv
    { cycle 0 1 2=embedding; layer 1 16; } | stats new.tsv
    scale 2>notes | same '1|none|NA|NA'
    grep 'another depth' notes
}

@test "a part that alone ran more often is no evidence" {
    { layer 1 32; cycle 2 16 900=conv 50=batch_norm 20=relu; } | stats base.tsv
    { layer 1 32; cycle 2 4 900=conv 50=batch_norm 20=relu; } | stats new.tsv
    scale 2>notes | same '1|none|NA|NA'
    grep 'the others did not.*\[scale\]$' notes
}

@test "sixteen passes that became one batch are not scaled" {
    cycle 1 80 5=rms_norm 40=gemm 60=flash_fwd | stats base.tsv
    cycle 1 5 50=rms_norm 400=gemm 700=flash_fwd | stats new.tsv
    scale 2>notes | same '1|none|NA|NA'
    grep 'as after batching.*\[scale\]$' notes
}

@test "sides that share no name are scaled by their pairs" {
    cycle 1 20 5=rms_norm 40=Cijk_Alik_Bljk 60=attn_fwd 9=silu | stats base.tsv
    cycle 1 50 4=layer_norm 30=nvjet_tst 50=flash_fwd 8=gelu | stats new.tsv
    scale 2>&1 | same '0.40000000000000002|repetitions|20|50'
}

@test "launches of a whole graph are counted against the other side's passes, with a caveat" {
    passes 10 32 | stats base.tsv
    cycle 0 5 '4000=CUDA graph 1' | stats new.tsv
    scale 2>notes | same '2|repetitions|10|5'
    grep 'too few kernels pair.*\[scale\]$' notes
}

@test "steps that hold unequal work decide the scale, with a caveat" {
    summary base.tsv '20|10|0.1|2|1|'{gemm,norm}
    summary new.tsv '60|10|0.1|2|1|'{gemm,norm}
    scale 2>notes | same '1|steps|2|2'
    grep 'ran 3 times as often.*\[scale\]$' notes
}

@test "copies take no part in the scale, and pair only with copies" {
    table() { tsv 'cycle|index|count|avg_duration_us|kind|kernel_name' "$@"; }
    table '0|NA|20|10|kernel|gemm' '0|NA|3|900|memcpy|Memcpy HtoD' '0|NA|4|5|memcpy|Memcpy DtoD' >base.tsv
    table '0|NA|40|10|kernel|gemm' '0|NA|3|900|memcpy|Memcpy HtoD' '0|NA|8|5|kernel|memcpy_dtod' >new.tsv
    scale | same '0.5|repetitions|20|40'
    compare | pick match_type base_kind new_kind | sort | same 'exact|kernel|kernel' \
        'exact|memcpy|memcpy' 'new_only|NA|kernel' 'removed|memcpy|NA'
}

@test "further columns of either side pass through, and the facts stand before the names" {
    tsv 'cycle|index|count|avg_duration_us|module|kernel_name' '1|0|9|5|Block|gemm' >base.tsv
    tsv 'cycle|index|count|avg_duration_us|role|kernel_name' '1|0|9|5|mlp.up|gemm' >new.tsv
    compare | pick base_module new_module base_role new_role | same 'Block|NA|NA|mlp.up'
    compare --facts | sed -n 1p | grep $'new_role\tscale\t.*\tjudged_on\tdoubt\tbase_family\t'
}

# overlapped FILE DURATION EXPOSED [OWN]: one kernel's times for each of 100 launches.
overlapped() {
    tsv "cycle|index|count|avg_duration_us|trimmed_us|trimmed_se_us|exposed_us${4:+|own_total_us|own_trimmed_us|own_se_us}|kernel_name" \
        "1|0|100|$2|$2|0.05|${3}00${4:+|${4}00|$4|0.05}|gemm" >"$1"
}

@test "a kernel that starts early and waits is judged on its own time" {
    overlapped base.tsv 10 10 10
    overlapped new.tsv 55 10 10
    compare --facts | pick verdict change_pct typical_pct judged_on | same 'same|450.00|0.00|own_time'
    overlapped base.tsv 55 5 5
    compare --facts | pick verdict change_pct typical_pct judged_on | same 'slower|0.00|100.00|own_time'
    overlapped base.tsv 20 0 20
    overlapped new.tsv 60 0 60
    compare --facts | pick verdict judged_on | same 'slower|duration'
}

@test "without own times, exposed time stands in, but not for a kernel that is wholly hidden" {
    overlapped base.tsv 10 10
    overlapped new.tsv 55 10
    compare | pick verdict | same same
    overlapped base.tsv 53 8
    compare | pick verdict typical_pct | same 'slower|25.00'
    overlapped base.tsv 55 8
    compare | pick verdict | same unsure
    overlapped base.tsv 20 0
    overlapped new.tsv 60 0
    compare | pick verdict | same slower
}

@test "a verdict needs a change past the threshold, and one past the noise" {
    summary base.tsv '50|100|0.1|1|1|'{small,edge,real} '50|100|9|1|1|noisy' '2|100|NA|1|1|few'
    summary new.tsv '50|104|0.1|1|1|small' '50|105|0.1|1|1|edge' '50|94|0.1|1|1|real' \
        '50|110|9|1|1|noisy' '2|300|NA|1|1|few'
    compare | pick verdict | same same same faster unsure unsure
    compare --threshold 3 | pick verdict | same slower slower faster unsure unsure
    compare --alpha 0.5 | pick verdict | same same same faster slower unsure
}

@test "the p-value is Yuen's, as SciPy gives it, and a stalled launch does not hide the shift" {
    printf '0\tNA\tNA\tNA\tNA\t%s\tNA\tNA\tgemm\n' 1012.1 987.3 1034.7 995.9 1001.3 1023.1 979.7 \
        1008.9 2500.1 993.3 1016.7 1005.1 | stats base.tsv
    printf '0\tNA\tNA\tNA\tNA\t%s\tNA\tNA\tgemm\n' 1079.1 1123.3 1051.7 1094.9 1148.1 1066.3 \
        1102.7 1085.9 1037.1 | stats new.tsv
    compare | pick verdict change_pct typical_pct p_value | same 'slower|-3.73|7.87|0.000243'
}

@test "a clock of whole microseconds proves no change of one tick" {
    printf '0\tNA\tNA\tNA\tNA\t2\tNA\tNA\tgemm\n%.0s' {1..99} | stats base.tsv
    printf '0\tNA\tNA\tNA\tNA\t3\tNA\tNA\tgemm\n%.0s' {1..99} | stats new.tsv
    compare | pick verdict typical_pct | same 'unsure|50.00'
}

@test "with several runs on each side, the sample is the runs" {
    summary base.tsv '3000|100|1.5|3|3|gemm'
    summary new.tsv '3000|106|1.5|3|3|gemm'
    compare | pick verdict p_value | same 'slower|0.0474'
    summary new.tsv '3000|106|3|3|3|gemm'
    compare | pick verdict | same unsure
}

@test "a machine that was slow for one run of three is no regression, and a change in all is" {
    run_of() {
        gentrace --seed "$1" --layers 4 --steps 3 "${@:2}" | trace2seq | seqcycles | cyclestats >"$1.tsv"
    }
    for seed in 1 2 3; do run_of $seed; done
    run_of 4 --change rope=3
    run_of 5 --change rope=3
    run_of 6 --change rope=3 --change all=1.06
    cycalign 1.tsv 6.tsv | pick verdict base_family | grep 'slower|gemm'
    cycmerge --runs {1..3}.tsv >base.tsv
    cycmerge --runs {4..6}.tsv >new.tsv
    compare | pick verdict base_family | grep slower | same 'slower|rope'
}

@test "one run against several is taken to vary as they do" {
    summary base.tsv '5000|100|1.5|5|5|gemm'
    summary new.tsv '1000|106|0.01|1|1|gemm'
    run -0 --separate-stderr compare
    said 'new.tsv: one run against several'
    pick verdict <<<"$output" | same unsure
    summary new.tsv '1000|130|0.01|1|1|gemm'
    compare | pick verdict | same slower
}

@test "variants of one place in a merged table are alternatives" {
    tsv 'cycle|index|count|avg_duration_us|reps|kernel_name' '1|0|30|5|30|norm' \
        '1|1|20|40|30|gemm_a' '1|2|10|70|30|gemm_b' '1|3|30|60|30|attention' >base.tsv
    cycle 1 30 5=norm 50=gemm_a 60=attention | stats new.tsv
    compare | pick group change_pct | same '1|0.00' '2|0.00' '2|0.00' '3|0.00'
}

@test "the Go Uplifter's files pair on demangled names, keep theirs, and get Welch's test" {
    go() {
        printf '%s\n' 'index,kernel_name,avg_duration_us,min_duration_us,max_duration_us,stddev_us,count,pct_of_cycle' "$1"
    }
    go '0,_Z8rms_normPf.kd,10.000,9.013,11.007,1.000,10,100' >base.csv
    go '0,rms_norm(float*),12.000,9.013,15.001,2.000,20,100' >new.csv
    cycalign base.csv new.csv |
        pick pair match_type verdict p_value base_family base_short_name base_kernel_name |
        same '1|exact|slower|0.00106|norm|rms_norm|_Z8rms_normPf.kd'
}

@test "--rules gives a family and a short name, by which kernels then pair" {
    cycle 0 20 40=frobnicate_v1 | stats base.tsv
    cycle 0 20 20=Cijk_Alik_Bljk | stats new.tsv
    compare | pick match_type | same removed new_only
    printf '# ours\r\n\r\nGEMM  ^frob  my fast GEMM\r\n' >rules
    compare --rules rules | pick match_type base_family base_short_name |
        same 'replaced|gemm|my fast GEMM'
}

@test "a rule's pattern may stand in quotes, and a comment may follow it" {
    cycle 0 20 '40=my frob' | stats base.tsv
    printf 'gemm "my frob" # ours\n' >rules
    cycalign --rules rules base.tsv base.tsv | pick base_family base_short_name | same 'gemm|my frob'
}

@test "a bad rule is refused, with its line" {
    layer | stats base.tsv
    printf 'gemm ^ok\ngemm,^comma\n' >rules
    run -2 --separate-stderr cycalign --rules rules base.tsv base.tsv
    [ "$output" = "" ]
    said 'rules:2: a rule is a family (one word), a pattern'
    printf 'gemm frob(\n' >rules
    run -2 --separate-stderr cycalign --rules rules base.tsv base.tsv
    said 'rules:1: "frob(" is no regular expression'
}

@test "a family that is one letter from a built-in one gets a warning" {
    layer | stats base.tsv
    printf 'quantization\tmy cast\n' >rules
    run -0 --separate-stderr cycalign --rules rules base.tsv base.tsv
    said 'rules:1: warning: "quantization" is a new family; write "quantisation"'
}

@test "a table from the wrong step is refused, with the way out" {
    layer | stats base.tsv
    tsv 'duration_us|kernel_name' '1|gemm' >new.tsv
    run -2 --separate-stderr compare
    [ "$output" = "" ]
    said 'cyclestats'
}

@test "a missing file and an empty one are errors, and a header alone is nothing matched" {
    layer | stats base.tsv
    run -2 --separate-stderr compare
    said new.tsv
    : >new.tsv
    run -2 --separate-stderr compare
    [ "$output" = "" ]
    head -n 1 base.tsv >new.tsv
    run -1 --separate-stderr compare
    [ "$output" = "$(cycalign base.tsv base.tsv | sed -n 1p)" ]
}

@test "both tables cannot be standard input" {
    run -2 --separate-stderr cycalign - </dev/null
    said 'only one input can be standard input'
}

@test "a full disk is an error" {
    layer | stats base.tsv
    run -2 --separate-stderr bash -c 'cycalign base.tsv base.tsv >/dev/full'
    said 'No space left'
}

@test "planted changes in a synthetic model are found, and every kernel pairs across vendors" {
    gentrace --seed 1 | trace2seq | seqcycles | cyclestats >base.tsv
    gentrace --seed 2 --change attention=1.3 --fuse | trace2seq | seqcycles | cyclestats >new.tsv
    compare | pick match_type verdict base_family | grep -v same | same \
        'exact|slower|attention' 'fused|faster|activation' 'fused|faster|elementwise'
    gentrace --seed 3 --gpu amd | trace2seq | seqcycles | cyclestats >new.tsv
    compare | pick base_family new_family | awk -F '|' '$1 != $2 { exit 1 }'
}

@test "collectives of one kernel name pair by kind and size, and with a side that names none" {
    local header='cycle|index|count|avg_duration_us|collective|bytes|kernel_name'
    printf '%s\n' "$header" '0|NA|4|900|allreduce|8000000|ncclDevKernel_Generic' \
        '0|NA|4|100|allreduce|1000|ncclDevKernel_Generic' '0|NA|4|15|broadcast|64|ncclDevKernel_Generic' \
        '0|NA|4|50|allgather|64|ncclDevKernel_Generic' | tr '|' '\t' >base.tsv
    printf '%s\n' "$header" '0|NA|4|100|allreduce|8000000|ncclDevKernel_Generic' \
        '0|NA|4|900|allreduce|1000|ncclDevKernel_Generic' '0|NA|4|2000|broadcast|4096|ncclDevKernel_Generic' \
        '0|NA|4|50|alltoall|64|ncclDevKernel_Generic' | tr '|' '\t' >new.tsv
    cycalign --columns base_collective,new_collective,base_bytes,new_bytes base.tsv new.tsv |
        tail -n +2 | LC_ALL=C sort | tr '\t' '|' >pairs
    printf '%s\n' 'NA|alltoall|NA|64' 'allgather|NA|64|NA' 'allreduce|allreduce|1000|1000' \
        'allreduce|allreduce|8000000|8000000' 'broadcast|broadcast|64|4096' | diff - pairs
    printf '%s\n' "$header" '0|NA|16|266.25|NA|NA|ncclDevKernel_Generic' | tr '|' '\t' >plain.tsv
    [ "$(cycalign --columns group,change_pct base.tsv plain.tsv | tail -n +2 | sort -u)" = $'1\t0.00' ]
}

@test "convolutions without shapes that the sides cut differently get a caveat" {
    for reps in 48 42; do
        printf '%s\n' 'cycle|index|count|avg_duration_us|steps|kernel_name' "1|0|$reps|90|6|cudnn_conv_fprop" \
            "1|1|$reps|9|6|batch_norm_fwd" "1|2|$reps|5|6|relu" | tr '|' '\t' >$reps.tsv
    done
    run -0 --separate-stderr cycalign 48.tsv 42.tsv
    [[ ${stderr-} == *'may pair unlike blocks'*'[pairing]'* ]]
    run -0 --separate-stderr cycalign 48.tsv 48.tsv
    [ "${stderr-}" = "" ]
}

@test "a further kernel that the other run launches as often, but elsewhere, is a doubt" {
    local header='cycle|index|count|avg_duration_us|stddev_us|steps|kernel_name'
    local both=('1|0|4|5|0.1|4|relu' '1|3|4|50|1|4|flash_attn' '1|4|4|7|0.1|4|softmax')
    printf '%s\n' "$header" "${both[@]}" '1|1|4|30|0.1|4|sm80_gemm' \
        '0|NA|40|9|0.1|4|splitKreduce_kernel' | tr '|' '\t' >base.tsv
    for elsewhere in 36 40; do
        printf '%s\n' "$header" "${both[@]}" '1|1|4|60|0.1|4|sm80_gemm' '1|2|4|20|0.1|4|splitKreduce_kernel' \
            "0|NA|$elsewhere|9|0.1|4|splitKreduce_kernel" | tr '|' '\t' >new.tsv
        cycalign --facts --columns verdict,doubt,new_kernel_name base.tsv new.tsv >$elsewhere.tsv
    done
    grep -x $'unsure\torder\tsm80_gemm' 36.tsv
    grep -x $'slower\tNA\tsm80_gemm' 40.tsv
}
