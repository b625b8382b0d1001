# All output goes under $(BUILD), the programs in $(BUILD)/bin. `make help` lists the targets.

VERSION := 0.1.0
BUILD ?= build
PKG_CONFIG ?= pkg-config
CFLAGS ?= -O2 -g

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:
.SUFFIXES:
MAKEFLAGS += --no-print-directory

FIRST_GOALS := $(filter deps deps-dev clean,$(MAKECMDGOALS))
ifneq ($(FIRST_GOALS),)

# The libraries are looked for while this file is read, so what follows deps needs a new make.
LATER_GOALS := $(filter-out $(FIRST_GOALS),$(MAKECMDGOALS))
.PHONY: $(MAKECMDGOALS) later

deps: ## install the packages that the build and the tests need
	@.ci/deps
deps-dev: ## the same, with the linters and what the browser and fuzz tests need
	@.ci/deps --dev
clean: ## remove all that was built
	rm -rf $(BUILD)

$(LATER_GOALS): later ; @:
later: $(FIRST_GOALS)
	@$(MAKE) $(if $(filter -j%,$(MAKEFLAGS)),,-j$$(nproc)) $(LATER_GOALS)

else

# Libraries. An optional one is used where it is found; WITHOUT='libisal sqlite3' leaves it out.
found = $(if $(filter $(1),$(WITHOUT)),,$(shell $(PKG_CONFIG) --exists $(1) 2>/dev/null && echo $(1)))
OPTIONAL := libisal libzstd sqlite3 xlsxwriter
REQUIRED := zlib yajl
PACKAGES := $(foreach package,$(REQUIRED) $(OPTIONAL),$(call found,$(package)))
have = $(if $(filter $(1),$(PACKAGES)),1,0)

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes \
	-Wmissing-prototypes -Wformat=2 -Wvla -Wcast-qual -Wwrite-strings -Wundef
SANITIZE_FLAGS := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all -fno-omit-frame-pointer)
ALL_CPPFLAGS := -Ilib -I$(BUILD)/gen -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 \
	-DUPLIFTER_VERSION='"$(VERSION)"' -DHAVE_ISAL=$(call have,libisal) \
	-DHAVE_ZSTD=$(call have,libzstd) -DHAVE_SQLITE=$(call have,sqlite3) \
	-DHAVE_XLSXWRITER=$(call have,xlsxwriter) \
	$(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(PACKAGES) 2>/dev/null)) $(CPPFLAGS)
# No fused multiply-add, so that a table has the same last digit on every processor.
ALL_CFLAGS := -std=c11 -pthread -ffp-contract=off $(WARNINGS) $(if $(WERROR),-Werror) \
	$(SANITIZE_FLAGS) $(CFLAGS)
LIBS := $(shell $(PKG_CONFIG) --libs $(PACKAGES) 2>/dev/null) -liberty -lm
COMPILE = $(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS)
LINK = $(CC) $(ALL_CFLAGS) -Wl,--as-needed $(LDFLAGS) -o $@ $^ $(LIBS) $(LDLIBS)

LAYERS := * # a build for one program may name fewer folders of lib/
LIB_SOURCES := $(sort $(shell find $(addprefix lib/,$(LAYERS)) -name '*.c'))
PROGRAMS := $(patsubst cmd/%.c,$(BUILD)/bin/%,$(wildcard cmd/*.c))
EXAMPLE_PROGRAMS := $(patsubst examples/%.c,$(BUILD)/examples/%,$(wildcard examples/*.c))
ASSETS := $(patsubst lib/%,$(BUILD)/gen/%.inc,$(wildcard lib/*/*.css lib/*/*.js lib/*/*/*.css lib/*/*/*.js))
LIBCOMMON := $(BUILD)/libcommon.a

.PHONY: all help FORCE
all: $(PROGRAMS) ## build the programs

help: ## list these targets
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' $(filter-out %.d,$(MAKEFILE_LIST)) | expand -t 16

# Changes when the compiler, a flag or a library does, and then everything is built again.
$(BUILD)/flags: FORCE
	$(if $(filter-out $(PACKAGES),$(REQUIRED)),$(error pkg-config finds no $(filter-out $(PACKAGES),$(REQUIRED)); run `make deps`, or see the README))
	@mkdir -p $(@D)
	@flags='$(subst ',,$(COMPILE) $(LDFLAGS) $(LIBS) $(LDLIBS))'; \
	test "$$flags" = "$$(cat $@ 2>/dev/null)" || { printf '%s\n' "$$flags" >$@; \
		for absent in $(filter-out $(PACKAGES),$(OPTIONAL)); do echo "building without $$absent"; done; }

# A style sheet or script as the bytes of an array: #include "render/html/page.css.inc".
$(BUILD)/gen/%.inc: lib/%
	@mkdir -p $(@D)
	@od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g' >$@

$(BUILD)/obj/%.o: %.c $(BUILD)/flags | $(ASSETS)
	@mkdir -p $(@D)
	$(if $(V),,@echo CC $<;) $(COMPILE) -MMD -MP -c -o $@ $<

$(LIBCOMMON): $(LIB_SOURCES:%.c=$(BUILD)/obj/%.o)
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/bin/%: $(BUILD)/obj/cmd/%.o $(LIBCOMMON)
	@mkdir -p $(@D)
	$(if $(V),,@echo LD $@;) $(LINK)

$(BUILD)/examples/%: $(BUILD)/obj/examples/%.o $(LIBCOMMON)
	@mkdir -p $(@D)
	$(if $(V),,@echo LD $@;) $(LINK)

include .packaging/packaging.mk $(wildcard examples/*.mk tests/*.mk tests/*/*.mk)
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)

endif
