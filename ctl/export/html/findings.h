/* SPDX-License-Identifier: GPL-2.0 */
/* The verdict and the waits for the page, in the words of the summary. */
#ifndef SAMPCTL_EXPORT_HTML_FINDINGS_H
#define SAMPCTL_EXPORT_HTML_FINDINGS_H

#include <jansson.h>

#include "analysis/verdict.h"

/* Sets "waits" in @data, and each text that is at the top of the page. */
void findings_put(const struct verdict *verdict, json_t *data);

#endif
