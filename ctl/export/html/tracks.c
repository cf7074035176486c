// SPDX-License-Identifier: GPL-2.0
/* Cuts each run into pieces that have one holder and one root. */
#include "export/html/tracks.h"

#include "analysis/cpu_index.h"
#include "export/html/axis.h"
#include "profile/names.h"
#include "profile/timeline.h"

/* Past this many waiting samples, a wait's holder is looked up at fewer ticks. */
#define MAX_LOOKUPS 1000000

/* As SPELL_FLAGS in page/data.js. */
enum spell_flags {
	SPELL_OLD = 1 << 0,
	SPELL_UNFINISHED = 1 << 1,
	/* It began before the session, so its time is negated. */
	SPELL_EARLY = 1 << 2,
	SPELL_ENDS_LATER = 1 << 3, /* After the selected time. */
};

struct track_piece {
	u64 tick;
	u64 count;
	u32 activity;
	u32 root; /* The activity that replaces it on the critical path, or 0. */
	u32 party; /* Whom it waits for, or 0. */
	u32 spell; /* The whole wait that it is part of, or 0. */
};

struct track {
	GArray *pieces; /* In order. NULL if the thread is not on the page. */
	bool selected;
	bool wanted; /* Its other runs are needed too. */
};

struct tracks {
	struct page_activities *activities;
	const struct selection *sel;
	const struct profile *profile;
	const GArray *axis;
	struct graph graph;
	GArray *cpu_index; /* Only among many programs. */
	u64 stride; /* The holder is looked up at each so many positions. */
	struct track *all; /* By thread. */
	GArray *wanted; /* The wanted threads, in the order of their discovery. */
	GString *spells;
	u32 nr_spells;
	struct run spell_run; /* The latest whole run of the latest spell. */
};

static void want(struct tracks *t, u32 thread)
{
	if (!thread || t->all[thread].wanted)
		return;
	t->all[thread].wanted = true;
	g_array_append_val(t->wanted, thread);
}

/* Whom an idle bystander waits for is of no interest. */
static void want_party(struct tracks *t, const struct page_activity *activity,
		       u32 party)
{
	if (activity->key.group || !activity->key.idle)
		want(t, party_at(t->activities, party)->key.thread);
}

static u32 waker_call(struct tracks *t, const struct wake *wake)
{
	struct run run = { .kernel_stack = wake->kernel_stack,
			   .user_stack = wake->user_stack };

	selection_trim(t->sel, &run);
	return page_call(t->activities->tables,
			 &(struct joined_stack){ 0, run.user_stack,
						 run.kernel_stack });
}

static void put_spell(struct tracks *t, const struct run *whole,
		      const struct page_activity *activity)
{
	struct run last = run_last_part(t->profile, whole);
	s64 since = whole->since_ns ?: (s64)tick_time_ns(t->profile, whole->tick);
	u32 flags = 0, waker = 0, call = 0;
	struct edge edge;

	flags |= whole->flags & RUN_OLD ? SPELL_OLD : 0;
	flags |= last.flags & RUN_UNFINISHED ? SPELL_UNFINISHED : 0;
	flags |= since < 0 ? SPELL_EARLY : 0;
	flags |= run_end(&last) > t->sel->end_tick ? SPELL_ENDS_LATER : 0;
	if (graph_waker(&t->graph, &last, &edge)) {
		waker = party_of(t->activities, activity->key.node, &edge,
				 run_end(&last) - 1);
		call = waker_call(t, last.wake);
		want_party(t, activity, waker);
	}
	page_row(t->spells,
		 (since < 0 ? -(u64)since : (u64)since) / NSEC_PER_USEC,
		 run_length_ns(t->profile, &last) / NSEC_PER_USEC, flags, waker,
		 call);
}

static u32 spell_of(struct tracks *t, const struct run *whole,
		    const struct page_activity *activity)
{
	const struct run *before = &t->spell_run;

	if (!state_is_blocked(whole->state))
		return 0;
	if (before->thread != whole->thread ||
	    before->since_ns != whole->since_ns ||
	    (before->tick != whole->tick && !run_resumes_wait(t->profile, whole))) {
		put_spell(t, whole, activity);
		t->nr_spells++;
	}
	t->spell_run = *whole;
	return t->nr_spells;
}

/*
 * Only the holder of a lock or of a CPU, or the head of a queue, changes during a
 * wait. A wait for work is not worth following so closely.
 */
static bool party_may_vary(const struct tracks *t, const struct run *whole)
{
	if (whole->state == STATE_RUNNABLE)
		return t->cpu_index && !run_waits(whole);
	return state_is_blocked(whole->state) &&
	       run_kind(whole)->traits & (WAIT_THING | WAIT_LOCK) &&
	       graph_may_lead_on(&t->graph, whole) &&
	       !run_awaits_work(t->sel->idle, whole);
}

/* Among many programs, whoever has the CPU is likely to be sampled too. */
static bool find_edge(struct tracks *t, const struct run *whole, u64 tick,
		      struct edge *edge)
{
	u32 user = 0;

	if (whole->state == STATE_RUNNING)
		return false;
	if (whole->state == STATE_RUNNABLE && party_may_vary(t, whole))
		user = cpu_index_find(t->cpu_index, whole->cpu, tick);
	if (!user)
		return graph_edge(&t->graph, whole, tick, edge);
	*edge = (struct edge){ RELATION_COMPETES, WAKER_THREAD,
			       .who.tid = profile_thread(t->profile, user)->tid,
			       .thread = user };
	return true;
}

static void append_piece(GArray *pieces, const struct track_piece *piece)
{
	struct track_piece *last =
		pieces->len ? &g_array_index(pieces, struct track_piece,
					     pieces->len - 1) :
			      NULL;

	if (last && last->tick + last->count == piece->tick &&
	    last->activity == piece->activity && last->root == piece->root &&
	    last->party == piece->party && last->spell == piece->spell)
		last->count += piece->count;
	else
		g_array_append_val(pieces, *piece);
}

/* Adds @part, which has its ticks and its activities, as a piece for each party. */
static void add_part(struct tracks *t, GArray *pieces, const struct run *whole,
		     struct track_piece part)
{
	const struct page_activity *activity =
		activity_at(t->activities, part.activity);
	bool varies = party_may_vary(t, whole);
	u64 end = part.tick + part.count;
	struct edge edge;

	part.spell = spell_of(t, whole, activity);
	for (; part.tick < end; part.tick += part.count) {
		u64 step = t->stride -
			   axis_position(t->axis, part.tick) % t->stride;

		part.count = varies ? MIN(step, end - part.tick) :
				      end - part.tick;
		part.party = 0;
		if (find_edge(t, whole, part.tick, &edge))
			part.party = party_of(t->activities, activity->key.node,
					      &edge, part.tick);
		want_party(t, activity, part.party);
		if (part.party && activity->key.group && !run_waits(whole))
			arcs_add_queueing(t->activities->arcs,
					  party_at(t->activities, part.party)->arc,
					  part.count);
		append_piece(pieces, &part);
	}
}

static GArray *new_pieces(void)
{
	return g_array_new(false, false, sizeof(struct track_piece));
}

static void add_selected(struct tracks *t)
{
	struct critical_cursor at =
		critical_pieces(t->activities->waits->groups, NULL);

	while (critical_cursor_next(&at)) {
		struct track *track = &t->all[at.selected.run.thread];
		struct track_piece part = { .tick = at.run.tick,
					    .count = at.run.count };

		part.activity = activity_of_selected(t->activities, &at.selected);
		part.root = activity_of_root(t->activities, &at);
		track->pieces = track->pieces ?: new_pieces();
		track->selected = true;
		add_part(t, track->pieces, &at.selected.whole, part);
	}
}

/* Adds whatever @thread did from @tick to @end. */
static void add_others(struct tracks *t, GArray *pieces, u32 thread, u64 tick,
		       u64 end)
{
	u32 index = tick < end ? thread_run_index(t->profile, thread, tick) :
				 UINT32_MAX;
	struct run whole;

	while (thread_run(t->profile, thread, index++, &whole) &&
	       whole.tick < end) {
		struct track_piece part = { .tick = MAX(whole.tick, tick) };

		part.count = MIN(run_end(&whole), end) - part.tick;
		whole.name = thread_name_at(t->profile, thread, part.tick);
		part.activity = activity_of_other(t->activities, &whole);
		add_part(t, pieces, &whole, part);
	}
}

/* Fills the time around the selected pieces of a thread with its other runs. */
static void complete_track(struct tracks *t, u32 thread)
{
	g_autoptr(GArray) selected = t->all[thread].pieces ?: new_pieces();
	GArray *pieces = new_pieces();
	u64 tick = t->sel->first_tick;

	for (u32 i = 0; i < selected->len; i++) {
		const struct track_piece *piece =
			&g_array_index(selected, struct track_piece, i);

		add_others(t, pieces, thread, tick, piece->tick);
		g_array_append_val(pieces, *piece);
		tick = piece->tick + piece->count;
	}
	add_others(t, pieces, thread, tick, t->sel->end_tick);
	t->all[thread].pieces = pieces;
}

/* Whether it did more in the selected time than stay in one wait. */
static bool thread_ran(const struct tracks *t, u32 thread)
{
	const struct profile *p = t->profile;
	u32 first = thread_run_index(p, thread, t->sel->first_tick);
	struct run run;

	for (u32 i = first;
	     thread_run(p, thread, i, &run) && run.tick < t->sel->end_tick; i++) {
		if (!state_is_blocked(run.state) ||
		    (i > first && !run_resumes_wait(p, &run)))
			return true;
	}
	return false;
}

static json_t *thread_json(const struct tracks *t, u32 id)
{
	const struct thread *thread = profile_thread(t->profile, id);

	return json_pack("{sisisisbsbsi}", "id", id, "tid", thread->tid,
			 "process", thread->process, "selected",
			 t->all[id].selected, "ran", thread_ran(t, id),
			 "pieces", t->all[id].pieces->len);
}

static void put_process(const struct tracks *t, json_t *processes, u32 thread)
{
	const struct process_info *process = thread_process(t->profile, thread);
	g_autofree char *key =
		g_strdup_printf("%u",
				profile_thread(t->profile, thread)->process);

	if (!json_object_get(processes, key))
		json_object_set_new(processes, key,
				    json_pack("{sisssssb}", "tgid",
					      process->tgid, "name",
					      *process->name ?
						      process->name :
						      thread_label(t->profile, 0),
					      "cgroup", process->cgroup,
					      "kernel", process->kernel));
}

/* A piece's position is given as the distance from the end of the one before. */
static void put_pieces(const struct tracks *t, GString *table,
		       const GArray *pieces)
{
	u64 end = 0;

	for (u32 i = 0; i < pieces->len; i++) {
		const struct track_piece *piece =
			&g_array_index(pieces, struct track_piece, i);
		u64 position = MAX(axis_position(t->axis, piece->tick), end);

		page_row(table, position - end, piece->count, piece->activity,
			 piece->root, piece->party, piece->spell);
		end = position + piece->count;
	}
}

/* Frees the pieces. */
static void put_threads(const struct tracks *t, json_t *data)
{
	g_autoptr(GString) table = g_string_new(NULL);
	json_t *threads = json_array(), *processes = json_object();

	for (u32 id = 1; id < t->profile->threads->len; id++) {
		g_autoptr(GArray) pieces = t->all[id].pieces;

		if (!pieces || !pieces->len)
			continue;
		json_array_append_new(threads, thread_json(t, id));
		put_process(t, processes, id);
		put_pieces(t, table, pieces);
	}
	json_object_set_new(data, "threads", threads);
	json_object_set_new(data, "processes", processes);
	page_put_table(data, "pieces", table);
}

/* It counts the threads that are not selected too, as any may be wanted. */
static u64 choose_stride(const struct tracks *t)
{
	const struct selection *sel = t->sel;
	u64 varying = 0;
	struct run run;

	for (u32 id = 1; id < t->profile->threads->len; id++) {
		u32 index = thread_run_index(t->profile, id, sel->first_tick);

		while (thread_run(t->profile, id, index++, &run) &&
		       run.tick < sel->end_tick) {
			if (party_may_vary(t, &run))
				varying += MIN(run_end(&run), sel->end_tick) -
					   MAX(run.tick, sel->first_tick);
		}
	}
	return varying / MAX_LOOKUPS + 1;
}

void tracks_put(struct page_activities *activities, const GArray *axis,
		json_t *data)
{
	const struct selection *sel = activities->waits->groups->sel;
	const struct profile *p = sel->profile;
	g_autofree struct track *all = g_new0(struct track, p->threads->len);
	g_autoptr(GArray) wanted = g_array_new(false, false, sizeof(u32));
	g_autoptr(GString) spells = g_string_new(NULL);
	g_autoptr(GArray) cpu_index =
		p->session.scope == SCOPE_PROCESSES ? NULL : cpu_index_create(p);
	struct tracks t = {
		.activities = activities,
		.sel = sel,
		.profile = p,
		.axis = axis,
		.graph = graph_of(sel),
		.cpu_index = cpu_index,
		.all = all,
		.wanted = wanted,
		.spells = spells,
	};

	t.stride = choose_stride(&t);
	page_row(spells, 0, 0, 0, 0, 0);
	add_selected(&t);
	for (u32 i = 0; i < p->triggers->len; i++)
		want(&t,
		     g_array_index(p->triggers, struct trigger_record, i).thread);
	for (u32 i = 0; i < wanted->len; i++)
		complete_track(&t, g_array_index(wanted, u32, i));
	put_threads(&t, data);
	page_put_table(data, "spells", spells);
	json_object_set_new(data, "stride", json_integer((s64)t.stride));
}
