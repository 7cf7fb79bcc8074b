# entities.txt becomes a C table, sorted by name.
GENERATED += $(BUILD)/gen/entities.inc

$(BUILD)/gen/entities.inc: lib/html/entities.txt
	@mkdir -p $(@D)
	sed '/^#/d' $< | tr ' ' '\n' | sed 's/,/,0x/; s/\(.*\)=\(.*\)/{"\1",{0x\2}},/' | LC_ALL=C sort >$@

$(BUILD)/obj/lib/html/reference.o: $(BUILD)/gen/entities.inc
