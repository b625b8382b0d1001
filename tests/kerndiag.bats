load common

@test "bank conflicts are judged by the first measure that is known" {
    tsv 'lds_conflicts|conflicts_per_access|lds_insts|kernel_name' '0|9|1|none' '5|0.1|1|at the limit' \
        '5|0.101|1000|over' '60|NA|100|by instruction' '5|NA|100|few' '5|NA|0|unknown' |
        kerndiag --formula bankConflict | pick flagged metric value threshold | same \
        'no|lds_conflicts|0.000|0.000' 'no|conflicts_per_access|0.100|0.100' \
        'yes|conflicts_per_access|0.101|0.100' 'yes|conflicts_per_inst|0.600|0.100' \
        'no|conflicts_per_inst|0.050|0.100' 'NA|conflicts_per_access|NA|0.100'
}

@test "access is judged by coalescing on NVIDIA, and by lines on AMD" {
    tsv 'arch|coalescing_pct|lines_per_request|kernel_name' 'sm_80|89|4|a' 'sm_80|90|32|b' \
        'gfx942|25|16|a copy of doubles' 'gfx942|100|64|a scatter' 'NA|25|NA|c' |
        kerndiag --formula memoryAccess | pick flagged metric | same 'yes|coalescing_pct' \
        'no|coalescing_pct' 'no|lines_per_request' 'yes|lines_per_request' 'NA|lines_per_request'
}

@test "a few atomics are never contention" {
    tsv 'atomics|atomic_busy_pct|atomic_latency_cycles|kernel_name' '999|99|9999|few' \
        '1000|51|NA|hot' '1000|50|9999|busy decides' '5000|NA|1001|slow' '5000|NA|NA|unknown' |
        kerndiag --formula atomicContention | pick flagged metric | same 'no|atomics' \
        'yes|atomic_busy_pct' 'no|atomic_busy_pct' 'yes|atomic_latency_cycles' 'NA|atomic_latency_cycles'
}

@test "a kernel is a source and a name, longest first, with the mean of its rows" {
    tsv 'duration_us|conflicts_per_access|source|kernel_name' '10|1|x|a' '30|0|x|b' '50|NA|x|a' \
        '10|2|x|a' '40|0|y|a' >counters.tsv
    kerndiag --formula bankConflict counters.tsv | pick value calls total_us pct_of_time source kernel_name |
        same '1.500|3|70.000|70.00|x|a' '0.000|1|40.000|100.00|y|a' '0.000|1|30.000|30.00|x|b'
}

@test "the top is ten kernels, unless told otherwise" {
    { tsv 'duration_us|atomics|kernel_name' && seq 12 | awk '{ print $1 "\t0\tk" $1 }'; } >counters.tsv
    kerndiag --formula atomicContention counters.tsv | pick kernel_name | same k{12..3}
    kerndiag --formula atomicContention --top 2 counters.tsv | pick kernel_name | same k12 k11
}

@test "diagnoseOnly runs all three, and adds the nearest roof" {
    # In 10 µs, 8 MB is 800 GB/s of 1000, and 20 MFLOP is 2000 GFLOP/s of 10000.
    tsv 'duration_us|flops_f64|dram_bytes|roof_dram_gbs|roof_f64_gflops|kernel_name' \
        '10|20000000|8000000|1000|10000|a' | kerndiag >findings.tsv
    pick formula flagged <findings.tsv | same 'bankConflict|NA' 'memoryAccess|NA' 'atomicContention|NA' 'diagnoseOnly|no'
    pick metric value threshold <findings.tsv | tail -1 | same 'roof_dram_gbs|80.000|NA'
    [[ $(pick advice <findings.tsv | tail -1) == 'Bound by DRAM bandwidth'* ]]
}

@test "one slow call weighs on the roof by its time" {
    tsv 'duration_us|dram_bytes|roof_dram_gbs|kernel_name' '1|1000000|1000|a' '99|1000000|1000|a' |
        kerndiag | pick value | tail -1 | same 2.000
}

@test "a kernel is far below every roof only if its flops, bytes and roofs are all known" {
    tsv 'arch|duration_us|flops_f16|flops_f32|flops_f64|flops_matrix|l2_bytes|dram_bytes|roof_l2_gbs|roof_dram_gbs|roof_f32_gflops|kernel_name' \
        'sm_90|100|0|1000000|0|0|1000|1000|4000|1000|10000|all known' \
        'sm_90|100|0|1000000|0|NA|1000|1000|4000|1000|10000|tensor cores not counted' \
        'gfx942|100|0|1000000|0|5|1000|1000|4000|1000|10000|no matrix roof' \
        'gfx950|100|0|1000000|0|0|1000|NA|4000|1000|10000|no bytes' \
        'gfx942|100|0|1000000|0|0|1000|1000|4000|NA|10000|no memory roof' \
        'gfx942|100|0|1000000|0|0|NA|1000|4000|1000|10000|no bytes at L2' \
        'gfx942|100|NA|NA|NA|NA|1000|1000|4000|1000|10000|no flops' \
        'gfx942|100|NA|NA|NA|NA|NA|90000000|4000|1000|10000|at a roof all the same' |
        kerndiag | awk -F '\t' 'NR == 1 || $1 == "diagnoseOnly"' | pick flagged advice | sed 's/[.:] .*//' | same \
        'no|Far below every known roof' \
        'NA|Cannot tell what bounds it, since '{flops_matrix,roof_matrix_gflops,dram_bytes,roof_dram_gbs,l2_bytes,flops}' is unknown' \
        'no|Bound by DRAM bandwidth'
}

@test "two of NVIDIA's half-precision flops weigh as one in single precision" {
    tsv 'arch|duration_us|flops_f16|flops_f32|roof_f32_gflops|kernel_name' 'sm_90|1|800000|0|1000|a' 'gfx942|1|800000|0|1000|b' |
        kerndiag | awk -F '\t' '$1 == "diagnoseOnly" { print $4 }' | same 40.000 80.000
}

@test "missing counters get the command that collects them on that GPU" {
    tsv 'arch|atomics|kernel_name' 'gfx90a|NA|a' 'gfx942|NA|b' 'sm_90|NA|c' 'NA|NA|d' 'cpu|NA|e' |
        kerndiag --formula atomicContention | pick advice >said.txt
    mapfile -t advice <said.txt
    [[ ${advice[0]} == *rocprofv3*' TCC_EA_ATOMIC_sum '* ]]
    [[ ${advice[1]} == *rocprofv3*' TCC_EA0_ATOMIC_sum '* ]]
    [[ ${advice[2]} == 'Collect with: ncu --set full'* ]]
    [[ ${advice[3]} == *rocprofv3*ncu* ]]
    [[ ${advice[4]} == *'for GPU kernels'* ]]
}

@test "only --fail makes a finding exit 1, and the table is written all the same" {
    tsv 'conflicts_per_access|kernel_name' '15.5|transpose' >bad.tsv
    tsv 'conflicts_per_access|kernel_name' '0|transpose' >good.tsv
    run -0 kerndiag bad.tsv
    run -0 kerndiag --fail good.tsv
    run -1 --separate-stderr kerndiag --fail --formula bankConflict bad.tsv
    said '1 finding is flagged'
    [[ ${lines[1]} == *'16.5 times as long'* ]]
}

@test "--fail warns of what it could not judge" {
    run -0 --separate-stderr kerndiag --fail --formula memoryAccess < <(tsv 'atomics|kernel_name' '0|a')
    said '1 row was not judged'
}

@test "two tables show whether a fix worked" {
    tsv 'duration_us|conflicts_per_access|source|kernel_name' '40|15.5|old|t(float*) [clone .kd]' \
        '9|2|old|void g<32>()' '8|0|old|n' >before.tsv
    tsv 'duration_us|conflicts_per_access|source|kernel_name' '10|0|new|t(float*)' \
        '9|1|new|void g<33>()' '8|3|new|n' '1|0|new|fresh' | kerndiag --formula bankConflict before.tsv - >findings.tsv
    head -1 findings.tsv | cut -f 9- | same "$(tsv 'advice|before_value|before_total_us|source|kernel_name')"
    pick flagged value before_value before_total_us <findings.tsv |
        same 'no|0.000|15.500|40.000' 'yes|1.000|2.000|9.000' 'yes|3.000|0.000|8.000' 'no|0.000|NA|NA'
    pick advice <findings.tsv | cut -d. -f1 | same Fixed 'Not fixed' 'New since before' NA
    grep -F 'took 40.0 µs and now takes 10.0 µs (-75%)' findings.tsv
}

@test "a cure that costs time is not called a fix" {
    tsv 'duration_us|conflicts_per_access|kernel_name' '2|5|a' '100|5|b' >before.tsv
    tsv 'duration_us|conflicts_per_access|kernel_name' '274|0|a' '103|0|b' >after.tsv
    run -0 --separate-stderr kerndiag --formula bankConflict before.tsv after.tsv
    said 'after.tsv: warning: a: a call takes 137 times as long'
    [[ ${lines[1]} == *$'\tNo longer flagged. A call took '*' Warning: a call takes 137 times as long'* ]]
    [[ ${lines[2]} == *$'\tFixed. '* ]]
}

@test "runs of unlike work get a warning, and another grid for the same flops gets none" {
    local header='arch|threads|flops|conflicts_per_access|kernel_name'
    tsv "$header" 'sm_80|64|900|5|a' 'sm_80|4096|NA|5|b' 'sm_80|64|900|5|c' 'sm_80|64|900|5|d' >before.tsv
    tsv "$header" 'sm_80|64|300|0|a' 'sm_80|64|NA|0|b' 'sm_90|64|900|0|c' 'sm_80|256|900|0|d' >after.tsv
    run -0 --separate-stderr kerndiag --formula bankConflict before.tsv after.tsv
    said 'a: a call had 900 flops before and has 300 now'
    said 'b: a call had 4,096 threads before and has 64 now'
    said 'c: it ran on sm_80 before and on sm_90 now'
    pick advice <<<"$output" | cut -d. -f1 | same 'No longer flagged'{,,} Fixed
}

@test "the report and its JSON carry the warning, though nothing is flagged" {
    tsv 'duration_us|conflicts_per_access|kernel_name' '2|5|tile' >before.tsv
    tsv 'duration_us|conflicts_per_access|kernel_name' '5|0|tile' >after.tsv
    kerndiag --formula bankConflict before.tsv after.tsv >findings.tsv
    cycreport findings.tsv >report.txt
    grep -F 'The comparison is in doubt for 1 kernel.' report.txt
    grep -F 'tile: a call takes 2.5 times as long' report.txt
    needs jq
    cycreport --format json findings.tsv | jq -r '.warnings[]' | same \
        'tile: a call takes 2.5 times as long, so either the change costs more than it saves or the runs did unlike work.'
}

@test "the user's rules name the kernels in the report" {
    echo 'attention ^zq Our attention' >rules
    tsv 'conflicts_per_access|kernel_name' '5|zq_kernel' | kerndiag --rules rules >findings.tsv
    pick short_name <findings.tsv | uniq | same 'Our attention'
    cycreport findings.tsv | grep -F 'Our attention'
}

@test "a kernel that its fix took out of the top is still shown" {
    tsv 'duration_us|conflicts_per_access|kernel_name' '90|5|a' '20|0|b' >before.tsv
    tsv 'duration_us|conflicts_per_access|kernel_name' '10|0|a' '20|0|b' >after.tsv
    kerndiag --formula bankConflict --top 1 before.tsv after.tsv | pick kernel_name | same b a
}

@test "a flagged kernel that is gone gets a note" {
    tsv 'conflicts_per_access|kernel_name' '5|old' >before.tsv
    run -0 --separate-stderr kerndiag before.tsv - < <(tsv 'conflicts_per_access|kernel_name' '0|other')
    said 'old was flagged before'
}

@test "a table with no rows exits 1 with just the header" {
    run -1 --separate-stderr kerndiag < <(tsv 'flops|kernel_name')
    [ "${#lines[@]}" = 1 ]
}

@test "bad input and a bad command line write nothing" {
    run -2 --separate-stderr kerndiag < <(tsv 'duration_us|kernel_name' '1|a')
    [ "$output" = "" ]
    said pmc2tsv
    run -2 --separate-stderr kerndiag < <(tsv 'atomics|kernel_name' 'lots|a')
    [ "$output" = "" ]
    said 'stdin:2: atomics is "lots"'
    run -2 --separate-stderr kerndiag --formula conflicts
    said bankConflict
    run -2 --separate-stderr kerndiag - -
    said 'only one'
}

@test "--facts gives the warning and the command their own columns, and the same report" {
    tsv 'arch|duration_us|conflicts_per_access|kernel_name' 'sm_80|2|5|tile' >before.tsv
    tsv 'arch|duration_us|conflicts_per_access|kernel_name' 'sm_80|5|0|tile' >after.tsv
    kerndiag --facts before.tsv after.tsv >facts.tsv
    pick warning <facts.tsv | cut -d , -f 1 | same 'a call takes 2.5 times as long' NA NA NA
    pick command <facts.tsv | cut -d ' ' -f 1-3 | same NA 'ncu --set full'{,,}
    kerndiag before.tsv after.tsv | cycreport | diff - <(cycreport <facts.tsv)
    sed 's/Warning: //' facts.tsv | cycreport >report.txt
    grep -F 'tile: a call takes 2.5 times as long' report.txt
}

@test "a warning reaches the report also where the earlier run could not be judged" {
    tsv 'flops|conflicts_per_access|kernel_name' '900|NA|a' >before.tsv
    tsv 'flops|conflicts_per_access|kernel_name' '300|5|a' >after.tsv
    kerndiag --formula bankConflict before.tsv after.tsv | cycreport >report.txt
    grep -F 'The comparison is in doubt for 1 kernel.' report.txt
}
