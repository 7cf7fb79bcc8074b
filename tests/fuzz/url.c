/* The first byte chooses an encoding. The rest is a link, and also text in that encoding. */
#include "url_laws.h"

#include "base/error.h"
#include "base/utf8.h"
#include "charset/charset.h"
#include "charset/encoding.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	if (!size)
		return 0;
	const char *charset = encodings[data[0] % ENCODING_COUNT].name;
	Str input = {(const char *)data + 1, size - 1};
	Buf text = {0};
	charset_decode(&text, input, charset);
	const char *law = utf8_valid(buf_str(&text)) ? broken_url_law(input, str_of(charset))
						     : "decoded text is UTF-8";
	buf_free(&text);
	if (law) {
		report("broken: %s", law);
		abort();
	}
	return 0;
}
