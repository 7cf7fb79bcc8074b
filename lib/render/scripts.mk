# Each script that runs in pages becomes a C string, without its comment lines.
GENERATED += $(BUILD)/gen/clocks.js.inc $(BUILD)/gen/inspect.js.inc

$(BUILD)/gen/%.js.inc: lib/render/%.js
	@mkdir -p $(@D)
	sed '/^\t*\/\//d; s/^\t*//; s/[\\"]/\\&/g; s/.*/"&\\n"/' $< >$@

$(BUILD)/obj/lib/render/tab.o: $(BUILD)/gen/clocks.js.inc
$(BUILD)/obj/lib/render/settle.o: $(BUILD)/gen/inspect.js.inc
