/*
 * Shows lib/text/main/train.py the pages as the model sees them. The pages are the files named.
 *	blocks clues FILE...	prints a line for each block: its page's number, clues and text
 *	blocks features FILE...	reads a belief for each block and writes its features, as floats
 *	blocks kept FILE...	reads a belief for each block and writes whether it is kept, as a
 *byte
 */
#include "common/cli.h"
#include "html/parser.h"
#include "text/conventions.h"
#include "text/main/clues.h"
#include "text/main/features.h"
#include "text/main/overlays.h"
#include "text/main/region.h"
#include "text/panels.h"
#include "text/visible.h"

#include <stdio.h>
#include <zlib.h>

static void read_file(Buf *out, const char *path)
{
	enum { CHUNK = 1 << 16 };
	gzFile file = gzopen(path, "r");
	if (!file)
		die("cannot read %s", path);
	out->n = 0;
	for (int count; (count = gzread(file, buf_room(out, CHUNK), CHUNK)) > 0;)
		out->n += (size_t)count;
	gzclose(file);
}

static void add_clue(void *out, Str clue)
{
	buf_add(out, clue);
	buf_addc(out, ' ');
}

static void show_clues(Buf *out, const Blocks *blocks, int page)
{
	for (size_t i = 0; i < blocks->n; i++) {
		const Block *block = &blocks->at[i];
		buf_printf(out, "%d\t%.0f\t", page, block->contents.text);
		for (uint32_t node = block->longest; node;
		     node = blocks->dom->nodes.at[node].parent)
			clues_of_element(blocks, node, add_clue, out);
		clues_of_text(blocks, block, add_clue, out);
		buf_addc(out, '\t');
		block_add_text(out, blocks->dom, block, SIZE_MAX);
		buf_addc(out, '\n');
	}
}

static void read_beliefs(Blocks *blocks)
{
	for (size_t i = 0; i < blocks->n; i++)
		if (fread(&blocks->at[i].belief, sizeof(float), 1, stdin) != 1)
			die("too few beliefs");
}

static void show_kept(Buf *out, Blocks *blocks)
{
	read_beliefs(blocks);
	if (blocks->n)
		region_keep(blocks);
	for (size_t i = 0; i < blocks->n; i++)
		buf_addc(out, (char)blocks->at[i].kept);
}

static void show_features(Buf *out, Blocks *blocks)
{
	read_beliefs(blocks);
	Survey *survey = survey_new(blocks);
	for (size_t i = 0; i < blocks->n; i++) {
		float features[FEATURE_COUNT];
		features_of_block(survey, i, features);
		buf_add(out, (Str){(const char *)features, sizeof features});
	}
	survey_free(survey);
}

int main(int argc, char **argv)
{
	Buf source = {0}, out = {0};
	Dom dom = {0};
	for (int i = 2; i < argc; i++, cli_spill(&out)) {
		read_file(&source, argv[i]);
		Document document = {.syntax = SYNTAX_HTML, .text = buf_str(&source)};
		must(html_parse(&dom, &document, SIZE_MAX));
		visible_mark(&dom, 0);
		visible_reveal_page(&dom);
		free(panels_open(&dom).at);
		conventions_apply(&dom);
		overlays_hide(&dom);
		Blocks blocks;
		blocks_cut(&blocks, &dom);
		if (strcmp(argv[1], "clues") == 0)
			show_clues(&out, &blocks, i - 2);
		else if (strcmp(argv[1], "features") == 0)
			show_features(&out, &blocks);
		else
			show_kept(&out, &blocks);
		blocks_free(&blocks);
	}
	cli_finish(&out);
	dom_free(&dom);
	buf_free(&source);
	return 0;
}
