# trace2seq on rocprofv3's JSON, and on the profilers' CSV files.
load common
load traces/helpers

V3_HEADER='"Kind","Agent_Id","Queue_Id","Kernel_Name","Start_Timestamp","End_Timestamp","Grid_Size_X"'

@test "rocprofv3 JSON: kernels, copies, ranges, steps and operators" {
    trace2seq --strict --ops --copies "$TRACES/rocprofv3.json" | is_the_rocm_run
}

@test "rocprofv3 JSON: an agent's handle leads to its node and its model" {
    trace2seq "$TRACES/rocprofv3.json" | pick gpu device | uniq | same 'AMD Instinct MI300X|2'
}

@test "rocprofv3 JSON: the tables may follow the records, and a file without streams gives queues" {
    cat >run.json <<'EOF'
{ "rocprofiler-sdk-tool": [{
  "buffer_records": {"kernel_dispatch": [{"dispatch_info": {"agent_id": {"handle": 9}, "kernel_id": 1,
    "queue_id": {"handle": 4}}, "end_timestamp": 1767312045774315299, "start_timestamp": 1767312045774311000}]},
  "kernel_symbols": [{"kernel_id": 1, "kernel_name": "_Z4gemmPf.kd"}],
  "agents": [{"id": {"handle": 9}, "logical_node_id": 1, "name": "gfx950", "product_name": "unknown"}]}]}
EOF
    trace2seq run.json | pick gpu device stream duration_us kernel_name | same 'gfx950|1|4|4.299|gemm(float*)'
}

@test "rocprofv3 JSON: processes that share a device and a stream become ranks" {
    cat "$TRACES/rocprofv3.json" "$TRACES/rocprofv3.json" | trace2seq | pick rank kernel_name |
        same '0|gemm(float*)' '1|gemm(float*)' '0|relu' '1|relu'
}

@test "rocprofv3 JSON: a file cut inside a record yields those before it" {
    sed '/"start_timestamp": 6000/{s/"stream_id.*//;q}' "$TRACES/rocprofv3.json" >run.json
    run -0 --separate-stderr trace2seq run.json
    pick kernel_name <<<"$output" | same 'gemm(float*)'
    said 'warning: the file ends inside a record; kept 1 kernel'
}

@test "rocprofv3 JSON: a run without --kernel-trace says so" {
    run -1 --separate-stderr trace2seq <<<'{"rocprofiler-sdk-tool": [{"buffer_records": {"kernel_dispatch": []}}]}'
    said 'record with rocprofv3 --kernel-trace'
}

@test "rocprofv3 CSV: the side files give the model, the copies and the ranges" {
    trace2seq --strict --ops --copies "$TRACES/rocprofv3/40_kernel_trace.csv" >table
    is_the_rocm_run <table
    pick gpu <table | uniq | same 'AMD Instinct MI300X'
}

@test "rocprofv3 CSV: side files are found when all are packed" {
    cp "$TRACES"/rocprofv3/* .
    gzip ./*.csv
    trace2seq --strict --ops --copies 40_kernel_trace.csv.gz | is_the_rocm_run
}

@test "rocprofv3 CSV: another process's side files are not used" {
    cp "$TRACES"/rocprofv3/* .
    mv 40_kernel_trace.csv 140_kernel_trace.csv
    trace2seq 140_kernel_trace.csv | pick gpu range | uniq | same 'NA|NA'
}

@test "rocprofv3 CSV: an agent counted among GPUs alone gets that GPU's model" {
    cp "$TRACES"/rocprofv3/* .
    sed -i 's/Agent 2/GPU 0/' 40_kernel_trace.csv
    trace2seq 40_kernel_trace.csv | pick gpu device | uniq | same 'gfx90a|0'
}

@test "rocprofv3 CSV: without traced calls, a kernel that bears a range's correlation is in it" {
    cp "$TRACES"/rocprofv3/40_{kernel,marker_api}_trace.csv .
    sed -i 's/,11,3000/,10,3000/' 40_kernel_trace.csv
    trace2seq 40_kernel_trace.csv | pick range | same 'ProfilerStep#5 > aten::mm' NA
}

@test "rocprofv3 JSON: the texts of very many ranges wait on disk, or its want is an error" {
    awk '{ print } /"marker_api": \[/ && !done++ {
        for (key = 100; key < 50000; key++) printf "{\"key\": %d, \"value\": \"request %d\"},\n", key, key
    }' "$TRACES/rocprofv3.json" >run.json
    trace2seq --strict --ops --copies run.json | is_the_rocm_run
    TMPDIR=/no/such/folder run -2 --separate-stderr trace2seq run.json
    said '/no/such/folder: cannot create a temporary file'
}

@test "rocprofv3 CSV: a damaged side file is a warning that names it" {
    cp "$TRACES"/rocprofv3/* .
    truncate -s -12 40_marker_api_trace.csv
    run -0 --separate-stderr trace2seq 40_kernel_trace.csv
    pick range <<<"$output" | same aten::mm NA
    said 'line 3 of 40_marker_api_trace.csv: warning: skipped 1 row of a side file'
}

@test "rocprofv3 CSV: older files have a bare agent, and queues for streams" {
    printf '%s\n' "$V3_HEADER" '"KERNEL_DISPATCH",1,4,"f(int, int)",8819330200067564,8819330200116309,64' '' |
        trace2seq --strict | pick device stream duration_us kernel_name | same '1|4|48.745|f(int, int)'
}

@test "CSV: a last row without its line feed is whole" {
    printf '%s\n%s' "$V3_HEADER" '"KERNEL_DISPATCH",1,4,"a",1000,2000,64' | trace2seq --strict |
        pick duration_us | same 1.000
}

@test "CSV: a row cut inside a time is dropped, not read as a shorter time" {
    printf '%s\n%s\n%s' "$V3_HEADER" '"KERNEL_DISPATCH",1,4,"a",1000,2000,64' '"KERNEL_DISPATCH",1,4,"b",3,45' >run.csv
    run -0 --separate-stderr trace2seq run.csv
    pick kernel_name <<<"$output" | same a
    said 'run.csv: line 3: warning: the file ends inside a row; kept 1 kernel'
}

@test "CSV: a row shifted by a bare comma, and one without a time, cost only themselves" {
    printf '%s\n' "$V3_HEADER" 'KERNEL_DISPATCH,1,4,f<1,2>,1000,2000,64' 'KERNEL_DISPATCH,1,4,b,soon,4000,64' \
        'KERNEL_DISPATCH,1,4,c,5000,6000,64' >run.csv
    run -0 --separate-stderr trace2seq run.csv
    pick kernel_name <<<"$output" | same c
    said 'skipped 1 kernel without a time and 1 row whose fields do not fit the header'
}

@test "CSV: a quote left open takes the next row with it, and both are counted" {
    printf '%s\n' "$V3_HEADER" '"KERNEL_DISPATCH",1,4,"a' '"KERNEL_DISPATCH",1,4,"b",3000,4000,64' \
        '"KERNEL_DISPATCH",1,4,"c",5000,6000,64' >run.csv
    run -0 --separate-stderr trace2seq run.csv
    pick kernel_name <<<"$output" | same c
    said 'skipped 2 rows'
}

@test "CSV: files that cat joined are read, unless their columns differ" {
    row='KERNEL_DISPATCH,1,4,a,1000,2000,64'
    printf '%s\n' "$V3_HEADER" "$row" "$V3_HEADER" "$row" | trace2seq --strict | pick dispatch | same 0 1
    printf '%s\n' "$V3_HEADER" "$row" "${V3_HEADER/Queue_Id/Stream_Id}" "$row" >run.csv
    run -2 --separate-stderr trace2seq run.csv
    said 'run.csv:3: a second header, with other columns'
}

@test "CSV: semicolons, CR LF and a title from a spreadsheet change nothing" {
    printf '%s\r\n' 'Run of Monday;;' "${V3_HEADER//,/;}" 'KERNEL_DISPATCH;1;4;f(int, int);1000;2500;64' ';;;' |
        trace2seq --strict | pick duration_us kernel_name | same '1.500|f(int, int)'
}

@test "CSV: a spreadsheet's row of totals is no kernel" {
    printf '%s\n' "$V3_HEADER" 'KERNEL_DISPATCH,1,4,a,1000,2000,64' 'Total,,,,1000,2000,64' >run.csv
    run -0 --separate-stderr trace2seq run.csv
    pick kernel_name <<<"$output" | same a
    said 'line 3: warning: skipped 1 row'
}

@test "CSV: a point in nanoseconds groups digits, whatever other columns do with it" {
    printf '%s\n' 'Start (ns);Duration (ns);GrdX;Strm;Bytes (MB);Name' '3.000;2.500;1;7;0.004;a' | trace2seq |
        pick duration_us | same 2.500
}

@test "CSV: times that a spreadsheet wrote with an exponent are refused" {
    printf '%s\n' "$V3_HEADER" 'KERNEL_DISPATCH,1,4,a,5.31044E+15,5.31045E+15,64' >run.csv
    run -2 --separate-stderr trace2seq run.csv
    [ "$output" = "" ]
    said 'run.csv:2: the times are rounded, as 5.31044E+15 is'
}

@test "CSV: so are times of which it kept 15 digits" {
    printf '%s\n' "$V3_HEADER" 'KERNEL_DISPATCH,1,4,a,1767312045774310000,1767312045774320000,64' \
        'KERNEL_DISPATCH,1,4,b,1767312045774320000,1767312045774350000,64' >run.csv
    run -2 --separate-stderr trace2seq run.csv
    said 'the times are rounded'
}

@test "CSV: an exponent that keeps every digit is read" {
    printf '%s\n' "$V3_HEADER" 'KERNEL_DISPATCH,1,4,a,5.310443038615e+15,5.310443038619457e+15,64' |
        trace2seq | pick duration_us | same 4.457
}

@test "CSV: a header alone is a trace without kernels" {
    run -1 --separate-stderr trace2seq <<<"$V3_HEADER"
    said 'the profiler saw no kernel'
}

@test "rocprof v1 CSV: the GPU's times are used, not the host's, and the grid counts blocks" {
    trace2seq --strict "$TRACES/rocprof1.csv" | pick device stream start_us duration_us grid block kernel_name |
        same '2|3|0.000|2.500|4x1x1|256x1x1|gemm(float*, int)' '2|3|3.000|0.750|2x1x1|64x1x1|relu'
}

@test "rocprofv2 CSV: both spellings of the sizes" {
    for sizes in Grid_Size,Workgroup_Size GRD,WGR; do
        printf '%s\n' "Dispatch_ID,GPU_ID,Queue_ID,$sizes,Kernel_Name,Start_Timestamp,End_Timestamp" \
            '1,60633,1,1000,256,"f(int, int) (.kd)",1000,3000' |
            trace2seq | pick device grid duration_us kernel_name | same '60633|4x1x1|2.000|f(int, int)'
    done
}

@test "rocprofv2 CSV: HIP's operations are kernels, copies, memsets or nothing" {
    printf '%s\n' Domain,Operation,Kernel_Name,Start_Timestamp,Stop_Timestamp,Correlation_ID '' \
        'HIP_OPS_DOMAIN,"KernelExecution","gemm",1000,2000,1' 'HIP_OPS_DOMAIN,"Marker",,2000,2100,2' \
        'HIP_OPS_DOMAIN,"CopyDeviceToHost",,3000,4000,3' 'HIP_OPS_DOMAIN,"FillBuffer",,5000,6000,4' |
        trace2seq --strict --copies | pick kind kernel_name | same 'kernel|gemm' 'copy|CopyDeviceToHost' 'memset|FillBuffer'
}

@test "nsys CSV: the device's name and number, and copies apart from kernels" {
    trace2seq --strict --copies "$TRACES/nsys.csv" | pick gpu device stream duration_us grid kind | same \
        'NVIDIA H100 (PCIe)|1|7|2.500|4x2x1|kernel' 'NVIDIA H100 (PCIe)|1|7|0.750|2x1x1|kernel' \
        'NVIDIA H100 (PCIe)|1|7|0.500|NA|copy' 'NVIDIA H100 (PCIe)|1|7|0.100|NA|memset'
}

@test "nsys CSV: from standard output, between lines of progress and another report" {
    {
        printf '\nGenerating SQLite file r.sqlite from r.nsys-rep\nProcessing [r.sqlite] with [cuda_gpu_trace.py]...\n'
        cat "$TRACES/nsys.csv"
        printf '\nProcessing [r.sqlite] with [cuda_api_sum.py]...\nTime (%%),Num Calls,Name\n100.0,2,cudaLaunchKernel\n'
    } | trace2seq --strict | pick kernel_name | same 'gemm(float *, int)' relu
}

@test "nsys CSV: the header gives the unit of time" {
    printf '%s\n' 'Start(sec),Duration (μs),GrdX,Strm,Name' '1.000002,2.5,1,7,a' |
        trace2seq --absolute | pick start_us duration_us | same '1000002.000|2.500'
}

@test "nsys CSV: a row cut inside the kernel's name is dropped" {
    printf '%s\n%s\n%s' 'Start (ns),Duration (ns),GrdX,Strm,Name' '10,5,1,7,a' '20,5,1,7,"gemm(flo' >run.csv
    run -0 --separate-stderr trace2seq run.csv
    pick kernel_name <<<"$output" | same a
    said 'the file ends inside a row'
}

@test "nsys CSV: a last name without quotes or a line end may be cut, and gets a warning" {
    printf '%s\n%s\n%s' 'Start (ns),Duration (ns),GrdX,Strm,Name' '10,5,1,7,sgemm' '20,5,1,7,sge' >run.csv
    run -0 --separate-stderr trace2seq run.csv
    pick kernel_name <<<"$output" | same sgemm sge
    said 'run.csv:3: warning: the last row has no line end'
}

@test "rocprofv3 CSV: where the stream is 0 throughout, the queue serves" {
    printf '%s\n' Kind,Agent_Id,Queue_Id,Stream_Id,Kernel_Name,Start_Timestamp,End_Timestamp \
        K,2,1,0,a,10,20 K,2,2,0,b,10,20 >run.csv
    trace2seq run.csv | pick stream kernel_name | same '1|a' '2|b'
    echo K,2,2,5,c,10,20 >>run.csv
    trace2seq run.csv | pick stream kernel_name | same '0|a' '0|b' '5|c'
}

@test "rocprofv3 JSON: where the stream is 0 throughout, the queue serves" {
    sed 's/"stream_id": {"handle": 3}/"stream_id": {"handle": 0}/' "$TRACES/rocprofv3.json" |
        trace2seq --copies | pick stream kind | same '1|kernel' '1|kernel' 'NA|copy'
}

@test "rocprofv3 JSON and CSV: calls tell the waits, with or without ranges" {
    trace2seq --waits --args --copies "$TRACES/rocprofv3.json" | has_the_rocm_waits
    cp "$TRACES"/rocprofv3/* .
    trace2seq --waits --args --copies 40_kernel_trace.csv | has_the_rocm_waits ''
    rm 40_marker_api_trace.csv
    trace2seq --waits --args --copies 40_kernel_trace.csv | has_the_rocm_waits ''
}

@test "rocprofv3 CSV: a range whose correlation a kernel bears is no evidence of a late launch" {
    cp "$TRACES"/rocprofv3/40_kernel_trace.csv .
    printf '%s\n' Domain,Function,Thread_Id,Correlation_Id,Start_Timestamp,End_Timestamp \
        MARKER_CORE_API,solve,41,12,1000,8000 >40_marker_api_trace.csv
    trace2seq --waits 40_kernel_trace.csv | pick range issued_us gap_us wait | tail -1 | same 'solve|NA|0.500|NA'
}

@test "Nsight CSV: a copy's bytes are given unless the file has rounded them away" {
    sed '/memset/s/0.004/33.554/' "$TRACES/nsys.csv" | trace2seq --args --copies | pick args | tail -2 |
        same '{"direction":"DtoH"}' '{"bytes":33554000}'
}
