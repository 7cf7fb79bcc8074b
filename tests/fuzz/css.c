/* Style sheets, the small languages of attributes, and a command's output, on any bytes. */
#include "page.h"

#include "extract/command/command_output.h"
#include "extract/links.h"
#include "scan/values.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	Str text = {(const char *)data, size};
	Page page = {0};
	open_page(&page, S("text/css"), text);
	scan_page(&page, WANT_ASSETS);
	for (Str rest = text, url; srcset_next(&rest, &url);)
		require(url.n <= size);
	HeaderLink link;
	for (Str rest = text; link_header_next(&rest, &link);)
		require(link.url.n < size);
	refresh_url(text);
	says_nofollow(text);
	command_output_read(&page, text);
	close_page(&page);
	return 0;
}
