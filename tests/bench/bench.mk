.PHONY: bench bench-against

bench: all $(BUILD)/examples/gentrace ## time the pipeline beside gzip, jq and Python; SIZE=10G KINDS=eager
	@PATH="$(abspath $(BUILD))/bin:$(abspath $(BUILD))/examples:$$PATH" tests/bench/run "$(SIZE)" $(KINDS)

bench-against: all ## time another build beside this one; OTHER=../old/build/bin TRACES='a.json.gz'
	@PATH="$(abspath $(BUILD))/bin:$$PATH" tests/bench/against "$(OTHER)" $(TRACES)
