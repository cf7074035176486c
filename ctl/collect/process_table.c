// SPDX-License-Identifier: GPL-2.0
/* Sends a process's record before that of its first thread, and again on a change. */
#include "collect/process_table.h"

#include "collect/cgroup_paths.h"

struct live_process {
	struct process_record record;
	u32 nr_threads;
};

struct process_table {
	struct dictionary *dict;
	struct sink *sink;
	struct cgroup_paths *cgroups;
	GHashTable *by_tgid;
};

struct process_table *process_table_create(struct dictionary *dict,
					   struct sink *sink)
{
	struct process_table *table = g_new0(struct process_table, 1);

	table->dict = dict;
	table->sink = sink;
	table->cgroups = cgroup_paths_create(dict);
	table->by_tgid = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	return table;
}

void process_table_destroy(struct process_table *table)
{
	g_hash_table_destroy(table->by_tgid);
	cgroup_paths_destroy(table->cgroups);
	g_free(table);
}

static struct live_process *find(const struct process_table *table, u32 tgid)
{
	return g_hash_table_lookup(table->by_tgid, GUINT_TO_POINTER(tgid));
}

static void describe(struct process_table *table, struct live_process *process,
		     const struct event *event)
{
	struct process_record *record = &process->record;
	u32 name = dictionary_string(table->dict, event->name);
	u32 cgroup = cgroup_paths_find(table->cgroups, event->cgroup) ?:
			     record->cgroup;

	if (process->nr_threads && name == record->name &&
	    cgroup == record->cgroup)
		return;
	record->name = name;
	record->cgroup = cgroup;
	sink_put(table->sink,
		 &(struct record){ RECORD_PROCESS, .process = *record });
}

void process_table_add_thread(struct process_table *table,
			      const struct event *event, u64 first_tick)
{
	struct live_process *process = find(table, event->tgid);

	if (!process) {
		process = g_new0(struct live_process, 1);
		process->record.tgid = event->tgid;
		process->record.first_tick = first_tick;
		if (event->flags & STACKSAMPLER_F_KERNEL)
			process->record.flags = PROCESS_KERNEL;
		g_hash_table_insert(table->by_tgid,
				    GUINT_TO_POINTER(event->tgid), process);
	}
	if (!process->nr_threads || event->tid == event->tgid)
		describe(table, process, event);
	process->nr_threads++;
}

void process_table_remove_thread(struct process_table *table, u32 tgid)
{
	struct live_process *process = find(table, tgid);

	if (process && !--process->nr_threads)
		g_hash_table_remove(table->by_tgid, GUINT_TO_POINTER(tgid));
}

void process_table_update(struct process_table *table, const struct event *event)
{
	struct live_process *process = find(table, event->tgid);

	if (process && event->tid == event->tgid)
		describe(table, process, event);
}
