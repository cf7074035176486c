/* SPDX-License-Identifier: GPL-2.0 */
/* The page's timeline: what each thread did, and for whom it waited. */
#ifndef SAMPCTL_EXPORT_HTML_TRACKS_H
#define SAMPCTL_EXPORT_HTML_TRACKS_H

#include "export/html/activities.h"

/*
 * Sets "threads", "processes", "pieces", "spells" and "stride" in @data. Besides the selected
 * runs, these have all those of any thread that one waits for or is woken by.
 */
void tracks_put(struct page_activities *activities, const GArray *axis,
		json_t *data);

#endif
