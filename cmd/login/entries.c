#include "login/entries.h"

#include "html/tree.h"
#include "login/input_value.h"
#include "text/text.h"

static void add_with_crlf(Buf *out, Str text)
{
	for (size_t i = 0; i < text.n; i++) {
		bool breaks = text.p[i] == '\r' || text.p[i] == '\n';
		buf_add(out, breaks ? S("\r\n") : (Str){text.p + i, 1});
		i += str_starts(str_from(text, i), S("\r\n"));
	}
}

static Entry *add(Entries *entries, Str name, Str value)
{
	Entry entry = {0};
	add_with_crlf(&entry.name, name);
	add_with_crlf(&entry.value, value);
	PUSH(*entries, entry);
	return &entries->at[entries->n - 1];
}

/* A field of one line drops line breaks, such as the one that ends a password in a file. */
static void add_line(Entries *entries, Str name, Str value)
{
	Entry *entry = add(entries, name, S(""));
	for (size_t i = 0; i < value.n; i++)
		if (value.p[i] != '\r' && value.p[i] != '\n')
			buf_addc(&entry->value, value.p[i]);
}

static void add_text_within(Buf *out, const xmlNode *element)
{
	for (const xmlNode *node = element->children; node; node = node->next) {
		if (node->type == XML_TEXT_NODE)
			buf_add(out, str_of((const char *)node->content));
		else if (node_element(node) != EL_SCRIPT)
			add_text_within(out, node);
	}
}

typedef ARRAY(const xmlNode *) Nodes;

static void gather_options(Nodes *options, const xmlNode *parent)
{
	for (const xmlNode *node = parent->children; node; node = node->next) {
		if (node_element(node) == EL_OPTION)
			PUSH(*options, node);
		else if (node_element(node) != EL_TEMPLATE)
			gather_options(options, node);
	}
}

static bool is_disabled(const xmlNode *option)
{
	const xmlNode *group = option->parent;
	while (node_element(group) != EL_OPTGROUP && node_element(group) != EL_SELECT)
		group = group->parent;
	return control_attribute(option, "disabled").p || control_attribute(group, "disabled").p;
}

static void add_option(Entries *entries, Str name, const xmlNode *option)
{
	if (is_disabled(option))
		return;
	Buf source = {0}, text = {0};
	Str value = control_attribute(option, "value");
	add_text_within(&source, option);
	text_collapse(&text, buf_str(&source));
	add(entries, name, value.p ? value : str_trim(buf_str(&text)));
	buf_free(&source);
	buf_free(&text);
}

/* 4.10.7: the last option that is selected counts. A menu of one line has the first by default. */
static void add_select(Entries *entries, Str name, const xmlNode *select)
{
	Nodes options = {0};
	gather_options(&options, select);
	bool multiple = control_attribute(select, "multiple").p;
	Str size = control_attribute(select, "size");
	bool is_menu = !size.p || strtol(size.p, NULL, 10) <= 1;
	const xmlNode *shown = NULL;
	for (size_t i = 0; i < options.n; i++) {
		bool selected = control_attribute(options.at[i], "selected").p;
		if (selected && multiple)
			add_option(entries, name, options.at[i]);
		else if (selected || (is_menu && !shown && !is_disabled(options.at[i])))
			shown = options.at[i];
	}
	if (shown && !multiple)
		add_option(entries, name, shown);
	free(options.at);
}

/* 4.10.19.2: a field may also send the direction of its text. For dir=auto this gives ltr. */
static void add_direction(Entries *entries, const xmlNode *control)
{
	Str name = control_attribute(control, "dirname"), direction = S("");
	for (const xmlNode *node = control; node->type == XML_ELEMENT_NODE && !direction.n;
	     node = node->parent)
		direction = control_attribute(node, "dir");
	if (name.n && control_attribute(control, "name").n)
		add(entries, name, str_case_eq(direction, S("rtl")) ? S("rtl") : S("ltr"));
}

static void add_click(Entries *entries, Str name)
{
	buf_add(&add(entries, name, S("0"))->name, name.n ? S(".x") : S("x"));
	buf_add(&add(entries, name, S("0"))->name, name.n ? S(".y") : S("y"));
}

static void add_control(Entries *entries, Str name, const Form *form, const xmlNode *control,
			const char *charset)
{
	Buf text = {0};
	Str value = control_attribute(control, "value");
	if (node_element(control) == EL_SELECT) {
		add_select(entries, name, control);
	} else if (node_element(control) == EL_TEXTAREA) {
		add_text_within(&text, control);
		add(entries, name, buf_str(&text));
	} else if (control_is(control, S("checkbox radio"))) {
		if (control_is(control, S("radio"))
			    ? map_get(&form->checked_radios, name) == control
			    : control_attribute(control, "checked").p != NULL)
			add(entries, name, value.p ? value : S("on"));
	} else if (control_is(control, S("file"))) {
		add(entries, name, S(""))->is_file = true;
	} else if (control_is(control, S("hidden"))) {
		add(entries, name, str_case_eq(name, S("_charset_")) ? str_of(charset) : value);
	} else if (control_is(control, S("submit")) && !value.p) {
		add(entries, name, S("Submit"));
	} else if (control_submits(control)) {
		add(entries, name, value);
	} else {
		add_line(entries, name, input_value(control, &text));
	}
	buf_free(&text);
}

static bool add_settings(Entries *entries, const FieldValues *settings, Str name, bool adding)
{
	bool any = false;
	for (size_t i = 0; i < settings->n; i++) {
		bool match = str_eq(settings->at[i].name, name);
		if (match && adding)
			add(entries, name, settings->at[i].value);
		any |= match;
	}
	return any;
}

const xmlNode *form_submitter(const Form *form, const FieldValues *settings)
{
	const xmlNode *best = NULL;
	int best_rank = 0;
	for (size_t i = 0; i < form->controls.n; i++) {
		const xmlNode *control = form->controls.at[i];
		int rank = control_submits(control);
		for (size_t j = 0; rank && j < settings->n; j++)
			if (str_eq(control_attribute(control, "name"), settings->at[j].name))
				rank = 2 + str_eq(control_attribute(control, "value"),
						  settings->at[j].value);
		if (rank > best_rank) {
			best = control;
			best_rank = rank;
		}
	}
	return best;
}

static bool is_button(const xmlNode *control)
{
	return node_element(control) == EL_BUTTON ||
	       control_is(control, S("submit image reset button"));
}

Entries entries_read(const Form *form, const FieldValues *settings, Str password,
		     const char *charset)
{
	Entries entries = {0};
	const xmlNode *submitter = form_submitter(form, settings);
	for (size_t i = 0; i < form->controls.n; i++) {
		const xmlNode *control = form->controls.at[i];
		Str name = control_attribute(control, "name");
		bool button = is_button(control), pressed = control == submitter;
		if (pressed && control_is(control, S("image")))
			add_click(&entries, name);
		else if (control == form->password)
			add_line(&entries, name, password);
		else if (add_settings(&entries, settings, name, false))
			add_settings(&entries, settings, name, form_control(form, name) == control);
		else if (name.n && (pressed || !button))
			add_control(&entries, name, form, control, charset);
		if (!button)
			add_direction(&entries, control);
	}
	for (size_t i = 0; i < settings->n; i++)
		if (!form_control(form, settings->at[i].name))
			add(&entries, settings->at[i].name, settings->at[i].value);
	return entries;
}

void entries_free(Entries *entries)
{
	for (size_t i = 0; i < entries->n; i++) {
		buf_free(&entries->at[i].name);
		buf_free(&entries->at[i].value);
	}
	free(entries->at);
}
