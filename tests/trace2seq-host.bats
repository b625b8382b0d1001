# What trace2seq learns from the host: arguments, sites, waits and captured graphs.
load common
load chrome

# op NAME TS DUR [ARGS] [TID]
op() {
    event cpu_op "$1" 90 "${5:-90}" "$2" "$3" "${4-}"
}

# frame TEXT TS DUR [TID]
frame() {
    event python_function "$1" 90 "${4:-90}" "$2" "$3"
}

# runtime NAME TS DUR [ARGS]: a call that launches nothing.
runtime() {
    event cuda_runtime "$1" 90 90 "$2" "$3" "\"correlation\": $((1000 + $2))${4:+, $4}"
}

# flow PHASE ID TS TID
flow() {
    printf '{"ph": "%s", "id": %s, "pid": 90, "tid": %s, "ts": %s, "cat": "fwdbwd"}' "$1" "$2" "$4" "$3"
}

@test "the options' columns come in one order, before the name" {
    trace "$(kernel a 1 1)" | trace2seq --copies --waits --where --args | sed -n 1p | cut -f 13- |
        same "$(tsv 'op|shapes|op_id|dtypes|args|module|source|issued_us|gap_us|wait|host|kind|kernel_name')"
}

@test "--args gives the kernels of one call one op_id, and its types, scalars and strides" {
    local args='"Input Dims": [[2, 3], []], "Input type": ["float", "Scalar"],
        "Concrete Inputs": ["", "0.5"], "Input Strides": [[0, 1], []]'
    trace "$(op aten::mul 0 10 "$args")" "$(op aten::mul 10 10 '"Concrete Inputs": [""]')" \
        "$(launched 1 1 a 50)" "$(launched 2 3 b 51)" "$(launched 3 11 c 52)" "$(launched 4 30 d 53)" |
        trace2seq --args | pick op_id shapes dtypes args | same \
        '0|[[2,3],[]]|["float","Scalar"]|{"inputs":["","0.5"],"strides":[[0,1],[]]}' \
        '0|[[2,3],[]]|["float","Scalar"]|{"inputs":["","0.5"],"strides":[[0,1],[]]}' \
        '1|NA|NA|NA' 'NA|NA|NA|NA'
}

@test "--args gives a collective's facts once, from its operator or its kernel" {
    local facts='"Collective name": "allreduce", "In msg nelems": 8, "Out msg nelems": 8,
        "dtype": "Float", "Group size": 2'
    local ours='{"collective":"allreduce","in_elements":8,"out_elements":8,"dtype":"Float","group_size":2}'
    trace "$(op record_param_comms 0 10 "$facts")" "$(launched 1 1 nccl 50)" "$(call 2 3)" \
        "$(kernel nccl 51 1 "\"correlation\": 2, $facts")" "$(kernel nccl 52 1 "$facts")" |
        trace2seq --args | pick args | same "$ours" "$ours" "$ours"
}

@test "--args gives a copy's bytes and direction beside its operator's arguments" {
    trace "$(op aten::copy_ 0 10 '"Concrete Inputs": ["True"]')" "$(call 1 1 cudaMemcpyAsync)" \
        "$(event gpu_memcpy 'Memcpy HtoD (Pinned -> Device)' 0 7 20 1 '"correlation": 1, "bytes": 64')" \
        "$(event gpu_memset Memset 0 7 21 1 '"bytes": 4')" | trace2seq --args --copies | pick args |
        same '{"inputs":["True"],"bytes":64,"direction":"HtoD"}' '{"bytes":4}'
}

@test "--where gives the nest of modules, and the innermost frame of the user's own" {
    trace "$(frame 'train.py(3): main' 0 100)" "$(frame 'nn.Module: Net_0' 1 50)" \
        "$(frame 'model.py(35): forward' 2 40)" "$(frame 'nn.Module: Linear_2' 3 20)" \
        "$(frame 'torch/nn/modules/linear.py(124): forward' 4 18)" \
        "$(frame 'contextlib.py(78): inner' 5 16)" "$(frame '<built-in function linear>' 6 14)" \
        "$(frame 'other.py(1): thread' 7 90 91)" "$(launched 1 10 a 200)" "$(launched 2 60 b 201)" \
        "$(kernel c 202 1)" | trace2seq --where | pick module source |
        same 'Net_0 > Linear_2|model.py(35): forward' 'NA|train.py(3): main' 'NA|NA'
}

@test "--where reads an older trace, whose operators each hold their stack" {
    local stack='/v/site-packages/torch/nn/functional.py(9): relu;nn.Module: A_0;net.py(126): forward;a.py(4): <module>'
    trace "$(op aten::relu 0 9 "\"Call stack\": \"$stack\", \"Sequence number\": 7")" \
        "$(op aten::add 10 9 '"Call stack": ""')" "$(op aten::mul 20 9 '"Call stack": 5')" \
        "$(op ReluBackward0 50 9 '"Sequence number": 7, "Fwd thread id": 1' 91)" \
        "$(launched 1 1 a 100)" "$(launched 2 11 b 101)" "$(launched 3 21 c 102)" \
        "$(launched 4 52 d 103 91)" | trace2seq --where | pick module source |
        same 'NA|net.py(126): forward' 'NA|NA' 'NA|NA' 'NA|net.py(126): forward'
}

@test "a library is known by its whole path too, and a folder of its name is none" {
    local path
    for path in /v/lib/python3.12/site-packages/torch/_ops.py /usr/lib/python3.12/functools.py \
        /src/python/triton/runtime/jit.py /src/pytorch/torch/nn/functional.py; do
        trace "$(frame 'mine.py(1): f' 0 9)" "$(frame "$path(1): f" 1 7)" "$(launched 1 3 a 20)" |
            trace2seq --where | pick source | same 'mine.py(1): f'
    done
    for path in /v/lib/python3.12/site-packages/vllm/x.py /src/aiter/ops/triton/gemm.py \
        torchvision/ops.py copy_weights.py; do
        trace "$(frame 'mine.py(1): f' 0 9)" "$(frame "$path(1): f" 1 7)" "$(launched 1 3 a 20)" |
            trace2seq --where | pick source | same "$path(1): f"
    done
}

@test "a backward kernel takes the site of its forward operator, by flow or else by number" {
    local forward='"Sequence number": 7, "Fwd thread id": 0'
    local -a events=("$(frame 'nn.Module: A_0' 0 10)" "$(frame 'a.py(1): forward' 1 8)"
        "$(op aten::mm 2 5 "$forward")" "$(frame 'b.py(2): forward' 11 8)"
        "$(op aten::add 12 5 "$forward")"
        "$(op MmBackward0 50 9 '"Sequence number": 7, "Fwd thread id": 1' 91)"
        "$(op Unlinked0 60 9 '"Sequence number": 8, "Fwd thread id": 1' 91)"
        "$(launched 1 52 a 100 91)" "$(launched 2 62 b 101 91)")
    trace "${events[@]}" "$(flow s 1 2 90)" "$(flow f 1 50 91)" | trace2seq --where |
        pick module source | same 'A_0|a.py(1): forward' 'NA|NA'
    trace "${events[@]}" | trace2seq --where | pick module source | same 'NA|b.py(2): forward' 'NA|NA'
}

@test "a kernel that is computed again in the backward pass keeps its own module" {
    trace "$(frame 'nn.Module: Outer_0' 0 10)" "$(op aten::mm 2 5 '"Sequence number": 7')" \
        "$(op MmBackward0 50 20 '"Sequence number": 7, "Fwd thread id": 1' 91)" \
        "$(frame 'nn.Module: Inner_0' 51 5 91)" "$(launched 1 52 a 100 91)" \
        "$(launched 2 62 b 101 91)" | trace2seq --where | pick module | same Inner_0 Outer_0
}

@test "--waits tells a late call from a queued one, and counts every stream of the device" {
    trace "$(launched 1 5 first 10)" "$(launched 2 7 queued 14)" "$(launched 3 20 late 25)" \
        "$(event kernel long 0 8 25.5 10)" "$(launched 4 29 covered 30)" "$(kernel uncalled 40 1)" \
        "$(event kernel elsewhere 1 7 50 1)" | trace2seq --waits |
        pick kernel_name issued_us gap_us wait | same 'first|-5.000|0.000|NA' \
        'queued|-3.000|3.000|queued' 'late|10.000|10.000|host' 'long|NA|0.000|NA' \
        'covered|19.000|0.000|NA' 'uncalled|NA|4.500|NA' 'elsewhere|NA|0.000|NA'
}

@test "a call that began before the gap and returned in it is the host's" {
    trace "$(kernel a 10 1)" "$(event cuda_runtime cudaGraphLaunch 90 90 5 20 '"correlation": 1')" \
        "$(kernel b 30 1 '"correlation": 1')" | trace2seq --waits | pick wait host |
        same 'NA|NA' 'host|cudaGraphLaunch'
}

@test "a copy fills a gap, whether or not it is shown" {
    trace "$(kernel a 10 1)" "$(event gpu_memcpy Memcpy 0 9 12 6)" "$(kernel b 20 1)" >run.json
    trace2seq --waits --copies run.json | pick gap_us | same 0.000 1.000 2.000
    trace2seq --waits run.json | pick dispatch gap_us | same '0|0.000' '1|2.000'
    trace2seq --waits --kernel b run.json | pick dispatch gap_us | same '1|2.000'
}

@test "host is the innermost span that fills over half of the wait" {
    trace "$(range 'ProfilerStep#1' 0 500)" "$(kernel a 9 1)" \
        "$(frame 'data.py(4): load' 11 90)" "$(op aten::stack 50 20)" "$(launched 1 109 b 110)" \
        "$(range decode 112 95)" "$(op aten::sort 120 70)" "$(launched 2 209 c 210)" \
        "$(op aten::other 212 95 '' 91)" "$(launched 3 309 d 310)" | trace2seq --waits | pick host |
        same NA 'data.py(4): load' aten::sort NA
}

@test "host names a synchronisation first" {
    trace "$(launched 1 1 a 5)" "$(runtime cudaStreamSynchronize 3 4)" "$(range log 8 40)" \
        "$(launched 2 50 b 52)" "$(runtime cudaMemcpyAsync 54 1)" "$(launched 3 60 c 62)" \
        "$(runtime hipMemcpyWithStream 61 3)" "$(launched 4 70 d 72)" | trace2seq --waits |
        pick host | same NA 'cudaStreamSynchronize, then log' NA hipMemcpyWithStream
}

# capture TS SIZE KERNEL...: a graph with an operator op_KERNEL around each call, and SIZE in its
# shapes. With $UNNAMED, the calls do not name their kernels.
capture() {
    local ts=$1 size=$2 name
    shift 2
    printf '%s,%s,' "$(range "capture_${size}_DECODE" "$ts" 99)" "$(runtime hipStreamBeginCapture "$ts" 1)"
    for name; do
        ts=$((ts + 5))
        printf '%s,' "$(op "op_$name" "$ts" 4 "\"Input Dims\": [[$size, $ts]]")" \
            "$(frame "nn.Module: M_$name" "$ts" 4)" \
            "$(runtime hipLaunchKernel $((ts + 1)) 1 "\"kernel\": \"${UNNAMED-$name}\"")"
    done
    runtime hipStreamEndCapture $((ts + 5)) 1
}

# replay TS RANGE KERNEL...
replay() {
    local ts=$1 id=$1 name
    printf '%s,%s' "$(range "$2" "$ts" 3)" "$(call "$id" $((ts + 1)) hipGraphLaunch)"
    shift 2
    for name; do
        printf ',%s' "$(kernel "$name" $((ts += 2)) 1 "\"correlation\": $id")"
    done
}

@test "--capture gives each replay the captured calls, with op_ids of its own" {
    trace "$(capture 0 8 a b a)" "$(replay 500 run a b a)" "$(replay 600 run a a b)" >run.json
    trace2seq --args --where --capture run.json run.json | pick op shapes op_id module | same \
        'op_a|[[8,5]]|0|M_a' 'op_b|[[8,10]]|1|M_b' 'op_a|[[8,15]]|2|M_a' \
        'op_a|[[8,5]]|3|M_a' 'op_a|[[8,15]]|4|M_a' 'op_b|[[8,10]]|5|M_b'
}

@test "a captured call too many is passed over" {
    trace "$(capture 0 8 a b c a d e)" >capture.json
    trace "$(replay 500 run b c a d e)" | trace2seq --capture capture.json | pick shapes |
        same '[[8,10]]' '[[8,15]]' '[[8,20]]' '[[8,25]]' '[[8,30]]'
}

@test "of several graphs the kernels choose, then the batch size, or only what they share is given" {
    mkdir graphs
    trace "$(capture 0 32 a b)" "$(capture 100 16 a b)" >graphs/0.json
    trace "$(capture 0 8 a b)" "$(capture 100 4 a c)" >graphs/1.json
    trace "$(replay 500 run a c)" "$(replay 600 'step[DECODE bs=9]' a b)" "$(replay 700 run a b)" |
        trace2seq --capture graphs | pick op shapes | same 'op_a|[[4,105]]' 'op_c|[[4,110]]' \
        'op_a|[[16,105]]' 'op_b|[[16,110]]' 'op_a|NA' 'op_b|NA'
}

@test "calls without names pair by order, and only if the counts agree" {
    trace "$(UNNAMED='' capture 0 8 a b)" >capture.json
    trace "$(replay 500 run x y)" "$(replay 600 run x y z)" >run.json
    run -0 --separate-stderr trace2seq --capture capture.json run.json
    pick op <<<"$output" | same op_a op_b NA NA NA
    said 'no graph in capture.json fits 1 of its 2 replays'
}

@test "a file without a capture is refused" {
    trace "$(launched 1 1 a 5)" >run.json
    run -2 --separate-stderr trace2seq --capture run.json run.json
    [ "$output" = "" ]
    said "run.json: no graph's capture is recorded"
    run -2 --separate-stderr trace2seq --capture absent.json run.json
    said 'absent.json: '
    said 'No such file'
}
