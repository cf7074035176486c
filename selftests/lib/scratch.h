/* SPDX-License-Identifier: GPL-2.0 */
/* Temporary files and repeatable random numbers for a test. */
#ifndef SELFTESTS_LIB_SCRATCH_H
#define SELFTESTS_LIB_SCRATCH_H

#include <glib.h>

/*
 * A path in a directory of this test's own, under $TMPDIR, which the runner
 * removes. The string lasts as long as the process.
 */
const char *scratch_path(const char *name);

/* Writes a file there and returns its path. A @size of -1 means a string. */
const char *scratch_file(const char *name, const void *data, gssize size);

/* A generator seeded by $SEED, or by 1, so that a failure can be repeated. */
GRand *seeded_random(void);

#endif
