#include "charset/charset.h"

#include "base/error.h"
#include "base/utf8.h"
#include "charset/encoding.h"

#include <errno.h>
#include <iconv.h>

/* An encoding's converters, opened when a thread first needs them and then kept. */
typedef struct {
	const Encoding *encoding;
	iconv_t decoder, encoder;
	uint16_t upper_half[128]; /* of a single-byte encoding */
} Converters;

/* Where the standard's indexes differ from iconv's tables. */
static const struct {
	const char *name;
	uint8_t byte;
	uint16_t character;
} corrections[] = {
	{"KOI8-U", 0xAE, 0x045E},       {"KOI8-U", 0xBE, 0x040E},
	{"macintosh", 0xC6, 0x2206},    {"macintosh", 0xF0, 0xF8FF},
	{"windows-1255", 0xCA, 0x05BA}, {"x-mac-cyrillic", 0xFF, 0x20AC},
	{"GBK", 0x80, 0x20AC},          {"gb18030", 0x80, 0x20AC},
	{"Shift_JIS", 0x80, 0x0080},
};

static uint16_t corrected(const Encoding *encoding, char byte, uint16_t character)
{
	for (size_t i = 0; i < COUNT(corrections); i++)
		if (corrections[i].byte == (uint8_t)byte &&
		    strcmp(corrections[i].name, encoding->name) == 0)
			return corrections[i].character;
	return character;
}

/* Converts as much as it can and returns the rest: all of it, if the converter did not open. */
static Str convert(iconv_t converter, Buf *out, Str text)
{
	enum { SLACK = 64, STEP = 1 << 16 };
	char *in = (char *)text.p;
	for (bool more = (intptr_t)converter != -1; more && text.n;) {
		size_t room = MIN(text.n, STEP) + SLACK;
		char *at = buf_room(out, room);
		more = iconv(converter, &in, &text.n, &at, &room) == (size_t)-1 && errno == E2BIG;
		out->n = (size_t)(at - out->p);
	}
	return (Str){in, text.n};
}

/* Appends what the converter holds back, and returns it to its first state. */
static void finish(iconv_t converter, Buf *out)
{
	size_t room = 16;
	char *at = buf_room(out, room);
	if ((intptr_t)converter != -1)
		iconv(converter, NULL, NULL, &at, &room);
	out->n = (size_t)(at - out->p);
}

/* A byte at a time, since iconv would join a letter to its accent, and the standard does not. */
static void read_upper_half(Converters *codec)
{
	Buf text = {0};
	for (uint32_t i = 0; i < 128; i++) {
		char byte = (char)(0x80 + i);
		/* The standard fills the gaps that Windows leaves below 0xA0 with controls. */
		uint32_t c = i < 0x20 ? 0x80 + i : REPLACEMENT_CHARACTER;
		if (codec->encoding->converter) {
			text.n = 0;
			convert(codec->decoder, &text, (Str){&byte, 1});
			finish(codec->decoder, &text);
			utf8_decode(buf_str(&text), &c);
		} else {
			c = 0xF780 + i; /* section 14.5, x-user-defined */
		}
		codec->upper_half[i] = corrected(codec->encoding, byte, (uint16_t)c);
	}
	buf_free(&text);
}

static const Converters *codec_for(const Encoding *encoding)
{
	static _Thread_local Converters codecs[ENCODING_COUNT];
	Converters *codec = &codecs[encoding - encodings];
	if (codec->encoding)
		return codec;
	codec->encoding = encoding;
	if (encoding->converter)
		codec->decoder = iconv_open("UTF-8", encoding->converter);
	/* Two of the converters read more than a browser would write. */
	const char *writes = strcmp(encoding->name, "GBK") == 0           ? "GBK"
			     : strcmp(encoding->name, "ISO-2022-JP") == 0 ? "ISO-2022-JP"
									  : encoding->converter;
	if (encoding->kind == MULTI_BYTE)
		codec->encoder = iconv_open(writes, "UTF-8");
	if (encoding->kind == SINGLE_BYTE)
		read_upper_half(codec);
	return codec;
}

/* Moves the ASCII that starts `text` to `out`, and returns whether anything is left. */
static bool pass_ascii(Buf *out, Str *text)
{
	size_t count = 0;
	while (count < text->n && !(text->p[count] & 0x80))
		count++;
	buf_add(out, str_upto(*text, count));
	*text = str_from(*text, count);
	return text->n;
}

/* Section 8.1.1: one error covers all the bytes that could have begun a character. */
static size_t broken_utf8_length(Str bytes)
{
	char mended[4] = {bytes.p[0], '\x80', '\x80', '\x80'};
	size_t length = 1;
	for (uint32_t c; length < MIN(bytes.n, 3); length++) {
		mended[length] = bytes.p[length];
		if (!utf8_decode((Str){mended, 4}, &c))
			break;
	}
	return length;
}

static void decode_utf8(Buf *out, Str bytes)
{
	while (pass_ascii(out, &bytes)) {
		uint32_t c = REPLACEMENT_CHARACTER;
		size_t length = utf8_decode(bytes, &c);
		utf8_add(out, c);
		bytes = str_from(bytes, length ? length : broken_utf8_length(bytes));
	}
}

/* An error never swallows an ASCII byte after it, which may be the quote that ends a link. */
static size_t broken_length(const Encoding *encoding, Str bytes)
{
	if (encoding->kind == UTF_16)
		return MIN(bytes.n, 2);
	uint8_t lead = (uint8_t)bytes.p[0];
	return lead > 0x80 && lead < 0xFF && bytes.n > 1 && bytes.p[1] & 0x80 ? 2 : 1;
}

static bool decode_multi_byte(Buf *out, Str bytes, const Converters *codec)
{
	bool valid = true;
	for (size_t before = bytes.n; (bytes = convert(codec->decoder, out, bytes)).n;
	     before = bytes.n) {
		/* glibc's CP949 stops after a bad pair, so only a standstill counts. */
		if (bytes.n < before)
			continue;
		uint32_t c = corrected(codec->encoding, bytes.p[0], REPLACEMENT_CHARACTER);
		utf8_add(out, c);
		valid &= c != REPLACEMENT_CHARACTER;
		bytes = str_from(bytes, broken_length(codec->encoding, bytes));
	}
	finish(codec->decoder, out);
	return valid;
}

static bool decode_single_byte(Buf *out, Str bytes, const Converters *codec)
{
	bool valid = true;
	for (; pass_ascii(out, &bytes); bytes = str_from(bytes, 1)) {
		uint32_t c = codec->upper_half[bytes.p[0] & 0x7F];
		utf8_add(out, c);
		valid &= c != REPLACEMENT_CHARACTER;
	}
	return valid;
}

const char *charset_named(Str label)
{
	const Encoding *encoding = label.n ? encoding_labelled(label) : NULL;
	return encoding ? encoding->name : NULL;
}

bool charset_available(const char *name)
{
	const Converters *codec = codec_for(encoding_labelled(str_of(name)));
	return (intptr_t)codec->decoder != -1 ||
	       fail("this system's iconv cannot open %s, which %s needs; install its gconv modules",
		    codec->encoding->converter, name);
}

bool charset_decode(Buf *out, Str bytes, const char *name)
{
	const Encoding *encoding = encoding_labelled(str_of(name));
	if (!encoding || encoding->kind == UTF_8) {
		decode_utf8(out, bytes);
		return utf8_valid(bytes);
	}
	if (encoding->kind == SINGLE_BYTE)
		return decode_single_byte(out, bytes, codec_for(encoding));
	if (encoding->kind != REPLACEMENT)
		return decode_multi_byte(out, bytes, codec_for(encoding));
	if (bytes.n)
		utf8_add(out, REPLACEMENT_CHARACTER);
	return !bytes.n;
}

bool charset_has_encoder(const char *name)
{
	const Encoding *encoding = encoding_labelled(str_of(name));
	return encoding && (encoding->kind == SINGLE_BYTE || encoding->kind == MULTI_BYTE);
}

/* A character at a time, or iconv would read far ahead before each one that it lacks. */
static Str encode_multi_byte(Buf *out, Str text, const Converters *codec)
{
	uint32_t c;
	for (size_t length; (length = utf8_decode(text, &c)); text = str_from(text, length))
		if (convert(codec->encoder, out, str_upto(text, length)).n)
			break;
	finish(codec->encoder, out);
	return text;
}

Str charset_encode(Buf *out, Str text, const char *name)
{
	const Converters *codec = codec_for(encoding_labelled(str_of(name)));
	if (codec->encoding->kind == MULTI_BYTE)
		return encode_multi_byte(out, text, codec);
	while (pass_ascii(out, &text)) {
		uint32_t c = REPLACEMENT_CHARACTER;
		size_t length = utf8_decode(text, &c), i = 0;
		while (i < 128 && codec->upper_half[i] != c)
			i++;
		if (i == 128 || c == REPLACEMENT_CHARACTER)
			break;
		buf_addc(out, (char)(0x80 + i));
		text = str_from(text, length);
	}
	return text;
}
