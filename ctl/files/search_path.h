/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Searches for programs, debug files and sources: under --symfs, in the
 * target's root, in sampctl's root, and through debuginfod.
 */
#ifndef SAMPCTL_FILES_SEARCH_PATH_H
#define SAMPCTL_FILES_SEARCH_PATH_H

#include "elf/elf_file.h"
#include "files/file_root.h"
#include "util/error.h"

/* The places where files are looked for, other than in the target's root. */
struct search_path {
	struct file_root *own; /* sampctl's root. */
	struct file_root *symfs; /* May be NULL. */
	char *symfs_path;
	struct debuginfod *debuginfod; /* NULL unless it was asked for. */
};

/*
 * The process for which a file is looked up, and the user who must have access.
 */
struct lookup_context {
	struct file_root *root; /* NULL if there is no process. */
	uid_t uid;
};

/* @symfs may be NULL. */
struct search_path *search_path_create(const char *symfs, bool use_debuginfod,
				       GError **err);
void search_path_destroy(struct search_path *search_path);

/* Opens @path under --symfs, else in the context's root, or sampctl's if none. */
int search_path_open_source(const struct search_path *search_path,
			    const struct lookup_context *context,
			    const char *path, struct stat *st);

/* Each returns a file of the right build, or NULL. */

/* The object at @path itself, or failing that its debug file. */
struct elf_file *search_path_find_object(const struct search_path *search_path,
					 const char *path, const char *build_id);

/* The separate debug file of @file, which was found at @path. */
struct elf_file *
search_path_find_debug_file(const struct search_path *search_path,
			    const struct lookup_context *context,
			    const struct elf_file *file, const char *path);

/* The file of DWARF that dwz made @file share with others. */
struct elf_file *
search_path_find_shared_dwarf(const struct search_path *search_path,
			      const struct lookup_context *context,
			      const struct elf_file *file, const char *path);

/* Shows @accept each file that is at @path or, under --symfs, has its name, until it takes one. */
void search_path_offer(const struct search_path *search_path,
		       const struct lookup_context *context, const char *path,
		       bool (*accept)(struct elf_file *file, void *data),
		       void *data);

/* A file with DWARF, at one of the NULL-terminated @paths or by its build ID. */
struct elf_file *
search_path_find_kernel_file(const struct search_path *search_path,
			     const char *const *paths, const char *build_id);

bool has_dwarf(const struct elf_file *file);

#endif
