# trace2seq on the databases of Nsight Systems, rocprofv3 and rpd.
load common
load traces/helpers

# The statement that adds 500 kernels of 1 µs to the Nsight database, behind all else in the file.
MORE_KERNELS='WITH RECURSIVE n(i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM n WHERE i < 500)
    INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL
    SELECT i * 10000, i * 10000 + 1000, 0, 7, NULL, 40 << 24, 3, 3, NULL, 1, 1, 1, 1, 1, 1 FROM n;'

# The statements that add one replay of graph 4, of 60 µs, and its call.
GRAPH='CREATE TABLE CUPTI_ACTIVITY_KIND_GRAPH_TRACE (start, "end", deviceId, streamId, correlationId, globalPid, graphId);
    INSERT INTO CUPTI_ACTIVITY_KIND_GRAPH_TRACE VALUES (20000, 80000, 0, 7, 20, 40 << 24, 4);
    INSERT INTO StringIds VALUES (6, '"'cudaGraphLaunch_v10000'"');
    INSERT INTO CUPTI_ACTIVITY_KIND_RUNTIME VALUES (15000, 16000, (40 << 24) + 41, 20, 6);'

@test "Nsight: kernels, copies and memsets, under the names that other profilers give them" {
    database nsys run.sqlite
    trace2seq --strict --copies run.sqlite | pick stream start_us duration_us grid block kind kernel_name | same \
        '7|0.000|2.500|4x2x1|256x1x1|kernel|void gemm<4>(float*)' '7|3.000|0.750|2x1x1|64x1x1|kernel|relu' \
        '7|6.000|0.500|NA|NA|copy|Memcpy DtoH' '7|6.600|0.100|NA|NA|memset|Memset'
}

@test "Nsight: ranges of the launch's thread, without PyTorch's serial numbers" {
    database nsys run.sqlite
    trace2seq --ops run.sqlite | pick step range op shapes | same \
        '5|ProfilerStep#5 > aten::mm|aten::mm|[[8, 4], [4, 2]]' '5|ProfilerStep#5|NA|NA'
}

@test "Nsight: the model is that of the GPU which the process calls device 0" {
    database nsys run.sqlite
    trace2seq run.sqlite | pick gpu device | uniq | same 'NVIDIA H100|0'
}

@test "Nsight: a second process with the same correlation, device and stream is kept apart" {
    database nsys run.sqlite "
        INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL VALUES (3100, 3200, 0, 7, 11, 50 << 24, 3, 3, NULL, 1, 1, 1, 1, 1, 1);
        INSERT INTO CUPTI_ACTIVITY_KIND_RUNTIME VALUES (1250, 1260, (50 << 24) + 41, 11, 4);"
    trace2seq run.sqlite | pick rank range | same '0|ProfilerStep#5 > aten::mm' '1|NA' '0|ProfilerStep#5'
}

@test "Nsight: an older export without some tables and columns is read" {
    database nsys run.sqlite 'DROP TABLE NVTX_EVENTS; DROP TABLE CUPTI_ACTIVITY_KIND_MEMSET; DROP TABLE TARGET_INFO_GPU;
        ALTER TABLE CUPTI_ACTIVITY_KIND_KERNEL DROP COLUMN mangledName;'
    trace2seq --strict run.sqlite | pick gpu range kernel_name | same 'NA|NA|void gemm<(int)4>(float *)' 'NA|NA|relu'
}

@test "Nsight: a graph that was recorded whole is one launch, in its call's step and range" {
    database nsys run.sqlite "$GRAPH"
    run -0 --separate-stderr trace2seq --strict --ops run.sqlite
    said '1 launch of a CUDA graph was recorded whole'
    said '--cuda-graph-trace=node [whole_graphs]'
    pick dispatch gpu stream step start_us duration_us grid range op kernel_name <<<"$output" | tail -n 1 | same \
        '2|NVIDIA H100|7|5|17.000|60.000|NA|ProfilerStep#5|NA|CUDA graph 4'
}

@test "Nsight: a trace of nothing but whole graphs is not empty" {
    database nsys run.sqlite "$GRAPH DROP TABLE CUPTI_ACTIVITY_KIND_KERNEL;"
    trace2seq run.sqlite | pick duration_us kernel_name | same '60.000|CUDA graph 4'
}

@test "Nsight: a graph whose kernels were recorded too is not counted twice" {
    local node='INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL VALUES (21000, 22000, 0, 7, 20, PID << 24, 3, 3, NULL, 1, 1, 1, 1, 1, 1);'
    database nsys run.sqlite "$GRAPH ${node/PID/40}"
    run -0 --separate-stderr trace2seq run.sqlite
    [ "${stderr-}" = "" ]
    pick duration_us <<<"$output" | same 2.500 0.750 1.000
    database nsys other-process.sqlite "$GRAPH ${node/PID/50}"
    trace2seq other-process.sqlite | pick duration_us | same 2.500 0.750 60.000 1.000
}

@test "Nsight: without ranges, the calls still tell a wait and the synchronisation behind it" {
    database nsys run.sqlite "DROP TABLE NVTX_EVENTS;
        INSERT INTO StringIds VALUES (6, 'cudaStreamSynchronize_v3020');
        INSERT INTO CUPTI_ACTIVITY_KIND_RUNTIME VALUES (1400, 5550, (40 << 24) + 41, 30, 6);
        UPDATE CUPTI_ACTIVITY_KIND_RUNTIME SET start = 5600, \"end\" = 5950 WHERE correlationId = 12;
        ALTER TABLE CUPTI_ACTIVITY_KIND_MEMCPY ADD COLUMN bytes DEFAULT 64;"
    trace2seq --waits --args --copies run.sqlite >table
    pick issued_us gap_us wait host <table | sed -n 2p | same '2.600|0.500|host|cudaStreamSynchronize, then cudaLaunchKernel'
    pick args <table | sed -n 3p | same '{"bytes":64,"direction":"DtoH"}'
}

@test "Nsight and rocpd: a range holds the kernels of PyTorch's autograd thread" {
    database nsys run.sqlite "UPDATE CUPTI_ACTIVITY_KIND_RUNTIME SET globalTid = globalTid + 2 WHERE correlationId = 12;
        DELETE FROM NVTX_EVENTS WHERE text = 'another thread';
        INSERT INTO StringIds VALUES (6, 'pt_autograd_0');
        CREATE TABLE ThreadNames AS SELECT 6 nameId, (40 << 24) + 43 globalTid;"
    database rocpd run.db "UPDATE rocpd_region_a1 SET tid = 43 WHERE id = 2;
        CREATE TABLE rocpd_info_thread_a1 AS SELECT 43 id, 40 pid, 'pt_autograd_0' name;"
    for file in run.sqlite run.db; do
        trace2seq "$file" | pick range | tail -1 | same 'ProfilerStep#5'
    done
}

@test "rocpd and rpd: calls tell the waits, and a copy has its bytes" {
    database rocpd run.db
    trace2seq --waits --args --copies run.db | has_the_rocm_waits
    database rpd run.rpd 'CREATE TABLE rocpd_copyapi AS SELECT 13 api_ptr_id, 64 size;
        INSERT INTO rocpd_api_ops VALUES (3, 13, 3);'
    trace2seq --waits --args --copies run.rpd | has_the_rocm_waits
}

@test "Nsight: a profile of the host alone says how to trace CUDA" {
    database nsys run.sqlite 'DROP TABLE CUPTI_ACTIVITY_KIND_KERNEL; DROP TABLE CUPTI_ACTIVITY_KIND_MEMCPY;
        DROP TABLE CUPTI_ACTIVITY_KIND_MEMSET;'
    run -1 --separate-stderr trace2seq run.sqlite
    said 'nsys profile --trace=cuda'
}

@test "rocpd: kernels, copies, ranges, steps and operators" {
    database rocpd run.db
    trace2seq --strict --ops --copies run.db >table
    is_the_rocm_run <table
    pick gpu <table | uniq | same 'AMD Instinct MI300X'
}

@test "rocpd: each process of a merged file is joined with its own tables" {
    database rocpd run.db
    sed '/CREATE VIEW/d; s/_a1/_b2/g; s/gemm(float\*)/conv/' "$TRACES/rocpd.sql" | sqlite3 run.db
    trace2seq run.db | pick rank kernel_name | same '0|gemm(float*)' '1|conv' '0|relu' '1|relu'
}

@test "rocpd: where the tables have other columns, the views serve" {
    database rocpd run.db "ALTER TABLE rocpd_kernel_dispatch_a1 RENAME COLUMN start TO start_id;
        CREATE VIEW kernels AS SELECT 40 pid, 1000 start, 3000 \"end\", 1 stack_id, 'gemm' name, 3 stream_id,
        1 queue_id, 2 agent_log_index, 512 grid_x, 1 grid_y, 1 grid_z, 64 workgroup_x, 1 workgroup_y, 1 workgroup_z;"
    trace2seq --strict run.db | pick device duration_us grid kernel_name | same '2|2.000|8x1x1|gemm'
}

@test "rocpd: where the stream is 0 throughout, the queue serves" {
    database rocpd run.db 'UPDATE rocpd_kernel_dispatch_a1 SET stream_id = 0, queue_id = id;
        UPDATE rocpd_memory_copy_a1 SET stream_id = 0;'
    trace2seq run.db | pick stream | same 1 2
}

@test "rpd: the grid's unit follows the launch call, and markers on the GPU are no kernels" {
    database rpd run.rpd
    trace2seq --strict --ops --copies run.rpd | is_the_rocm_run CopyDeviceToHost
}

@test "rpd: schema 3 keeps the ranges' texts in a table of their own" {
    database rpd run.rpd "CREATE TABLE rocpd_ustring (id INTEGER PRIMARY KEY, string);
        INSERT INTO rocpd_ustring VALUES (9, 'outer'), (10, 'inner');"
    trace2seq run.rpd | pick range | same 'outer > inner' outer
}

@test "rpd: on NVIDIA the stream is the sequence" {
    database rpd run.rpd "UPDATE rocpd_string SET string = 'ConcurrentKernel' WHERE id = 2;
        UPDATE rocpd_op SET sequenceId = 7;"
    trace2seq run.rpd | pick stream | same 7 7
}

@test "rpd: an operation tied to two calls counts once" {
    database rpd run.rpd 'INSERT INTO rocpd_api_ops VALUES (3, 12, 1);'
    trace2seq run.rpd | pick kernel_name | same 'gemm(float*)' relu
}

@test "a database reads the same from a pipe, packed, and under an odd name" {
    database nsys run.sqlite
    trace2seq run.sqlite >wanted
    gzip <run.sqlite | trace2seq | diff wanted -
    cp run.sqlite 'file:a?mode=rw#%41'
    trace2seq 'file:a?mode=rw#%41' | diff wanted -
}

@test "rows that are still in the log are read, and no file is made or changed" {
    database nsys live.sqlite
    mkdir run
    sqlite3 live.sqlite >/dev/null <<<"PRAGMA journal_mode = WAL; $MORE_KERNELS
.shell cp live.sqlite live.sqlite-wal run"
    cksum run/* >before
    trace2seq --strict run/live.sqlite | wc -l | same 503
    cksum run/* | diff before -
}

@test "a database in WAL mode without a log is read, and gets none" {
    mkdir run
    database nsys run/a.sqlite 'PRAGMA journal_mode = WAL;' >/dev/null
    trace2seq --strict run/a.sqlite | wc -l | same 3
    echo run/* | same run/a.sqlite
}

@test "a database cut short yields whole rows up to the cut" {
    database nsys run.sqlite "$MORE_KERNELS"
    truncate -s -2000 run.sqlite
    run -0 --separate-stderr trace2seq run.sqlite
    said 'warning: the database is cut short; kept 4'
    pick duration_us <<<"$output" | uniq | same 2.500 0.750 1.000
}

@test "a database cut inside its first page is an error that says so" {
    database nsys run.sqlite
    truncate -s 300 run.sqlite
    run -2 --separate-stderr trace2seq run.sqlite
    said 'cut short or damaged'
}

@test "a missing column is named, and is no cut" {
    database nsys run.sqlite 'ALTER TABLE CUPTI_ACTIVITY_KIND_KERNEL DROP COLUMN gridX;'
    run -2 --separate-stderr trace2seq run.sqlite
    said 'no such column: gridX: skipped 1 table without a column'
    [[ ${stderr-} != *'cut short'* ]]
    database nsys ranges.sqlite 'ALTER TABLE NVTX_EVENTS DROP COLUMN eventType;'
    run -0 --separate-stderr trace2seq ranges.sqlite
    said 'no such column: eventType: warning: skipped 1 table'
}

@test "a value over the limit is named, and is no cut" {
    database nsys run.sqlite "UPDATE StringIds SET value = hex(zeroblob(5000000)) WHERE id = 3;"
    run -2 --separate-stderr trace2seq run.sqlite
    said 'a value passes the limit of 8 MiB'
    [[ ${stderr-} != *'cut short'* ]]
}

@test "a table of kernels may be a view" {
    for schema in nsys:CUPTI_ACTIVITY_KIND_KERNEL rpd:rocpd_op; do
        database "${schema%:*}" "$schema" "ALTER TABLE ${schema#*:} RENAME TO every;
            CREATE VIEW ${schema#*:} AS SELECT * FROM every;"
        trace2seq --strict "$schema" | pick duration_us | same 2.500 0.750
    done
}

@test "names that the file refers to and lacks are reported" {
    database nsys run.sqlite 'DELETE FROM StringIds WHERE id <= 3;'
    database rocpd run.db 'DELETE FROM rocpd_info_kernel_symbol_a1;'
    for file in run.sqlite run.db; do
        run -0 --separate-stderr trace2seq "$file"
        said 'warning: skipped 2 names that the file lacks'
        run -2 trace2seq --strict "$file"
    done
    database rpd run.rpd 'DELETE FROM rocpd_string;'
    run -2 --separate-stderr trace2seq run.rpd
    said 'operations whose type the file lacks'
}

@test "a journal that was left behind is a warning" {
    database rpd run.rpd
    printf '\xd9\xd5\x05\xf9\x20\xa1\x63\xd7' >run.rpd-journal
    run -0 --separate-stderr trace2seq run.rpd
    said 'the profiler stopped inside a transaction'
    [ -s run.rpd-journal ]
}

@test "the recorded environment reaches no output" {
    database nsys run.sqlite
    database rocpd run.db
    for options in '--ops --copies --raw-names' --info '--kernel API_TOKEN' '--range API_TOKEN'; do
        # shellcheck disable=SC2086
        run trace2seq $options run.sqlite run.db "$TRACES/rocprofv3.json"
        [[ $output == *run.sqlite* || $output == *relu* ]]
        [[ $output != *not-for-output* ]]
    done
}

@test "another program's database is named" {
    database nsys run.sqlite
    sqlite3 results.db 'CREATE TABLE KERN (a)'
    run -2 --separate-stderr trace2seq results.db
    said "rocprof's scratch database"
    sqlite3 other.db 'CREATE TABLE people (a)'
    run -2 --separate-stderr trace2seq other.db
    said 'from none of Nsight Systems, rocprofv3 and rpd'
}
