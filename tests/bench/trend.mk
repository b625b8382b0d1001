.PHONY: bench-trend

bench-trend: all $(BUILD)/examples/gentrace ## time cyctrend on synthetic histories; RUNS=1000
	@PATH="$(abspath $(BUILD))/bin:$(abspath $(BUILD))/examples:$$PATH" tests/bench/trend $(RUNS)

bench: bench-trend
