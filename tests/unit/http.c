#include "check.h"
#include "http/headers.h"

static void a_date_is_read_in_each_form_that_servers_send(void)
{
	static const char *const forms[] = {
		"Sun, 06 Nov 1994 08:49:37 GMT", "Sunday, 06-Nov-94 08:49:37 GMT",
		"Sun Nov  6 08:49:37 1994",      "Sun, 06-Nov-1994 08:49:37 UTC",
		"6 nov 1994 08:49:37",           "Sun, 06 Nov 1994 10:19:37 +0130",
		"Sun, 06 Nov 1994 03:49:37 EST", "Sun, 06 Nov 1994 01:49:37 PDT",
	};
	for (size_t i = 0; i < COUNT(forms); i++)
		CHECK(header_date(str_of(forms[i])) == 784111777 * SECOND);
	CHECK(header_date(S("Monday, 01-Jan-01 00:00:00 GMT")) == 978307200 * SECOND);
}

static void other_text_is_no_date(void)
{
	static const char *const texts[] = {"", "0", "-1", "soon", "Sun, 32 Nov 1994 08:49:37 GMT"};
	for (size_t i = 0; i < COUNT(texts); i++)
		CHECK(header_date(str_of(texts[i])) < 0);
}

int main(void)
{
	RUN(a_date_is_read_in_each_form_that_servers_send);
	RUN(other_text_is_no_date);
	return check_done();
}
