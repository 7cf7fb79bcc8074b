/* Style sheets, the small languages of attributes, and a command's output, on any bytes. */
#include "page.h"

#include "extract/command.h"
#include "extract/scan.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	Str text = {(const char *)data, size};
	Page page = {0};
	open_page(&page, S("text/css"), text);
	scan_page(&page, WANT_ASSETS);
	scan_srcset(&page, text, "img");
	scan_refresh(&page, text, "refresh");
	says_nofollow(text);
	command_output_read(&page, text);
	close_page(&page);
	return 0;
}
