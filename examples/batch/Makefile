# Compares each experiment in a tree of traces with the base experiment; see README.md.

TRACES ?= traces
BASE ?= base
OUT ?= results
PATTERNS ?= *.json *.json.gz *.json.zst *.pftrace *.xplane.pb *.db *.sqlite *.rpd *_kernel_trace.csv
TRACE2SEQ_FLAGS ?= --ops --prefer-steps
# Empty unless set: SEQCYCLES_FLAGS CYCLESTATS_FLAGS CYCMERGE_FLAGS CYCALIGN_FLAGS, and for the
# targets of those names, SLURM_FLAGS and PARALLEL_FLAGS.

SHELL := bash
MAKEFLAGS += --no-builtin-rules --no-print-directory
.SILENT:
.SECONDARY:
.SECONDEXPANSION:
.PHONY: all tables pending slurm parallel FORCE

self := $(abspath $(lastword $(MAKEFILE_LIST)))
override TRACES := $(patsubst %/,%,$(TRACES))

# Make cannot hold a name with a space, and the shell must not read one as a command.
find_traces = find -L '$(TRACES)' -mindepth 2 -type f ! -name '.*' \
	\( -false $(PATTERNS:%=-o -name '%') \)
odd_name := $(shell $(find_traces) | LC_ALL=C grep -m 1 '[^A-Za-z0-9._+=,@/-]')
$(if $(odd_name),$(error $(odd_name): a path may hold only letters, digits and ._+=,@-; rename it, or link to it))

traces := $(patsubst $(TRACES)/%,%,$(shell $(find_traces) | sort -V))
experiments := $(sort $(foreach trace,$(traces),$(firstword $(subst /, ,$(trace)))))
others := $(filter-out $(BASE),$(experiments))
$(if $(filter $(BASE),$(experiments)),,$(error no trace in $(TRACES)/$(BASE); set TRACES, BASE or PATTERNS))
$(if $(others),,$(error $(TRACES) has no folder of traces beside $(BASE); add one to compare))
tables_of = $(patsubst %,$(OUT)/tables/%.tsv,$(filter $(1)/%,$(traces)))

# $(call write,COMMAND) makes the target from the command's output, whole or not at all, even if
# the job is killed.
write = set -o pipefail; mkdir -p $(@D) && $(1) >$@.part && mv $@.part $@ && echo made $@ || \
	{ rm -f $@.part; false; }

# $(call remember,TEXT) keeps text in the target, which changes only when the text does. So a
# dropped trace or another flag counts as a change too.
remember = $(shell mkdir -p $(@D))$(file >$@.part,$(1))cmp -s $@.part $@ && rm $@.part || mv $@.part $@

all: $(OUT)/report.md $(OUT)/all.xlsx

# One stats table a trace. This is nearly all the work.
summarise = trace2seq $(TRACE2SEQ_FLAGS) $< | seqcycles $(SEQCYCLES_FLAGS) | cyclestats $(CYCLESTATS_FLAGS)
tables: $(traces:%=$(OUT)/tables/%.tsv)
$(OUT)/tables/%.tsv: $(TRACES)/% $(OUT)/.state/flags
	$(call write,$(summarise))

flags := $(strip $(TRACE2SEQ_FLAGS) | $(SEQCYCLES_FLAGS) | $(CYCLESTATS_FLAGS))
ifneq ($(flags),$(shell cat $(OUT)/.state/flags 2>/dev/null))
$(OUT)/.state/flags: FORCE
	$(call remember,$(flags))
endif

# One table an experiment, and its comparison with the base.
$(OUT)/.state/%.tables: FORCE
	$(call remember,$(call tables_of,$*))
$(OUT)/.state/%.value: FORCE
	$(call remember,$($*))
value_of = $(1:%=$(OUT)/.state/%.value)
inputs = $(filter-out %.value,$^)

$(OUT)/merged/%.tsv: $(OUT)/.state/%.tables $(call value_of,CYCMERGE_FLAGS) $$(call tables_of,$$*)
	$(call write,cycmerge $(CYCMERGE_FLAGS) $$(cat $<))
$(OUT)/compared/%.tsv: $(OUT)/merged/$(BASE).tsv $(OUT)/merged/%.tsv $(call value_of,BASE CYCALIGN_FLAGS)
	$(call write,cycalign $(CYCALIGN_FLAGS) $(inputs))

names = --base-name $(BASE) --new-name $*
$(OUT)/compared/%.md: $(OUT)/compared/%.tsv
	$(call write,cycreport --format markdown $(names) $<)
$(OUT)/compared/%.html: $(OUT)/compared/%.tsv
	$(call write,cycreport --format html $(names) $<)
$(OUT)/compared/%.xlsx: $(OUT)/compared/%.tsv
	$(call write,heatmap-xlsx $(names) $<)

# All experiments together.
$(OUT)/report.md: $(others:%=$(OUT)/compared/%.md) $(call value_of,others)
	$(call write,awk 'FNR == 1 && NR > 1 { print "" } 1' $(inputs))
$(OUT)/all.tsv: $(others:%=$(OUT)/compared/%.tsv) $(call value_of,others)
	$(call write,awk -v base=$(BASE) -f $(dir $(self))stack.awk $(inputs))
$(OUT)/all.xlsx: $(OUT)/all.tsv
	$(call write,heatmap-xlsx --sheets one --base-name $(BASE) --new-name experiments $<)

# Past one machine: the commands for the tables that are out of date, one a line.
$(OUT)/.state/pending: $(OUT)/.state/flags FORCE
	$(MAKE) -f $(self) --silent --dry-run tables >$@
pending: $(OUT)/.state/pending
	cat $<
slurm: $(OUT)/.state/pending
	$(dir $(self))submit $(self) $(OUT)/slurm $(SLURM_FLAGS) <$<
parallel: $(OUT)/.state/pending
	-PARALLEL_SHELL=bash parallel $(PARALLEL_FLAGS) <$<
	$(MAKE) -f $(self) --keep-going
