// SPDX-License-Identifier: GPL-2.0
#include "analysis/paths.h"
#include "profile/timeline.h"
#include "views/view.h"

#define MAX_NODES 5000000

struct node {
	struct node_key {
		struct node *parent;
		const char *name;
		const char *object;
	} key;
	bool kernel;
	struct tally total;
	u64 self;
	u64 row; /* From 1, once it is written. */
	u32 depth;
	u32 indent;
	u32 nr_children; /* Those large enough to be shown, like these: */
	struct node *first_child;
	struct node *sibling;
};

struct tree {
	struct report *report;
	const struct paths *paths;
	struct intern *nodes;
	struct node *root;
};

static struct node *descend(struct tree *tree, struct node *parent,
			    const char *name, const char *object,
			    const struct path *path)
{
	struct node *node =
		intern_entry(tree->nodes,
			     &(struct node_key){ parent, name, object });

	node->depth = parent->depth + 1;
	tally_add(&node->total, &path->tally);
	return node;
}

static void add_path(struct tree *tree, const struct path *path, GArray *frames)
{
	const struct profile *p = tree->report->profile;
	bool reverse = tree->report->reverse;
	struct node *node = tree->root;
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
	const struct node *x = *(void *const *)a, *y = *(void *const *)b;

	return descending(x->total.samples, y->total.samples);
}

/* Links the nodes that are large enough, and returns how many they are. */
static u32 link_nodes(struct tree *tree)
{
	g_autoptr(GPtrArray) nodes = intern_sorted(tree->nodes, compare_nodes);
	u32 count = 0;

	for (u32 i = nodes->len; i--;) {
		struct node *node = nodes->pdata[i], *parent = node->key.parent;

		if (share_of(node->total.samples, tree->paths->all.samples) <
		    tree->report->min_share)
			continue;
		node->sibling = parent->first_child;
		parent->first_child = node;
		parent->nr_children++;
		count++;
	}
	return count;
}

static struct node *next_node(struct node *node)
{
	if (node->first_child)
		return node->first_child;
	while (node && !node->sibling)
		node = node->key.parent;
	return node ? node->sibling : NULL;
}

/* Only a fork indents, so that a deep stack stays on the screen. */
static void print_node(struct tree *tree, struct node *node)
{
	struct screen *screen = &tree->report->screen;
	const struct tally *all = &tree->paths->all;
	const struct node *parent = node->key.parent;
	bool forks = parent->nr_children > 1 || parent == tree->root;

	node->indent = parent->indent + (forks && parent != tree->root);
	screen_line(screen, "%s %5.1f%%  %s  %*s%s%s" DIM "%s",
		    share_column(&node->total, all).text,
		    100 * share_of(node->self, all->samples),
		    state_columns(&node->total, all).text,
		    MIN(2 * (int)node->indent, screen->width / 3), "",
		    forks ? "+ " : "  ", node->key.name,
		    node->kernel ? " [k]" : "");
}

static void add_row(struct tree *tree, const struct node *node)
{
	struct report *r = tree->report;

	table_add(&r->table,
		  json_pack("[III ssb If o b o I]", node->row,
			    node->key.parent->row, (u64)node->depth - 1,
			    node->key.name, node->key.object, node->kernel,
			    node->total.samples,
			    samples_seconds(r->profile, node->total.samples),
			    estimate_cells(tally_estimate(&node->total,
							  &tree->paths->all)),
			    node->total.samples == 1, state_cells(&node->total),
			    node->self));
}

static void write_tree(struct tree *tree)
{
	struct report *r = tree->report;
	u32 linked = link_nodes(tree);
	u64 rows = 0;

	if (report_is_text(r))
		screen_line(&r->screen, BOLD "%-*s %6s  " STATE_HEADING "  %s",
			    SHARE_COLUMNS, " total", "self",
			    r->reverse ? "function, then its callers" :
					 "function, then its callees");
	else
		table_begin(&r->table, "tree",
			    "id parent depth function object kernel samples seconds share low high once " STATE_FIELDS
			    " self");

	for (struct node *node = next_node(tree->root); node && rows < r->limit;
	     node = next_node(node)) {
		node->row = ++rows;
		if (report_is_text(r))
			print_node(tree, node);
		else
			add_row(tree, node);
	}

	if (!report_is_text(r)) {
		table_end(&r->table);
		return;
	}
	report_more(r, rows, linked);
	if (linked < intern_count(tree->nodes))
		screen_line(&r->screen,
			    DIM "... and %s below %g%%: see --min-share",
			    word_number(intern_count(tree->nodes) - linked).text,
			    100 * r->min_share);
}

bool view_tree(struct report *r, GError **err)
{
	struct paths *paths __destroy(paths) = paths_create(r->sel, err);
	struct intern *nodes __destroy(intern) = intern_create_for(struct node);
	g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(u32));
	struct tree tree = { r, paths, nodes, intern_at(nodes, 0) };

	if (!paths)
		return false;
	for (u32 i = 0; i < paths->ranked->len; i++) {
		add_path(&tree, paths->ranked->pdata[i], frames);
		if (intern_count(nodes) > MAX_NODES)
			return fail(err,
				    "the tree has over %d nodes: narrow it with a filter",
				    MAX_NODES);
	}
	write_tree(&tree);
	return true;
}
