/* SPDX-License-Identifier: GPL-2.0 */
/* The state of the live view, and one picture of it. */
#ifndef SAMPCTL_TOP_SCENE_H
#define SAMPCTL_TOP_SCENE_H

#include "top/rows.h"

enum page {
	PAGE_THREADS,
	PAGE_THREAD,
	PAGE_SUMMARY,
	PAGE_HELP,
};

/* What the user chose. New records move data, so it has numbers, not pointers. */
struct top {
	struct profile *profile;
	u64 window_ns;
	u64 end_tick; /* Of the window. It moves once a second. */
	bool ended;
	bool paused;

	enum page page;
	enum row_order order;
	GString *search;
	bool typing;
	u32 selected; /* A thread. Until one is chosen, the first row is. */
	u32 opened; /* The thread of PAGE_THREAD. */
	int first_row;
	int first_line; /* Of any other page. */
};

/* The window as it is drawn, good until the profile's next record. */
struct scene {
	struct selection *sel;
	GPtrArray *overview; /* Its lines. */
	GArray *rows; /* Those that match the search, sorted. */
	int width;
	int height; /* Of a page, without its frame. */
};

void scene_init(struct scene *scene, const struct top *top);
void scene_deinit(struct scene *scene);

static inline const struct row *row_at(const struct scene *scene, int index)
{
	return &g_array_index(scene->rows, struct row, index);
}

int selected_index(const struct top *top, const struct scene *scene);
u64 window_start(const struct top *top);

/* Paints the terminal, and scrolls @top's page to where it can be seen. */
void scene_draw(struct top *top);

#endif
