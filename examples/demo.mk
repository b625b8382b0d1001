# The whole pipeline on two synthetic traces, with known changes planted in the second.

DEMO := $(BUILD)/demo
DEMO_PATH := PATH='$(abspath $(BUILD))/bin:$(abspath $(BUILD))/examples':"$$PATH"

.PHONY: demo pictures
demo: all $(EXAMPLE_PROGRAMS) ## run the pipeline on two synthetic traces
	@mkdir -p $(DEMO)
	@cd $(DEMO) && $(DEMO_PATH) '$(CURDIR)/examples/demo.sh'

pictures: demo ## draw the README's pictures again; needs Chromium and LibreOffice
	@cd $(DEMO) && $(DEMO_PATH) '$(CURDIR)/examples/pictures' '$(abspath $(or $(PICTURES),examples))'
