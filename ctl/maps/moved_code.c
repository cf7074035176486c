// SPDX-License-Identifier: GPL-2.0
/* Finds the file that may have had an address before anonymous memory took it. */
#include "maps/moved_code.h"

/* Segments are aligned to at most a huge page. */
#define MAX_GAP (4 << 20)

static bool is_same_file(const struct region *a, const struct region *b)
{
	return a->file.inode == b->file.inode && a->file.device == b->file.device;
}

static void find_host(const struct moved_code *moved, const struct region *next,
		      struct mapping *suspect)
{
	const struct region *host = &moved->first;

	/*
	 * The file's start may have been moved too, if it is in the segment of code.
	 * Only in a tiny program is the next line then of offset 0.
	 */
	if (!is_same_file(host, next)) {
		if ((!next->offset && host->end) ||
		    next->start - suspect->region.end > MAX_GAP ||
		    is_same_file(&suspect->region, next))
			return;
		host = next;
	}
	suspect->host = mapping_create(host, suspect->root, suspect->seen_ns);
}

void moved_code_see(struct moved_code *moved, const struct region *line,
		    struct mapping *mapping)
{
	/* libhugetlbfs uses a deleted file in place of anonymous memory. */
	if (mapping &&
	    (mapping->kind == MAPPING_ANONYMOUS ||
	     (mapping->deleted && !is_same_file(line, &moved->first)))) {
		g_queue_push_tail(&moved->suspects, mapping);
		return;
	}
	if (region_kind(line) != MAPPING_FILE)
		return;
	while (moved->suspects.length)
		find_host(moved, line, g_queue_pop_head(&moved->suspects));
	if (is_same_file(line, &moved->first))
		return;
	g_free(moved->first.file.path);
	moved->first = *line;
	moved->first.file.path = g_strdup(line->file.path);
}

void moved_code_deinit(struct moved_code *moved)
{
	g_queue_clear(&moved->suspects);
	g_free(moved->first.file.path);
}
