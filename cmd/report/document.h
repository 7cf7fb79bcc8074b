/* The report as one HTML file, which needs no network and no script. */
#ifndef SWIM_REPORT_DOCUMENT_H
#define SWIM_REPORT_DOCUMENT_H

#include "report/audit.h"

void report_write_html(Buf *out, const Audit *audit);

#endif
