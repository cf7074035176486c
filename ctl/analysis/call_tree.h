/* SPDX-License-Identifier: GPL-2.0 */
/* Merges all stacks into a tree of calls. */
#ifndef SAMPCTL_ANALYSIS_CALL_TREE_H
#define SAMPCTL_ANALYSIS_CALL_TREE_H

#include "analysis/paths.h"

struct call_node {
	struct call_node_key {
		struct call_node *parent;
		const char *name;
		const char *object;
	} key;
	bool kernel;
	struct tally total;
	u64 self;
	u64 id; /* From 1, in the order of call_node_next(). */
	u32 depth; /* The root has 0. */
	u32 forks; /* Its ancestors with several children, but for the root. */

	/* These count and link only the nodes that are large enough. */
	u32 nr_children;
	struct call_node *first_child;
	struct call_node *sibling;
};

struct call_tree {
	struct tally all;
	struct call_node *root; /* It stands for no function. */
	u32 nr_linked;
	u32 nr_too_small;

	struct paths *paths;
	struct intern *nodes;
	bool reverse;
};

/*
 * It grows from the outermost frames, or the innermost if @reverse. Nodes below
 * @min_share are left out. Fails if the stacks are too many.
 */
struct call_tree *call_tree_create(const struct selection *sel, bool reverse,
				   double min_share, GError **err);
void call_tree_destroy(struct call_tree *tree);
DEFINE_DESTROY(call_tree)

/* Depth first, and the largest child first. NULL after the last node. */
struct call_node *call_node_next(const struct call_node *node);

#endif
