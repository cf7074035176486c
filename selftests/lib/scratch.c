// SPDX-License-Identifier: GPL-2.0
/* Makes a test's directory on first use, and seeds its generator. */
#include <stdio.h>
#include <stdlib.h>

#include "lib/scratch.h"

const char *scratch_path(const char *name)
{
	static char *directory;
	g_autoptr(GError) err = NULL;
	g_autofree char *path = NULL;

	if (!directory)
		directory = g_dir_make_tmp("selftest.XXXXXX", &err);
	g_assert_no_error(err);
	path = g_build_filename(directory, name, NULL);
	return g_intern_string(path);
}

const char *scratch_file(const char *name, const void *data, gssize size)
{
	const char *path = scratch_path(name);
	g_autoptr(GError) err = NULL;

	/* GLib 2.74 would write over a longer file without truncating it. */
	remove(path);
	g_file_set_contents_full(path, data, size, G_FILE_SET_CONTENTS_NONE,
				 0644, &err);
	g_assert_no_error(err);
	return path;
}

GRand *seeded_random(void)
{
	const char *seed = getenv("SEED");

	return g_rand_new_with_seed(seed ? strtoul(seed, NULL, 0) : 1);
}
