#include "diff/steady.h"

#include "base/map.h"

/* How many more times the later version has a line. */
typedef struct {
	int64_t in_main, in_whole;
	bool shown; /* by either version; --main may also read what a page hides */
} LineGain;

static void count_lines(Map *gains, Str text, int64_t in_main, int64_t in_whole)
{
	while (text.n) {
		Str line = str_cut(&text, '\n');
		LineGain *gain = map_get(gains, line);
		if (!gain)
			map_put(gains, line, gain = mem_new(sizeof *gain));
		gain->in_main += in_main;
		gain->in_whole += in_whole;
		gain->shown |= in_whole != 0;
	}
}

void steady_main_texts(Buf *mains[2], const Buf wholes[2])
{
	Map gains = {0};
	for (int i = 0; i < 2; i++) {
		count_lines(&gains, buf_str(mains[i]), i ? 1 : -1, 0);
		count_lines(&gains, buf_str(&wholes[i]), 0, i ? 1 : -1);
	}
	for (int i = 0; i < 2; i++) {
		Buf kept = {0};
		for (Str text = buf_str(mains[i]); text.n;) {
			Str line = str_cut(&text, '\n');
			const LineGain *gain = map_get(&gains, line);
			if (gain->in_main && !gain->in_whole && gain->shown)
				continue;
			buf_add(&kept, line);
			buf_addc(&kept, '\n');
		}
		buf_free(mains[i]);
		*mains[i] = kept;
	}
	map_free(&gains, free);
}
