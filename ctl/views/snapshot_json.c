// SPDX-License-Identifier: GPL-2.0
/* The output of sampctl snapshot --format json. */
#include "analysis/snapshot.h"
#include "output/cause_table.h"
#include "output/common_columns.h"
#include "output/frames.h"
#include "output/phrases.h"
#include "profile/arguments.h"
#include "profile/names.h"
#include "profile/timeline.h"
#include "views/snapshot.h"

/* Null unless the graph leads on. A wake-up is of a later moment than the snapshot. */
static json_t *edge_json(const struct snapshot *s, struct graph *graph,
			 const struct run *run)
{
	g_autofree char *who = NULL;
	struct edge edge;

	if (!graph_edge(graph, run, s->tick, &edge) ||
	    edge.relation == RELATION_WOKEN)
		return json_null();
	who = edge_text(s->profile, &edge, s->tick);
	return json_pack("{s:s, s:s, s:o}", "relation",
			 relation_names[edge.relation], "what", who, "tid",
			 edge.who.tid ? json_integer(edge.who.tid) : json_null());
}

static json_t *thread_json(const struct snapshot *s, struct graph *graph,
			   const struct run *run)
{
	const struct profile *p = s->profile;
	const struct process_info *process = thread_process(p, run->thread);
	s64 now = (s64)tick_time_ns(p, s->tick + 1);
	bool timed = state_is_blocked(run->state) && run->since_ns;
	g_autofree char *wait = run_waits(run) ? run_describe(p, run) : NULL;

	return json_pack("{s:I, s:I, s:s, s:s, s:s?, s:b, s:I, s:s?, s:o, s:o, s:o*}",
			 "tid", (json_int_t)profile_thread(p, run->thread)->tid,
			 "tgid", (json_int_t)process->tgid, "name",
			 thread_label(p, run->name), "process", process->name,
			 "cgroup", *process->cgroup ? process->cgroup : NULL,
			 "kernel", process->kernel, "cpu", (json_int_t)run->cpu,
			 "wait", wait, "age",
			 timed ? json_real(ns_seconds(MAX(now - run->since_ns, 0))) :
				 json_null(),
			 "waits_for", edge_json(s, graph, run), "user_stack",
			 profile_has_values(p) ? user_stack_json(p, run) : NULL);
}

static json_t *group_json(const struct snapshot *s, struct graph *graph,
			  const struct stack_group *group)
{
	const struct run *runs = (const struct run *)group->runs->data;
	json_t *threads = json_array();

	for (u32 i = 0; i < group->runs->len; i++)
		json_array_append_new(threads, thread_json(s, graph, &runs[i]));
	return json_pack("{s:s, s:s?, s:b, s:b, s:b, s:o, s:o, s:s, s:o}",
			 "state", state_names[runs->state], "reason",
			 run_waits(runs) ? run_kind(runs)->name : NULL, "idle",
			 group->urgency == URGENCY_IDLE, "deadlock",
			 group->urgency == URGENCY_DEADLOCKED, "outside",
			 group->key.outside, "kernel_stack",
			 stack_json(s->profile, runs->kernel_stack), "user_stack",
			 stack_json(s->profile, runs->user_stack), "quality",
			 quality_names[runs->quality], "threads", threads);
}

static json_t *tick_json(const struct profile *p, u64 tick)
{
	struct snapshot *s __destroy(snapshot) = snapshot_create(p, tick);
	struct graph graph = graph_of(s->sel);
	json_t *groups = json_array();
	json_t *snapshot = json_pack("{s:f, s:I, s:s}", "time",
				     ns_seconds((s64)tick_time_ns(p, tick)),
				     "threads", (json_int_t)s->nr_threads,
				     "verdict", verdict_names[s->verdict->kind]);

	verdict_add_json(snapshot, s->verdict);
	for (u32 i = 0; i < s->ranked->len; i++)
		json_array_append_new(groups, group_json(s, &graph,
							 s->ranked->pdata[i]));
	json_object_set_new(snapshot, "stacks", groups);
	return snapshot;
}

void snapshot_print_json(FILE *file, const struct profile *p)
{
	json_t *snapshots = json_array(), *notes = json_array();

	for (u64 tick = 0; tick < p->end_tick; tick++)
		json_array_append_new(snapshots, tick_json(p, tick));
	for (u32 i = 0; i < p->notes->len; i++) {
		u32 text = g_array_index(p->notes, struct note_record, i).text;

		json_array_append_new(notes,
				      json_string(profile_string(p, text)));
	}
	json_print(file, json_pack("{s:i, s:s, s:I, s:s, s:s, s:I, s:o, s:o}",
				   "version", REPORT_VERSION, "view",
				   "snapshot", "start_time",
				   (json_int_t)(p->session.start_realtime_ns /
						NSEC_PER_SEC),
				   "kernel_release", p->session.kernel_release,
				   "arch", p->session.arch, "cpus",
				   (json_int_t)p->session.nr_cpus, "snapshots",
				   snapshots, "notes", notes));
}
