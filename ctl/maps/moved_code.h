/* SPDX-License-Identifier: GPL-2.0 */
/*
 * To get huge pages, some programs copy their code to anonymous memory and move that
 * over the original. In /proc/PID/maps it then lies among the mappings of its file.
 */
#ifndef SAMPCTL_MAPS_MOVED_CODE_H
#define SAMPCTL_MAPS_MOVED_CODE_H

#include "maps/mapping.h"

/* Goes through the lines of the maps in order. It starts as zeros. */
struct moved_code {
	struct region first; /* The first line of the latest file. */
	GQueue suspects; /* The mappings of code without a file since its last line. */
};

/* @mapping is that of an executable line, or NULL. Sets @host of earlier mappings. */
void moved_code_see(struct moved_code *moved, const struct region *line,
		    struct mapping *mapping);
void moved_code_deinit(struct moved_code *moved);

#endif
