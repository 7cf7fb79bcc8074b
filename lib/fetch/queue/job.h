/* A URL to fetch, as a record, a bare URL or a caller gives it. */
#ifndef SWIM_JOB_H
#define SWIM_JOB_H

#include "fetch/queue/slots.h"
#include "fetch/transfer/transfer.h"
#include "record/record.h"

typedef struct Job Job;
typedef struct Origin Origin;

typedef enum {
	JOB_RECORD, /* the only kind that can be handed back */
	JOB_BARE,
	JOB_CALLER, /* from fetcher_request: it ends in a call, and prints nothing */
	JOB_ROBOTS, /* the fetcher's own request for a robots.txt */
} JobKind;

struct Job {
	JobKind kind;
	Url url;    /* where it goes next */
	Url typed;  /* see credentials_apply */
	Buf fields; /* ID to META as they are printed, with a tab before each */
	size_t meta_start;
	Url referer; /* empty if there is none */
	Post post;
	PostText post_text;
	bool head;   /* only a caller can ask for this */
	Buf headers; /* to send, a line each */
	bool public_only;
	bool outside_crawl; /* no crawl would follow its redirect, so -L does */
	bool own_cookies;   /* see CallerRequest */
	Buf cookie;
	Millis listen;
	int64_t priority, order;
	int hops, repeats;
	bool allowed;          /* by robots.txt */
	Origin *origin;        /* of `url` */
	Origin *robots_origin; /* whose robots.txt a JOB_ROBOTS is for */
	HeapNode in_queue, in_deadlines;
	Slot slot;
	Transfer *transfer;      /* while it is in flight */
	OnResponse *on_response; /* of a JOB_CALLER, until it is cancelled */
	void *context;
};

/* Each of these is freed with job_free. One that is not valid has an empty `url`; see failure(). */
Job *job_of_record(const Record *record);
Job *job_of_url(const Url *url);
/* Keeps those of `headers` that are well formed and not the fetcher's own business. */
Job *job_of_caller(const Url *url, Str headers);
/* For the robots.txt that `job` waits for, with the same right to credentials. */
Job *job_for_robots(const Job *job);
void job_free(Job *job);

static inline Str job_meta(const Job *job)
{
	return str_from(buf_str(&job->fields), job->meta_start);
}

/* Describes its request. That points into the job, and lacks `on_sent` and `context`. */
Request job_request(Job *job);

/* After a 304 for another version than the stored one, makes the job ask in full. */
bool job_drop_conditions(Job *job, const Response *response);
/* Points the job at a redirect's target. Returns false if there is none that can be fetched. */
bool job_redirect(Job *job, const Response *response);

#endif
