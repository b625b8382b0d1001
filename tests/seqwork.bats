# seqwork. Each expected value is written as the arithmetic that gives it.
load common

HEADER='op|shapes|op_id|dtypes|args|duration_us|kernel_name'

# call OP SHAPES TYPES [VALUES [KERNEL]]: prints flops|bytes|precision of one call. TYPES and VALUES
# have a ";" between arguments. h is bfloat16, f float, l int64, s a scalar and L a list of them.
call() {
    local types args=NA
    types=$(sed -E 's/\bh\b/c10::BFloat16/g; s/\bf\b/float/g; s/\bl\b/long int/g; s/\bs\b/Scalar/g
        s/\bL\b/ScalarList/g; s/\bT\b/TensorList/g; s/\bf8\b/c10::Float8_e4m3fn/g; s/;/","/g' <<<"$3")
    [ -z "${4-}" ] || args="{\"inputs\":[\"${4//;/\",\"}\"]}"
    tsv "$HEADER" "$1|$2|0|[\"$types\"]|$args|1|${5-k}" | seqwork | pick flops bytes precision
}

@test "a product has 2MNK flops, and out= is its result, not a bias" {
    call aten::mm '[[3,5],[5,7]]' 'h;h' | same "$((2 * 3 * 5 * 7))|$((2 * (15 + 35 + 21)))|bf16"
    call aten::mm '[[3,5],[5,7],[3,7]]' 'h;h;h' | same '210|142|bf16'
    call aten::addmm '[[7],[3,5],[5,7],[],[]]' 'f;f;f;s;s' ';;;1;1' | same "$((210 + 21))|$((4 * 78))|f32"
    call aten::addmm '[[7],[3,5],[5,7],[],[]]' 'f;f;f;s;s' ';;;0;1' | same "210|$((4 * 71))|f32"
    call aten::bmm '[[4,3,5],[4,5,7]]' 'h;h' | same "$((4 * 210))|$((4 * 142))|bf16"
    call aten::linear '[[4,3,5],[7,5],[]]' 'h;h;' | same "840|$((2 * (60 + 35 + 84)))|bf16"
    call aten::mv '[[3,5],[5]]' 'f;f' | same "30|$((4 * 23))|f32"
}

@test "a float product whose kernel says so runs as TF32" {
    call aten::mm '[[3,5],[5,7]]' 'f;f' '' sm90_xmma_gemm_f32f32_tf32f32_f32 | same '210|284|tf32'
    call aten::mm '[[3,5],[5,7]]' 'f;f' '' ampere_sgemm_32x32 | same '210|284|f32'
}

@test "scaled, packed and grouped products" {
    call aten::_scaled_mm '[[3,5],[5,7],[],[],[],[],[],[]]' 'f8;f8;f;f;;;s;s' ';;;;;;15;True' |
        same "210|$((15 + 35 + 8 + 2 * 21))|f8"
    call _C::cutlass_scaled_fp4_mm '[[3,7],[3,8],[7,8],[3],[7],[]]' 'h;unsigned char;unsigned char;f8;f8;f' |
        same "$((2 * 3 * 16 * 7))|$((42 + 24 + 56 + 10))|f4"
    call _C::awq_gemm '[[3,128],[128,8],[1,64],[1,8],[]]' 'h;int;h;int;s' |
        same "$((2 * 3 * 128 * 64))|$((768 + 4096 + 128 + 32 + 384))|bf16"
    call aten::_grouped_mm '[[8,5],[2,5,7],[2],[],[]]' 'h;h;int;;' |
        same "$((2 * 8 * 5 * 7))|$((2 * (40 + 70 + 56)))|bf16"
    call aten::_grouped_mm '[[5,8],[8,7],[2],[],[]]' 'h;h;int;;' | same "560|$((2 * (40 + 56 + 2 * 35)))|bf16"
    call aten::_grouped_mm '[[2,5],[64,5,7],[64],[],[]]' 'h;h;int;;' | same '140|NA|bf16'
    call tex_ts::te_gemm_ts '[[7,5],[],[],[],[],[3,5],[],[],[],[],[3,7]]' \
        'unsigned char;;;;;unsigned char;;;;;h' | same "210|$((35 + 15 + 42))|f8"
}

@test "a convolution takes its stride and padding in each library's order" {
    local shapes='[2,4,9,9],[6,2,3,3]' outputs=$((2 * 6 * 5 * 5))
    local wanted="$((2 * outputs * 2 * 9))|$((2 * (648 + 108 + outputs)))|bf16"
    call aten::cudnn_convolution "[$shapes,[],[],[],[]]" 'h;h;L;L;L;s' ';;[1, 1];[2, 2];[1, 1];2' | same "$wanted"
    call aten::miopen_convolution "[$shapes,[],[],[],[],[]]" 'h;h;;L;L;L;s' ';;;[1, 1];[2, 2];[1, 1];2' |
        same "$wanted"
    call aten::convolution "[$shapes,[],[],[],[],[],[],[]]" 'h;h;;L;L;L;s;L;s' \
        ';;;[2, 2];[1, 1];[1, 1];False;[0, 0];2' | same "$wanted"
    call aten::cudnn_convolution "[$shapes,[],[],[],[]]" 'h;h;GenericList;GenericList;GenericList;Int' |
        same 'NA|NA|NA'
}

@test "a transposed convolution, and gradients by the output mask" {
    call aten::cudnn_convolution_transpose '[[1,4,8,8],[4,3,2,2],[],[],[],[],[]]' 'f;f;L;L;L;L;s' \
        ';;[0, 0];[0, 0];[2, 2];[1, 1];1' | same "$((2 * 256 * 12))|$((4 * (256 + 48 + 3 * 256)))|f32"
    local shapes='[[2,6,5,5],[2,4,5,5],[6,4,3,3],[],[],[],[],[],[],[],[]]' types='f;f;f;L;L;L;L;s;L;s;L'
    local values=';;;[0];[1, 1];[1, 1];[1, 1];False;[0, 0];1' pass=$((2 * 300 * 36))
    call aten::convolution_backward "$shapes" "$types" "$values;[True, True, False]" |
        same "$((2 * pass))|$((4 * (300 + 2 * 416)))|f32"
    call aten::convolution_backward "$shapes" "$types" "$values;[False, True, False]" |
        same "$pass|$((4 * (300 + 416)))|f32"
}

# flash Q KV CAUSAL [LEFT]
flash() {
    call aten::_flash_attention_forward "[$1,$2,$2,[],[],[],[],[],[],[],[],[],[]]" 'h;h;h;;;s;s;s;s;s;s;s;s' \
        ";;;;;0;0;0.;$3;False;0.1;${4--1};-1"
}

@test "attention has its operator's layout, and half the flops if it is causal" {
    local full=$((4 * 2 * 6 * 10 * 10 * 8)) bytes=$((2 * (2 * 960 + 2 * 320)))
    flash '[2,10,6,8]' '[2,10,2,8]' False | same "$full|$bytes|bf16"
    flash '[2,10,6,8]' '[2,10,2,8]' True | same "$((full / 2))|$bytes|bf16"
    call aten::_scaled_dot_product_flash_attention '[[2,6,10,8],[2,2,10,8],[2,2,10,8],[],[]]' 'h;h;h;s;s' \
        ';;;0.;True' | same "$((full / 2))|$bytes|bf16"
    call flash_attn::_flash_attn_backward '[[2,10,6,8],[2,10,6,8],[2,10,2,8],[2,10,2,8],[],[],[],[],[],[],[],[]]' \
        'h;h;h;h;;;;;;s;s;s' ';;;;;;;;;0.;0.1;False' | same "$((full * 5 / 2))|$((2 * bytes))|bf16"
    call aten::_efficient_attention_forward '[[2,10,6,8],[2,10,2,8],[2,10,2,8],[],[],[],[],[],[],[],[],[],[]]' \
        'h;h;h;;;;;s;s;s;;;' ';;;;;;;0.;0;True;;;' | same "$full|$bytes|bf16"
    flash '[2,10,6,8]' '[2,10,2,8]' '' | same "NA|$bytes|bf16"
}

@test "a causal mask keeps the keys before the first query, and a window cuts them off" {
    flash '[1,4,1,8]' '[1,10,1,8]' True | cut -d '|' -f 1 | same $((4 * 8 * (4 * 6 + 4 * 4 / 2)))
    flash '[1,10,1,8]' '[1,10,1,8]' True 2 | cut -d '|' -f 1 | same $((4 * 8 * (50 - 8 * 8 / 2)))
}

@test "packed sequences have flops only if their lengths can be told, and a paged cache has no work" {
    local op=flash_attn::_flash_attn_varlen_forward qkv='[20,2,8],[20,2,8],[20,2,8]'
    local types='h;h;h;int;int;s;s;s;s;s'
    call $op "[$qkv,[3],[3],[],[],[],[],[]]" "$types" ';;;;;10;10;0.;0.1;False' |
        same "$((4 * 2 * 2 * 100 * 8))|2560|bf16"
    call $op "[$qkv,[3],[3],[],[],[],[],[]]" "$types" ';;;;;15;15;0.;0.1;False' | same 'NA|2560|bf16'
    call $op "[$qkv,[3],[3],[],[],[],[],[],[],[],[],[],[],[2,4]]" "$types;;;;;;int" ';;;;;10;10;0.;0.1;False;;;;;;' |
        same 'NA|NA|NA'
    call vllm::unified_attention_with_output "[$qkv]" 'h;h;h' | same 'NA|NA|NA'
}

@test "pointwise operators broadcast and promote as PyTorch does" {
    call aten::add '[[4,1],[5],[]]' 'h;f;s' | same "20|$((8 + 20 + 80))|none"
    call aten::add_ '[[4,5],[5],[]]' 'h;f;s' | same "20|$((40 + 20 + 40))|none"
    call aten::mul '[[100],[]]' 'h;double' | same "100|$((200 + 8 + 200))|none"
    call aten::mul '[[100],[]]' 'l;double' | same "100|$((800 + 8 + 400))|none"
    call aten::div '[[100],[100]]' 'l;l' | same "100|$((1600 + 400))|none"
    call aten::div '[[100],[100],[]]' 'l;l;' | same '100|2400|none'
    call aten::eq '[[100],[]]' 'f;s' | same '100|500|none'
    call aten::where '[[100],[100],[100]]' 'bool;h;h' | same '100|700|none'
    call aten::abs '[[100],[0]]' 'f;f' | same '100|800|none'
    call aten::_softmax '[[100],[],[]]' 'c10::Half;s;s' ';-1;True' | same '100|600|none'
}

@test "reductions write what is left of their input" {
    call aten::sum '[[3,4,5],[],[],[]]' 'h;L;s;' ';[0, -1];True;' | same "60|$((120 + 8))|none"
    call aten::sum '[[3,4,5],[]]' 'bool;' | same "60|$((60 + 8))|none"
    call aten::mean '[[3,4,5],[],[],[]]' 'h;L;s;s' ';[1];False;6' | same "60|$((120 + 4 * 15))|none"
    call aten::max '[[3,4,5],[],[]]' 'f;s;s' ';1;False' | same "60|$((240 + 12 * 15))|none"
    call aten::sum '[[3,4,5],[],[],[]]' 'f;GenericList;Bool;' | same '60|NA|none'
    call aten::sum '[[3,4,5],[],[],[]]' 'f;;s;' | same '60|NA|none'
    call aten::topk '[[3,10],[],[]]' 'f;s;s' ';2;-1' | same "30|$((120 + 12 * 6))|none"
    call aten::max_pool2d_with_indices '[[1,2,8,8],[],[],[],[],[]]' 'f;L;L;L;L;s' \
        ';[3, 3];[2, 2];[1, 1];[1, 1];False' | same "128|$((512 + 12 * 32))|none"
    call aten::upsample_nearest2d '[[1,2,4,4],[]]' 'f;L' ';[8, 8]' | same "128|$((4 * 160))|none"
}

@test "a table that is indexed counts only for what is touched" {
    call aten::index_select '[[30000,16],[],[5]]' 'h;s;l' ';0;' | same "0|$((40 + 2 * 160))|none"
    call aten::gather '[[30000,16],[],[5,16]]' 'h;s;l' | same "0|$((640 + 2 * 160))|none"
    call _C_cache_ops::reshape_and_cache_flash '[[5,16],[5,16],[90000,16],[90000,16],[5]]' \
        'h;h;unsigned char;unsigned char;l' | same "0|$((320 + 160 + 40))|none"
    call triton_poi_fused_embedding_0 '[[5],[30000,16],[5,16],[]]' 'l;h;h;s' ';;;80' |
        same "NA|$((40 + 2 * 160))|none"
}

@test "outputs that are arguments count once, and those that are changed in place twice" {
    call _C::rms_norm '[[4,8],[4,8],[8],[]]' 'h;h;h;s' | same "32|$((2 * 72))|none"
    call _C::fused_add_rms_norm '[[4,8],[4,8],[8],[]]' 'h;h;h;s' | same "32|$((2 * 136))|none"
    call triton_red_fused_mean_0 '[[4,8],[4],[],[]]' 'h;f;s;s' | same 'NA|80|none'
}

@test "a list of tensors takes its type from the kernel's name" {
    call aten::cat '[[[2,3],[4,3]],[]]' 'T;s' '' 'CatArrayBatchedCopy<at::OpaqueType<2u>, int, 3>' | same '0|72|none'
    call aten::cat '[[[2,3],[4,3]],[]]' 'T;s' '' 'CatArrayBatchedCopy_contig<long, int, 3>' | same '0|288|none'
    call aten::_foreach_add_ '[[[2],[4]],[[2],[4]],[]]' 'T;T;s' '' 'apply<Meta<2>, AlphaFunctor<float, 2>' |
        same '6|72|none'
    call aten::cat '[[[2,3],[4,3]],[]]' 'T;s' | same 'NA|NA|NA'
    call aten::cat '[[],[]]' 'T;s' '' 'CatArrayBatchedCopy<float, int, 3>' | same 'NA|NA|NA'
}

@test "a source with a stride of 0 is read once" {
    tsv "$HEADER" 'aten::copy_|[[4,8],[4,8]]|0|["float","float"]|{"strides":[[8,1],[0,1]]}|1|k' | seqwork |
        pick bytes | same $((128 + 32))
}

@test "a collective has one name, its larger buffer and its group" {
    local facts='"in_elements":10,"out_elements":80,"dtype":"BFloat16","group_size":8'
    tsv "$HEADER" "NA|NA|NA|NA|{\"collective\":\"_allgather_base\",$facts}|1|k" \
        'NA|NA|NA|NA|{"collective":"barrier"}|1|k' \
        'c10d::_reduce_scatter_base_|[[5],[20]]|0|["float","float"]|NA|1|k' | seqwork |
        pick bytes precision collective group_size | same '160|NA|allgather|8' 'NA|NA|barrier|NA' '80|NA|reducescatter|4'
}

@test "the longest kernel of a call has its work, wherever its rows lie" {
    local mm='aten::mm|[[3,5],[5,7]]' types='["float","float"]|NA'
    tsv "trace|$HEADER" "0|$mm|4|$types|1|a" '0|new::op|[[1]]|5|["float"]|NA|9|b' "1|$mm|4|$types|1|c" \
        "0|$mm|4|$types|7|d" "0|$mm|4|$types|7|e" '0|new::op|[[1]]|5|["float"]|NA|1|f' | seqwork |
        pick flops bytes kernel_name | same '0|0|a' 'NA|NA|b' '210|284|c' '210|284|d' '0|0|e' 'NA|NA|f'
}

@test "copies have their own bytes, and take none from a kernel" {
    local mm='aten::mm|[[3,5],[5,7]]|0|["float","float"]'
    tsv "kind|$HEADER" "memset|$mm|{\"bytes\":4}|9|Memset (Device)" "kernel|$mm|NA|1|gemm" \
        "memcpy|$mm|{\"bytes\":50,\"direction\":\"DtoD\"}|9|Memcpy DtoD" \
        "memcpy|$mm|{\"bytes\":50,\"direction\":\"HtoD\"}|9|Memcpy HtoD" | seqwork |
        pick bytes precision | same '4|none' '284|f32' '100|none' '50|NA'
    tsv "kind|$HEADER" "memset|$mm|{\"bytes\":4}|9|FillBuffer" | seqwork | pick precision | same none
}

@test "malformed shapes and arguments are NA" {
    local shapes
    for shapes in '[[3,5],[6,7]]' '[[3,-5],[-5,7]]' '[[3,5.5],[5.5,7]]' '[[3,5],[5,7]' '[[3,5]]' '[3,5]' '{}' \
        '[["3",5],[5,7]]' '[[9000000000000000000,5],[5,9000000000000000000]]' '[[99999999999999999999,5],[5,7]]'; do
        call aten::mm "$shapes" 'f;f' | same 'NA|NA|NA'
    done
    call aten::mm '[[3,5],[5,7]]' 'novel;novel' | same '210|NA|NA'
    call aten::add '[[3],[4],[]]' 'f;f;s' | same 'NA|NA|NA'
    call aten::cudnn_convolution '[[1,1,4],[1,1,2],[],[],[]]' 'f;f;L;L;L' ';;[0];[0];[1]' | same 'NA|NA|NA'
    call aten::sum '[[3,4],[],[],[]]' 'f;L;s;' ';[2];False;' | same '12|NA|none'
}

@test "rows pass unchanged, and a second pass changes nothing" {
    gentrace | trace2seq --ops | awk -F '\t' -v OFS='\t' '{ $1 = $1 OFS (NR > 1 ? NR : "op_id"); print }' >in.tsv
    seqwork in.tsv >once.tsv
    cut -f 1-15,21 once.tsv | cmp - in.tsv
    seqwork once.tsv | cmp - once.tsv
    seqcycles once.tsv | seqwork | sed -n 1p | grep -c 'group_size.kernel_name$' | same 1
}

@test "input without the columns of --args gives NA and one hint" {
    gentrace | trace2seq --ops >in.tsv
    run -0 --separate-stderr seqwork in.tsv
    pick flops bytes <<<"$output" | sort -u | same 'NA|NA'
    same 'seqwork: in.tsv: no column op_id, so flops and bytes are NA; make the table with trace2seq --args' \
        <<<"${stderr-}"
}

@test "no rows is a header and status 1, and a bad row is an error without output" {
    run -1 --separate-stderr seqwork < <(tsv "$HEADER")
    [[ $output == op*kernel_name ]]
    run -2 --separate-stderr seqwork < <(tsv "$HEADER" 'aten::mm|NA|first|NA|NA|1|k')
    [ "$output" = "" ]
    said 'stdin:2: op_id is "first"'
}

@test "times that a spreadsheet wrote with commas come out as ours" {
    printf 'duration_us;gap_us;kernel_name\n1,5;0,25;a\n' | seqwork 2>/dev/null |
        pick duration_us gap_us | same '1.500|0.250'
}

@test "optional columns whose names were retyped as words are still found" {
    gentrace --steps 3 --layers 4 --types | trace2seq --args --waits | seqwork >plain.tsv
    sed '1{s/_/ /g; s/\b./\u&/g}' plain.tsv | seqwork | cyclestats >words.tsv
    cyclestats plain.tsv | cmp - words.tsv
}
