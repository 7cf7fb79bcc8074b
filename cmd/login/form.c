/* Sections are those of the HTML Standard. */
#include "login/form.h"

#include "base/map.h"
#include "html/tree.h"

typedef struct {
	Forms forms;
	Map by_id;
	ARRAY(xmlNode *) controls;
} FormReader;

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
		return !str_case_eq(type, S("button")) && !str_case_eq(type, S("reset"));
	return control_is(control, S("submit image"));
}

/* Nothing in a template, a datalist or a disabled fieldset is sent (4.10.22.4). */
static void gather(FormReader *reader, const xmlNode *parent)
{
	for (xmlNode *node = parent->children; node; node = node->next) {
		Element element = node_element(node);
		bool control = element == EL_INPUT || element == EL_BUTTON ||
			       element == EL_SELECT || element == EL_TEXTAREA;
		if (element == EL_TEMPLATE || element == EL_DATALIST ||
		    ((control || element == EL_FIELDSET) && control_attribute(node, "disabled").p))
			continue;
		if (control)
			PUSH(reader->controls, node);
		if (element == EL_FORM) {
			PUSH(reader->forms, (Form){.element = node});
			if (!map_get(&reader->by_id, control_attribute(node, "id")))
				map_put(&reader->by_id, control_attribute(node, "id"), node);
		}
		gather(reader, node);
	}
}

static const xmlNode *enclosing_form(const xmlNode *node)
{
	if (node_parser_form(node))
		return node_parser_form(node);
	while (node && node_element(node) != EL_FORM)
		node = node->parent;
	return node;
}

/* Sites hide a decoy field or two from their users, to mislead a browser's autofill. */
static bool is_hidden(const xmlNode *control)
{
	Str style = control_attribute(control, "style");
	return control_attribute(control, "hidden").p || str_contains(style, S("display:none")) ||
	       str_contains(style, S("display: none"));
}

static void add_control(Form *form, xmlNode *control)
{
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
	gather(&reader, (xmlNode *)tree);
	for (size_t i = 0; i < reader.forms.n; i++) {
		const xmlNode *element = reader.forms.at[i].element;
		map_put(&by_element, address_of(&element), &reader.forms.at[i]);
	}
	for (size_t i = 0; i < reader.controls.n; i++) {
		xmlNode *control = reader.controls.at[i];
		Str id = control_attribute(control, "form");
		const xmlNode *owner = id.n ? map_get(&reader.by_id, id) : enclosing_form(control);
		Form *form = map_get(&by_element, address_of(&owner));
		if (form)
			add_control(form, control);
	}
	map_free(&by_element, NULL);
	map_free(&reader.by_id, NULL);
	free(reader.controls.at);
	return reader.forms;
}

void forms_free(Forms *forms)
{
	for (size_t i = 0; i < forms->n; i++)
		free(forms->at[i].controls.at);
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
