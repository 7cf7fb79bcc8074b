# schema.sql becomes a C string.
GENERATED += $(BUILD)/gen/schema.inc

$(BUILD)/gen/schema.inc: lib/state/store/schema.sql
	@mkdir -p $(@D)
	sed 's/[\\"]/\\&/g; s/.*/"&\\n"/' $< >$@

$(BUILD)/obj/lib/state/store/schema.o: $(BUILD)/gen/schema.inc
