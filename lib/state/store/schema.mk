# Each format's SQL becomes a C string.
FORMATS = $(patsubst lib/state/store/%.sql,$(BUILD)/gen/%.inc,$(wildcard lib/state/store/*.sql))
GENERATED += $(FORMATS)

$(FORMATS): $(BUILD)/gen/%.inc: lib/state/store/%.sql
	@mkdir -p $(@D)
	sed 's/[\\"]/\\&/g; s/.*/"&\\n"/' $< >$@

$(BUILD)/obj/lib/state/store/schema.o: $(FORMATS)
