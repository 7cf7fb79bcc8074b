#include "login/entries.h"

#include "html/tree.h"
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

static Str text_within(const xmlNode *element)
{
	const xmlNode *text = element->children;
	return text && text->type == XML_TEXT_NODE ? str_of((const char *)text->content) : S("");
}

typedef ARRAY(const xmlNode *) Nodes;

static void gather_options(Nodes *options, const xmlNode *parent)
{
	for (const xmlNode *node = parent->children; node; node = node->next) {
		if (node_element(node) == EL_OPTION)
			PUSH(*options, node);
		else if (!control_attribute(node, "disabled").p)
			gather_options(options, node);
	}
}

static void add_option(Entries *entries, Str name, const xmlNode *option)
{
	if (control_attribute(option, "disabled").p)
		return;
	Buf text = {0};
	Str value = control_attribute(option, "value");
	text_collapse(&text, text_within(option));
	add(entries, name, value.p ? value : str_trim(buf_str(&text)));
	buf_free(&text);
}

/* 4.10.7: a menu shows the last option that is selected, or else the first. */
static void add_select(Entries *entries, Str name, const xmlNode *select)
{
	Nodes options = {0};
	gather_options(&options, select);
	bool multiple = control_attribute(select, "multiple").p;
	const xmlNode *shown = NULL;
	for (size_t i = 0; i < options.n; i++) {
		bool selected = control_attribute(options.at[i], "selected").p;
		if (selected && multiple)
			add_option(entries, name, options.at[i]);
		else if (selected || (!shown && !control_attribute(options.at[i], "disabled").p))
			shown = options.at[i];
	}
	if (shown && !multiple)
		add_option(entries, name, shown);
	free(options.at);
}

static void add_click(Entries *entries, Str name)
{
	buf_add(&add(entries, name, S("0"))->name, name.n ? S(".x") : S("x"));
	buf_add(&add(entries, name, S("0"))->name, name.n ? S(".y") : S("y"));
}

static void add_control(Entries *entries, Str name, const xmlNode *control, const char *charset)
{
	Str value = control_attribute(control, "value");
	if (node_element(control) == EL_SELECT) {
		add_select(entries, name, control);
	} else if (node_element(control) == EL_TEXTAREA) {
		add(entries, name, text_within(control));
	} else if (control_is(control, S("checkbox radio"))) {
		if (control_attribute(control, "checked").p)
			add(entries, name, value.p ? value : S("on"));
	} else if (control_is(control, S("file"))) {
		add(entries, name, S(""))->is_file = true;
	} else if (control_is(control, S("hidden"))) {
		add(entries, name, str_case_eq(name, S("_charset_")) ? str_of(charset) : value);
	} else {
		add_line(entries, name, value);
	}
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
			add_control(&entries, name, control, charset);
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
