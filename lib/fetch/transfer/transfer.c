#include "fetch/transfer/transfer.h"

#include "base/error.h"
#include "fetch/body/large_file.h"
#include "fetch/transfer/connection.h"
#include "fetch/transfer/local_response.h"

#define LOOK_INTERVAL MICROS(SECOND)
#define FILE_LOOK_INTERVAL MICROS(10)
enum { ENDLESS_PROGRESS = 16 << 20 };

struct Transfer {
	Client *client;
	CURL *easy;
	unsigned quirks;
	bool uses_jar;
	bool local; /* a folder has answered it, or it cannot be sent, so libcurl never has it */
	Request request;
	Outgoing outgoing;
	Connection connection;
	Receiver receiver;
	LargeFile file;
	HeapNode in_active;
	Micros started, deadline, elapsed;
	int64_t size_seen; /* of a large file, when it last made progress */
	char curl_detail[CURL_ERROR_SIZE];
};

static Transfer *transfer_new(Client *client, unsigned quirks)
{
	Transfer *transfer = mem_new(sizeof *transfer);
	CURL *easy = transfer->easy = client_handle(client, quirks);
	transfer->client = client;
	transfer->quirks = quirks;
	receiver_init(&transfer->receiver, client, easy);
	connection_attach(&transfer->connection, client, easy);
	curl_easy_setopt(easy, CURLOPT_PRIVATE, transfer);
	curl_easy_setopt(easy, CURLOPT_ERRORBUFFER, transfer->curl_detail);
	return transfer;
}

static void transfer_free(Transfer *transfer)
{
	curl_easy_cleanup(transfer->easy);
	receiver_free(&transfer->receiver);
	buf_free(&transfer->outgoing.scratch);
	free(transfer);
}

void transfer_pool_free(TransferPool *pool)
{
	for (size_t i = 0; i < pool->spare.n; i++)
		transfer_free(pool->spare.at[i]);
	free(pool->spare.at);
	free(pool->active.at);
}

Micros transfer_pool_due(const TransferPool *pool)
{
	return loop_has_ended(&pool->client->loop) ? 0 : heap_least(&pool->active);
}

static void look_again(TransferPool *pool, Transfer *transfer, Micros when)
{
	heap_put(&pool->active, &transfer->in_active, transfer, when, 0);
}

/* The requests that shared a dead connection may be sent again, at no cost to their URLs. */
static void retire_connection(TransferPool *pool, const Transfer *transfer)
{
	Millis stall = opt_int(pool->client->options, OPT_SPEED_TIME),
	       waited = millis_of(transfer->elapsed);
	if (!connection_shut_if_silent(&transfer->connection,
				       (stall ? MIN(stall, waited) : waited) / 2))
		return;
	for (size_t i = 0; i < pool->active.n; i++) {
		Transfer *other = pool->active.at[i]->member;
		other->connection.unanswered |=
			other != transfer &&
			connection_is_shared(&other->connection, &transfer->connection);
	}
}

/* Ends the request. A large file is then finished in the background. */
static void conclude(TransferPool *pool, Transfer *transfer, CURLcode result)
{
	Receiver *receiver = &transfer->receiver;
	bool timed_out = result == CURLE_OPERATION_TIMEDOUT;
	bool listened = timed_out && transfer->request.listen && receiver->headers_done;
	if (receiver_end(receiver, result == CURLE_OK || listened)) {
		if (receiver->content.in_file)
			large_file_finish(&transfer->file, &receiver->partial);
	} else if (!receiver->cause.error) {
		connection_explain(&transfer->connection, transfer->easy, result, transfer->quirks);
		if (timed_out)
			retire_connection(pool, transfer);
	}
	connection_note_sent(&transfer->connection);
}

static void answer_locally(TransferPool *pool, Transfer *transfer, const LocalSite *site)
{
	if (site)
		local_respond(site, &transfer->receiver);
	transfer->elapsed = clock_steady_micros() - transfer->started;
	conclude(pool, transfer, CURLE_OK);
	look_again(pool, transfer, 0);
}

/* Without all of its cookies, the page might be that of a visitor who has not logged in. */
static bool can_send_cookies(Transfer *transfer)
{
	enum { USUAL_HEADERS = 128 };
	Client *client = transfer->client;
	const Url *url = transfer->request.url;
	size_t others = url->text.n + strlen(client->user_agent) + USUAL_HEADERS +
			2 * str_of(client->credentials.user).n +
			str_of(client->credentials.cookie).n;
	return !transfer->uses_jar || cookies_fit(&client->cookies, url, others) ||
	       cause_set(&transfer->receiver.cause, "too-large", failure());
}

Transfer *transfer_start(TransferPool *pool, const Request *request)
{
	Client *client = pool->client;
	unsigned quirks = client_quirks(client, request->url);
	/* A handle that has used the jar cannot be made to leave it alone. */
	bool usual = !quirks && !request->own_cookies;
	Transfer *transfer = usual && pool->spare.n ? pool->spare.at[--pool->spare.n]
						    : transfer_new(client, quirks);
	if (client->cookies.store && !request->own_cookies && !transfer->uses_jar) {
		curl_easy_setopt(transfer->easy, CURLOPT_COOKIEFILE, "");
		transfer->uses_jar = true;
	}
	transfer->request = *request;
	transfer->connection = (Connection){.client = client,
					    .request = &transfer->request,
					    .cause = &transfer->receiver.cause,
					    .curl_detail = transfer->curl_detail};
	connection_prepare(&transfer->connection, transfer->easy);
	outgoing_prepare(&transfer->outgoing, client, transfer->easy, request);
	receiver_expect(&transfer->receiver, &transfer->request, &transfer->outgoing);
	curl_easy_setopt(transfer->easy, CURLOPT_HTTPHEADER, transfer->outgoing.headers);

	Millis limit = request->listen ? request->listen : client->max_time;
	transfer->started = clock_steady_micros();
	transfer->deadline = limit ? transfer->started + MICROS(limit) : NEVER;
	transfer->size_seen = 0;
	look_again(pool, transfer, MIN(transfer->deadline, transfer->started + LOOK_INTERVAL));
	const LocalSite *site = local_site_of(&client->local, request->url);
	if ((transfer->local = site || !can_send_cookies(transfer)))
		answer_locally(pool, transfer, site);
	else
		loop_add(&client->loop, transfer->easy);
	return transfer;
}

static bool is_resumable(const Transfer *transfer)
{
	return transfer->receiver.content.in_file && transfer->receiver.partial.headers.n;
}

static bool has_no_length(const Transfer *transfer)
{
	return transfer->receiver.content.length < 0 && transfer->receiver.partial.length < 0;
}

/* The time limit is kept here and not by libcurl, since the response can move it. */
static bool is_overdue(const TransferPool *pool, Transfer *transfer, Micros now)
{
	const Receiver *receiver = &transfer->receiver;
	/* A body with no length may never end, so a trickle does not count as progress. */
	int64_t progress = has_no_length(transfer) ? ENDLESS_PROGRESS : 1;
	if (receiver->content.in_file && receiver->partial.size - transfer->size_seen >= progress) {
		transfer->size_seen = receiver->partial.size;
		if (transfer->deadline != NEVER)
			transfer->deadline = now + MICROS(pool->client->max_time);
	}
	if (receiver_can_spare_body(receiver))
		transfer->deadline = MIN(transfer->deadline, now + LOOK_INTERVAL);
	return now >= transfer->deadline || receiver->cause.error ||
	       (pool->stopping && is_resumable(transfer));
}

static void flush_files(TransferPool *pool)
{
	for (size_t i = 0; pool->client->bodies.unwritten && i < pool->active.n; i++) {
		Transfer *transfer = pool->active.at[i]->member;
		if (!transfer->file.running)
			content_flush(&transfer->receiver.content);
	}
	pool->client->bodies.unwritten = false;
}

static Transfer *next_ended(TransferPool *pool)
{
	EventLoop *loop = &pool->client->loop;
	CURLcode result;
	for (CURL *easy; (easy = loop_take(loop, &result));) {
		char *pointer = NULL;
		curl_off_t elapsed = 0;
		curl_easy_getinfo(easy, CURLINFO_PRIVATE, &pointer);
		curl_easy_getinfo(easy, CURLINFO_TOTAL_TIME_T, &elapsed);
		Transfer *transfer = (void *)pointer;
		transfer->elapsed = elapsed;
		conclude(pool, transfer, result);
		if (!transfer->file.running)
			return transfer;
		look_again(pool, transfer, 0);
	}
	for (Micros now = clock_steady_micros(); heap_least(&pool->active) <= now;) {
		Transfer *transfer = heap_first(&pool->active);
		if (!transfer->file.running && !transfer->local) {
			if (!is_overdue(pool, transfer, now)) {
				look_again(pool, transfer,
					   MIN(transfer->deadline, now + LOOK_INTERVAL));
				continue;
			}
			loop_remove(loop, transfer->easy);
			transfer->elapsed = now - transfer->started;
			snprintf(transfer->curl_detail, CURL_ERROR_SIZE,
				 "timed out; see --max-time");
			conclude(pool, transfer, CURLE_OPERATION_TIMEDOUT);
		}
		if (large_file_is_done(&transfer->file))
			return transfer;
		look_again(pool, transfer, now + FILE_LOOK_INTERVAL);
	}
	return NULL;
}

Transfer *transfer_take(TransferPool *pool, void **owner, Response *response)
{
	flush_files(pool);
	Transfer *transfer = next_ended(pool);
	if (!transfer)
		return NULL;
	Receiver *receiver = &transfer->receiver;
	Cause *cause = &receiver->cause;
	*owner = transfer->request.owner;
	*response = (Response){.started = transfer->started, .elapsed = transfer->elapsed};
	if (receiver->set_cookie && transfer->uses_jar) {
		pool->client->cookies.changed = true;
		cookies_note_set(&pool->client->cookies, transfer->request.url,
				 buf_str(&receiver->headers),
				 str_of(pool->client->credentials.cookie));
	}
	if (transfer->file.failure)
		cause_set_ours(cause, transfer->file.failure);
	else if (!cause->error && !spill_buffer_read(&receiver->content.plain, &response->body))
		cause_set_ours(cause, failure());
	if (!cause->error) {
		receiver_describe(receiver, response);
		response->file = buf_str(&transfer->file.path);
		response->sha256 = buf_str(&transfer->file.sha256);
		return transfer;
	}
	response->error = cause->error;
	response->detail = cause->detail;
	response->ours = cause->ours;
	response->unanswered = transfer->connection.unanswered || receiver->restart;
	bool trickled = has_no_length(transfer) && strcmp(cause->error, "timeout") == 0;
	response->resumable =
		is_resumable(transfer) &&
		(pool->stopping || (!trickled && receiver->partial.size > receiver->partial.found));
	return transfer;
}

void transfer_release(TransferPool *pool, Transfer *transfer)
{
	/*
	 * libcurl 7.88 counts a handle's lost connections for life, and fails the sixth. It also
	 * keeps a Host header's name, and would send that site's cookies with the handle's next
	 * request.
	 */
	bool spoiled = transfer->receiver.cause.error ||
		       outgoing_has(&transfer->outgoing, S("Host")) ||
		       transfer->request.own_cookies || transfer->quirks;
	heap_remove(&pool->active, &transfer->in_active);
	curl_easy_setopt(transfer->easy, CURLOPT_HTTPHEADER, NULL);
	outgoing_clear(&transfer->outgoing);
	large_file_free(&transfer->file);
	receiver_clear(&transfer->receiver);
	if (spoiled)
		transfer_free(transfer);
	else
		PUSH(pool->spare, transfer);
}

void transfer_abort(TransferPool *pool, Transfer *transfer)
{
	if (!transfer->local)
		loop_remove(&pool->client->loop, transfer->easy);
	connection_note_sent(&transfer->connection);
	transfer_release(pool, transfer);
}
