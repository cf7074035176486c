/* SPDX-License-Identifier: GPL-2.0 */
/* The root causes as JSON, for the summary and the snapshot. */
#ifndef SAMPCTL_OUTPUT_CAUSE_TABLE_H
#define SAMPCTL_OUTPUT_CAUSE_TABLE_H

#include <jansson.h>

#include "analysis/verdict.h"

/* Adds "scope", "target", "findings" and "root_causes" to @document. */
void verdict_add_json(json_t *document, const struct verdict *verdict);

#endif
