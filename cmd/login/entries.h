/* Filling in a form: its "entry list" (HTML Standard, 4.10.22.4). */
#ifndef SWIM_ENTRIES_H
#define SWIM_ENTRIES_H

#include "login/form.h"

typedef struct {
	Buf name, value; /* in UTF-8, with CRLF for each line break */
	bool is_file;    /* a file input, which is sent empty */
} Entry;

typedef ARRAY(Entry) Entries;

/* The button that a setting names, else the one that the Enter key would press; or NULL. */
const xmlNode *form_submitter(const Form *form, const FieldValues *settings);
/* A setting replaces the values of the controls of its name, or is added if there are none. */
Entries entries_read(const Form *form, const FieldValues *settings, Str password,
		     const char *charset);
void entries_free(Entries *entries);

#endif
