#include "cat/importer.h"

#include "base/io.h"
#include "base/temporary.h"
#include "cat/archived_page.h"
#include "common/cli.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <unistd.h>

typedef struct {
	const char *path, *name;
	int fd;        /* for the second reading of stdin or a pipe, or else -1 */
	int64_t start; /* where that begins */
	char *lost;    /* why a pipe could not be copied, or NULL */
	bool opened;
} InputFile;

typedef struct {
	Catalog catalog;
	PageChoice *choice;
	Buf name; /* of the file being read, and its member */
	WarcRecord record, previous;
	ArchivedRequest request; /* of the last request record */
	ArchivedPage page;
	Buf out;
	int64_t number;  /* of the last record */
	int64_t waiting; /* that of the first page not printed yet, or 0 */
	int64_t unprinted, unsupported, spare_conversions;
	bool faulty;
} Importer;

static void report_file(Importer *importer)
{
	report("%s: %s", buf_cstr(&importer->name), failure());
	importer->faulty = true;
}

static void report_fault(Importer *importer, const WarcRecord *record)
{
	report("%s: the record at byte %lld: %s", buf_cstr(&importer->name),
	       (long long)record->offset, failure());
	importer->faulty = true;
}

static void print_answer(Importer *importer, const WarcRecord *record)
{
	if (importer->request.unsupported)
		importer->unsupported++;
	else
		archived_page_print(&importer->page, record, &importer->request, importer->choice,
				    &importer->out);
	cli_spill(&importer->out);
}

/* Prints a response as the answer to `request`. Returns whether it could be read. */
static bool print_page(Importer *importer, const WarcRecord *record, bool lacks_segments)
{
	importer->unprinted--;
	bool readable = archived_page_read(&importer->page, record, lacks_segments);
	if (readable)
		print_answer(importer, record);
	if (!readable ||
	    (importer->page.message.too_large &&
	     !fail("its body is left out, being larger than %zu MiB", BODY_LIMIT >> 20)))
		report_fault(importer, record);
	return readable;
}

static bool names_as_concurrent(const WarcRecord *record, const WarcRecord *other)
{
	Str id = warc_field(other, "WARC-Record-ID");
	return id.n && str_eq(warc_field(record, "WARC-Concurrent-To"), id);
}

static bool answers(const WarcRecord *response, const WarcRecord *request)
{
	return warc_is_page(response) && !warc_is_segment(response) &&
	       request->type == WARC_REQUEST &&
	       str_eq(warc_url(response, "WARC-Target-URI"),
		      warc_url(request, "WARC-Target-URI")) &&
	       (names_as_concurrent(response, request) || names_as_concurrent(request, response));
}

static void read_first_time(Importer *importer)
{
	WarcRecord *record = &importer->record, *previous = &importer->previous;
	if (record->type == WARC_REQUEST)
		archived_request_read(&importer->request, record);
	int64_t number = catalog_add(&importer->catalog, record, &importer->request);
	if (warc_is_page(record) || record->type == WARC_CONVERSION) {
		importer->unprinted++;
		importer->waiting = importer->waiting ? importer->waiting : number;
	}
	const WarcRecord *page = importer->waiting == number ? record : previous;
	if (importer->waiting >= number - 1 && importer->unprinted == 1 &&
	    answers(page, page == record ? previous : record)) {
		print_page(importer, page, false);
		importer->waiting = 0;
	}
	WarcRecord spare = *previous;
	*previous = *record;
	*record = spare;
}

static void read_second_time(Importer *importer)
{
	Catalog *catalog = &importer->catalog;
	WarcRecord *record = &importer->record, *revisit = &importer->previous;
	if (!warc_is_page(record) && record->type != WARC_CONVERSION)
		return;
	int64_t number = catalog_find(catalog, record, importer->number);
	if (!number)
		return;
	importer->number = number;
	if (record->type == WARC_CONVERSION &&
	    catalog_has_page(catalog, warc_url(record, "WARC-Target-URI"))) {
		importer->spare_conversions++;
		importer->unprinted--;
		return;
	}
	bool lacks_segments = warc_is_segment(record) && !catalog_join_segments(catalog, record);
	if (lacks_segments)
		report_fault(importer, record);
	bool is_read = importer->waiting && number >= importer->waiting;
	if (is_read) {
		catalog_request(catalog, number, &importer->request);
		if (!print_page(importer, record, lacks_segments))
			return;
	}
	while ((number = catalog_take_revisit(catalog, record, revisit))) {
		is_read = is_read || archived_page_read(&importer->page, record, lacks_segments);
		catalog_request(catalog, number, &importer->request);
		if (is_read)
			print_answer(importer, revisit);
	}
}

/* Reads a file to its end. Damage is reported only the first time. */
static void read_records(Importer *importer, WarcStream *stream, bool again)
{
	WarcRecord *record = &importer->record;
	int64_t unended = 0;
	WarcResult result = WARC_WHOLE;
	for (bool searching; searching = result == WARC_DAMAGED,
			     (result = warc_record_read(stream, record, searching)) != WARC_END;) {
		unended += result == WARC_WHOLE && record->unended;
		if (result == WARC_WHOLE && record->type != WARC_OTHER)
			(again ? read_second_time : read_first_time)(importer);
		/* While searching, a start that leads nowhere is most likely the same damage. */
		else if (result == WARC_DAMAGED && !again && (!searching || record->fields.n))
			report_fault(importer, record);
	}
	if (unended && !again)
		report("%s: records that lack the blank lines at their end, and were read all the "
		       "same: %lld",
		       buf_cstr(&importer->name), (long long)unended);
}

/* Reads a member of a WACZ. Of one that is no WARC file, only the checksum is of use. */
static bool read_member(Importer *importer, struct archive *zip, struct archive_entry *entry,
			bool again)
{
	Str path = str_of(archive_entry_pathname(entry));
	WarcStream stream = {-1, zip, archive_entry_size(entry), .copy = -1};
	bool is_warc = str_starts(path, S("archive/")) &&
		       (str_ends(path, S(".warc")) || str_ends(path, S(".warc.gz")));
	buf_printf(&importer->name, ": %.*s", FMT(path));
	if (is_warc)
		read_records(importer, &stream, again);
	while (!is_warc && !again && warc_stream_fill(&stream))
		stream.text.n = 0;
	if (!is_warc && stream.broken)
		report_file(importer);
	warc_stream_free(&stream);
	return is_warc;
}

static void read_wacz(Importer *importer, int fd, bool again)
{
	enum { BLOCK_SIZE = 64 << 10 };
	setlocale(LC_CTYPE, "C.UTF-8"); /* or libarchive gives no name that is not ASCII */
	struct archive *zip = archive_read_new();
	if (!zip)
		mem_exhausted();
	archive_read_support_format_zip_seekable(zip);
	lseek(fd, 0, SEEK_SET);
	size_t name_length = importer->name.n, warcs = 0;
	int status = archive_read_open_fd(zip, fd, BLOCK_SIZE);
	while (status == ARCHIVE_OK || status == ARCHIVE_WARN) {
		struct archive_entry *entry;
		status = archive_read_next_header(zip, &entry);
		if (status == ARCHIVE_OK || status == ARCHIVE_WARN)
			warcs += read_member(importer, zip, entry, again);
		importer->name.n = name_length;
	}
	if (status != ARCHIVE_EOF)
		failure_set("it is a zip file that is damaged or cut short");
	else
		failure_set("it is a zip file, but no WACZ: its folder archive has no WARC file");
	if (!again && (status != ARCHIVE_EOF || !warcs))
		report_file(importer);
	archive_read_free(zip);
}

/* A zip file is read from its end, so one that comes through a pipe is read from its copy. */
static void read_stream(Importer *importer, const InputFile *file, WarcStream *stream, bool again)
{
	buf_set(&importer->name, str_of(file->name));
	bool is_zip = warc_stream_is_zip(stream);
	if (!stream->read_so_far && !stream->broken && !again) {
		failure_set("it is empty");
		report_file(importer);
	} else if (!is_zip) {
		read_records(importer, stream, again);
	} else if (stream->copy_failure) {
		failure_set("no temporary copy could be kept: %s; name a file",
			    stream->copy_failure);
		report_file(importer);
	} else {
		read_wacz(importer, stream->copy >= 0 ? stream->copy : stream->fd, again);
	}
	close(stream->fd);
	warc_stream_free(stream);
}

static int open_file(Importer *importer, const InputFile *file)
{
	int fd = strcmp(file->path, "-") == 0 ? dup(STDIN_FILENO) : open(file->path, O_RDONLY);
	if (fd < 0) {
		report("%s: %s", file->name, strerror(errno));
		importer->faulty = true;
	}
	return fd;
}

static void read_file(Importer *importer, InputFile *file)
{
	WarcStream stream = {.fd = open_file(importer, file), .copy = -1};
	file->opened = stream.fd >= 0;
	if (!file->opened)
		return;
	file->start = lseek(stream.fd, 0, SEEK_CUR);
	bool is_pipe = file->start < 0;
	if (is_pipe && (stream.copy = temporary_file(S(""))) < 0)
		stream.copy_failure = str_dup(str_of(failure()));
	read_stream(importer, file, &stream, false);
	file->fd = stream.copy;
	file->lost = stream.copy_failure;
	file->start = MAX(file->start, 0);
}

static void read_file_again(Importer *importer, InputFile *file)
{
	if (file->lost) {
		report("%s must be read twice, but no temporary copy could be kept: %s; name a file",
		       file->name, file->lost);
		importer->faulty = true;
		return;
	}
	WarcStream stream = {.fd = file->fd >= 0 ? dup(file->fd) : open_file(importer, file),
			     .copy = -1};
	if (stream.fd < 0)
		return;
	lseek(stream.fd, file->start, SEEK_SET);
	read_stream(importer, file, &stream, true);
}

static void report_count(int64_t count, const char *what)
{
	if (count)
		report("passed over %s: %lld", what, (long long)count);
}

static void report_rest(Importer *importer)
{
	int64_t segments = catalog_left(&importer->catalog, WARC_CONTINUATION);
	report_count(importer->unsupported, "answers to requests that swim does not make");
	report_count(importer->spare_conversions, "conversions of pages that are there themselves");
	report_count(catalog_left(&importer->catalog, WARC_REVISIT),
		     "revisits whose original is not in these files");
	report_count(segments, "segments whose earlier parts are not in these files");
	report_count(importer->unprinted, "responses that could not be read a second time");
	importer->faulty |= segments || importer->unprinted;
	must(!importer->catalog.db.failed);
}

bool import_archives(const char *const *paths, size_t count, PageChoice *choice)
{
	Importer importer = {.choice = choice};
	InputFile *files = mem_new(count * sizeof *files);
	catalog_open(&importer.catalog);
	for (size_t i = 0; i < count; i++) {
		files[i] =
			(InputFile){paths[i], strcmp(paths[i], "-") ? paths[i] : "stdin", .fd = -1};
		read_file(&importer, &files[i]);
	}
	bool again = importer.waiting || catalog_left(&importer.catalog, WARC_REVISIT);
	if (again)
		catalog_finish(&importer.catalog);
	for (size_t i = 0; i < count; i++) {
		if (again && files[i].opened)
			read_file_again(&importer, &files[i]);
		if (files[i].fd >= 0)
			close(files[i].fd);
		free(files[i].lost);
	}
	cli_finish(&importer.out);
	report_rest(&importer);
	free(files);
	buf_free(&importer.name);
	db_close(&importer.catalog.db);
	warc_record_free(&importer.record);
	warc_record_free(&importer.previous);
	archived_page_free(&importer.page);
	buf_free(&importer.request.meta);
	return !importer.faulty;
}
