#!/usr/bin/env bash
# Makes two synthetic traces in the current folder, explains one and compares them.
# `make demo` runs it.
set -euo pipefail

step() {
    printf '$ %s\n' "$1"
    eval "$1"
}

echo 'Planted in the new run: attention 60% slower, up_proj 10% faster, silu and mul fused.'
echo
step 'gentrace --layers 32 --steps 20 --types --frames 1 | gzip > base.json.gz'
step 'gentrace --layers 32 --steps 20 --types --frames 1 --seed 2 \
    --change attention=1.6 --change up_proj=0.9 --fuse | gzip > new.json.gz'
step 'uplifter report base.json.gz --roofs H100'
echo
step 'trace2seq --ops base.json.gz | seqcycles | cyclestats | cycroles > base.tsv'
step 'trace2seq --ops new.json.gz | seqcycles | cyclestats | cycroles > new.tsv'
step 'cycalign base.tsv new.tsv | heatmap-xlsx -o diff.xlsx'
step 'cycalign base.tsv new.tsv | cycreport'
echo
echo "The workbook is $PWD/diff.xlsx"
