# Each format's SQL becomes a C string.
FORMATS = $(patsubst lib/state/%.sql,$(BUILD)/gen/%.inc,$(wildcard lib/state/*.sql))
GENERATED += $(FORMATS)

$(FORMATS): $(BUILD)/gen/%.inc: lib/state/%.sql
	@mkdir -p $(@D)
	sed 's/[\\"]/\\&/g; s/.*/"&\\n"/' $< >$@

$(BUILD)/obj/lib/state/schema.o: $(FORMATS)
