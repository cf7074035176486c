// SPDX-License-Identifier: GPL-2.0
/* Adds up the waiting that ends at each group of threads. */
#include "analysis/roots.h"

struct culprit {
	struct culprit_key {
		struct role role;
		u32 waker_kind;
		u32 idle;
	} key;
	u64 samples;
};

static u32 culprit_of(struct intern *culprits, const struct link *link)
{
	struct culprit_key key = {
		.role = link->key.role,
		.waker_kind = link->key.waker_kind,
		.idle = link->wait->idle,
	};

	return intern_add(culprits, &key);
}

static int compare_roots(const void *a, const void *b)
{
	const struct root *x = a, *y = b;

	if (x->link->wait->idle != y->link->wait->idle)
		return x->link->wait->idle - y->link->wait->idle;
	return descending(x->samples, y->samples)	  ?:
		       descending(y->culprit, x->culprit) ?:
		       descending(x->link->root_samples, y->link->root_samples);
}

GArray *roots_of(const struct chains *chains)
{
	struct intern *culprits __destroy(intern) =
		intern_create_for(struct culprit);
	GArray *roots = g_array_new(FALSE, FALSE, sizeof(struct root));
	const struct intern *links = chains->links;

	for (u32 id = 1; id <= intern_count(links); id++) {
		const struct link *link = intern_at(links, id);
		struct culprit *culprit =
			intern_at(culprits, culprit_of(culprits, link));

		culprit->samples += link->root_samples;
	}
	for (u32 id = 1; id <= intern_count(links); id++) {
		struct root root = { .link = intern_at(links, id) };
		const struct culprit *culprit;

		root.culprit = culprit_of(culprits, root.link);
		culprit = intern_at(culprits, root.culprit);
		root.samples = culprit->samples;
		if (root.link->root_samples)
			g_array_append_val(roots, root);
	}
	g_array_sort(roots, compare_roots);
	return roots;
}
