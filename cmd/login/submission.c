#include "login/submission.h"

#include "base/error.h"
#include "base/utf8.h"
#include "charset/charset.h"
#include "html/tree.h"

#include <uuid/uuid.h>

/* A button's formaction, formmethod or formenctype overrides the form's attribute. */
static Str form_attribute(const Form *form, const xmlNode *submitter, const char *on_button)
{
	Str own = submitter ? control_attribute(submitter, on_button) : (Str){0};
	return own.p ? own : control_attribute(form->element, on_button + strlen("form"));
}

static Str base_href(const xmlNode *parent)
{
	Str href = {0};
	for (const xmlNode *node = parent->children; node && !href.p; node = node->next)
		if (node_element(node) != EL_TEMPLATE)
			href = node_element(node) == EL_BASE ? control_attribute(node, "href")
							     : base_href(node);
	return href;
}

static const char *charset_of(const Form *form, const char *charset)
{
	Str labels = control_attribute(form->element, "accept-charset");
	charset = labels.n ? NULL : charset;
	while (labels.n && !charset)
		charset = charset_named(str_cut(&labels, ' '));
	return charset && charset_has_encoder(charset) ? charset : "UTF-8";
}

bool submission_start(Submission *submission, const Form *form, const FieldValues *settings,
		      const Url *page, const char *charset)
{
	const xmlNode *submitter = form_submitter(form, settings);
	Str method = form_attribute(form, submitter, "formmethod");
	if (str_case_eq(method, S("dialog")))
		return fail("the form only closes a dialog, so only a script can send its data");
	submission->post = str_case_eq(method, S("post"));
	submission->enctype = form_attribute(form, submitter, "formenctype");
	submission->charset = charset_of(form, charset);
	Str action = str_trim(form_attribute(form, submitter, "formaction"));
	Url base = {0};
	bool based =
		action.n && url_parse(&base, base_href((xmlNode *)form->element->doc), page, S(""));
	bool ok =
		url_parse(&submission->url, action, based ? &base : page, str_of(charset)) ||
		fail("the form's action is not an http or https URL, so only a script can send it");
	url_free(&base);
	return ok;
}

/* A character that the encoding lacks becomes a character reference. */
static Str encoded(const Submission *submission, Str text, Buf *out)
{
	if (!charset_has_encoder(submission->charset))
		return text;
	out->n = 0;
	while ((text = charset_encode(out, text, submission->charset)).n) {
		uint32_t c = REPLACEMENT_CHARACTER;
		size_t length = utf8_decode(text, &c);
		buf_printf(out, "&#%u;", c);
		text = str_from(text, MAX(length, 1));
	}
	return buf_str(out);
}

/* URL Standard, 5.2. */
static void add_urlencoded(Buf *out, Str bytes)
{
	for (size_t i = 0; i < bytes.n; i++) {
		char c = bytes.p[i];
		if (ascii_letter(c) || ascii_digit(c) || (c && strchr("*-._ ", c)))
			buf_addc(out, (char)(c == ' ' ? '+' : c));
		else
			buf_add_hex(out, S("%"), c);
	}
}

static void write_pairs(Submission *submission, const Entries *entries, bool plain)
{
	Buf *out = &submission->data, scratch = {0};
	void (*add)(Buf *, Str) = plain ? buf_add : add_urlencoded;
	for (size_t i = 0; i < entries->n; i++) {
		buf_add(out, i && !plain ? S("&") : S(""));
		add(out, encoded(submission, buf_str(&entries->at[i].name), &scratch));
		buf_addc(out, '=');
		add(out, encoded(submission, buf_str(&entries->at[i].value), &scratch));
		buf_add(out, plain ? S("\r\n") : S(""));
	}
	buf_set(&submission->content_type,
		plain ? S("text/plain") : S("application/x-www-form-urlencoded"));
	buf_free(&scratch);
}

static void add_part(const Submission *submission, const Entry *entry, Buf *out)
{
	Buf scratch = {0};
	buf_add(out, S("Content-Disposition: form-data; name=\""));
	Str name = encoded(submission, buf_str(&entry->name), &scratch);
	for (size_t i = 0; i < name.n; i++) {
		if (name.p[i] == '"' || name.p[i] == '\r' || name.p[i] == '\n')
			buf_add_hex(out, S("%"), name.p[i]);
		else
			buf_addc(out, name.p[i]);
	}
	buf_add(out, entry->is_file
			     ? S("\"; filename=\"\"\r\nContent-Type: application/octet-stream")
			     : S("\""));
	buf_add(out, S("\r\n\r\n"));
	buf_add(out, encoded(submission, buf_str(&entry->value), &scratch));
	buf_free(&scratch);
}

static void write_multipart(Submission *submission, const Entries *entries)
{
	uuid_t random;
	char boundary[UUID_STR_LEN];
	uuid_generate_random(random);
	uuid_unparse(random, boundary);
	for (size_t i = 0; i < entries->n; i++) {
		buf_printf(&submission->data, "--%s\r\n", boundary);
		add_part(submission, &entries->at[i], &submission->data);
		buf_add(&submission->data, S("\r\n"));
	}
	buf_printf(&submission->data, "--%s--\r\n", boundary);
	buf_printf(&submission->content_type, "multipart/form-data; boundary=%s", boundary);
}

static void move_data_to_query(Submission *submission)
{
	Buf text = {0};
	buf_printf(&text, "%.*s%.*s?%.*s", FMT(url_origin(&submission->url)),
		   FMT(url_path(&submission->url)), FMT(buf_str(&submission->data)));
	url_parse(&submission->url, buf_str(&text), NULL, S(""));
	submission->data.n = submission->content_type.n = 0;
	buf_free(&text);
}

void submission_fill(Submission *submission, const Entries *entries)
{
	Str enctype = submission->post ? submission->enctype : S("");
	if (str_case_eq(enctype, S("multipart/form-data")))
		write_multipart(submission, entries);
	else
		write_pairs(submission, entries, str_case_eq(enctype, S("text/plain")));
	if (!submission->post)
		move_data_to_query(submission);
}

void submission_free(Submission *submission)
{
	url_free(&submission->url);
	buf_free(&submission->data);
	buf_free(&submission->content_type);
}
