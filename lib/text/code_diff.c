#include "text/code_diff.h"

#include "text/names.h"
#include "text/plain.h"

enum { OLD = 1, NEW = 2, BOTH = OLD | NEW }; /* the versions that some text is in */

typedef struct {
	const Dom *dom;
	Buf old, new;     /* the present line, in each version */
	unsigned changed; /* the versions that have a part of it to themselves */
	Buf out;
	bool lacks_signs; /* some line does not start with its sign already */
} DiffWriter;

static unsigned versions_of(const Dom *dom, uint32_t index)
{
	Element element = dom->nodes.at[index].element;
	Str classes = class_of(dom, index);
	bool diff = str_contains(classes, S("diff"));
	if (element == EL_DEL || is_among(S("del"), classes) ||
	    (diff && name_has_word(classes, S("remove removed del delete deleted"))))
		return OLD;
	if (str_case_eq(dom->nodes.at[index].name, S("ins")) || is_among(S("ins"), classes) ||
	    (diff && name_has_word(classes, S("add added ins insert inserted"))))
		return NEW;
	return BOTH;
}

static void add_line(DiffWriter *writer, char sign, Buf *line)
{
	text_trim(line);
	writer->lacks_signs |= line->n && line->p[0] != sign && !str_starts(buf_str(line), S("@@"));
	buf_printf(&writer->out, "%c%.*s\n", sign, FMT(*line));
}

static void end_line(DiffWriter *writer)
{
	if (!writer->changed)
		add_line(writer, ' ', &writer->old);
	if ((writer->changed & OLD) || (writer->changed && str_trim(buf_str(&writer->old)).n))
		add_line(writer, '-', &writer->old);
	if ((writer->changed & NEW) || (writer->changed && str_trim(buf_str(&writer->new)).n))
		add_line(writer, '+', &writer->new);
	writer->old.n = writer->new.n = writer->changed = 0;
}

static void write_text(DiffWriter *writer, Str text, unsigned versions)
{
	while (text.n) {
		bool ends = str_find(text, '\n') < text.n;
		Str part = str_cut(&text, '\n');
		buf_add(&writer->old, versions & OLD ? part : S(""));
		buf_add(&writer->new, versions & NEW ? part : S(""));
		writer->changed |= versions == BOTH ? 0 : versions;
		if (ends)
			end_line(writer);
	}
}

static void write_children(DiffWriter *writer, uint32_t parent, unsigned versions)
{
	EACH_CHILD (child, writer->dom, parent) {
		const DomNode *node = &writer->dom->nodes.at[child];
		size_t written = writer->out.n;
		if (node->hidden)
			continue;
		unsigned own = versions == BOTH ? versions_of(writer->dom, child) : versions;
		if (node->is_text || node->element == EL_BR)
			write_text(writer, node->is_text ? dom_text(writer->dom, node) : S("\n"),
				   own);
		else
			write_children(writer, child, own);
		if (node->element == EL_DIV &&
		    (writer->old.n || writer->new.n || writer->out.n == written))
			write_text(writer, S("\n"), own);
	}
}

void code_diff_recognise(Dom *dom, uint32_t pre)
{
	DomNode *nodes = dom->nodes.at;
	for (uint32_t i = pre + 1; i < nodes[pre].end && !nodes[pre].is_diff; i++)
		nodes[pre].is_diff =
			!nodes[i].is_text && !nodes[i].hidden && versions_of(dom, i) != BOTH;
	if (!nodes[pre].is_diff)
		return;
	DiffWriter writer = {.dom = dom};
	write_children(&writer, pre, BOTH);
	if (writer.old.n || writer.new.n)
		end_line(&writer);
	if (writer.lacks_signs) {
		EACH_CHILD (child, dom, pre)
			dom_hide(dom, child);
		text_replace(dom, pre + 1, buf_str(&writer.out));
	}
	buf_free(&writer.old);
	buf_free(&writer.new);
	buf_free(&writer.out);
}
