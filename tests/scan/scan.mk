# The reader's vector code on this processor and on Arm, and its threads.

ARM_CC ?= aarch64-linux-gnu-gcc
ARM_RUN ?= qemu-aarch64
SCAN_CHECK_SOURCES := tests/scan/scan_check.c lib/json/scan.c

.PHONY: test-neon test-threads

test-programs: $(BUILD)/scan/scan_check

$(BUILD)/scan/scan_check: $(SCAN_CHECK_SOURCES:%.c=$(BUILD)/obj/%.o)
	@mkdir -p $(@D)
	$(if $(V),,@echo LD $@;) $(LINK)

$(BUILD)/scan/scan_check-arm64: $(SCAN_CHECK_SOURCES) lib/base/lanes.h lib/json/scan.h
	@mkdir -p $(@D)
	$(ARM_CC) -std=c11 -O2 -static -Ilib -D_GNU_SOURCE $(WARNINGS) -Werror -o $@ $(SCAN_CHECK_SOURCES)

test-neon: $(BUILD)/scan/scan_check-arm64 ## test the NEON code under qemu-user
	$(ARM_RUN) $<

# setarch: older ThreadSanitizers do not start under the address randomisation of newer kernels.
test-threads: ## run the reader's tests under ThreadSanitizer
	@$(MAKE) BUILD=$(BUILD)/tsan SANITIZE=thread CFLAGS='-O1 -g1' LAYERS='base io json table kernel trace' \
		$(addprefix $(BUILD)/tsan/,bin/trace2seq examples/gentrace unit/chrome)
	@TSAN_OPTIONS=exitcode=99 $$(setarch -R true 2>/dev/null && echo setarch -R) \
		tests/run $(BUILD)/tsan chrome trace2seq-threads
