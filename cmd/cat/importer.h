/* swim-cat --warc: turns the responses of a WARC file into page records. */
#ifndef SWIM_IMPORTER_H
#define SWIM_IMPORTER_H

#include "cat/message.h"
#include "cat/warc_record.h"

/* What a request record says. */
typedef struct {
	Buf url;          /* empty if there is none */
	Buf meta;         /* its method, data and type, if it was a POST */
	bool unsupported; /* swim makes no such request: a HEAD, for example */
} ArchivedRequest;

/* Set `archive.fd` and zero the rest. The owner calls importer_free. */
typedef struct {
	Archive archive;
	Buf out;            /* page records, for the owner to write */
	size_t passed_over; /* revisits, and answers to unsupported requests */
	bool searching;     /* for the first record after damage */
	WarcRecord record;
	Message message;
	ArchivedRequest request; /* that waits for its response */
	/* A response that waits, since some archivers write its request after it. */
	Buf held_url, held_meta, held_rest;
	Buf scratch;
} Importer;

typedef enum { IMPORT_MORE, IMPORT_FAULT, IMPORT_END } ImportResult;

/* Reads one record. After IMPORT_FAULT, failure() gives its offset and the cause; it can go on. */
ImportResult importer_step(Importer *importer);
void importer_free(Importer *importer);

#endif
