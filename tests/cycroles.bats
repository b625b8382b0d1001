load common

# A layer is written as words, KERNEL[:MICROSECONDS][=ROLE][@MODULE]; no role means NA. A "/" starts
# the next cycle, and "/0" cycle 0.
table_of() {
    grep -o '[^[:space:]]\+' <<<"$*" | awk -v OFS='\t' '
        BEGIN { print "cycle", "index", "count", "avg_duration_us", "parent", "module", "want", "kernel_name"; cycle = 1 }
        /^\// { cycle = $0 == "/0" ? 0 : cycle + 1; place = 0; next }
        {
            module = sub(/@/, " ") ? $2 : "NA"
            gsub(/>/, " > ", module)
            role = split($1, halves, "=") > 1 ? halves[2] : "NA"
            us = split(halves[1], kernel, ":") > 1 ? kernel[2] : 10
            print cycle, cycle ? place++ : "NA", cycle ? 24 : 1, us, "NA", module, role, kernel[1]
        }'
}

# cells COLUMN...: those columns of the table on standard input, without the header.
cells() {
    awk -F '\t' -v names="$*" '
        NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; count = split(names, name, " "); next }
        { for (i = 1; i <= count; i++) printf "%s%s", $at[name[i]], i < count ? " " : "\n" }'
}

has_roles() {
    table_of "$@" >table.tsv
    diff <(cells cycle index kernel_name want <table.tsv | sort) \
        <(cycroles table.tsv | cells cycle index kernel_name role | sort)
}

layer_of() {
    table_of "$@" | cycroles | cells layer | uniq
}

# The roles hold wherever the cycle opens, and in a cycle of two layers.
has_roles_in_any_cut() {
    local words cuts=() at
    read -r -d '' -a words <<<"$*" || true
    for at in "${!words[@]}"; do
        cuts+=("${words[@]:at}" "${words[@]:0:at}" /)
    done
    has_roles "${cuts[@]}" "${words[@]}" "${words[@]}"
}

NORM=rms_norm=norm
ATTENTION="$NORM gemm_a:30=attn.qkv rotary=attn.rope reshape_and_cache=attn.cache
    flash_fwd=attn.core gemm_b:20=attn.out"
MLP="$NORM gemm_c:80=mlp.up act_and_mul=mlp.act gemm_d:40=mlp.down"
MIXER="$NORM gemm_e:50=mixer.in causal_conv1d=mixer.core selective_scan=mixer.core gemm_f=mixer.out"
ROUTING="gemm_r:3=moe.router topk_softmax=moe.router moe_align=moe.dispatch"
EXPERTS="fused_moe:90=moe.up silu=moe.up.act fused_moe:45=moe.down moe_sum=moe.combine"

@test "a decoder layer is named wherever its cycle opens" {
    has_roles_in_any_cut "$ATTENTION $MLP"
    [ "$(layer_of "$ATTENTION $MLP")" = "decoder layer" ]
    [ "$(layer_of "$ATTENTION $MLP $ATTENTION $MLP")" = "2 decoder layers" ]
}

@test "one kernel fills every projection of an eager layer" {
    local norm="pow=norm mean=norm add=norm rsqrt=norm mul=norm copy=norm mul=norm"
    local rope="mul=attn.rope neg=attn.rope cat=attn.rope mul=attn.rope add=attn.rope"
    has_roles_in_any_cut "$norm gemm=attn.qkv gemm=attn.qkv gemm=attn.qkv $rope $rope
        gemm=attn.core mul=attn.core softmax=attn.core gemm=attn.core copy gemm=attn.out add=residual
        $norm gemm=mlp.up silu=mlp.act gemm=mlp.up mul=mlp.act gemm=mlp.down add=residual"
}

@test "norms may follow the blocks, and a bias is no residual" {
    has_roles_in_any_cut "gemm=attn.qkv add flash_fwd=attn.core gemm=attn.out add add=residual $NORM
        gemm=mlp.up add gelu=mlp.act gemm=mlp.down add add=residual $NORM"
}

@test "helpers have the role of their GEMM" {
    has_roles_in_any_cut "$ATTENTION splitKreduce=attn.out all_reduce=comm $NORM quantize=mlp.up
        gemm_c=mlp.up gemm_c=mlp.up silu=mlp.act quantize=mlp.down gemm_c=mlp.down"
}

@test "an activation may be fused away, and Inductor's loops may have no names" {
    has_roles_in_any_cut "$ATTENTION $NORM gemm_c:80=mlp.up gemm_d:40=mlp.down"
    has_roles_in_any_cut "triton_red_fused_0 gemm=attn.qkv triton_poi_fused_1 flash_fwd=attn.core
        gemm=attn.out triton_red_fused_2 gemm:80=mlp.up triton_poi_fused_mul_silu_3=mlp.act gemm:40=mlp.down"
}

@test "norms between the projections, latent attention and cross-attention" {
    has_roles_in_any_cut "$NORM gemm_q:40=attn.qkv $NORM gemm_k=attn.qkv $NORM gemm_k=attn.qkv
        flash_fwd=attn.core gemm_b=attn.out add=residual $MLP"
    has_roles_in_any_cut "$NORM gemm_a=attn.qkv $NORM gemm_q=attn.qkv bmm=attn.qkv flash_mla=attn.core
        bmm=attn.out gemm_b=attn.out $MLP"
    has_roles_in_any_cut "$ATTENTION $NORM gemm_q=attn.qkv gemm_k=attn.qkv gemm_k=attn.qkv
        flash_fwd=attn.core gemm_b=attn.out $MLP"
}

@test "experts, with a shared one before, between or after" {
    local shared="gemm_s=mlp.up silu=mlp.act gemm_t=mlp.down"
    has_roles_in_any_cut "$ATTENTION $NORM $ROUTING $EXPERTS"
    has_roles_in_any_cut "$ATTENTION $NORM $shared $ROUTING $EXPERTS"
    has_roles_in_any_cut "$ATTENTION $NORM gemm_r:3=moe.router $shared grouped_topk=moe.router $EXPERTS"
    has_roles_in_any_cut "$ATTENTION $NORM $ROUTING $EXPERTS $shared"
    has_roles_in_any_cut "$ATTENTION $NORM $ROUTING fmoe=moe.up.and_down"
    has_roles_in_any_cut "$ATTENTION $NORM $ROUTING deep_ep_dispatch=moe.dispatch gemm_x=moe.up
        silu=moe.up.act gemm_y=moe.down deep_ep_combine=moe.combine"
    [ "$(layer_of "$ATTENTION $NORM $shared $ROUTING $EXPERTS")" = "MoE layer" ]
    [ "$(layer_of "$ATTENTION $NORM $ROUTING fmoe $ATTENTION $NORM $ROUTING fmoe")" = "2 MoE layers" ]
}

@test "recurrent layers, alone and in a hybrid stack" {
    has_roles_in_any_cut "$MIXER"
    has_roles_in_any_cut "$NORM gemm_e=mixer.in ssm_conv=mixer.core $NORM gemm_g=mixer.in
        gated_delta_net=mixer.core $NORM gemm_z=mixer.in silu gemm_f=mixer.out $MLP"
    has_roles_in_any_cut "$MIXER $MLP $ATTENTION $MLP"
    [ "$(layer_of "$MIXER $MLP $MIXER $MLP $ATTENTION $MLP")" = "3 layers: 2 recurrent, 1 attention" ]
}

@test "the backward pass, fused and unfused" {
    local norm=layer_norm_backward=norm.backward
    local down=gemm=mlp.down.backward up=gemm=mlp.up.backward out=gemm=attn.out.backward
    local core=gemm=attn.core.backward qkv=gemm=attn.qkv.backward
    local fused="$down $down gelu_backward=mlp.act.backward $up $up $norm $out $out
        flash_bwd=attn.core.backward $qkv $qkv $norm"
    has_roles_in_any_cut "$fused"
    has_roles_in_any_cut "$down $down mul=mlp.act.backward $up $up silu_backward=mlp.act.backward $up $up
        $norm $out $out $core $core softmax_backward=attn.core.backward $core $core $qkv $qkv $norm"
    [ "$(layer_of "$fused")" = "transformer layer, backward" ]
}

@test "the backward pass, where names do not say so" {
    local down=gemm_d=mlp.down.backward up=gemm_u=mlp.up.backward out=gemm_o=attn.out.backward
    local attention="$out $out flash_bwd=attn.core.backward gemm=attn.qkv.backward gemm=attn.qkv.backward"
    local loop=triton_red_fused_add_div_mul_pow_sum_1 primitives="mul sum mul pow mul div add"
    has_roles_in_any_cut "$down $down triton_poi_fused_fill_mul_sigmoid_silu_0=mlp.act.backward
        $up $up $up $up $loop $attention $loop"
    has_roles_in_any_cut "$down $down mul=mlp.act.backward $up $up silu_backward=mlp.act.backward
        $up $up $primitives $attention $primitives"
}

@test "a layer that is computed again before its backward pass" {
    local down=gemm=mlp.down.backward up=gemm=mlp.up.backward out=gemm=attn.out.backward
    local norm=rms_norm_backward=norm.backward
    local layer="$ATTENTION $MLP $down $down silu_backward=mlp.act.backward $up $up $norm $out $out
        flash_bwd=attn.core.backward gemm=attn.qkv.backward gemm=attn.qkv.backward $norm"
    has_roles_in_any_cut "$layer"
    [ "$(layer_of "$layer")" = "decoder layer, forward and backward" ]
}

@test "sparse attention, and experts that run one by one" {
    local expert="gemm_e=moe.up silu=moe.up.act gemm_e=moe.up mul gemm_f=moe.down"
    has_roles_in_any_cut "$NORM gemm_a=attn.qkv mqa_logits=attn.core topk=attn.core bmm=attn.qkv
        flash_mla=attn.core gemm_b=attn.out $MLP"
    has_roles_in_any_cut "$ATTENTION $NORM gemm_r=moe.router softmax topk=moe.router $expert $expert"
}

@test "a step has its head, and sampling or a loss and an optimizer" {
    has_roles "$ATTENTION $MLP / embedding=embed $NORM gemm_v:900=head div=sample softmax=sample
        argmax=sample copy"
    has_roles "embedding=embed $NORM gemm_v=head softmax=loss nll_loss=loss
        nll_loss_backward=loss.backward softmax_backward=loss.backward gemm_v=head.backward
        gemm_w=head.backward layer_norm_backward=norm.backward adagrad=optimizer"
    [ "$(layer_of "$NORM gemm_v softmax argmax")" = step ]
}

@test "a softmax's gradient between GEMMs is no loss" {
    has_roles "embedding=embed $NORM gemm_v softmax_backward gemm_v gemm_w
        layer_norm_backward=norm.backward adagrad=optimizer"
}

@test "cycle 0 has the head, and what a cut left of a layer" {
    has_roles "$ATTENTION $MLP /0 gemm_v:500=head gemm_a:31=attn.qkv gemm_b:300 argmax=sample gather"
}

@test "a small GEMM outside an encoder's layers is no head" {
    has_roles "$NORM gemm=attn.qkv flash_fwd=attn.core gemm=attn.out $MLP /0 gemm_v:12"
}

@test "what the grammar cannot explain stays unnamed" {
    has_roles_in_any_cut "gemm_a relu gemm_b relu gemm_c relu"
    has_roles_in_any_cut "gemm bn_fw=norm relu conv bn_fw=norm relu gemm bn_fw=norm gemm gemm add"
    has_roles_in_any_cut "$ATTENTION $NORM gemm_m:45 gemm_c:80=mlp.up gelu=mlp.act gemm_d=mlp.down"
}

@test "a long series of GEMMs is no projection" {
    has_roles "$NORM $(yes gemm | head -n 12) flash_fwd=attn.core gemm"
}

@test "an unknown kernel can be the attention, between RoPE and a projection" {
    has_roles_in_any_cut "${ATTENTION/flash_fwd/mine:2} $MLP"
}

@test "a solver's kernels get no role" {
    has_roles "gemm vector_norm gemm axpy ncclAllReduce trsm spmv"
    [ "$(layer_of "gemm vector_norm ncclAllReduce")" = NA ]
}

@test "modules overrule the order, and name the layer" {
    local in=@Net_0\>Block_3
    has_roles "$NORM gemm_c@Attention_0 silu@Attention_0 gemm_d@Attention_0"
    has_roles "$ATTENTION $MLP /0 gather=embed@Model\>Embedding_0 gemm_v:1=head@LogitsProcessor_0"
    [ "$(layer_of "$NORM$in>Norm_1 gemm$in>MLP_0 gelu gemm$in>MLP_0")" = Block ]
    [ "$(layer_of "$NORM@Net_0 gemm@Net_0 gelu@Net_0 gemm@Net_0")" = "MLP block" ]
}

@test "a family of the user's rules counts" {
    tsv 'cycle|rep|index|duration_us|kernel_name' '1|1|0|1|rms_norm' '1|1|1|1|gemm' '1|1|2|1|mine' \
        '1|1|3|1|gemm' >launches.tsv
    echo 'attention ^mine' >rules
    [ "$(cyclestats --rules rules launches.tsv | cycroles | cells role | xargs)" = "norm attn.qkv attn.core attn.out" ]
}

@test "a user's family also overrules a name that passes for a helper or a norm" {
    tsv 'cycle|rep|index|duration_us|kernel_name' '1|1|0|1|rms_norm' '1|1|1|1|gemm' \
        '1|1|2|1|splitKreduce_kernel' '1|1|3|1|gemm' '0|NA|NA|1|residual_norm' >launches.tsv
    printf '%s\n' 'attention ^splitK' 'physics ^residual' >rules
    [ "$(cyclestats --rules rules launches.tsv | cycroles | cells role | xargs)" = "norm attn.qkv attn.core attn.out NA" ]
}

@test "the other columns stay, and a second pass changes nothing" {
    gentrace | trace2seq | seqcycles | cyclestats >plain.tsv
    cycroles plain.tsv >roles.tsv
    [ "$(head -n 1 roles.tsv | cut -f 27-29 | xargs)" = "layer role family" ]
    cut -f 1-26,29- roles.tsv | cmp - plain.tsv
    cycroles roles.tsv | cmp - roles.tsv
    cells role <roles.tsv | grep -c attn.core
}

@test "rows of copies are passed over" {
    tsv 'cycle|index|count|avg_duration_us|kind|kernel_name' '1|0|9|1|kernel|rms_norm' \
        '1|1|9|1|kernel|gemm' '1|2|9|1|kernel|gelu' '1|3|9|1|memcpy|Memcpy' '1|4|9|1|kernel|gemm' >table.tsv
    [ "$(cycroles table.tsv | cells role | xargs)" = "norm mlp.up mlp.act NA mlp.down" ]
    [ "$(cycroles table.tsv | cells layer | uniq)" = "MLP block" ]
}

@test "a table by other keys gets NA" {
    gentrace | trace2seq | cyclestats --by family | cycroles >table.tsv
    [ "$(cells layer role <table.tsv | uniq)" = "NA NA" ]
}

@test "no rows is a negative answer, and launches are refused" {
    run -1 --separate-stderr cycroles <(tsv 'cycle|index|count|avg_duration_us|kernel_name')
    [[ $output == cycle*role*kernel_name ]]
    run -2 --separate-stderr cycroles <(gentrace | trace2seq)
    [ "$output" = "" ]
    [[ ${stderr-} == *cyclestats* ]]
}
