# trace2seq on Perfetto and xplane.
load common
load traces/helpers

# begin TIME NAME [FIELDS] and end TIME [FIELDS]: packets of a kernel on track 7.
begin() {
    echo "packet=1 { sequence=10 ${SEQUENCE-1} time=8 $1 event=11 {" \
        "type=9 1 track=11 7 category=22 \"kernel_dispatch\" name=23 \"$2\" ${3-} } }"
}

end() {
    echo "packet=1 { sequence=10 ${SEQUENCE-1} time=8 $1 event=11 { type=9 2 track=11 7 } }"
}

@test "Perfetto: kernels, copies, ranges, steps and operators as rocprofv3 writes them" {
    protobuf "$TRACES/rocprofv3.pftrace.txt" >run.pftrace
    trace2seq --strict --ops --copies run.pftrace | is_the_rocm_run
}

@test "Perfetto: packets inside deflate, and inside zstd inside that, are read" {
    needs_zstd
    protobuf >run.pftrace <<<"packet=1 { deflated=50 zlib { $(begin 1000 a && end 3000)
        packet=1 { packed=133 zstd { $(begin 4000 b) } } } } $(end 4500)"
    trace2seq --strict run.pftrace | pick duration_us kernel_name | same '2.000|a' '0.500|b'
}

@test "Perfetto: a length padded to four bytes is accepted" {
    protobuf >run.pftrace <<<"bytes 0a828080005001 $(begin 1000 a && end 3000)"
    trace2seq --strict run.pftrace | pick duration_us | same 2.000
}

@test "Perfetto: an incremental clock in microseconds is tied to the time since boot" {
    protobuf >run.pftrace <<<"
        packet=1 { sequence=10 1 defaults=59 { clock=58 64 } snapshot=6 {
            clock=1 { id=1 6 time=2 5000000 }
            clock=1 { id=1 64 time=2 100 incremental=3 1 unit=4 1000 } } }
        $(begin 10 a && end 2 && begin 3 b && end 4)"
    trace2seq --absolute run.pftrace | pick start_us duration_us | same '5010.000|2.000' '5015.000|4.000'
}

@test "Perfetto: interned names hold for one sequence, until it forgets them" {
    launch='event=11 { type=9 1 track=11 7 category=22 "kernel_dispatch" name=10 1 }'
    protobuf >run.pftrace <<<"
        packet=1 { sequence=10 1 interned=12 { name=2 { iid=1 1 text=2 \"one\" } } }
        packet=1 { sequence=10 2 interned=12 { name=2 { iid=1 1 text=2 \"two\" } } }
        packet=1 { sequence=10 1 time=8 1000 $launch } $(end 1500)
        packet=1 { sequence=10 1 flags=13 1 time=8 2000 $launch } $(end 2500)
        packet=1 { sequence=10 2 time=8 3000 $launch } $(SEQUENCE=2 end 3500)"
    trace2seq run.pftrace | pick kernel_name | same one '(unnamed)' two
}

@test "Perfetto: two writers on one track each end their own slice" {
    { begin 1000 a && SEQUENCE=2 begin 5000 b && end 2000 && SEQUENCE=2 end 8000; } | protobuf >run.pftrace
    trace2seq run.pftrace | pick duration_us kernel_name | same '1.000|a' '3.000|b'
}

@test "Perfetto: kernels that overlap keep the times in their annotations" {
    {
        begin 1000 a 'note=4 { name=10 "begin_ns" uint=3 1000 } note=4 { name=10 "end_ns" uint=3 3000 }'
        begin 2000 b 'note=4 { name=10 "begin_ns" uint=3 2000 } note=4 { name=10 "end_ns" uint=3 7000 }'
        end 3000 && end 7000
    } | protobuf >run.pftrace
    trace2seq run.pftrace | pick duration_us kernel_name | same '2.000|a' '5.000|b'
}

@test "Perfetto: a queue's track gives the device, and sizes may be text" {
    protobuf >run.pftrace <<<"packet=1 { track=60 { uuid=1 7 name=2 \"COMPUTE Agent [4] QUEUE [1] (GPU)\" } }
        $(begin 1000 a 'note=4 { name=10 "grid_size" text=6 "512" } note=4 { name=10 "workgroup_size" text=6 "64" }')
        $(end 2000)"
    trace2seq run.pftrace | pick device stream grid block | same '4|1|8x1x1|64x1x1'
}

@test "Perfetto: rocprofv2's operations, with ranges on a track below the thread's" {
    protobuf >run.pftrace <<'EOF'
packet=1 { track=60 { uuid=1 2 parent=5 1 name=2 "HIP API" } }
packet=1 { track=60 { uuid=1 3 parent=5 1 name=2 "ROCTX Markers" } }
packet=1 { time=8 100 event=11 { type=9 1 track=11 3 category=22 "ROCTX_API" name=23 "forward" } }
packet=1 { time=8 200 event=11 { type=9 1 track=11 2 category=22 "HIP_API" flow=47 fixed 5 } }
packet=1 { time=8 300 event=11 { type=9 2 track=11 2 } }
packet=1 { time=8 400 event=11 { type=9 2 track=11 3 } }
packet=1 { time=8 1000 event=11 { type=9 1 track=11 9 category=22 "HIP_OPS" name=23 "gemm" flow=47 fixed 5
    note=4 { name=10 "Agent ID" uint=3 2 } note=4 { name=10 "Kernel Name" text=6 "gemm(float*)" } } }
packet=1 { time=8 3000 event=11 { type=9 2 track=11 9 } }
packet=1 { time=8 4000 event=11 { type=9 1 track=11 9 category=22 "HIP_OPS" name=23 "Marker" } }
packet=1 { time=8 5000 event=11 { type=9 2 track=11 9 } }
EOF
    trace2seq run.pftrace | pick device duration_us range kernel_name | same '2|2.000|forward|gemm(float*)'
}

@test "Perfetto: a cut file yields the kernels that ended, and one warning" {
    { begin 1000 a && end 2000 && begin 3000 b && end 4000; } | protobuf | head -c -3 >run.pftrace
    run -0 --separate-stderr trace2seq run.pftrace
    pick kernel_name <<<"$output" | same a
    said 'warning: the file ends inside a packet; skipped 1 kernel that never ended; kept 1 kernel;'
}

@test "Perfetto: garbage between packets costs no kernel" {
    { begin 1000 a && end 2000 && echo 'bytes 0a30ffffffff07' && begin 3000 b && end 4000; } | protobuf >run.pftrace
    run -0 --separate-stderr trace2seq run.pftrace
    pick kernel_name <<<"$output" | same a b
    said 'skipped 1 packet that is no protobuf'
}

@test "Perfetto: a damaged compressed packet costs only what it holds" {
    { begin 1000 a && end 2000 && echo 'packet=1 { deflated=50 "not deflate" }' && begin 3000 b && end 4000; } |
        protobuf >run.pftrace
    run -0 --separate-stderr trace2seq run.pftrace
    pick kernel_name <<<"$output" | same a b
    said 'skipped 1 remainder of a damaged compressed packet'
}

@test "Perfetto: events that a full buffer dropped are reported" {
    { begin 1000 a && end 2000 && echo 'packet=1 { statistics=35 { buffer=1 { discarded=18 3 } } }'; } | protobuf >run.pftrace
    run -0 --separate-stderr trace2seq run.pftrace
    said 'skipped 3 chunks of events lost to a full --perfetto-buffer-size'
}

@test "Perfetto: slices that never end are refused past the limit" {
    begin 1000 a | protobuf >run.pftrace
    for _ in {1..17}; do cat run.pftrace run.pftrace >twice && mv twice run.pftrace; done
    run -2 --separate-stderr trace2seq run.pftrace
    said 'over 65536 slices are open at once'
}

@test "Perfetto: a trace of the host alone says how to record kernels" {
    protobuf >run.pftrace <<<'packet=1 { sequence=10 1 time=8 5 event=11 { type=9 3 name=23 "tick" } }'
    run -1 --separate-stderr trace2seq run.pftrace
    said 'rocprofv3 --kernel-trace'
}

@test "text that opens with a line feed is not taken for protobuf" {
    printf '\n\nP1P2P3P4P5\n' >notes.txt
    run -2 --separate-stderr trace2seq notes.txt
    said 'this is text'
}

@test "xplane: streams give the launches, derived lines none, and picoseconds round to the nearest" {
    protobuf "$TRACES/jax.xplane.txt" >run.xplane.pb
    trace2seq --strict --copies --absolute run.xplane.pb |
        pick gpu device stream start_us duration_us grid block kind kernel_name | same \
        'NVIDIA H100|1|13|3.000|2.500|4x2x1|256x1x1|kernel|gemm_fusion' \
        'NVIDIA H100|1|13|6.000|0.750|2x1x1|64x1x1|kernel|relu' \
        'NVIDIA H100|1|14|9.000|0.500|NA|NA|copy|MemcpyD2H'
}

@test "xplane: JAX's steps, name scopes and operators, also through gzip on a pipe" {
    protobuf "$TRACES/jax.xplane.txt" | gzip | trace2seq --ops | pick step range op | same \
        '5|jit_step > jit(step) > attention > dot_general|fusion.3' '6|NA|NA'
}

@test "xplane: TensorFlow's group is the step, and its innermost annotation the operator" {
    protobuf >run.xplane.pb <<'EOF'
plane=1 { name=2 "/device:GPU:0"
    line=3 { name=2 "Stream #7" event=4 { metadata=1 1 duration_ps=3 1000000
        stat=4 { details=1 1 text=5 "" } stat=4 { group=1 2 int=4 3 } stat=4 { shape=1 4 text=5 "(float[2,3])" }
        stat=4 { annotation=1 3 text=5 "call:PartitionedCall#id=1#::model/dense/MatMul:MatMul#shape=()#" } } }
    events=4 { key=1 1 value=2 { name=2 "sgemm" } }
    stats=5 { key=1 1 value=2 { name=2 "kernel_details" } } stats=5 { key=1 2 value=2 { name=2 "group_id" } }
    stats=5 { key=1 3 value=2 { name=2 "annotation" } } stats=5 { key=1 4 value=2 { name=2 "shape" } } }
EOF
    trace2seq --ops run.xplane.pb | pick step range op shapes | same '3|model > dense > MatMul|MatMul|(float[2,3])'
}

@test "xplane: a file cut in a later plane keeps the earlier planes' kernels" {
    protobuf "$TRACES/jax.xplane.txt" | head -c -60 >run.xplane.pb
    run -0 --separate-stderr trace2seq run.xplane.pb
    pick kernel_name <<<"$output" | same gemm_fusion relu
    said 'warning: the file ends inside a plane; kept 2 kernels'
}

@test "xplane: a file cut before the names keeps the events before the cut, under their numbers" {
    protobuf "$TRACES/jax.xplane.txt" >whole
    head -c "$(grep -abo 'XLA Ops' whole | cut -d: -f1)" whole >run.xplane.pb
    run -0 --separate-stderr trace2seq --copies run.xplane.pb
    said 'the file ends inside a plane, and kernels whose names lie past that point have numbers instead; kept 2 kernels'
    pick stream duration_us kind kernel_name <<<"$output" |
        same '13|2.500|kernel|(unnamed 1)' '13|0.750|kernel|(unnamed 2)' '14|0.500|copy|(unnamed 3)'
}

@test "xplane: a file cut between the events' names and the stats' keeps the names" {
    protobuf "$TRACES/jax.xplane.txt" >whole
    head -c "$(grep -abom1 correlation_id whole | cut -d: -f1 | head -1)" whole >run.xplane.pb
    trace2seq --copies run.xplane.pb | pick kind kernel_name | same 'kernel|gemm_fusion' 'kernel|relu' 'copy|MemcpyD2H'
}

@test "xplane: a file cut before its first event is an error, not an empty trace" {
    protobuf "$TRACES/jax.xplane.txt" >whole
    head -c 100 whole >run.xplane.pb
    run -2 --separate-stderr trace2seq run.xplane.pb
    said 'cut short before its first kernel'
}

@test "xplane: a TPU's profile is named as such" {
    protobuf >run.xplane.pb <<<'plane=1 { name=2 "/device:TPU:0" }'
    run -1 --separate-stderr trace2seq run.xplane.pb
    said 'the profile of a TPU'
}

@test "Perfetto: where the stream is 0 throughout, the queue serves" {
    sed 's/STREAM \[3\]/STREAM [0]/; s/stream=1 4 uint=3 3/stream=1 4 uint=3 0/
        s/note=4 { grid=1 2 uint=3 \([0-9]*\) }/& note=4 { name=10 "queue" uint=3 \1 }/' \
        "$TRACES/rocprofv3.pftrace.txt" | protobuf | trace2seq | pick stream | same 1024 128
}

@test "Perfetto: calls tell the waits, and a copy has its bytes" {
    protobuf "$TRACES/rocprofv3.pftrace.txt" | trace2seq --waits --args --copies | has_the_rocm_waits
}

@test "xplane: a late call is named, and a copy has its bytes" {
    sed 's/offset_ps=2 700000 duration_ps=3 100000/offset_ps=2 4400000 duration_ps=3 500000/' "$TRACES/jax.xplane.txt" |
        protobuf | trace2seq --waits --args --copies >table
    pick wait host <table | sed -n 2p | same 'host|cuLaunchKernel'
    pick args <table | tail -1 | same '{"bytes":4,"direction":"DtoH"}'
}
