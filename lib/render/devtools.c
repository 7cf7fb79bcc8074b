#include "render/devtools.h"

#include "base/json.h"

#include <errno.h>
#include <nettle/base64.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

enum { READ_SIZE = 256 << 10, LARGEST_IDLE_BUFFER = 4 << 20 };

void devtools_close(DevTools *devtools)
{
	close(devtools->fd);
	buf_free(&devtools->in);
	buf_free(&devtools->out);
	yajl_tree_free(devtools->message);
	*devtools = (DevTools){.fd = -1};
}

static void add_base64(Buf *out, Str bytes)
{
	size_t length = BASE64_ENCODE_RAW_LENGTH(bytes.n);
	buf_addc(out, '"');
	base64_encode_raw(buf_room(out, length), bytes.n, (const uint8_t *)bytes.p);
	out->n += length;
	buf_addc(out, '"');
}

int devtools_send(DevTools *devtools, const char *session, const char *method, const char *params,
		  ...)
{
	Buf *out = &devtools->out;
	buf_printf(out, "{\"id\":%d,\"method\":\"%s\",", ++devtools->last_id, method);
	if (session)
		buf_printf(out, "\"sessionId\":\"%s\",", session);
	buf_add(out, S("\"params\":"));
	va_list args;
	va_start(args, params);
	for (const char *c = params; *c; c++) {
		if (*c != '%')
			buf_addc(out, (char)(*c == '\'' ? '"' : *c));
		else if (*++c == 's')
			json_add_string(out, str_of(va_arg(args, const char *)));
		else if (*c == 'S')
			json_add_string(out, va_arg(args, Str));
		else if (*c == 'J')
			buf_add(out, va_arg(args, Str));
		else if (*c == 'B')
			add_base64(out, va_arg(args, Str));
		else if (*c == 'b')
			buf_add(out, va_arg(args, int) ? S("true") : S("false"));
		else
			buf_add_int(out, va_arg(args, int));
	}
	va_end(args);
	buf_add(out, S("}\0"));
	return devtools->last_id;
}

static void release_if_large(Buf *buf)
{
	if (!buf->n && buf->room > LARGEST_IDLE_BUFFER)
		buf_free(buf);
}

static bool write_some(DevTools *devtools)
{
	Str rest = str_from(buf_str(&devtools->out), devtools->sent);
	ssize_t count = rest.n ? send(devtools->fd, rest.p, rest.n, MSG_NOSIGNAL) : 0;
	if (count < 0)
		return errno == EAGAIN || errno == EINTR;
	devtools->sent += (size_t)count;
	if (devtools->sent == devtools->out.n)
		devtools->sent = devtools->out.n = 0;
	release_if_large(&devtools->out);
	return true;
}

static bool read_some(DevTools *devtools)
{
	buf_drop(&devtools->in, devtools->taken);
	devtools->scanned -= devtools->taken;
	devtools->taken = 0;
	release_if_large(&devtools->in);
	ssize_t count = read(devtools->fd, buf_room(&devtools->in, READ_SIZE), READ_SIZE);
	if (count < 0)
		return errno == EAGAIN || errno == EINTR;
	devtools->in.n += (size_t)count;
	return count > 0;
}

bool devtools_exchange(DevTools *devtools)
{
	return write_some(devtools) && read_some(devtools);
}

yajl_val devtools_next(DevTools *devtools)
{
	Str in = buf_str(&devtools->in);
	yajl_tree_free(devtools->message);
	devtools->message = NULL;
	while (!devtools->message) {
		devtools->scanned += str_find(str_from(in, devtools->scanned), '\0');
		if (devtools->scanned == in.n)
			break;
		devtools->message = yajl_tree_parse(in.p + devtools->taken, NULL, 0);
		devtools->taken = ++devtools->scanned;
	}
	return devtools->message;
}

yajl_val devtools_await(DevTools *devtools, int id, Millis timeout)
{
	Stopwatch watch = stopwatch_start();
	while (stopwatch_read(&watch) < timeout && devtools_exchange(devtools)) {
		for (yajl_val message; (message = devtools_next(devtools));)
			if (message_number(message, "id") == id)
				return message;
		short events = POLLIN | (devtools_has_unsent(devtools) ? POLLOUT : 0);
		poll(&(struct pollfd){.fd = devtools->fd, .events = events}, 1, SECOND);
	}
	return NULL;
}

static yajl_val member(yajl_val object, Str name)
{
	for (size_t i = 0; YAJL_IS_OBJECT(object) && i < object->u.object.len; i++)
		if (str_eq(str_of(object->u.object.keys[i]), name))
			return object->u.object.values[i];
	return NULL;
}

yajl_val message_part(yajl_val message, const char *path)
{
	for (Str rest = str_of(path); rest.n;)
		message = member(message, str_cut(&rest, '.'));
	return message;
}

const char *message_text(yajl_val message, const char *path)
{
	yajl_val part = message_part(message, path);
	return YAJL_IS_STRING(part) ? part->u.string : "";
}

double message_number(yajl_val message, const char *path)
{
	yajl_val part = message_part(message, path);
	return YAJL_IS_DOUBLE(part) ? part->u.number.d : 0;
}

bool message_flag(yajl_val message, const char *path)
{
	yajl_val part = message_part(message, path);
	return YAJL_IS_TRUE(part);
}

Str message_exception(yajl_val answer)
{
	enum { LONGEST = 500 };
	yajl_val thrown = message_part(answer, "result.exceptionDetails.exception");
	Str text = str_of(message_text(thrown, "description"));
	text = text.n ? text : str_of(message_text(thrown, "value"));
	text = str_upto(str_cut(&text, '\n'), LONGEST);
	return text.n ? text : S("it threw a value with no message");
}

void message_add_bytes(Buf *out, yajl_val message, const char *path)
{
	Str text = str_of(message_text(message, path));
	size_t length = BASE64_DECODE_LENGTH(text.n);
	struct base64_decode_ctx decoder;
	base64_decode_init(&decoder);
	if (base64_decode_update(&decoder, &length, (uint8_t *)buf_room(out, length), text.n,
				 text.p))
		out->n += length;
}
