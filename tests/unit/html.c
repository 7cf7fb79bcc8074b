#include "check.h"

#include "charset/charset.h"
#include "html/tokenizer.h"

static void an_element_answers_to_its_name_in_any_case_and_to_no_other(void)
{
	for (Element element = 1; element < ELEMENT_COUNT; element++) {
		Str name = element_name(element);
		char changed[32] = {0};
		for (size_t i = 0; i <= name.n; i++) {
			for (int byte = 0; byte < 256; byte++) {
				memcpy(changed, name.p, name.n);
				changed[i] = (char)byte;
				Str other = {changed, MAX(name.n, i + 1)};
				Element found =
					element_named_within(other, changed + sizeof changed);
				CHECK(found == element_named(other));
				CHECK((found == element) == str_case_eq(other, name));
			}
		}
	}
}

static void bad_bytes_are_replaced_as_the_utf8_decoder_does(void)
{
	Buf ours = {0}, expected = {0};
	for (int round = 0; round < 20000; round++) {
		char bytes[8];
		Str alphabet = S("a\x80\x8F\x90\x9F\xA0\xBF\xC0\xC2\xE0\xE1\xED\xF0\xF4\xF5");
		for (size_t i = 0; i < sizeof bytes; i++)
			bytes[i] = alphabet.p[check_random((uint32_t)alphabet.n)];
		ours.n = expected.n = 0;
		html_decode(&ours, (Str){bytes, sizeof bytes}, IN_RAW_TEXT);
		charset_decode(&expected, (Str){bytes, sizeof bytes}, "UTF-8");
		CHECK_STR(buf_str(&ours), buf_str(&expected));
	}
	buf_free(&ours);
	buf_free(&expected);
}

int main(void)
{
	RUN(an_element_answers_to_its_name_in_any_case_and_to_no_other);
	RUN(bad_bytes_are_replaced_as_the_utf8_decoder_does);
	return check_done();
}
