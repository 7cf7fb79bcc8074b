/* Reading a run's URLs, in the order in which they were found, and what is stored for each. */
#ifndef SWIM_ROWS_H
#define SWIM_ROWS_H

#include "query/row.h"
#include "record/join.h"
#include "state/db.h"
#include "state/state.h"

typedef struct Rows Rows;

/* Checks --state, --status and --match. */
bool rows_check(const Options *selection);
/* The URLs that those, --older-than and --unprocessed select. NULL on failure. */
Rows *rows_open(State *state, const Options *selection);
/* Makes --status go by the page, which a passing fault does not replace, not the last attempt. */
void rows_select_by_page(Rows *rows);
/* Makes --match also select a URL whose alias matches. */
void rows_match_alias(Rows *rows, UrlAlias *alias, const void *context);
/*
 * Reads the run as it was at the end of pass `at`, or with 0 as it is now. `since` is the earlier
 * pass that it is compared with, or 0 for none. By default that is the last good one.
 */
void rows_choose_passes(Rows *rows, int64_t at, int64_t since);
/* Opens all the URLs of the same run and passes, for looking some up meanwhile. */
Rows *rows_open_like(State *state, const Rows *like);
/*
 * Makes rows and pages, from now on, what they were at the end of the earlier pass. A URL that
 * had no page then is skipped. It may be switched between any two calls.
 */
void rows_use_previous(Rows *rows, bool previous);
/* The requests, of any run, that have a new version in the passes after `after` up to `last`. */
Ids rows_changed(Rows *rows, int64_t after, int64_t last);
/*
 * Makes the earlier page of a copy of a row the version before the one that it is, which a good
 * pass had. `pass` keeps the place, and starts as 0. False if there is none.
 */
bool rows_step_back(Rows *rows, Row *row, int64_t *pass);
/* Adds to `reads` the id of each row that is read from now on. NULL ends that. */
void rows_note_reads(Rows *rows, Ids *reads);
/* The next of them, or NULL. A read transaction is open until the next pause. */
const Row *rows_next(Rows *rows);
/* Ends that transaction. Call it before output that may block, or the log could grow for ever. */
void rows_pause(Rows *rows);
/* Pauses, and goes back to the start. */
void rows_rewind(Rows *rows);
/* Frees the Rows. Returns false if anything has failed. */
bool rows_close(Rows *rows);

/* Leave the order, and go to one URL, selected or not. NULL, with a cause, if there is none. */
const Row *rows_find(Rows *rows, Str typed_url);
/* After rows_find: the same URL's next request, which differs in its data; or NULL. */
const Row *rows_find_next(Rows *rows);
/* The one request with that URL, method and data; or NULL. They must not be these Rows' own. */
const Row *rows_find_request(Rows *rows, Str url, Str method, Str data);
const Row *rows_get(Rows *rows, int64_t id);
/* The URL of the request with that id; empty for 0. */
Str rows_url(Rows *rows, int64_t id);

/* The row's page, or its lasting page of the earlier pass. False if it had none. */
bool rows_page(Rows *rows, const Row *row, StoredPage *page);
bool rows_earlier_page(Rows *rows, const Row *row, StoredPage *page);
/* Fails if the body was not kept, or is damaged. */
bool rows_body(Rows *rows, const StoredPage *page, Str *bytes);
/* For a page that has a body: gives it as its server sent it, or else sets `as_sent` to false. */
bool rows_body_as_sent(Rows *rows, const StoredPage *page, Str *bytes, bool *as_sent);
/* Appends the page as a record that swim-mark takes for a new extraction of it. */
bool rows_add_record(Rows *rows, const Row *row, const StoredPage *page, Buf *out);

/* Gives the id of each link's request. */
typedef void LinkIdVisitor(void *context, int64_t id, Str rel);
void rows_link_ids(Rows *rows, const StoredPage *page, LinkIdVisitor *visit, void *context);
void rows_items(Rows *rows, const StoredPage *page, ItemVisitor *visit, void *context);
/* Gives the target of each link. Of that, only `url`, `method` and `data` are set. */
typedef void TargetVisitor(void *context, const Row *target, Str rel);
void rows_targets(Rows *rows, const StoredPage *page, TargetVisitor *visit, void *context);
/* Replaces `out` with the sentence that says why the last attempt had no response, if any. */
Str rows_last_detail(Rows *rows, const Row *row, Buf *out);

/* Whether the run has any POST, any page from swim-render, or any item. */
bool rows_have_posts(Rows *rows);
bool rows_have_rendered(Rows *rows);
bool rows_have_items(Rows *rows);
/* Fails, with the names that there are, unless an item of the run has this one. `-` is none. */
bool rows_check_item_name(Rows *rows, Str name);

#endif
