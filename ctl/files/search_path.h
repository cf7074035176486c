/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SAMPCTL_FILES_SEARCH_PATH_H
#define SAMPCTL_FILES_SEARCH_PATH_H

#include "elf/elf_file.h"
#include "files/file_root.h"
#include "symbols/resolver.h"

/* The places where files are looked for, other than in the target's root. */
struct finder {
	struct origin *own; /* sampctl's root. */
	struct origin *symfs; /* May be NULL. */
	char *symfs_path;
	struct debuginfod *debuginfod; /* NULL unless it was asked for. */
};

/* On whose behalf a file is looked for. */
struct seeker {
	struct origin *origin; /* NULL if there is no process. */
	uid_t uid;
};

struct finder *finder_create(const struct symbol_options *options, GError **err);
void finder_destroy(struct finder *finder);

/* Opens @path under --symfs, else the seeker's root, else sampctl's. */
int finder_open_source(const struct finder *finder, const struct seeker *seeker,
		       const char *path, struct stat *st);

/* Each returns a file of the right build, or NULL. */

/* The object at @path itself, or failing that its debug file. */
struct elf_file *finder_object(const struct finder *finder, const char *path,
			       const char *build_id);

/* The separate debug file of @file, which was found at @path. */
struct elf_file *finder_debug_file(const struct finder *finder,
				   const struct seeker *seeker,
				   const struct elf_file *file, const char *path);

/* The file of DWARF that dwz made @file share with others. */
struct elf_file *finder_shared_dwarf(const struct finder *finder,
				     const struct seeker *seeker,
				     const struct elf_file *file,
				     const char *path);

/* One with DWARF at any of @paths, which end with NULL, or by its build ID. */
struct elf_file *finder_kernel_file(const struct finder *finder,
				    const char *const *paths,
				    const char *build_id);

bool has_dwarf(const struct elf_file *file);

#endif
