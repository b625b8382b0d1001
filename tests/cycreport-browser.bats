load common
load render

# browse: opens page.html, and does what standard input says.
browse() {
    "$ROOT/tests/browser/drive.py" page.html
}

setup() {
    needs chromium
    needs python3
    set -o pipefail
    cd "$BATS_TEST_TMPDIR" || return
}

@test "5,000 rows are drawn a batch at a time, and sort, filter and open by keyboard" {
    many_rows 5000 | cycreport --format html -o page.html
    browse >seen <<'END'
print document.querySelectorAll("*").length < 6000
print document.querySelector("#rows [role=status]").textContent.split(", ")[0]
print document.querySelector("#rows tbody button").textContent
tab-to nav [href="#rows"]
key Enter
tab-to #rows input
type kernel_499
print document.querySelectorAll("#rows tbody tr").length
tab-to #rows th button
key Enter Enter
print document.activeElement.parentNode.ariaSort
tab-to #rows tbody button
key Enter
print document.querySelector("#rows .details code").textContent
END
    same true '5,000 of 5,000 rows' kernel_77 11 descending kernel_4999 <seen
}

@test "change and verdict are in view at every width, under heads that stay, beside a long name" {
    local long
    long=$(printf 'very_long_name_%.0s' {1..40})
    { echo "$long|gemm|10|5000|slower|new_op=$long|new_shapes=$long|new_source=$long" &&
        seq 99 | sed 's/.*/k&|gemm|10|12|slower/'; } | explained_comparison - |
        cycreport --format html -o page.html
    local width inside='(cell) => cell.offsetWidth > 0 && cell.getBoundingClientRect().right <= cell.closest("section").getBoundingClientRect().right'
    for width in 640 1200 1920; do
        cat <<END
size $width 700
print document.documentElement.scrollWidth <= innerWidth
print [...document.querySelectorAll("#rows td.slower, #layers td.slower, tr:has(+ .aside) .worse")].every($inside)
END
    done >script
    cat >>script <<'END'
click #rows tbody button
print document.querySelector(".details code").offsetWidth > 0.9 * document.querySelector("#rows table").offsetWidth
do document.querySelector("#rows tbody tr:nth-child(70)").scrollIntoView()
print document.elementFromPoint(innerWidth / 2, 10).closest("thead")?.textContent.includes("verdict")
END
    browse <script | same true true true true true true true true
}

@test "a top change leads to its row, and the address keeps the row, the filter and the sort" {
    many_rows 300 | cycreport --format html -o page.html
    local state='print [location.hash, document.querySelector("#rows input").value, document.querySelector("[aria-sort]")?.textContent, document.querySelector("[aria-current] button")?.textContent].join("|")'
    local in_view='print (({ top }) => top > 0 && top < innerHeight)(document.activeElement.getBoundingClientRect())'
    browse >seen <<END
click th a
wait-for [aria-current]
$state
$in_view
click #rows input
type kernel_2 gemm
click #rows th.spare button
click #rows tbody tr:nth-child(90) button
$state
reload
$state
$in_view
do location.hash = "#row=1:279&sort=place"
wait-for .place[aria-sort]
print document.activeElement.textContent
END
    same '#row=1:76|||kernel_77' true \
        '#row=1:277&filter=kernel_2+gemm&sort=-base|kernel_2 gemm|base|kernel_278' \
        '#row=1:277&filter=kernel_2+gemm&sort=-base|kernel_2 gemm|base|kernel_278' true \
        kernel_280 <seen
}

@test "the focus goes from Show more to the first new row" {
    many_rows 150 | cycreport --format html -o page.html
    browse >seen <<'END'
click #layers .more
print document.activeElement.textContent
click #rows .more
print document.activeElement.closest("#rows tr").sectionRowIndex
END
    same 1:100 100 <seen
}

@test "a group has one place and one cycle everywhere, and the filter finds places and roles" {
    {
        echo 'up|gemm|40|60|slower|new_role=mlp.up|new_source=a/model.py(35): forward|new_bound=compute|new_pct_of_limit=63|new_op=mm|base_op=mm|new_shapes=[[8]]|base_shapes=[[8]]'
        echo 'light|copy|9|1|slower|group=2|match_type=split'
        echo 'heavy|copy|NA|20|slower|group=2|match_type=split'
        seq 12 | sed 's/.*/k&|gemm|1|1|same/'
        echo 'gone|fill|1|NA|removed'
    } | sed '/^gone/!s/$/|new_cycle=2|new_layer=decoder layer/' | explained_comparison - |
        cycreport --format html -o page.html
    local found='print [...document.querySelectorAll("#rows tbody button")].map((name) => name.textContent).join()'
    browse >seen <<END
print document.querySelector("#layers option").textContent.split(" (")[0]
print [...document.querySelectorAll("tr")].filter((row) => row.textContent.includes("heavy")).map((row) => row.innerText.match(/2:\d+/)).join()
print document.querySelector("#rows .badge").textContent
print document.querySelector("#rows td.aside").textContent
print document.querySelector("#rows .terms").textContent.includes("threshold")
$(for filter in 2:1 base+1:15 mlp.up projection model.py; do printf 'do location.hash = "#filter=%s"\n%s\n' "$filter" "$found"; done)
END
    same 'Cycle 2: decoder layer' 2:2,2:2,2:2 '2 kernels' \
        'up · same shapes · 63% of the compute limit · model.py(35): forward' true \
        heavy gone 'MLP up projection' 'MLP up projection' 'MLP up projection' <seen
}

@test "a side that is scaled says so in every table" {
    comparison 'a|gemm|10|10|same|base_steps=NA|new_steps=NA|new_count=400|new_total_us=4000' |
        cycreport --format html -o page.html
    browse <<<'print ["#rows thead", "#layers thead", ".ribbon"].map((part) => document.querySelector(part).textContent.includes("new, scaled"))' |
        same '[true, true, true]'
}

@test "the layers stand side by side, and the heatmap shows a slow layer" {
    layers 6 1 >base
    layers 6 'layer == 7 && place == 3 ? 2 : 1' >new
    cycalign <(cyclestats base) <(cyclestats new) |
        cycreport --format html --launches base --launches new -o page.html
    browse >seen <<'END'
print [...document.querySelectorAll("#layers td.left")].map((cell) => cell.innerText).join(" ")
tab-to #heatmap select
key ArrowDown
print document.querySelector(".readout").textContent
tab-to canvas
key ArrowRight ArrowUp
print document.querySelector(".readout").textContent
size 640 200
key ArrowDown ArrowDown ArrowDown
do scrollBy(0, document.querySelector("canvas").getBoundingClientRect().top + 50)
print document.elementFromPoint(100, 10).className
END
    sed -n 4p seen | same readout
    sed -n 1p seen | same 'norm qkv rope attention add mlp'
    sed -n 2p seen | grep -E '^attention at 2:3, layer 7 \(from dispatch 36\): \+(99|10[01])% '
    sed -n 3p seen | grep -E '^rope at 2:2, layer 8 \(from dispatch 42\): [-+]?[01]% '
}

@test "names stay text, and the theme follows the system and the button" {
    hostile_comparison | cycreport --format html -o page.html
    browse >seen <<'END'
print document.title.slice(0, 11) + ", " + document.images.length + " images"
print document.querySelector("#rows tbody button").textContent
scheme light
print getComputedStyle(document.body).backgroundColor
scheme dark
print getComputedStyle(document.body).backgroundColor
tab-to .theme
key Enter
print getComputedStyle(document.body).backgroundColor
END
    same 'The new run, 0 images' "${HOSTILE_NAMES[0]}" 'rgb(244, 245, 247)' 'rgb(14, 17, 22)' \
        'rgb(244, 245, 247)' <seen
}

@test "a role, a layer, a source line and the address stay text too" {
    local name=${HOSTILE_NAMES[0]}'" onfocus="alert(1)'
    explained_comparison "k|gemm|10|20|slower|new_kernel_name=$name|new_role=$name|new_layer=$name|new_source=$name|new_module=$name" |
        cycreport --format html -o page.html
    browse >seen <<END
click th a
wait-for .details
print document.querySelector("tr.aside span").title
print document.querySelector(".details dd:last-child").textContent
do location.hash = "#row=<img src=x>&sort=<img src=x>&verdict=%E0&filter=<img src=x"
print document.querySelectorAll("img, [onfocus]").length + ", " + document.querySelectorAll("#rows tbody tr").length
END
    same "$name" "$name" '0, 1' <seen
}

@test "one run gets the same parts, with launches by the step, and advice that leads to its row" {
    layers 3 1 | sed 's/\tqkv$/\tcopy/; s/\tattention$/\tgemm/' | cycreport --format html -o page.html
    browse >seen <<'END'
print [...document.querySelectorAll("section[id]")].map((part) => part.id).join(" ")
print document.querySelector("#rows tbody tr").querySelectorAll(".number")[2].textContent
click .item a
wait-for [aria-current]
print document.querySelector("[aria-current] .details p").textContent.split(", average")[0]
END
    same 'layers heatmap rows' 12 'at 2:1: 36 launches recorded, 12 a step' <seen
}
