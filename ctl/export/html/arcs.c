// SPDX-License-Identifier: GPL-2.0
/* Merges the trees of links under all the waits into one graph. */
#include "export/html/arcs.h"

#include "analysis/root_causes.h"
#include "analysis/roots.h"
#include "output/frames.h"
#include "output/phrases.h"
#include "profile/names.h"

struct arc_node {
	struct arc_node_key {
		struct role role;
		u64 waker_kind;
	} key;
	char *name;
	const struct group *group; /* The busiest of its role, if any is selected. */
	const struct link *link; /* The heaviest that leads to it. */
	bool root;
	bool deadlock;
};

struct arc {
	struct arc_key {
		u32 from;
		u32 to;
		u32 relation;
	} key;
	const struct link *link; /* The heaviest. NULL if it is only of queueing. */
	u64 samples;
};

struct arcs {
	const struct profile *profile;
	struct groups *groups;
	struct intern *nodes;
	struct intern *table;
	bool calm; /* It is of waits for work, as there are no others. */
};

static struct arc_node *node_at(const struct arcs *arcs, u32 id)
{
	return intern_at(arcs->nodes, id);
}

static struct arc *arc_at(const struct arcs *arcs, u32 id)
{
	return intern_at(arcs->table, id);
}

static u32 node_of(struct arcs *arcs, struct role role, enum waker_kind kind)
{
	return intern_add(arcs->nodes, &(struct arc_node_key){ role, kind });
}

static u32 link_node(struct arcs *arcs, const struct link *link)
{
	return node_of(arcs, link->key.role, link->key.waker_kind);
}

/* The node that @link leaves. */
static u32 waiter_node(struct arcs *arcs, const struct link *link)
{
	if (link->via)
		return link_node(arcs, link->via->key.link);
	return node_of(arcs, link->wait->group->key.role, WAKER_THREAD);
}

u32 arcs_thread_node(struct arcs *arcs, u32 thread, u32 name)
{
	u32 id = node_of(arcs, groups_role(arcs->groups, thread, name),
			 WAKER_THREAD);

	if (!node_at(arcs, id)->name)
		node_at(arcs, id)->name =
			g_strdup(thread_label(arcs->profile, name));
	return id;
}

const char *arcs_node_name(const struct arcs *arcs, u32 node)
{
	return node_at(arcs, node)->name;
}

u32 arcs_find(struct arcs *arcs, u32 from, const struct edge *edge, u64 tick)
{
	const struct profile *p = arcs->profile;
	struct arc_key key = { .from = from, .relation = edge->relation };

	key.to = node_of(arcs, edge_role(arcs->groups, edge, tick),
			 edge->waker_kind);
	if (!node_at(arcs, key.to)->name)
		node_at(arcs, key.to)->name = edge_text(p, edge, tick);
	return intern_add(arcs->table, &key);
}

void arcs_add_queueing(struct arcs *arcs, u32 id, u64 samples)
{
	arc_at(arcs, id)->samples += samples;
}

static void keep_heavier(const struct link **kept, const struct link *link)
{
	if (!*kept || link->samples > (*kept)->samples)
		*kept = link;
}

static void add_link(struct arcs *arcs, const struct link *link)
{
	struct arc_key key = { .relation = link->key.relation };
	struct arc *arc;

	key.from = waiter_node(arcs, link);
	key.to = link_node(arcs, link);
	arc = intern_entry(arcs->table, &key);
	arc->samples += link->samples;
	keep_heavier(&arc->link, link);
	keep_heavier(&node_at(arcs, key.to)->link, link);
}

/* A timer or an interrupt only ends a wait, whose own thread is then the root. */
static void mark_root(struct arcs *arcs, const struct link *last)
{
	bool messenger = last->key.waker_kind == WAKER_TIMER ||
			 last->key.waker_kind == WAKER_INTERRUPT;

	node_at(arcs, messenger ? waiter_node(arcs, last) : link_node(arcs, last))
		->root = true;
}

static void mark_deadlocks(struct arcs *arcs, const GPtrArray *cycles)
{
	for (u32 i = 0; i < cycles->len; i++) {
		const GArray *cycle = cycles->pdata[i];

		for (u32 k = 0; k < cycle->len; k++) {
			const struct run *run =
				&g_array_index(cycle, struct run, k);

			node_at(arcs,
				arcs_thread_node(arcs, run->thread, run->name))
				->deadlock = true;
		}
	}
}

/* 0 if nobody is to blame. */
static u32 cause_node(struct arcs *arcs, const struct root_causes *causes,
		      const struct root_cause *cause)
{
	const struct run *run = &cause->root.whole;
	struct graph graph = graph_of(arcs->groups->sel);
	u32 node = arcs_thread_node(arcs, run->thread, run->name);
	struct edge edge;

	if (cause->kind == CAUSE_CPU)
		return causes->rival.group ?
			       node_of(arcs, causes->rival.group->key.role,
				       WAKER_THREAD) :
			       0;
	/* A device, a limit, a competitor or a thread that was not sampled. */
	if ((cause->root.fact || cause->root.unsampled.tid) &&
	    cause->root.kind != ROOT_CPU &&
	    graph_edge(&graph, run, cause->tick, &edge))
		return arc_at(arcs, arcs_find(arcs, node, &edge, cause->tick))
			->key.to;
	return cause->root.hops ? node : 0;
}

static void mark_causes(struct arcs *arcs, const struct root_causes *causes)
{
	for (u32 i = 0; i < MIN(causes->ranked->len, MAX_ROOT_CAUSES); i++) {
		const struct root_cause *cause = causes->ranked->pdata[i];
		u32 node = cause_node(arcs, causes, cause);

		if (node && cause->severity > SEVERITY_MINOR)
			node_at(arcs, node)->root = true;
	}
}

/* The roots that the verdict names or, if it names none, the worst. */
static void mark_roots(struct arcs *arcs, const struct verdict *verdict)
{
	g_autoptr(GArray) roots = roots_of(verdict->waits->chains);
	bool marked = verdict->waits->deadlocks->len;

	for (u32 i = 0; i < verdict->nr_findings; i++) {
		const struct wait *wait = verdict->findings[i].wait;

		if (!wait || wait->deadlock || !wait_last_link(wait))
			continue;
		mark_root(arcs, wait_last_link(wait));
		marked = true;
	}
	if (!marked && roots->len && verdict->kind != VERDICT_IDLE)
		mark_root(arcs, g_array_index(roots, struct root, 0).link);
}

/* Adds the links of the waits for work if @arcs->calm, and else of the others. */
static void add_links(struct arcs *arcs, const struct chains *chains)
{
	for (u32 id = 1; id <= intern_count(chains->links); id++) {
		const struct link *link = intern_at(chains->links, id);

		if (link->key.followed &&
		    judgement_is_calm(link->wait->judgement) == arcs->calm &&
		    (!arcs->calm || link_is_thread(link)))
			add_link(arcs, link);
	}
}

struct arcs *arcs_create(const struct verdict *verdict)
{
	const struct waits *waits = verdict->waits;
	struct arcs *arcs = g_new0(struct arcs, 1);

	arcs->groups = waits->groups;
	arcs->profile = waits->groups->sel->profile;
	arcs->nodes = intern_create_for(struct arc_node);
	arcs->table = intern_create_for(struct arc);
	for (u32 i = 0; i < waits->groups->ranked->len; i++) {
		const struct group *group = waits->groups->ranked->pdata[i];
		struct arc_node *node =
			node_at(arcs,
				node_of(arcs, group->key.role, WAKER_THREAD));

		node->group = node->group ?: group;
		node->name = node->name ?: g_strdup(group->label);
	}
	add_links(arcs, waits->chains);
	/* In a pipeline, the stages behind the slowest wait for work. */
	arcs->calm = !intern_count(arcs->table) && !verdict->causes &&
		     verdict->kind == VERDICT_COMPUTING;
	if (arcs->calm)
		add_links(arcs, waits->chains);
	mark_deadlocks(arcs, waits->deadlocks);
	if (verdict->causes)
		mark_causes(arcs, verdict->causes);
	else
		mark_roots(arcs, verdict);
	return arcs;
}

void arcs_destroy(struct arcs *arcs)
{
	for (u32 id = 1; id <= intern_count(arcs->nodes); id++)
		g_free(node_at(arcs, id)->name);
	intern_destroy(arcs->table);
	intern_destroy(arcs->nodes);
	g_free(arcs);
}

static char *node_label(const struct arcs *arcs, const struct arc_node *node)
{
	if (node->group && (node->group->nr_threads > 1 || !node->link))
		return group_text(node->group);
	return node->link ? link_text(arcs->profile, node->link) :
			    g_strdup(node->name);
}

/* With what its threads were mostly doing, and where, while they were awaited. */
static json_t *node_json(const struct arcs *arcs, const struct arc_node *node)
{
	const struct activity *activity = node->link ? node->link->activity :
						       NULL;
	g_autofree char *label = node_label(arcs, node);
	g_autofree char *doing = NULL;
	g_autofree char *site = NULL;

	if (activity) {
		struct run run = activity_example(activity);
		u32 stack = groups_call_site(arcs->groups, run.user_stack);

		doing = doing_text(arcs->profile, &run);
		site = stack ? frame_brief(profile_leaf(arcs->profile, stack)) :
			       NULL;
	}
	return json_pack("{sssssssbsbsb}", "label", label, "doing", doing ?: "",
			 "site", site ?: "", "threads",
			 node->key.waker_kind == WAKER_THREAD, "root",
			 node->root, "deadlock", node->deadlock);
}

static char *awaited_text(const struct profile *p, const struct link *link)
{
	struct run run;

	if (!link)
		return g_strdup("a CPU");
	if (!link->via)
		return wait_text(p, link->wait);
	run = activity_example(link->via);
	return run.state == STATE_RUNNABLE && !run_waits(&run) ?
		       g_strdup("a CPU") :
		       run_describe(p, &run);
}

static void put_node(const struct arcs *arcs, json_t *nodes, u32 id)
{
	g_autofree char *key = g_strdup_printf("%u", id);

	if (!json_object_get(nodes, key))
		json_object_set_new(nodes, key,
				    node_json(arcs, node_at(arcs, id)));
}

void arcs_put(const struct arcs *arcs, json_t *data)
{
	json_t *nodes = json_object(), *list = json_array();

	for (u32 id = 1; id <= intern_count(arcs->table); id++) {
		const struct arc *arc = intern_at(arcs->table, id);
		g_autofree char *what = NULL;

		if (!arc->samples)
			continue;
		what = awaited_text(arcs->profile, arc->link);
		put_node(arcs, nodes, arc->key.from);
		put_node(arcs, nodes, arc->key.to);
		json_array_append_new(list,
				      json_pack("{sisisisssssI}", "id", id,
						"from", arc->key.from, "to",
						arc->key.to, "relation",
						relation_texts[arc->key.relation],
						"what", what, "samples",
						arc->samples));
	}
	json_object_set_new(data, "nodes", nodes);
	json_object_set_new(data, "arcs", list);
	json_object_set_new(data, "calm", json_boolean(arcs->calm));
}
