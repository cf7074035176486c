// SPDX-License-Identifier: GPL-2.0
/* The tree view: all stacks merged into a tree of calls. */
#include "analysis/call_tree.h"
#include "views/view.h"

struct tree_row {
	struct call_node node;
	u64 parent;
	u32 depth;
	struct portion total;
	double self_share;
	int indent;
};

static void show_function(GString *line, const struct table_cell *cell)
{
	const struct tree_row *row = cell->row;
	const struct call_node *node = &row->node;
	bool branch = !row->parent || node->key.parent->nr_children > 1;

	g_string_append_printf(line, "%*s%s%s" DIM "%s", row->indent, "",
			       branch ? "+ " : "  ", node->key.name,
			       node->kernel ? " [k]" : "");
}

static const struct column columns[] = {
	{ "id", COL_INT(tree_row, node.id) },
	{ "parent", COL_INT(tree_row, parent) },
	{ "depth", COL_INT(tree_row, depth) },
	{ "function", COL_STRING(tree_row, node.key.name),
	  SHOWN(4, NULL, 0, show_function), .indent = 1 },
	{ "object", COL_STRING(tree_row, node.key.object) },
	{ "kernel", COL_BOOL(tree_row, node.kernel) },
	{ COL_GROUP(tree_row, total, portion_columns), .position = 1 },
	{ COL_GROUP(tree_row, total, state_columns), .position = 3 },
	{ "self", COL_INT(tree_row, node.self) },
	{ COL_REAL(tree_row, self_share), SHOWN(2, "self", 6, show_percent) },
	{},
};

static void add_row(struct report *r, const struct call_tree *tree,
		    const struct call_node *node)
{
	struct tree_row row = {
		.node = *node,
		.parent = node->key.parent->id,
		.depth = node->depth - 1,
		.total = portion_of(r->profile, &node->total, &tree->all),
		.self_share = share_of(node->self, tree->all.samples),
		/* Only a fork indents, so that a deep stack stays on screen. */
		.indent = MIN(2 * (int)node->forks, r->screen.width / 3),
	};

	table_add(&r->table, &row);
}

static bool write_tree(struct report *r, GError **err)
{
	struct call_tree *tree __destroy(call_tree) =
		call_tree_create(r->sel, r->reverse, r->min_share, err);

	if (!tree)
		return false;
	r->table.title = r->reverse ? "function, then its callers" :
				      "function, then its callees";
	table_begin(&r->table, "tree", columns);
	for (const struct call_node *node = call_node_next(tree->root);
	     node && node->id <= r->limit; node = call_node_next(node))
		add_row(r, tree, node);
	table_end(&r->table);

	report_more(r, r->limit, tree->nr_linked);
	if (report_is_text(r) && tree->nr_too_small)
		screen_line(&r->screen,
			    DIM "... and %s below %g%%: see --min-share",
			    word_number(tree->nr_too_small).text,
			    100 * r->min_share);
	return true;
}

const struct view tree_view = {
	.name = "tree",
	.write = write_tree,
	.text_limit = NO_LIMIT,
	.data_limit = NO_LIMIT,
	.options = TAKES_REVERSE | TAKES_MIN_SHARE,
};
