load common

# amd FOLDER ARCH COUNTER=VALUE...: a workload with one dispatch of 2 µs, on 100 CUs at 2 GHz.
amd() {
    local folder=$1 arch=$2 pair names='' values=''
    shift 2
    for pair; do names+=,${pair%=*} values+=,${pair#*=}; done
    mkdir -p "$folder"
    printf '%s\n' "Dispatch_ID,Kernel_Name,GPU_ID,Grid_Size,Workgroup_Size$names,Start_Timestamp,End_Timestamp" \
        "0,\"copy(double*, int)\",2,4096,256$values,9000000000000001,9000000000002001" >"$folder/pmc_perf.csv"
    printf '%s\n' gpu_arch,cu_per_gpu,max_waves_per_cu,max_sclk,total_l2_chan,hbm_bw,num_xcd \
        "$arch,100,32,2000,32,1600,2" >"$folder/sysinfo.csv"
}

# ncu_raw 'METRIC|UNIT|VALUE'...: a raw page with one launch of 4 blocks of 64 threads.
ncu_raw() {
    local metric name unit value
    local names='"ID","Process ID","Kernel Name","Block Size","Grid Size","Device","CC"'
    local units='"","","","","","",""' values='"0","77","scale(float *, int)","(32, 2, 1)","(4, 1, 1)","1","8.6"'
    for metric; do
        IFS='|' read -r name unit value <<<"$metric"
        names+=",\"$name\"" units+=",\"$unit\"" values+=",\"$value\""
    done
    printf '%s\n' "$names" "$units" "$values"
}

LONG=Dispatch_Id,Agent_Id,Process_Id,Grid_Size,Kernel_Name,Workgroup_Size,Counter_Name,Counter_Value,Start_Timestamp,End_Timestamp
FABRIC=(TCC_EA0_RDREQ_sum=100 TCC_EA0_RDREQ_32B_sum=10 TCC_EA0_WRREQ_sum=50 TCC_EA0_WRREQ_64B_sum=20
    TCC_BUBBLE_sum=30 TCC_EA0_RDREQ_128B_sum=80)

@test "a workload gives a row a dispatch, with exact times" {
    amd w gfx90a
    pmc2tsv w | pick dispatch device arch threads block_threads duration_us source kernel_name |
        same '0|2|gfx90a|4096|256|2.000|w|copy(double*, int)'
}

@test "a counter that was not collected, or a division by zero, is NA" {
    amd w gfx90a TCC_HIT_sum=0 TCC_MISS_sum=0 SQ_INSTS_VALU_ADD_F32=5
    pmc2tsv w | pick flops flops_f32 l1_bytes l2_hit_pct atomics | same 'NA|NA|NA|NA|NA'
}

@test "flops count 64 lanes, two for a fused one, and 512 for a matrix operation" {
    amd w gfx90a SQ_INSTS_VALU_{ADD_F32=1,MUL_F32=2,TRANS_F32=3,FMA_F32=10,MFMA_MOPS_BF16=4}
    pmc2tsv w | pick flops flops_f32 flops_f64 flops_matrix | same '3712|1664|NA|2048'
}

@test "a cache line is 64 bytes up to MI200, 128 after, and unknown elsewhere" {
    for arch in gfx908 gfx90a gfx942 gfx950 gfx1100; do
        amd $arch $arch TCP_TOTAL_CACHE_ACCESSES_sum=1000 TCP_TCC_READ_REQ_sum=100 TCP_TCC_WRITE_REQ_sum=50
    done
    pmc2tsv gfx908 gfx90a gfx942 gfx950 gfx1100 | pick l1_bytes l2_bytes l1_hit_pct | same \
        '64000|9600|85.000' '64000|9600|85.000' '128000|16000|85.000' '128000|16000|85.000' 'NA|NA|85.000'
}

@test "each architecture counts its 128-byte reads in its own way" {
    for arch in gfx90a gfx942 gfx950; do amd $arch $arch "${FABRIC[@]}"; done
    # Writes are 20 * 64 + 30 * 32, and reads 10 * 32 with 0, 30 or 80 of the other 90 at 128.
    pmc2tsv gfx90a gfx942 gfx950 | pick dram_bytes | same 8320 10240 13440
}

@test "MI350's reads are known by their sizes alone, as --roof-only records them" {
    amd w gfx950 TCC_EA0_RDREQ_{32B_sum=1,64B_sum=10,128B_sum=100} TCC_EA0_WRREQ_{sum=5,64B_sum=5}
    pmc2tsv w | pick dram_bytes | same $((32 + 640 + 12800 + 320))
}

@test "AMD's integer matrix operations count, against their own roof" {
    amd w gfx942 SQ_INSTS_VALU_MFMA_MOPS_{F16=1,I8=9}
    printf '%s\n' device,HBMBw,MFMAF16Flops,MFMAI8Ops 0,1400,160,320 >w/roofline.csv
    pmc2tsv w | pick flops_matrix roof_matrix_gflops | same '5120|320.000'
}

@test "the memory's channels are read under their old name and their new" {
    for name in num_hbm_channels num_memory_channels; do
        amd w gfx942
        printf '%s\n' gpu_arch,max_mclk,$name gfx942,1000,100 >w/sysinfo.csv
        pmc2tsv w | pick roof_dram_gbs | same 3200.000
    done
}

@test "one channel, and a repeat from another pass, are not the counter" {
    amd w gfx90a 'TCC_HIT[0]=1' TCC_HIT_sum_3=2 TCC_HIT_sum=30 TCC_MISS_sum=10
    pmc2tsv w | pick l2_hit_pct | same 75.000
}

@test "conflicts, coalescing and atomics follow from AMD's counters" {
    amd w gfx90a SQ_LDS_BANK_CONFLICT=30 SQ_LDS_IDX_ACTIVE=50 TA_TOTAL_WAVEFRONTS_sum=10 \
        TCP_TOTAL_ACCESSES_sum=640 TCP_TOTAL_CACHE_ACCESSES_sum=160 TCP_TCC_ATOMIC_WITH_RET_REQ_sum=3 \
        TCP_TCC_ATOMIC_WITHOUT_RET_REQ_sum=4 TCC_EA_ATOMIC_LEVEL_sum=900 TCC_EA_ATOMIC_sum=2
    pmc2tsv w | pick lds_bytes conflicts_per_access coalescing_pct lines_per_request atomics \
        atomic_latency_cycles | same '2560|1.500|25.000|16.000|7|450.000'
}

@test "occupancy takes the waves from their own pass" {
    amd w gfx942 GRBM_GUI_ACTIVE=2000 SQ_ACCUM_PREV_HIRES=1
    pmc2tsv w | pick occupancy_pct | same NA
    printf '%s\n' Dispatch_ID,Kernel_Name,SQ_ACCUM_PREV_HIRES 0,copy,800000 >w/SQ_LEVEL_WAVES.csv
    pmc2tsv w/pmc_perf.csv | pick occupancy_pct | same 25.000 # of 1000 cycles * 3200 waves
    echo 1,copy,5 >>w/SQ_LEVEL_WAVES.csv
    run -0 --separate-stderr pmc2tsv w
    said 'it has 2 dispatches and the counters have 1'
}

@test "passes that disagree on the cycles get a warning, and --occupancy pass uses one alone" {
    amd w gfx942 GRBM_GUI_ACTIVE=10000
    printf '%s\n' Dispatch_ID,Kernel_Name,SQ_ACCUM_PREV_HIRES,GRBM_GUI_ACTIVE 0,copy,800000,2000 >w/SQ_LEVEL_WAVES.csv
    run -0 --separate-stderr pmc2tsv w
    said 'occupancy_pct is about 5.0 times too low'
    pick occupancy_pct <<<"$output" | same 5.000
    run -0 --separate-stderr pmc2tsv --occupancy pass w
    [ "${stderr-}" = "" ]
    pick occupancy_pct <<<"$output" | same 25.000
}

@test "roofs come from the clocks, unless they were measured" {
    amd w gfx908 SQ_INSTS_VALU_MFMA_MOPS_F16=1 SQ_INSTS_VALU_MFMA_MOPS_F64=9
    pmc2tsv w | pick roof_basis roof_l1_gbs roof_l2_gbs roof_dram_gbs roof_f32_gflops roof_f64_gflops |
        same 'peak|12800.000|4096.000|1600.000|25600.000|12800.000'
    printf '%s\n' device,HBMBw,L2Bw,MFMAF16Flops,MFMAF64Flops 0,1400,0,160,40 1,1,1,1,1 >w/roofline.csv
    pmc2tsv w | pick roof_basis roof_l2_gbs roof_dram_gbs roof_matrix_gflops | same 'measured|NA|1400.000|40.000'
}

@test "a bad file beside the counters is a warning" {
    amd w gfx90a SQ_INSTS_LDS=3
    printf '%s\n' device,HBMBw 0,fast >w/roofline.csv
    run -0 --separate-stderr pmc2tsv w
    said 'w/roofline.csv:2: HBMBw is "fast"'
    pick lds_insts roof_basis <<<"$output" | same '3|peak'
}

@test "a clock of 0 gives no roof" {
    amd w gfx950
    printf '%s\n' gpu_arch,cu_per_gpu,max_sclk,max_mclk,num_hbm_channels gfx950,128,0,,128 >w/sysinfo.csv
    pmc2tsv w | pick roof_basis roof_l1_gbs roof_dram_gbs | same 'NA|NA|NA'
}

@test "the first version's names are read, and its sizes are KiB" {
    printf '%s\n' Index,KernelName,gpu-id,grd,wgr,FETCH_SIZE,WRITE_SIZE,LDSBankConflict,BeginNs,EndNs \
        0,a.kd,8,512,64,1.5,2,0.0,100,350 1,_Z1bPf.kd,8,512,64,0,0,12.5,400,401 >results.csv
    pmc2tsv results.csv | pick device arch duration_us dram_bytes lds_conflicts kernel_name |
        same '8|NA|0.250|3584|0|a.kd' '8|NA|0.001|0|NA|b(float*)'
    printf '%s\n' gpu_soc,numCU,sclk,hbmBW gfx90a,10,1000,1638.4 >sysinfo.csv
    pmc2tsv --dispatch 0 results.csv | pick arch roof_basis roof_l1_gbs roof_dram_gbs |
        same 'gfx90a|peak|640.000|1638.400'
}

@test "a long file is keyed by process and dispatch, and described by its agent" {
    printf '%s\n' $LONG '1,Agent 2,7,64,a,64,SQ_INSTS_LDS,4.00000000e+00,10,30' \
        '1,Agent 3,8,64,a,64,SQ_INSTS_LDS,5,10,50' '1,Agent 2,7,64,a,64,SQ_LDS_BANK_CONFLICT,6,10,30' \
        >7_counter_collection.csv
    printf '%s\n' Node_Id,Logical_Node_Id,Name 0,0,EPYC 5,2,gfx942 6,3,gfx950 >7_agent_info.csv
    pmc2tsv 7_counter_collection.csv | pick dispatch device arch duration_us lds_insts lds_conflicts |
        same '0|2|gfx942|0.020|4|6' '1|3|gfx950|0.040|5|NA'
}

@test "agents that are counted among the GPUs alone are described too" {
    printf '%s\n' $LONG '1,GPU 1,7,64,a,64,SQ_INSTS_LDS,4,10,30' >7_counter_collection.csv
    printf '%s\n' Logical_Node_Id,Name 0,EPYC 1,gfx942 2,gfx950 >7_agent_info.csv
    pmc2tsv 7_counter_collection.csv | pick device arch | same '1|gfx950'
}

@test "a counter file and its compressed copies are one" {
    printf '%s\n' $LONG 1,2,7,64,a,64,SQ_INSTS_LDS,4,10,30 >7_counter_collection.csv
    gzip -k 7_counter_collection.csv
    cp 7_counter_collection.csv.{gz,zst}
    pmc2tsv . | pick lds_insts | same 4
}

@test "rocprofv3's files may be named as a workload's are" {
    printf '%s\n' $LONG 1,2,7,64,a,64,SQ_INSTS_LDS,4,10,30 >results_counter_collection.csv
    printf '%s\n' Logical_Node_Id,Name 2,gfx942 >results_agent_info.csv
    pmc2tsv . | pick arch lds_insts | same 'gfx942|4'
    run -2 --separate-stderr pmc2tsv results_agent_info.csv
    said 'only describes the GPU'
}

@test "the instances of a counter are summed, and its repeats in other passes are not" {
    printf '%s\n' $LONG 1,2,7,64,a,64,SQ_INSTS_LDS,{4,5},10,30 1,2,7,64,a,64,SQ_INSTS_LDS,8,50,70 |
        pmc2tsv | pick lds_insts | same 9
}

@test "a file a pass is read as one, with the median duration" {
    mkdir w
    printf '%s\n' $LONG 1,2,7,64,a,64,TCC_HIT_sum,1,0,1000 >w/results_1.csv
    printf '%s\n' $LONG 1,2,8,64,a,64,TCC_MISS_sum,3,0,9000 | gzip >w/results_2.csv.gz
    printf '%s\n' $LONG 1,2,9,64,a,64,SQ_INSTS_LDS,5,0,2000 >w/results_10.csv
    pmc2tsv w | pick duration_us l2_hit_pct lds_insts | same '2.000|25.000|5'
}

@test "a damaged row of one pass does not shift the rows after it" {
    printf '%s\n' Index,KernelName,TCC_HIT_sum 0,a,1 1,a 2,a,3 >pmc_perf_0.csv
    printf '%s\n' Index,KernelName,TCC_MISS_sum 0,a,1 1,a,9 2,a,1 >pmc_perf_1.csv
    pmc2tsv --dispatch :2 . | pick l2_hit_pct | same 50.000 75.000
}

@test "rocprofv3's folder joins passes, and keeps processes and other kernels apart" {
    mkdir -p 'out[1]'/pmc_{1,2}/host
    printf '%s\n' $LONG 1,2,10,64,a,64,TCC_HIT_sum,1,0,10 >'out[1]/pmc_1/host/10_counter_collection.csv'
    printf '%s\n' $LONG 1,2,11,64,a,64,TCC_HIT_sum,1,0,10 >'out[1]/pmc_1/host/11_counter_collection.csv'
    printf '%s\n' $LONG 1,2,20,64,a,64,TCC_MISS_sum,3,0,10 >'out[1]/pmc_2/host/20_counter_collection.csv'
    printf '%s\n' $LONG 1,2,21,64,b,64,TCC_MISS_sum,1,0,10 >'out[1]/pmc_2/host/21_counter_collection.csv'
    pmc2tsv 'out[1]' | pick l2_hit_pct kernel_name | same '25.000|a' 'NA|a' 'NA|b'
}

@test "a folder from rocpd convert is read, with its agents" {
    printf '%s\n' $LONG '1,Agent 2,7,64,a,64,SQ_INSTS_LDS,4,10,30' | tee out_{,spm_}counter_collection_trace.csv >/dev/null
    printf '%s\n' Guid,Logical_Node_Id,Name g,2,gfx942 >out_agent_info.csv
    pmc2tsv . | pick arch lds_insts | same 'gfx942|4'
}

@test "under iteration multiplexing a dispatch takes the other counters from its kernel's" {
    printf '%s\n' $LONG 1,2,7,64,a,64,TCC_HIT_sum,1,0,10 2,2,7,64,b,64,TCC_HIT_sum,9,0,10 \
        3,2,7,64,a,64,TCC_MISS_sum,3,0,20 4,2,7,64,b,64,TCC_MISS_sum,1,0,10 5,2,7,64,a,64,TCC_HIT_sum,3,0,30 >all.csv
    run -0 --separate-stderr pmc2tsv all.csv
    said 'iteration multiplexing'
    [[ ${stderr-} != *warning* ]]
    pick duration_us l2_hit_pct kernel_name <<<"$output" |
        same '0.010|25.000|a' '0.010|90.000|b' '0.020|25.000|a' '0.010|90.000|b' '0.030|50.000|a'
    pmc2tsv --raw all.csv | wc -l | same 6
}

@test "multiplexed dispatches of another size or device are not joined" {
    printf '%s\n' $LONG 1,2,7,64,a,64,TCC_HIT_sum,1,0,10 2,2,7,64,a,64,TCC_MISS_sum,3,0,10 \
        3,2,7,128,a,64,TCC_HIT_sum,2,0,10 4,3,7,64,a,64,TCC_HIT_sum,2,0,10 >all.csv
    run -0 --separate-stderr pmc2tsv all.csv
    said '2 dispatches still lack some counters'
    pick l2_hit_pct <<<"$output" | same 25.000 25.000 NA NA
}

@test "a workload without dispatches exits 1 with its header, and names both causes" {
    mkdir w
    echo Dispatch_ID,Kernel_Name | tee w/pmc_perf_0.csv >w/pmc_perf_1.csv
    run -1 --separate-stderr pmc2tsv w
    [ "${#lines[@]}" = 1 ]
    said 'matched nothing, or the program launched no kernel'
    amd full gfx90a
    run -0 --separate-stderr pmc2tsv w full
    [ "${#lines[@]}" = 2 ]
    said 'w: no dispatch was recorded'
}

@test "a filter that matches nothing exits 1, and says what is there" {
    amd w gfx90a
    for filter in --dispatch={7,6:8} --kernel={cpy,42} --device=0 --exclude=copy; do
        run -1 --separate-stderr pmc2tsv "$filter" w
        [ "${#lines[@]}" = 1 ]
        said "${filter%=*}"
    done
    run -1 --separate-stderr pmc2tsv --kernel cpy w
    said copy
}

@test "timestamps that a spreadsheet rounded give no duration" {
    amd w gfx90a
    sed -i 's/,9000000000000001,.*/,8.1097E+14,8.1098E+14/' w/pmc_perf.csv
    run -0 --separate-stderr pmc2tsv w
    said 'a spreadsheet has rounded'
    pick duration_us <<<"$output" | same NA
    run -2 --separate-stderr pmc2tsv --strict w
    [ "$output" = "" ]
}

@test "a point in a timestamp groups its digits" {
    printf '%s\n' 'Index;KernelName;BeginNs;EndNs' '0;a;3.000;5.500' | pmc2tsv | pick duration_us | same 2.500
}

@test "a start that was never recorded gives no duration" {
    printf '%s\n' Dispatch_ID,Kernel_Name,Start_Timestamp,End_Timestamp,OccupancyPercent 1,a,0,140000000000000,12.5 |
        pmc2tsv | pick duration_us occupancy_pct | same 'NA|12.500'
}

@test "the same impossible counters in every row are not used" {
    printf '%s\n' Dispatch_ID,Kernel_Name,TA_TOTAL_WAVEFRONTS_sum,TCP_TOTAL_CACHE_ACCESSES_sum,SQ_INSTS_LDS,BeginNs,EndNs \
        0,a,0,999,5,0,10 1,b,0,999,5,0,20 >pmc_perf.csv
    run -0 --separate-stderr pmc2tsv .
    said 'impossible counters'
    pick duration_us lds_insts <<<"$output" | same '0.010|NA' '0.020|NA'
}

@test "a cut file gives its whole rows and a warning, or with --strict an error" {
    printf 'Index,KernelName,SQ_INSTS_LDS,BeginNs,EndNs\n0,a,5,0,10\n1,b,7' >cut.csv
    run -0 --separate-stderr pmc2tsv cut.csv
    said 'cut.csv:3: warning: 1 row is cut short'
    pick kernel_name <<<"$output" | same a
    run -2 --separate-stderr pmc2tsv --strict cut.csv
    [ "$output" = "" ]
}

@test "a spreadsheet's row of totals is no dispatch" {
    run -0 --separate-stderr pmc2tsv < <(printf '%s\n' 'Index;KernelName;SQ_INSTS_LDS' '0;a;5' '1;b;7' 'Total;;12')
    said 'stdin:4: warning'
    pick lds_insts <<<"$output" | same 5 7
}

@test "counters that make up no column get a note" {
    run -0 --separate-stderr pmc2tsv < <(printf '%s\n' Index,KernelName,SQ_WAVES 0,a,5)
    said '--raw shows'
}

@test "a counter that is no number is refused, with its line" {
    amd w gfx90a SQ_INSTS_LDS=many
    run -2 --separate-stderr pmc2tsv w
    [ "$output" = "" ]
    said 'w/pmc_perf.csv:2: SQ_INSTS_LDS is "many"'
}

@test "files of other columns, joined by cat, are refused" {
    amd a gfx90a SQ_INSTS_LDS=1
    amd b gfx90a SQ_LDS_BANK_CONFLICT=1
    cat {a,b}/pmc_perf.csv >joined.csv
    run -2 --separate-stderr pmc2tsv joined.csv
    said 'joined.csv:3: a second header'
}

@test "ncu's raw page is read in its own units, among what the program printed" {
    {
        printf '%s\n' '[Vector addition of 50000 elements]' '==PROF== Connected to process 77'
        ncu_raw 'gpu__time_duration.sum|usecond|1,250.50' 'dram__bytes_read.sum|Mbyte|1.50' \
            'dram__bytes_write.sum|Kbyte|2' 'lts__t_sectors.sum|sector|1,000' \
            'dram__bytes.sum.peak_sustained|Kbyte/cycle|1.28' \
            'dram__cycles_elapsed.avg.per_second|cycle/nsecond|1.50' 'l1tex__t_bytes.sum|byte|n/a'
        printf '%s\n' 42 'Test PASSED, 3 of 3'
    } >raw.csv
    run -0 --separate-stderr pmc2tsv raw.csv
    [ "${stderr-}" = "" ]
    pick device arch threads block_threads duration_us l1_bytes l2_bytes dram_bytes roof_basis \
        roof_dram_gbs <<<"$output" | same '1|sm_86|256|64|1250.500|NA|32000|1502000|peak|1920.000'
}

@test "NVIDIA's flops come from counts, or from rates and the clock" {
    ncu_raw sm__sass_thread_inst_executed_op_d{add,mul,fma}'_pred_on.sum|inst|100' \
        smsp__sass_thread_inst_executed_op_f{add,mul,fma}'_pred_on.sum.per_cycle_elapsed|inst/cycle|2' \
        'gpu__time_duration.sum|us|10' 'smsp__cycles_elapsed.avg.per_second|Mhz|500' |
        pmc2tsv | pick flops flops_f32 flops_f64 flops_matrix | same '40400|40000|400|NA'
}

@test "NVIDIA's instructions on halves work on pairs" {
    ncu_raw smsp__sass_thread_inst_executed_op_h{add_pred_on.sum'|inst|1',mul_pred_on.sum'|inst|10',fma_pred_on.sum'|inst|100'} |
        pmc2tsv | pick flops_f16 | same 422
}

@test "compute capability 10.0 has packed single precision, and without its counters no total" {
    local op=smsp__sass_thread_inst_executed_op
    local plain=("$op"_f{add,mul,fma}'_pred_on.sum|inst|1000')
    ncu_raw "${plain[@]}" "$op"_f{add2_pred_on.sum'|inst|1',mul2_pred_on.sum'|inst|10',fma2_pred_on.sum'|inst|100'} |
        sed 's/"8.6"/"10.0"/' | pmc2tsv | pick arch flops_f32 | same 'sm_100|4422'
    ncu_raw "${plain[@]}" | sed 's/"8.6"/"10.0"/' | pmc2tsv | pick flops_f32 | same NA
    ncu_raw "${plain[@]}" | sed 's/"8.6"/"12.0"/' | pmc2tsv | pick flops_f32 | same 4000
}

# tensor NAME PER_CYCLE PEAK: two metrics for ncu_raw, a line each.
tensor() {
    printf '%s\n' "sm__ops_path_tensor_$1.sum.per_cycle_elapsed||$2" "sm__ops_path_tensor_$1.sum.peak_sustained||$3"
}
CLOCK=('gpu__time_duration.sum|us|1' 'sm__cycles_elapsed.avg.per_second|Ghz|2')

@test "tensor operations count once, against the dense roof of the type most used" {
    mapfile -t metrics < <(tensor src_bf16_dst_fp32 300 800
        tensor src_bf16_dst_fp32_realtime 300 800
        tensor op_hgmma_src_bf16_dst_fp32_sparsity_off 290 400
        tensor op_hgmma_src_bf16_dst_fp32_sparsity_on 0 800
        tensor op_hmma_src_bf16_dst_fp32_sparsity_off 10 200
        tensor src_int8 5 1600)
    ncu_raw "${CLOCK[@]}" "${metrics[@]}" | pmc2tsv | pick flops flops_matrix roof_matrix_gflops |
        same "$((305 * 2000))|$((305 * 2000))|800.000"
}

@test "dense and sparse tensor operations add up where no counter holds both" {
    mapfile -t metrics < <(tensor src_int8_sparsity_off 1 400 && tensor src_int8_sparsity_on 7 800)
    ncu_raw "${CLOCK[@]}" "${metrics[@]}" | pmc2tsv | pick flops_matrix roof_matrix_gflops | same '16000|1600.000'
    ncu_raw 'sm__ops_path_tensor_src_fp16_dst_fp'{16,32}'.sum||1,000' | pmc2tsv | pick flops_matrix | same 2000
    ncu_raw 'gpu__time_duration.sum|us|0' 'sm__ops_path_tensor_src_fp64.sum||0' | pmc2tsv | pick flops_matrix | same NA
}

@test "without those counters, tensor operations are known only on Volta or if the cores were idle" {
    local busy=sm__pipe_tensor_cycles_active.avg.pct_of_peak_sustained_elapsed
    ncu_raw "$busy|%|0" | pmc2tsv | pick flops_matrix | same 0
    ncu_raw "$busy|%|60" 'sm__inst_executed_pipe_tensor.sum|inst|3' >busy.csv
    pmc2tsv busy.csv | pick flops_matrix | same NA
    sed 's/"8.6"/"7.0"/' busy.csv | pmc2tsv | pick flops_matrix | same 1536
}

@test "conflicts come from the ideal wavefronts before the hardware's own count" {
    local hardware=('l1tex__data_bank_conflicts_pipe_lsu_mem_shared.sum||40'
        'l1tex__data_pipe_lsu_wavefronts_mem_shared.sum||140')
    ncu_raw "${hardware[@]}" | pmc2tsv | pick lds_conflicts conflicts_per_access | same '40|0.400'
    ncu_raw "${hardware[@]}" 'memory_l1_wavefronts_shared||110' 'memory_l1_wavefronts_shared_ideal||100' |
        pmc2tsv | pick lds_conflicts conflicts_per_access | same '10|0.100'
}

@test "points that group the digits of a whole count are no fraction" {
    ncu_raw 'gpu__time_duration.sum|ns|117.344' 'dram__bytes.sum|byte|4.194.304' 'lts__t_bytes.sum|Kbyte|2.048' |
        pmc2tsv | pick duration_us dram_bytes l2_bytes | same '117.344|4194304|2048'
}

@test "a unit that is missing or unknown is refused" {
    run -2 --separate-stderr pmc2tsv < <(ncu_raw 'gpu__time_duration.sum||12')
    said 'the unit of gpu__time_duration.sum'
    run -2 --separate-stderr pmc2tsv < <(ncu_raw 'dram__bytes.sum|Kibyte|12')
    said 'the unit of dram__bytes.sum'
}

@test "the zeros of a failed collection are not data" {
    for duration in 0 nan; do
        run -0 --separate-stderr pmc2tsv < <(ncu_raw "gpu__time_duration.sum|ns|$duration" 'dram__bytes.sum|byte|0')
        said 'the collection failed for 1 of 1'
        pick duration_us dram_bytes <<<"$output" | same 'NA|NA'
    done
}

@test "the details page is read by its labels and the text of its rules" {
    pmc2tsv <<'END' >table.tsv
"ID","Kernel Name","Section Name","Metric Name","Metric Unit","Metric Value","Rule Name","Rule Type","Rule Description"
"0","k","SOL","Memory Throughput","%","50",
"0","k","SOL","Duration","msecond","2",
"0","k","Memory","Memory Throughput","Gbyte/second","3",
"0","k","Memory","L2 Hit Rate","%","80.5",
"0","k","Source","","","","UncoalescedGlobalAccess","OPT","... a total of 30 excessive sectors (75% of the total 40 sectors)."
"0","k","Source","","","","UncoalescedSharedAccess","OPT","... a total of 20 excessive wavefronts (20% of the total 100 wavefronts)."
"1","k","Source","","","","UncoalescedGlobalAccess","WRN","expected 8 sectors, got 32 (4.00x) at PC 0x70"
END
    pick arch duration_us dram_bytes l2_hit_pct coalescing_pct conflicts_per_access <table.tsv |
        same 'sm|2000.000|6000000|80.500|25.000|0.250' 'sm|NA|NA|NA|NA|NA'
}

@test "a table of NUMA nodes among the details is no damage, but a short row is" {
    cat <<'END' >details.csv
"ID","Kernel Name","Section Name","Body Item Label","Metric Name","Metric Unit","Metric Value"
"0","k","SOL","","Duration","us","2",
"GPU ID","GPU Name","NUMA ID by CPU Affinity","CPU Affinity","NUMA ID by Memory Affinity"
"0","NVIDIA T400","0","0-15","0"
"1","NVIDIA H100","0","0-15","0"
"0","k","Memory","","L2 Hit Rate","%","80",
END
    pmc2tsv --strict details.csv | pick duration_us l2_hit_pct kernel_name | same '2.000|80.000|k'
    echo '"0","k","Memory","","L1/TEX Hit Rate"' >>details.csv
    run -2 --separate-stderr pmc2tsv --strict details.csv
    said 'details.csv:7:'
}

@test "the window's export has a column a launch" {
    printf '\xef\xbb\xbf' >window.csv
    cat <<'END' >>window.csv
ID,0,1
Function Name,a,b
Demangled Name,"a(int, int)",b()
Grid Size,"   8,    2,    1","1, 1, 1"
Block Size [block],"  32,    1,    1","64, 1, 1"
gpu__time_duration.sum [us],7.50,2
device__attribute_compute_capability_major,9,9
device__attribute_compute_capability_minor,0,0
memory_l2_theoretical_sectors_global [sectors],"2,000 {16}",10 {2}
memory_l2_theoretical_sectors_global_ideal [sectors],500 {16},10 {2}
END
    pmc2tsv window.csv | pick arch threads duration_us coalescing_pct kernel_name |
        same 'sm_90|512|7.500|25.000|a(int, int)' 'sm_90|64|2.000|100.000|b()'
}

@test "CUPTI's counters in a trace give flops, and no duration" {
    local op=smsp__sass_thread_inst_executed_op
    gzip >trace.json.gz <<END
{"traceEvents": [{"ph": "X", "cat": "cpu_op", "name": "aten::mm", "ts": 1, "dur": 9, "args": {}},
 {"ph": "X", "cat": "cuda_profiler_range", "name": "sgemm", "pid": 0, "ts": 1, "dur": 5, "args":
  {"${op}_fadd_pred_on.sum": 1, "${op}_fmul_pred_on.sum": 2, "${op}_ffma_pred_on.sum": 10}}],
 "deviceProperties": [{"id": 0, "computeMajor": 8, "computeMinor": 0}]}
END
    pmc2tsv trace.json.gz | pick arch duration_us flops_f32 kernel_name | same 'sm_80|NA|23|sgemm'
}

@test "Advisor's survey gives its own columns, without children, under the roofs beside it" {
    cat >app.survey.csv <<'END'
sep=,

"Advisor
Copyright"

"ID","Function Call Sites and Loops","Self Time","Self Elapsed Time","Self GFLOP","Total GFLOP","Self Memory GB","Self DRAM GB"
"1","[loop in f at a.c:3]","8.000s","1.250s","2.5","9","4","< 0.001"
"2","[child]-[loop in f at a.c:3]","8.000s","1.250s","2.5","9","4","0"
"","g","0.500s","","","","",""
END
    printf '%s\n' sep=, Name,Bandwidth,Type 'DRAM Bandwidth (single-threaded),1e9,memory' \
        'DRAM Bandwidth,50000000000,memory' 'Scalar L1 Bandwidth,1e9,memory' >app.roofs.csv
    pmc2tsv app.survey.csv | pick arch duration_us flops l1_bytes dram_bytes roof_l1_gbs roof_dram_gbs |
        same 'cpu|1250000.000|2500000000|4000000000|0|NA|50.000' 'cpu|500000.000|NA|NA|NA|NA|50.000'
}

@test "--raw prints each counter under its own name, NVIDIA's in base units" {
    amd w gfx90a 'TCC_EA0_RDREQ[3]=7.0' SQ_WAVES_2=0.5 wave_size_1=64
    ncu_raw 'gpu__time_duration.sum|us|10.40' 'x__y.sum|Kbyte|320.768' 'launch__func_cache_config||None of them' >raw.csv
    pmc2tsv --raw w raw.csv | pick device counter value source | same '2|TCC_EA0_RDREQ[3]|7|w' \
        '2|SQ_WAVES_2|0.5|w' '1|gpu__time_duration.sum|1.04e-05|raw.csv' '1|x__y.sum|320768|raw.csv'
}

@test "what is no counter file is named, with the way out" {
    amd w/MI300X gfx942
    mkdir nothing
    printf 'NVR\0\1\2' >app.ncu-rep
    echo '==ERROR== ERR_NVGPUCTRPERM - no permission' >denied.log
    echo '{"name": "value"}' >other.json
    pmc2tsv w/MI300X >counters.tsv
    tsv 'dispatch|duration_us|kernel_name' '0|1|a' >launches.tsv
    : >empty.csv
    while IFS='|' read -r path message; do
        run -2 --separate-stderr pmc2tsv w/MI300X "$path"
        [ "$output" = "" ]
        said "$message"
    done <<'END'
app.ncu-rep|ncu --import FILE --page raw --csv
denied.log|run it as root
other.json|no PyTorch trace
counters.tsv|a counter table already
launches.tsv|this is a launch table
w|such as w/MI300X/
nothing|has no pmc_perf.csv
empty.csv|empty.csv
absent.csv|absent.csv
END
}

@test "a trace without counters is a negative answer" {
    run -1 --separate-stderr pmc2tsv <<<'{"traceEvents": [{"ph": "X", "cat": "kernel", "name": "a"}]}'
    said 'this trace holds no counters'
}

@test "a full disk is an error" {
    amd w gfx90a
    run -2 --separate-stderr bash -c 'pmc2tsv w >/dev/full'
    said 'cannot write'
}
