/* Turns what the link scanner reports of a page into the page's links. */
#ifndef SWIM_LINKS_H
#define SWIM_LINKS_H

#include "extract/page.h"
#include "scan/scan.h"

/* A further bit of `wanted`, for --page-requisites: the link of each asset gets requisite=1. */
enum { WANT_REQUISITES = 1 << 16 };

/* Sets the page's base URL, even if nothing is wanted, and adds its links. */
void scan_page(Page *page, unsigned wanted);

#endif
