/* SPDX-License-Identifier: GPL-2.0 */
/* The page's time axis, which leaves out pauses and a flight recorder's gaps. */
#ifndef SAMPCTL_EXPORT_HTML_AXIS_H
#define SAMPCTL_EXPORT_HTML_AXIS_H

#include <jansson.h>

#include "profile/selection.h"

/* The unbroken segments of the selected time, in order. There is at least one. */
GArray *axis_create(const struct selection *sel);

/* How many ticks of the axis come before @tick. */
u64 axis_position(const GArray *axis, u64 tick);

/* Sets "ticks", "segments" and "triggers" in @data. */
void axis_put(const GArray *axis, const struct selection *sel, json_t *data);

#endif
