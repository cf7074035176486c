/* SPDX-License-Identifier: GPL-2.0 */
/* Fetches debug files from the servers that DEBUGINFOD_URLS names. */
#ifndef SAMPCTL_FILES_DEBUGINFOD_H
#define SAMPCTL_FILES_DEBUGINFOD_H

#include "util/error.h"

struct debuginfod;

struct debuginfod *debuginfod_create(GError **err);
void debuginfod_destroy(struct debuginfod *debuginfod);

/*
 * Fetches a debug file into the user's cache. Returns a descriptor, or -1. After a
 * failure of the server or a jobs_interrupt(), it warns and fetches nothing more.
 */
int debuginfod_open(struct debuginfod *debuginfod, const char *build_id);

#endif
