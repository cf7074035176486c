/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Data that a user of a struct stores in it, to be freed with the struct. The
 * struct's own code need not know the type of the data.
 */
#ifndef SAMPCTL_UTIL_ATTACHMENT_H
#define SAMPCTL_UTIL_ATTACHMENT_H

#include <glib.h>

/* A zeroed attachment is empty. */
struct attachment {
	void *data;
	GDestroyNotify destroy;
};

static inline void attachment_set(struct attachment *attachment, void *data,
				  GDestroyNotify destroy)
{
	*attachment = (struct attachment){ data, destroy };
}

static inline void attachment_deinit(struct attachment *attachment)
{
	if (attachment->data)
		attachment->destroy(attachment->data);
}

#endif
