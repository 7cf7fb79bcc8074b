/* Carrying a run's options over from the command that began it. Each function dies on refusal. */
#ifndef SWIM_RESUME_H
#define SWIM_RESUME_H

#include "state/state.h"

/* Moves each seed's user:password@ to a --login option. `spelled` then holds those seeds. */
void resume_take_logins(Options *given, Options *spelled);
/* Refuses to go on without a command or credential that the run began with. */
void resume_check_needed(const Options *stored, const Options *given);
/*
 * If credentials are given and no origin is authorised yet, adds an --auth-origin for each seed
 * typed or, with a `state`, for each that was typed into the run. Returns whether it added any.
 */
bool resume_authorise(const Options *stored, Options *given, State *state);
/* The options for the stages: those given, and the rest from the run. The caller frees them. */
Options resume_options(const Options *stored, const Options *given);
/* Says so if `options` would find other links or items than the run's pages were given. */
void resume_note_new_rules(const Options *stored, const Options *options, State *state);

#endif
