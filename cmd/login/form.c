/* Sections are those of the HTML Standard. */
#include "login/form.h"

#include "html/tree.h"

/* A control, and the element that it names or lies in as its form. */
typedef struct {
	xmlNode *control;
	const xmlNode *owner;
	bool disabled;
} OwnedControl;

typedef struct {
	Forms forms;
	ARRAY(OwnedControl) controls;
} FormReader;

/* The document, or a shadow root, which has ids and forms of its own. */
typedef struct {
	Map by_id;
	ARRAY(OwnedControl) controls; /* with no owners yet */
} TreeScope;

Str control_attribute(const xmlNode *element, const char *name)
{
	const xmlAttr *attribute = xmlHasProp(element, BAD_CAST name);
	return str_of(attribute ? (const char *)attribute->children->content : NULL);
}

bool control_is(const xmlNode *control, Str types)
{
	while (node_element(control) == EL_INPUT && types.n)
		if (str_case_eq(control_attribute(control, "type"), str_cut(&types, ' ')))
			return true;
	return false;
}

bool control_submits(const xmlNode *control)
{
	Str type = control_attribute(control, "type");
	if (node_element(control) == EL_BUTTON)
		return str_case_eq(type, S("submit")) ||
		       !(str_case_eq(type, S("button")) || str_case_eq(type, S("reset")) ||
			 control_attribute(control, "commandfor").p);
	return control_is(control, S("submit image"));
}

/* It may give a template, since no control within one belongs to a form outside. */
static const xmlNode *enclosing_form(const xmlNode *element)
{
	const xmlNode *node = element;
	while (node && node_element(node) != EL_FORM && node_element(node) != EL_TEMPLATE)
		node = node->parent;
	bool in_template = node && node_element(node) == EL_TEMPLATE;
	return node_parser_form(element) && !in_template ? node_parser_form(element) : node;
}

static void gather_scope(FormReader *reader, const xmlNode *root);

/* Nothing in a template is sent. A fieldset does not disable its legend. */
static void gather(FormReader *reader, TreeScope *scope, const xmlNode *parent, bool disabled)
{
	bool disables =
		node_element(parent) == EL_FIELDSET && control_attribute(parent, "disabled").p;
	bool had_legend = false;
	for (xmlNode *node = parent->children; node; node = node->next) {
		if (node->type != XML_ELEMENT_NODE)
			continue;
		Element element = node_element(node);
		Str id = control_attribute(node, "id"),
		    mode = control_attribute(node, "shadowrootmode");
		bool off = disabled || (disables && (element != EL_LEGEND || had_legend));
		had_legend |= element == EL_LEGEND;
		if (id.n && !map_get(&scope->by_id, id))
			map_put(&scope->by_id, id, node);
		if (element == EL_FORM)
			PUSH(reader->forms, (Form){.element = node});
		if (element == EL_INPUT || element == EL_BUTTON || element == EL_SELECT ||
		    element == EL_TEXTAREA)
			PUSH(scope->controls,
			     (OwnedControl){node, NULL,
					    off || control_attribute(node, "disabled").p});
		if (element != EL_TEMPLATE)
			gather(reader, scope, node, off);
		else if (str_case_eq(mode, S("open")) || str_case_eq(mode, S("closed")))
			gather_scope(reader, node);
	}
}

/* 4.10.17.3: a form attribute names the first element with that id, which need not be a form. */
static void gather_scope(FormReader *reader, const xmlNode *root)
{
	TreeScope scope = {0};
	gather(reader, &scope, root, false);
	for (size_t i = 0; i < scope.controls.n; i++) {
		OwnedControl each = scope.controls.at[i];
		Str id = control_attribute(each.control, "form");
		each.owner = id.p ? map_get(&scope.by_id, id) : enclosing_form(each.control);
		PUSH(reader->controls, each);
	}
	map_free(&scope.by_id, NULL);
	free(scope.controls.at);
}

/* Sites hide a decoy field or two from their users, to mislead a browser's autofill. */
static bool is_hidden(const xmlNode *control)
{
	Str style = control_attribute(control, "style");
	return control_attribute(control, "hidden").p || str_contains(style, S("display:none")) ||
	       str_contains(style, S("display: none"));
}

static void add_control(Form *form, xmlNode *control, bool disabled)
{
	/* Checking a radio button unchecks the others of its name, even if it is disabled. */
	if (control_is(control, S("radio")) && control_attribute(control, "checked").p)
		map_put(&form->checked_radios, control_attribute(control, "name"), control);
	if (disabled)
		return;
	PUSH(form->controls, control);
	if (!control_is(control, S("password")))
		return;
	form->passwords += !is_hidden(control);
	if (!form->password || (is_hidden(form->password) && !is_hidden(control)) ||
	    str_case_eq(control_attribute(control, "autocomplete"), S("current-password")))
		form->password = control;
}

static Str address_of(const xmlNode *const *node)
{
	return (Str){(const char *)node, sizeof(const xmlNode *)};
}

Forms forms_read(xmlDoc *tree)
{
	FormReader reader = {0};
	Map by_element = {0};
	gather_scope(&reader, (xmlNode *)tree);
	for (size_t i = 0; i < reader.forms.n; i++) {
		const xmlNode *element = reader.forms.at[i].element;
		map_put(&by_element, address_of(&element), &reader.forms.at[i]);
	}
	for (size_t i = 0; i < reader.controls.n; i++) {
		const OwnedControl *each = &reader.controls.at[i];
		Form *form = map_get(&by_element, address_of(&each->owner));
		if (form)
			add_control(form, each->control, each->disabled);
	}
	map_free(&by_element, NULL);
	free(reader.controls.at);
	return reader.forms;
}

void forms_free(Forms *forms)
{
	for (size_t i = 0; i < forms->n; i++) {
		free(forms->at[i].controls.at);
		map_free(&forms->at[i].checked_radios, NULL);
	}
	free(forms->at);
}

xmlNode *form_control(const Form *form, Str name)
{
	for (size_t i = 0; i < form->controls.n; i++)
		if (str_eq(control_attribute(form->controls.at[i], "name"), name))
			return form->controls.at[i];
	return NULL;
}

/* First by how many of the settings it has, then by not asking for a new password. */
static size_t likelihood(const Form *form, const FieldValues *settings)
{
	size_t score =
		form->passwords < 2 &&
		!str_case_eq(control_attribute(form->password, "autocomplete"), S("new-password"));
	for (size_t i = 0; i < settings->n; i++)
		score += form_control(form, settings->at[i].name) ? 2 : 0;
	return score;
}

const Form *forms_choose(const Forms *forms, const FieldValues *settings)
{
	const Form *best = NULL;
	size_t best_score = 0;
	for (size_t i = 0; i < forms->n; i++) {
		const Form *form = &forms->at[i];
		size_t score = form->password ? 1 + likelihood(form, settings) : 0;
		if (score > best_score) {
			best = form;
			best_score = score;
		}
	}
	return best;
}

const Form *forms_find(const Forms *forms, const xmlNode *element)
{
	element = element->type == XML_ELEMENT_NODE ? enclosing_form(element) : NULL;
	for (size_t i = 0; i < forms->n; i++)
		if (forms->at[i].element == element)
			return &forms->at[i];
	return NULL;
}

static bool has_same_names(const Form *form, const Form *other)
{
	bool same = form->controls.n == other->controls.n;
	for (size_t i = 0; same && i < form->controls.n; i++)
		same = str_eq(control_attribute(form->controls.at[i], "name"),
			      control_attribute(other->controls.at[i], "name"));
	return same;
}

bool form_is_like(const Form *form, const Form *other, const FieldValues *settings)
{
	for (size_t i = 0; i < settings->n; i++)
		if (form_control(form, settings->at[i].name) &&
		    !form_control(other, settings->at[i].name))
			return false;
	if (!form->password || !other->password)
		return !form->password && !other->password && has_same_names(form, other);
	return form->passwords == other->passwords &&
	       str_eq(control_attribute(form->password, "name"),
		      control_attribute(other->password, "name"));
}
