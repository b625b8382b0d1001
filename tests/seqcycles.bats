load common

# names TEXT...: a table with a launch for each letter.
names() {
    echo kernel_name
    printf '%s' "$@" | fold -w 1
    echo
}

# again N TEXT: prints TEXT N times.
again() {
    local i
    for ((i = 0; i < $1; i++)); do printf '%s' "$2"; done
}

# rows CELLS TEXT: a row for each letter, after these cells, which "|" parts.
rows() {
    names "$2" | awk -v cells="$1" 'NR > 1 { print cells "|" $0 }' | tr '|' '\t'
}

shapes() {
    seqcycles --list "$@" | pick cycle parent length reps
}

# spelt CYCLE: the kernel at each place of the cycle, as one word.
spelt() {
    pick cycle index kernel_name | awk -F '|' -v cycle="$1" '
        $1 == cycle { name[$2] = $3 }
        END { for (i = 0; i in name; i++) printf "%s", name[i]; print "" }'
}

strays() {
    pick cycle kernel_name | awk -F '|' '$1 == 0 { printf "%s", $2 } END { print "" }'
}

STEP="HIJK$(again 10 abcdefgh)WXYZ"

@test "each row comes out once, after its cycle, repetition and index" {
    names H "$(again 3 abc)" T | seqcycles >labelled.tsv
    tr '\t' '|' <labelled.tsv | same 'cycle|rep|index|parent|parent_rep|kernel_name' \
        '0|NA|NA|NA|NA|H' '1|1|0|NA|NA|a' '1|1|1|NA|NA|b' '1|1|2|NA|NA|c' \
        '1|2|0|NA|NA|a' '1|2|1|NA|NA|b' '1|2|2|NA|NA|c' \
        '1|3|0|NA|NA|a' '1|3|1|NA|NA|b' '1|3|2|NA|NA|c' '0|NA|NA|NA|NA|T'
}

@test "other columns pass through as they are, wherever the name stands" {
    tsv 'note|kernel_name|range|duration_us' 'a\tb|k<"x">|r 1|10' 'é|k\\|r 1|NA' 'c|k|r 2|1.5' >in.tsv
    seqcycles in.tsv 2>/dev/null | cut -f 6- | cmp - in.tsv
}

@test "labelling again replaces the labels" {
    names "$(again 3 "$STEP")" >in.tsv
    seqcycles --level outer in.tsv | seqcycles | cmp - <(seqcycles in.tsv)
}

@test "a layer is one cycle, not the repeats inside it" {
    names HI "$(again 6 nnnqqqrsrsrsAonnnuvw)" Z | shapes | same '1|NA|20|6'
}

@test "a cycle starts where its first whole repetition does" {
    names HI "$(again 9 defabc)" Z | seqcycles | spelt 1 | same defabc
    names bc "$(again 9 defabc)" XY | seqcycles | spelt 1 | same defabc
}

@test "a launch that is added, lost, swapped or replaced shifts no place" {
    names H abcdefgh abcXdefgh abcdefgh abdefgh abcdefgh abcedfgh abcdefgh abcdYfgh abcdefgh Z |
        seqcycles >labelled.tsv
    strays <labelled.tsv | same HXYZ
    pick cycle index kernel_name <labelled.tsv | grep '^1' | sort -u |
        same '1|0|a' '1|1|b' '1|2|c' '1|3|d' '1|4|e' '1|5|f' '1|6|g' '1|7|h'
    pick rep <labelled.tsv | tail -n 2 | same 9 NA
}

@test "several launches in the middle of a layer do not end it" {
    names H "$(again 9 abcdefghij)" abcPQRSTdefghij "$(again 9 abcdefghij)" Z >in.tsv
    shapes in.tsv | same '1|NA|10|19'
    seqcycles in.tsv | strays | same HPQRSTZ
}

@test "less than half a repetition is stray, unless the recording cut it" {
    names H "$(again 9 abcdefgh)" abc Z | seqcycles | strays | same HabcZ
    names H "$(again 9 abcdefgh)" abcd Z | shapes | same '1|NA|8|10'
    names H "$(again 9 abcdefgh)" abc | seqcycles | strays | same H
    names H "$(again 9 abcdefgh)" abc | shapes | same '1|NA|8|9'
}

@test "layers nest in steps, and rep starts again in each" {
    names "$(again 3 "$STEP")" >in.tsv
    shapes in.tsv | same '1|NA|8|3' '2|1|8|30'
    seqcycles in.tsv | spelt 1 | same HIJKWXYZ
    seqcycles in.tsv | pick cycle rep index parent parent_rep | sed -n '92,93p;172,173p' |
        same '1|2|3|NA|NA' '2|1|0|1|2' '2|10|7|1|2' '1|2|4|NA|NA'
}

@test "steps are found with few layers, or with one launch on either side of them" {
    names "$(again 6 "HIJK$(again 4 abcdefgh)WXYZ")" | shapes | same '1|NA|8|6' '2|1|8|24'
    names "$(again 3 "H$(again 12 abcdefgh)Z")" | shapes | same '1|NA|2|3' '2|1|8|36'
}

@test "in a step that the recording cut, the layers keep their numbers" {
    names "$(again 3 abcdefgh)WXYZ$(again 3 "$STEP")" | seqcycles | pick rep kernel_name |
        sed -n '1p;24p' | same '8|a' '10|h'
}

@test "the step column tells where a step starts" {
    {
        tsv 'step|kernel_name'
        rows 1 XYZ
        for step in 2 3 4; do rows "$step" "$STEP"; done
        rows 5 HI
    } | seqcycles | spelt 1 | same HIJKWXYZ
}

@test "steps that hold the same kernels in another order are a cycle" {
    {
        tsv 'step|kernel_name'
        rows 1 abcdefghijklmnopqrstuvwxyz
        rows 2 badcfehgjilknmporqtsvuxwzy
        rows 3 cabfdeighljkomnrpqustxvwzy
    } >in.tsv
    shapes in.tsv | same '1|NA|26|3'
    seqcycles in.tsv | pick index kernel_name | sort -u | wc -l | same 26
}

@test "layers that alternate regularly are one cycle of several layers" {
    names H "$(again 6 abcdefghijabcXefghij)" Z | shapes | same '1|NA|20|6'
    names H "$(again 6 "$(again 3 abcdefMNOP)uvwxyzMNOP")" Z | shapes | same '1|NA|40|6'
}

@test "two stacks that share kernels stay apart, each with all its layers" {
    names H "$(again 12 abcdefgmno)" "$(again 12 abcdefgPQRSTmno)" Z | shapes |
        same '1|NA|10|12' '2|NA|15|12'
}

@test "seven layers and one of another kind are a layer inside their unit, however alike the two are" {
    for other in abcXYZWVUklmn abcdefgXijklmn abklmn; do
        names HI "$(again 4 "$(again 7 abcdefghijklmn)$other")" Z | shapes |
            same '1|2|14|28' "2|NA|${#other}|4"
    done
}

@test "a final norm and head that look like a layer's start belong to the step, also the last" {
    names "$(again 4 "E$(again 8 nmqrstnmuvwx)nmq")" >in.tsv
    shapes in.tsv | same '1|NA|4|4' '2|1|12|32'
    seqcycles in.tsv | spelt 1 | same Enmq
    seqcycles in.tsv | pick cycle rep index | tail -n 1 | same '1|4|3'
}

@test "a marked step may have as few as three layers" {
    {
        tsv 'step|kernel_name'
        for step in $(seq 20); do rows "$step" "HIJKLMNOPQRS$(again 3 abcdefghijkl)WXYZ"; done
    } | shapes | same '1|NA|16|20' '2|1|12|60'
}

@test "reps is the same in --list and in cyclestats, wherever the recording starts and stops" {
    local all
    all=$(again 4 "$STEP")
    for cut in 1 3 5 41 83 86; do
        names "${all:cut:-cut}" | awk '{ print (NR == 1 ? "duration_us" : 1) "\t" $0 }' >in.tsv
        seqcycles in.tsv | cyclestats | pick cycle reps | grep -v '^0' | uniq >stats.txt
        seqcycles --list in.tsv | pick cycle reps | cmp - stats.txt
        wc -l <stats.txt | same 2
    done
}

# with_shapes EXPRESSION: five steps of 12 layers. The awk expression gives the shape of kernel c.
with_shapes() {
    names "$(again 5 "HIJK$(again 12 abcdefgh)WXYZ")" | awk '
        NR == 1 { print "op\tshapes\t" $0; next }
        $0 == "H" { step++; layer = 0 }
        $0 == "a" { layer++ }
        { print "aten::" $0 "\t[[" ($0 == "c" ? '"$1"' : 1) "]]\t" $0 }'
}

@test "layers whose shapes differ by their position in the step are cycles of their own" {
    with_shapes '(layer <= 4 ? 56 : 28)' >in.tsv
    shapes in.tsv | same '1|NA|8|5' '2|1|8|20' '3|1|8|40'
    seqcycles in.tsv | pick cycle rep shapes | grep '\[28' | sed -n 1p | same '3|5|[[28]]'
    seqcycles --list in.tsv | pick summary | grep -o 'with.*cycle 3' | same 'with 4 x cycle 2, 8 x cycle 3'
    awk -v OFS='\t' 'NR > 1 && NR <= 105 { $1 = $2 = "NA" } 1' in.tsv | shapes |
        same '1|NA|8|5' '2|1|8|20' '3|1|8|40'
    with_shapes '(layer % 2 ? 128 : 500 + step)' | shapes | same '1|NA|8|5' '2|1|8|30' '3|1|8|30'
}

@test "a launch with another shape in one layer only is a place of the step" {
    with_shapes '(layer == 1 ? 3 : 64)' >in.tsv
    shapes in.tsv | same '1|NA|9|5' '2|1|8|60'
    seqcycles in.tsv | spelt 1 | same HIJKcWXYZ
    seqcycles in.tsv | pick cycle index shapes | grep '\[[36]' | sort -u | same '1|4|[[3]]' '2|2|[[64]]'
}

@test "blocks that all differ in shape are no layers" {
    with_shapes layer | shapes | same '1|NA|104|5'
}

@test "shapes that grow from step to step, or follow the data, are one place" {
    for shape in '500 + step' 'NR * NR % 97' 'NR * NR % 7 % 3'; do
        with_shapes "$shape" | shapes | same '1|NA|8|5' '2|1|8|60'
    done
}

@test "a step that runs other kernels in every layer is another cycle" {
    local other=${STEP//c/C}
    names "$STEP$other$STEP$STEP$other" | shapes |
        same '1|NA|8|3' '2|1|8|30' '3|NA|8|2' '4|3|8|20'
}

@test "repetitions need not be adjacent" {
    names H abcdefghij AB abcdefghij CDEFG abcdefghij IJK abcdefghij LMNOPQRS abcdefghij Z |
        shapes | same '1|NA|10|5'
}

@test "prefill and decode stay apart where only the range tells them" {
    {
        tsv 'range|kernel_name'
        rows 'execute_context_1(512)_generation_0(0)' "$STEP$STEP"
        rows NA "$STEP"
        rows 'execute_context_0(0)_generation_4(4)' "$STEP$STEP"
    } | seqcycles --list | pick reps summary | cut -d : -f 1 |
        same '2|prefill' '20|prefill' '3|decode' '30|decode'
}

@test "--split-by keeps apart what matches differently" {
    {
        tsv 'range|kernel_name'
        rows 'step[DECODE bs=16]' "$STEP$STEP"
        rows 'step[DECODE bs=8]' "$STEP$STEP$STEP"
    } >in.tsv
    shapes in.tsv | same '1|NA|8|5' '2|1|8|50'
    seqcycles --list --split-by 'bs=[0-9]+' in.tsv | pick reps summary | cut -d : -f 1 |
        same '2|decode bs=16' '20|decode bs=16' '3|decode bs=8' '30|decode bs=8'
}

@test "each stream is a sequence, in order of start" {
    awk 'BEGIN {
        print "stream\tstart_us\tkernel_name"
        for (i = 59; i >= 0; i--) print 7 "\t" 10 * i "\tk" i % 6
        for (i = 0; i < 35; i++) print 9 "\t" 17 * i + 1 "\tside" i % 5
    }' >in.tsv
    seqcycles --list in.tsv | pick cycle length reps stream | same '1|6|10|7' '2|5|7|9'
    seqcycles in.tsv | spelt 1 | same k0k1k2k3k4k5
}

@test "a chain that is scattered over streams is one sequence" {
    names "$(again 20 abcdefghij)" |
        awk 'NR == 1 { print "stream\t" $0; next } { print NR * NR % 23 "\t" $0 }' >in.tsv
    shapes in.tsv | same '1|NA|10|20'
    shapes --by device in.tsv | same '1|NA|10|20'
    run -0 shapes --by stream in.tsv
    [[ $output != *'|10|20'* ]]
}

@test "ranks share their cycles, and rep starts again in each" {
    { tsv 'rank|kernel_name' && rows 0 "$(again 8 abcd)" && rows 1 "$(again 8 abcd)"; } >in.tsv
    shapes in.tsv | same '1|NA|4|16'
    seqcycles in.tsv | pick rank rep | sed -n '32,33p' | same '0|8' '1|1'
}

@test "--kernels-only labels the kernels as if there were no copies" {
    { tsv 'kind|kernel_name' && rows kernel "$(again 3 "$STEP")"; } >kernels.tsv
    awk '{ print } $2 == "c" { print "memcpy\tM" }' kernels.tsv >all.tsv
    shapes all.tsv | same '1|NA|8|3' '2|1|9|30'
    seqcycles --kernels-only all.tsv | grep -v memcpy | cmp - <(seqcycles kernels.tsv)
    seqcycles --kernels-only all.tsv | strays | same "$(again 30 M)"
}

@test "--level outer labels whole steps" {
    names "$(again 3 "$STEP")" >in.tsv
    shapes --level outer in.tsv | same '1|NA|88|3'
    seqcycles --level outer in.tsv | spelt 1 | same "$STEP"
}

@test "a whole step keeps what one of its layers adds each time" {
    local step
    step="HIJK$(again 5 abcdefgh)abcPQdefgh$(again 5 abcdefgh)WXYZ"
    names "$(again 3 "$step")" | seqcycles --level outer | spelt 1 | same "$step"
    names "$(again 3 "$step")" | seqcycles | spelt 1 | same HIJKPQWXYZ
    names "$step$STEP$STEP" | seqcycles | strays | same PQ
}

@test "--min-length and --min-reps overrule the detector, either way" {
    names "$(again 3 "$STEP")" >steps.tsv
    shapes --min-length 9 steps.tsv | same '1|NA|88|3'
    shapes --min-reps 4 steps.tsv | same '1|NA|8|30'
    names H "$(again 9 nqrstqrstuvw)" Z | shapes --min-reps 2 | same '1|NA|4|9' '2|1|4|18'
    names "$(again 30 a)" | shapes --min-length 1 | same '1|NA|1|30'
}

@test "--anchor starts a repetition at each kernel that matches" {
    names H "$(again 6 abcdefghijabcXefghij)" Z >in.tsv
    shapes --anchor '^a$' in.tsv | same '1|NA|10|12'
    names H "$(again 9 abcdefgh)" Z | seqcycles --anchor c | spelt 1 | same cdefghab
}

@test "an anchor that matches nothing gets a warning, and a bad one an error" {
    names "$STEP" >in.tsv
    run -0 --separate-stderr seqcycles --anchor gemm in.tsv
    said 'in.tsv: warning: --anchor matches no kernel name'
    run -2 --separate-stderr seqcycles --anchor '(' in.tsv
    [ "$output" = "" ]
    said '--anchor'
}

@test "--list gives each cycle's time and what it holds" {
    {
        tsv 'dispatch|duration_us|kernel_name' '0|20|embed'
        for i in 1 2 3 4 5 6 7 8; do
            tsv "${i}0|1|rms_norm_kernel" "${i}1|3|sgemm_a" "${i}2|4|flash_fwd_kernel" "${i}3|2|sgemm_b"
        done
    } | seqcycles --list | pick first_dispatch total_us pct_of_trace summary |
        same '10|80.000|80.00|2 gemm, 1 attention, 1 norm; heaviest flash_fwd'
}

@test "--list takes its families from --rules" {
    echo 'mine ^[ab]$' >rules.txt
    names "$(again 9 abcd)" >in.tsv
    seqcycles --list --rules rules.txt in.tsv | pick summary | grep -o '2 mine' | same '2 mine'
    run -2 --separate-stderr seqcycles --list --rules absent.txt in.tsv
    [ "$output" = "" ]
    said absent.txt
}

@test "launches at random have no cycle, and a note says what is left to do" {
    awk 'BEGIN { print "kernel_name"; for (i = x = 1; i <= 5000; i++) print "k" (x = x * 48271 % 2147483647) % 6 }' >in.tsv
    run -0 --separate-stderr shapes in.tsv
    [ "$output" = "" ]
    said 'in.tsv: found no cycle in 5000 launches'
    said 'cyclestats will still give a flat profile'
}

@test "the generator's layers and steps are found, from 4 layers up" {
    for layers in 4 5 12; do
        gentrace --layers "$layers" --steps 6 --fuse --seed 13 | trace2seq --whole-steps |
            seqcycles --list | pick parent reps | same 'NA|6' "1|$((6 * layers))"
    done
}

@test "a time that is no number is refused, with its line and no header" {
    tsv 'start_us|kernel_name' '1|a' 'soon|b' >in.tsv
    run -2 --separate-stderr seqcycles in.tsv
    [ "$output" = "" ]
    said 'in.tsv:3: start_us is "soon"'
}

@test "a table too large for memory goes through a temporary file" {
    awk 'BEGIN { print "note\tkernel_name"; for (i = 0; i < 60000; i++) printf "%0200d\tk%d\n", i, i % 9 }' >in.tsv
    seqcycles in.tsv | cut -f 6- | cmp - in.tsv
    run -2 --separate-stderr env TMPDIR=absent seqcycles in.tsv
    [ "$output" = "" ]
    said absent
}
