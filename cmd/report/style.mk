# The report's style sheet becomes a C string.
GENERATED += $(BUILD)/gen/report_style.inc

$(BUILD)/gen/report_style.inc: cmd/report/style.css
	@mkdir -p $(@D)
	sed 's/[\\"]/\\&/g; s/.*/"&\\n"/' $< >$@

$(BUILD)/obj/cmd/report/html_report.o: $(BUILD)/gen/report_style.inc
