#include "swim/plan.h"

#include "common/seed_list.h"

static Step *add_step(Plan *plan, StepKind kind, Stage first)
{
	PUSH(*plan, (Step){.kind = kind});
	Step *step = &plan->at[plan->n - 1];
	PUSH(step->stages, first);
	return step;
}

static Stage with_urls(Stage stage, const Options *options)
{
	bool guarded = false;
	for (size_t i = 0; i < options->operands.n; i++) {
		const char *url = options->operands.at[i];
		if (url[0] == '-' && url[1] && !guarded) {
			words_add(&stage.words, "--");
			guarded = true;
		}
		words_add(&stage.words, "%s", url);
	}
	return stage;
}

Plan plan_make(const WholeJob *job, const Options *given)
{
	const Options *options = &job->options;
	Plan plan = {0};
	bool extracts = !opt_has(options, OPT_DRAIN);
	bool rounds = extracts && opt_has(options, OPT_FILTER);

	/* What a line is given becomes its own, so the options that the run has besides stand
	 * apart. */
	if (job->is_line && opt_with(&job->remembered, REMEMBERED))
		add_step(&plan, STEP_SEED, stage_of(SEED, &job->remembered, NULL));
	Step *step = add_step(
		&plan, STEP_SEED,
		with_urls(stage_of(SEED, job->is_line ? given : options, "--keep-going"), options));
	step->reads_list = seed_list_is_named(options);

	if (extracts) {
		step = add_step(&plan, STEP_ONCE, stage_of(CAT, options, "--unprocessed"));
		PUSH(step->stages, stage_extractor(options));
		PUSH(step->stages, stage_of(MARK, options, NULL));
	}

	step = add_step(&plan, rounds ? STEP_ROUNDS : STEP_ONCE,
			stage_of(NEXT, options, rounds ? NULL : "-f"));
	PUSH(step->stages, stage_fetcher(options, NULL));
	if (extracts)
		PUSH(step->stages, stage_extractor(options));
	PUSH(step->stages, stage_of(MARK, options, rounds ? "--fail-empty" : NULL));
	if (rounds)
		step->until = stage_of(STATUS, options, "-q");

	Stage verdict = stage_of(STATUS, options, "--verdict");
	if (opt_has(options, OPT_TERSE))
		words_add(&verdict.words, "-q");
	add_step(&plan, STEP_VERDICT,
		 seed_list_is_named(options) ? verdict : with_urls(verdict, options));
	return plan;
}

void plan_print(Buf *out, const Plan *plan)
{
	static const char *const endings[] = {
		[STEP_SEED] = " || exit\n",
		[STEP_ONCE] = " || exit 1\n",
		[STEP_ROUNDS] = " ||\n\t\tcase $? in 3) break ;; *) exit 1 ;; esac\ndone\n",
		[STEP_VERDICT] = "\n",
	};
	for (const Step *step = plan->at; step < plan->at + plan->n; step++) {
		if (step->kind == STEP_ROUNDS) {
			buf_add(out, S("until "));
			stage_print(out, &step->until);
			buf_add(out, S("; do\n\t"));
		}
		for (size_t i = 0; i < step->stages.n; i++) {
			buf_add(out, i ? S(" | ") : S(""));
			stage_print(out, &step->stages.at[i]);
		}
		if (step->kind == STEP_SEED && !step->reads_list)
			buf_add(out, S(" </dev/null"));
		buf_add(out, str_of(endings[step->kind]));
	}
}

void plan_free(Plan *plan)
{
	for (Step *step = plan->at; step < plan->at + plan->n; step++) {
		for (size_t i = 0; i < step->stages.n; i++)
			words_free(&step->stages.at[i].words);
		free(step->stages.at);
		words_free(&step->until.words);
	}
	free(plan->at);
}
