/*
 * The toolkit's options. Each is declared once, in a file of options/, as
 *	OPTION(ID, "long-name", letter or 0, type, "ARGUMENT", programs, traits, "ENV_VAR",
 *	       heading, "help")
 * and then, where it has them, .fallback = "DEFAULT", .least = "VALUE" and .most = "VALUE".
 * Parsing, --help, what a run remembers and what swim passes to its stages all read that table.
 */
#ifndef SWIM_OPTIONS_H
#define SWIM_OPTIONS_H

#include "base/clock.h"

typedef enum {
	SWIM = 1 << 0,
	SEED = 1 << 1,
	NEXT = 1 << 2,
	FETCH = 1 << 3,
	EXTRACT = 1 << 4,
	MARK = 1 << 5,
	STATUS = 1 << 6,
	LS = 1 << 7,
	CAT = 1 << 8,
	REDO = 1 << 9,
	DROP = 1 << 10,
	EXPORT = 1 << 11,
	DIFF = 1 << 12,
	SPOOL = 1 << 13,
	RENDER = 1 << 14,
	LOGIN = 1 << 15,
	TEXT_FILTER = 1 << 16,
	REPORT = 1 << 17,
	CHECK = 1 << 18,
	LEARN = 1 << 19,
	EVERY_PROGRAM = (1 << 20) - 1,
	FETCHERS = FETCH | RENDER,
	CLIENTS = FETCHERS | LOGIN | CHECK | TEXT_FILTER, /* whatever speaks HTTP */
	DATABASE_PROGRAMS =
		EVERY_PROGRAM & ~(FETCH | RENDER | LOGIN | EXTRACT | SPOOL | TEXT_FILTER),
} Program;

typedef enum {
	FLAG,
	TEXT,
	CHOICE,   /* one of the words in ARGUMENT, which | separates */
	INTEGER,  /* of either sign */
	NATURAL,  /* 0 or more */
	POSITIVE, /* 1 or more */
	NUMBER,   /* 0 or more, with a fraction */
	DURATION, /* seconds, or a number with s, m, h, d or w */
	SIZE,     /* bytes, or a number with K, M or G */
} OptionType;

typedef enum {
	MANY = 1 << 0,       /* every use counts, not just the last */
	REMEMBERED = 1 << 1, /* stored with the run. swim-seed takes these and the next. */
	NEEDED = 1 << 2,     /* never taken from the run, which is not resumed without it */
	SECRET = 1 << 3,     /* never stored or shown; swim passes it in ENV_VAR, a value a line */
	PATH = 1 << 4,       /* remembered as an absolute path */
	CREDENTIAL = 1 << 5, /* it goes only to the authorised origins */
	COOKIES = 1 << 6,    /* it turns cookies on */
	PACES = 1 << 7,      /* a limit that host records carry to each fetcher */
	BOUNDS = 1 << 8,     /* it decides which URLs are skipped, also among those already found */
	OF_NEW_PASS = 1 << 9, /* it needs --again */
	RENDERS = 1 << 10,    /* it implies --render */
	OPERATES = 1 << 11,  /* it acts on a page in the browser, so a stored page cannot show it */
	TUNES = 1 << 12,     /* it changes how a stage works, but not what that finds */
	SELECTS = 1 << 13,   /* it chooses among stored URLs */
	OF_BROKEN = 1 << 14, /* swim-ls takes it only with --broken */
} OptionTrait;

/* The headings of --help, in their order. The table names them without the prefix. */
typedef enum {
	HEADING_SEEDS,
	HEADING_PASSES,
	HEADING_FOLLOW,
	HEADING_KEEP,
	HEADING_RULES,
	HEADING_COMMANDS,
	HEADING_POLITENESS,
	HEADING_RETRIES,
	HEADING_ACCESS,
	HEADING_NETWORK,
	HEADING_RENDERING,
	HEADING_SELECTION,
	HEADING_TEXT,
	HEADING_OUTPUT,
	HEADING_RUNNING,
	HEADING_GENERAL,
	HEADING_COUNT
} OptionHeading;

typedef enum {
#define OPTION(id, ...) OPT_##id,
#include "base/options/all.def"
#undef OPTION
	OPTION_COUNT
} OptionId;

typedef struct {
	const char *name;
	char letter;
	OptionType type;
	const char *argument;
	unsigned programs, traits;
	const char *variable;
	OptionHeading heading;
	const char *help;
	const char *fallback, *least, *most; /* as the user would type them, or NULL */
} Option;

extern const Option option_table[OPTION_COUNT];

typedef struct {
	OptionId id;
	char *value;    /* "" for a flag */
	bool inherited; /* from the environment */
	bool in_line;   /* a run has it from a command with --again and URLs */
} Given;

/* Options in the order given. Empty when zeroed. */
typedef struct {
	ARRAY(Given) given;
	ARRAY(const char *) operands;
} Options;

/* Loops over each use of one option. */
#define EACH_OPTION(use, options, option)                                                          \
	for (const Given *(use) = NULL; ((use) = options_next(options, option, use));)

/* Loops over each use of the options that have any of those traits. */
#define EACH_OPTION_WITH(use, options, traits)                                                     \
	for (const Given *(use) = NULL; ((use) = options_next_with(options, traits, use));)

/* Reads a command line, then the environment for what it left out. Every value is checked,
 * and secrets are wiped from `argv`. */
bool options_parse(Options *options, Program program, int argc, char **argv);
/* Checks a value and adds a copy of it. */
bool options_add(Options *options, OptionId id, Str value);
/* Adds a copy of a use that has been checked. */
void options_copy(Options *options, const Given *use);
void options_remove(Options *options, OptionId id);
void options_free(Options *options);
/* The option of that long name in any of `programs`, or OPTION_COUNT. */
OptionId option_named(Str name, unsigned programs);
/* Appends a line for each of the program's options, under headings if it has many. */
void options_help(Buf *out, Program program);

const Given *options_next(const Options *options, OptionId id, const Given *after);
const Given *options_next_with(const Options *options, unsigned traits, const Given *after);
/* The name of the first option given that has any of those traits, or NULL. */
const char *opt_with(const Options *options, unsigned traits);
bool opt_has(const Options *options, OptionId id);
/* Whether its last use is not the environment's. */
bool opt_typed(const Options *options, OptionId id);
/* Whether the two give the option other values, or in another order. */
bool opt_differs(const Options *a, const Options *b, OptionId id);
/* Whether they differ in any option that has one of those traits. */
bool opt_differ_in(const Options *a, const Options *b, unsigned traits);
/* The last value given, else the option's default, else NULL or 0. */
const char *opt_text(const Options *options, OptionId id);
double opt_number(const Options *options, OptionId id);
/* Likewise, with a DURATION in milliseconds and a SIZE in bytes. */
int64_t opt_int(const Options *options, OptionId id);

static inline Str opt_str(const Options *options, OptionId id)
{
	return str_of(opt_text(options, id));
}

static inline bool opt_is(const Options *options, OptionId id, const char *value)
{
	return str_eq(opt_str(options, id), str_of(value));
}

#endif
