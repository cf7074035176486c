/* SPDX-License-Identifier: GPL-2.0 */
/* The frames that a walk has passed. Inline, as it is used for every frame. */
#ifndef SAMPCTL_SYMBOLS_FRAME_LIST_H
#define SAMPCTL_SYMBOLS_FRAME_LIST_H

#include "symbols/elf_object.h"

struct frame_list {
	u32 *ids; /* Innermost first. Freed with g_free(). */
	size_t count;
	size_t room;
};

static inline void frame_list_add(struct frame_list *list, u32 frame)
{
	if (list->count == list->room) {
		list->room = 2 * list->room + 64;
		list->ids = g_renew(u32, list->ids, list->room);
	}
	list->ids[list->count++] = frame;
}

G_GNUC_NO_INLINE G_GNUC_UNUSED static const struct rule *
frame_list_add_several(struct frame_list *list, const struct code_site *site)
{
	for (u32 i = site->frames->count; i--;)
		frame_list_add(list, site->frames->ids[i]);
	return site->rule;
}

/* Returns the site's rule. */
static inline const struct rule *frame_list_add_site(struct frame_list *list,
						     const struct code_site *site)
{
	if (site->frames->count != 1 || list->count == list->room)
		return frame_list_add_several(list, site);
	list->ids[list->count++] = site->frames->ids[0];
	return site->rule;
}

#endif
