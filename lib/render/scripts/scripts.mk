# Each script that runs in the browser becomes a C string, without its comment lines.
PAGE_SCRIPTS = $(patsubst lib/render/scripts/%,$(BUILD)/gen/%.inc,$(wildcard lib/render/scripts/*.js))
GENERATED += $(PAGE_SCRIPTS)

$(BUILD)/gen/%.js.inc: lib/render/scripts/%.js
	@mkdir -p $(@D)
	sed '/^\t*\/\//d; s/^\t*//; s/[\\"?]/\\&/g; s/.*/"&\\n"/' $< >$@

$(addprefix $(BUILD)/obj/lib/render/,settle.o steps.o tab.o): $(PAGE_SCRIPTS)
