// SPDX-License-Identifier: GPL-2.0
/* Keeps the present in a tree of ranges, and what each new mapping hid in a log. */
#include "maps/map_history.h"

/* A part of a mapping, to which it holds a reference. */
struct piece {
	u64 start;
	u64 end;
	struct mapping *mapping;
	u64 hidden_ns;
};

struct map_history {
	GTree *present; /* The pieces are its keys, and never overlap. */
	GQueue hidden; /* In the order in which they were hidden. */
	u64 newest_ns;
};

static struct piece *piece_create(u64 start, u64 end, struct mapping *mapping)
{
	struct piece piece = { start, end, .mapping = mapping_get(mapping) };

	return g_memdup2(&piece, sizeof(piece));
}

static void piece_free(void *data)
{
	struct piece *piece = data;

	mapping_put(piece->mapping);
	g_free(piece);
}

/* Pieces that overlap are equal, so that a search finds any one of them. */
static int compare(const void *left, const void *right, void *unused G_GNUC_UNUSED)
{
	const struct piece *a = left, *b = right;

	return (a->start >= b->end) - (b->start >= a->end);
}

struct map_history *map_history_create(void)
{
	struct map_history *history = g_new0(struct map_history, 1);

	history->present = g_tree_new_full(compare, NULL, piece_free, NULL);
	return history;
}

void map_history_destroy(struct map_history *history)
{
	g_queue_clear_full(&history->hidden, piece_free);
	g_tree_unref(history->present);
	g_free(history);
}

static struct piece *overlapping(const struct map_history *history, u64 start,
				 u64 end)
{
	return start < end ? g_tree_lookup(history->present,
					   &(struct piece){ .start = start,
							    .end = end }) :
			     NULL;
}

static void insert(struct map_history *history, u64 start, u64 end,
		   struct mapping *mapping)
{
	struct piece *piece;

	if (start >= end)
		return;
	piece = piece_create(start, end, mapping);
	g_tree_insert(history->present, piece, piece);
}

static void cover(struct map_history *history, u64 start, u64 end,
		  struct mapping *mapping)
{
	struct piece *old;

	while ((old = overlapping(history, start, end))) {
		g_tree_steal(history->present, old);
		insert(history, old->start, start, old->mapping);
		insert(history, end, old->end, old->mapping);
		old->start = MAX(old->start, start);
		old->end = MIN(old->end, end);
		old->hidden_ns = mapping->since_ns;
		g_queue_push_tail(&history->hidden, old);
	}
	insert(history, start, end, mapping);
	history->newest_ns = MAX(history->newest_ns, mapping->since_ns);
}

void map_history_add(struct map_history *history, struct mapping *mapping)
{
	cover(history, mapping->region.start, mapping->region.end, mapping);
}

struct map_history *map_history_copy(const struct map_history *history,
				     u64 time_ns)
{
	struct map_history *copy = map_history_create();
	const struct piece *piece;

	for (GTreeNode *node = g_tree_node_first(history->present); node;
	     node = g_tree_node_next(node)) {
		piece = g_tree_node_key(node);
		if (piece->mapping->since_ns <= time_ns)
			cover(copy, piece->start, piece->end, piece->mapping);
	}
	for (const GList *link = history->hidden.tail; link; link = link->prev) {
		piece = link->data;
		if (piece->hidden_ns <= time_ns)
			break;
		if (piece->mapping->since_ns <= time_ns)
			cover(copy, piece->start, piece->end, piece->mapping);
	}
	return copy;
}

u64 map_history_newest_ns(const struct map_history *history)
{
	return history->newest_ns;
}

bool map_history_is_anonymous(const struct map_history *history,
			      const struct region *region)
{
	const struct piece *piece;

	for (u64 at = region->start; at < region->end; at = piece->end) {
		piece = overlapping(history, at, at + 1);
		if (!piece || piece->mapping->kind != MAPPING_ANONYMOUS)
			return false;
	}
	return true;
}

struct mapping *map_history_find(const struct map_history *history, u64 addr,
				 u64 time_ns, u64 *remapped_ns)
{
	const struct piece *piece = overlapping(history, addr, addr + 1);
	const GList *link = history->hidden.tail;

	while (piece && piece->mapping->since_ns > time_ns) {
		if (piece->mapping->kind == MAPPING_FILE)
			*remapped_ns = piece->mapping->since_ns;
		for (piece = NULL; link && !piece; link = link->prev) {
			const struct piece *old = link->data;

			if (addr >= old->start && addr < old->end)
				piece = old;
		}
	}
	return piece ? piece->mapping : NULL;
}

struct mapping *map_history_find_below(const struct map_history *history,
				       u64 addr, u64 time_ns)
{
	const struct piece point = { .start = addr, .end = addr + 1 };
	GTreeNode *node = g_tree_upper_bound(history->present, &point);
	struct mapping *best = NULL;
	const struct piece *piece;

	node = node ? g_tree_node_previous(node) :
		      g_tree_node_last(history->present);
	for (; node && !best; node = g_tree_node_previous(node)) {
		piece = g_tree_node_key(node);
		if (piece->mapping->since_ns <= time_ns)
			best = mapping_nearer(best, piece->mapping, addr);
	}
	for (const GList *link = history->hidden.tail; link; link = link->prev) {
		piece = link->data;
		if (piece->hidden_ns <= time_ns)
			break;
		if (piece->mapping->since_ns <= time_ns)
			best = mapping_nearer(best, piece->mapping, addr);
	}
	return best;
}

void map_history_prune(struct map_history *history, u64 time_ns)
{
	const struct piece *oldest;

	while ((oldest = g_queue_peek_head(&history->hidden)) &&
	       oldest->hidden_ns < time_ns)
		piece_free(g_queue_pop_head(&history->hidden));
}
