/* The forms of a page, and their controls. */
#ifndef SWIM_FORM_H
#define SWIM_FORM_H

#include "base/buf.h"
#include "base/map.h"

#include <libxml/tree.h>

/* What the user typed as NAME=VALUE. */
typedef struct {
	Str name, value;
} FieldValue;

typedef ARRAY(FieldValue) FieldValues;

typedef struct {
	xmlNode *element;
	ARRAY(xmlNode *) controls; /* those that are not disabled, in order */
	xmlNode *password;         /* the field that takes the password, or NULL */
	size_t passwords;          /* a form with several is more likely for signing up */
	Map checked_radios;        /* by name */
} Form;

/* They point into the tree. */
typedef ARRAY(Form) Forms;

Forms forms_read(xmlDoc *tree);
void forms_free(Forms *forms);
/* The form with a password field that is likeliest to be meant, or NULL. */
const Form *forms_choose(const Forms *forms, const FieldValues *settings);
/* The form that is this element, or that it belongs to; or NULL. */
const Form *forms_find(const Forms *forms, const xmlNode *element);

/* The form's first control of that name, or NULL. */
xmlNode *form_control(const Form *form, Str name);
/* Whether `other` asks for the same password and settings as `form`, or else fields. */
bool form_is_like(const Form *form, const Form *other, const FieldValues *settings);

/* An attribute's value. Its `p` is NULL if there is none. */
Str control_attribute(const xmlNode *element, const char *name);
/* Whether it is an input of one of these types, which spaces separate. */
bool control_is(const xmlNode *control, Str types);
bool control_submits(const xmlNode *control);

#endif
