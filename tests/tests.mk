# Tests and linters. Each file in tests/unit is a cmocka program.

UNIT_TESTS := $(patsubst tests/unit/%.c,$(BUILD)/unit/%,$(wildcard tests/unit/*.c))

.PHONY: test test-programs test-sanitize lint format

# Other fragments add what their tests run to this target.
test-programs: all $(EXAMPLE_PROGRAMS) $(UNIT_TESTS)

test: test-programs ## run the tests; ONLY='cyclestats table' picks suites by name
	@tests/run $(BUILD) $(ONLY)

test-sanitize: ## the same under AddressSanitizer and UBSan
	@$(MAKE) BUILD=$(BUILD)/asan SANITIZE=address,undefined CFLAGS='-O1 -g1' test

$(BUILD)/unit/%: $(BUILD)/obj/tests/unit/%.o $(LIBCOMMON)
	@mkdir -p $(@D)
	$(if $(V),,@echo LD $@;) $(LINK) $(shell $(PKG_CONFIG) --libs cmocka)

lint: $(ASSETS) ## run the linters, on FILES='...' or on everything
	@.ci/lint $(FILES) -- $(ALL_CPPFLAGS) -std=c11 $(WARNINGS)

format: ## lay out the C in FILES='...', or all of it
	clang-format -i $(or $(FILES),$(shell find cmd lib tests examples -name '*.[ch]'))
