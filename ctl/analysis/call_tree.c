// SPDX-License-Identifier: GPL-2.0
/* Adds each path from the root down, then links the nodes in order of size. */
#include "analysis/call_tree.h"

#define MAX_NODES 5000000

static struct call_node *descend(struct call_tree *tree,
				 struct call_node *parent, const char *name,
				 const char *object, const struct path *path)
{
	struct call_node *node =
		intern_entry(tree->nodes,
			     &(struct call_node_key){ parent, name, object });

	node->depth = parent->depth + 1;
	tally_add(&node->total, &path->tally);
	return node;
}

static void add_path(struct call_tree *tree, const struct path *path,
		     GArray *frames)
{
	const struct profile *p = tree->paths->profile;
	bool reverse = tree->reverse;
	struct call_node *node = tree->root;
	const char *remark = NULL;

	path_frames(tree->paths, path, frames);
	if (path->key.quality == STACK_UNREADABLE)
		remark = "[unreadable]";
	else if (path->key.quality > STACK_WHOLE)
		remark = "[truncated]";
	else if (!frames->len)
		remark = "[no stack]";

	if (remark && !reverse)
		node = descend(tree, node, remark, "", path);
	for (u32 i = 0; i < frames->len; i++) {
		const struct frame *frame =
			profile_frame(p, g_array_index(frames, u32,
						       reverse ? i :
								 frames->len -
									 1 - i));

		node = descend(tree, node, frame->name,
			       profile_object(p, frame->object)->name, path);
		node->kernel = frame->kernel;
		if (reverse && !i)
			node->self += path->tally.samples;
	}
	if (remark && reverse)
		node = descend(tree, node, remark, "", path);
	if (!reverse || !frames->len)
		node->self += path->tally.samples;
}

static int compare_nodes(const void *a, const void *b)
{
	const struct call_node *x = *(void *const *)a, *y = *(void *const *)b;

	return descending(x->total.samples, y->total.samples);
}

/* Links the nodes that are large enough, and returns how many they are. */
static u32 link_nodes(struct call_tree *tree, double min_share)
{
	g_autoptr(GPtrArray) nodes = intern_sorted(tree->nodes, compare_nodes);
	u32 count = 0;

	for (u32 i = nodes->len; i--;) {
		struct call_node *node = nodes->pdata[i],
				 *parent = node->key.parent;

		if (share_of(node->total.samples, tree->paths->all.samples) <
		    min_share)
			continue;
		node->sibling = parent->first_child;
		parent->first_child = node;
		parent->nr_children++;
		count++;
	}
	return count;
}

struct call_node *call_node_next(const struct call_node *node)
{
	if (node->first_child)
		return node->first_child;
	while (node && !node->sibling)
		node = node->key.parent;
	return node ? node->sibling : NULL;
}

static void number_nodes(struct call_tree *tree)
{
	u64 id = 0;

	for (struct call_node *node = call_node_next(tree->root); node;
	     node = call_node_next(node)) {
		const struct call_node *parent = node->key.parent;

		node->id = ++id;
		node->forks = parent->forks +
			      (parent->nr_children > 1 && parent != tree->root);
	}
}

struct call_tree *call_tree_create(const struct selection *sel, bool reverse,
				   double min_share, GError **err)
{
	struct call_tree *tree __destroy(call_tree) = g_new0(struct call_tree, 1);
	g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(u32));

	tree->reverse = reverse;
	tree->nodes = intern_create_for(struct call_node);
	tree->root = intern_at(tree->nodes, 0);
	tree->paths = paths_create(sel, err);
	if (!tree->paths)
		return NULL;

	tree->all = tree->paths->all;
	for (u32 i = 0; i < tree->paths->ranked->len; i++) {
		add_path(tree, tree->paths->ranked->pdata[i], frames);
		if (intern_count(tree->nodes) > MAX_NODES) {
			fail(err,
			     "the tree has over %d nodes: narrow it with a filter",
			     MAX_NODES);
			return NULL;
		}
	}
	tree->nr_linked = link_nodes(tree, min_share);
	tree->nr_too_small = intern_count(tree->nodes) - tree->nr_linked;
	number_nodes(tree);
	return g_steal_pointer(&tree);
}

void call_tree_destroy(struct call_tree *tree)
{
	g_clear_pointer(&tree->paths, paths_destroy);
	intern_destroy(tree->nodes);
	g_free(tree);
}
