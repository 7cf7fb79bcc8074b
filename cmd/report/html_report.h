/* The report as one HTML file, which needs no network and no script. */
#ifndef SWIM_HTML_REPORT_H
#define SWIM_HTML_REPORT_H

#include "report/audit.h"

void report_write_html(Buf *out, const Audit *audit);

#endif
