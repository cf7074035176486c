// SPDX-License-Identifier: GPL-2.0
/* Groups histories by process, and keeps the list of the active ones. */
#include "flight/history_table.h"

void history_table_init(struct history_table *table, struct window *window)
{
	*table = (struct history_table){
		.by_number = g_hash_table_new(NULL, NULL),
		.processes = g_hash_table_new(NULL, NULL),
		.window = window,
	};
}

static struct held_process *find_process(const struct history_table *table,
					 u32 tgid)
{
	return g_hash_table_lookup(table->processes, GUINT_TO_POINTER(tgid));
}

static void activate(struct history_table *table, struct thread_history *history)
{
	if (!history->active)
		g_queue_push_tail_link(&table->active, &history->active_link);
	history->active = true;
}

static void deactivate(struct history_table *table, struct thread_history *history)
{
	if (history->active)
		g_queue_unlink(&table->active, &history->active_link);
	history->active = false;
}

static struct held_process *add_process(struct history_table *table, u32 tgid)
{
	struct held_process *process = g_new0(struct held_process, 1);

	g_hash_table_insert(table->processes, GUINT_TO_POINTER(tgid), process);
	return process;
}

void history_table_describe(struct history_table *table,
			    const struct process_record *record)
{
	struct held_process *process = find_process(table, record->tgid);

	if (!process || process->record.first_tick != record->first_tick)
		process = add_process(table, record->tgid);
	process->record = *record;
	process->changed = true;
}

void history_table_add(struct history_table *table,
		       const struct thread_record *thread)
{
	struct thread_history *history = history_create(thread);

	history->key = ++table->last_number;
	history->process = find_process(table, thread->tgid) ?:
				   add_process(table, thread->tgid);
	history->link.data = history;
	history->active_link.data = history;
	history->process_link.data = history;
	g_hash_table_insert(table->by_number, GUINT_TO_POINTER(history->key),
			    history);
	g_queue_push_tail_link(&table->all, &history->link);
	g_queue_push_tail_link(&history->process->threads,
			       &history->process_link);
}

static void remove_history(struct history_table *table,
			   struct thread_history *history)
{
	struct held_process *process = history->process;
	u32 tgid = history->thread.tgid;

	deactivate(table, history);
	g_queue_unlink(&table->all, &history->link);
	g_queue_unlink(&process->threads, &history->process_link);
	g_hash_table_remove(table->by_number, GUINT_TO_POINTER(history->key));
	history_destroy(history);
	if (process->threads.length)
		return;
	if (find_process(table, tgid) == process)
		g_hash_table_remove(table->processes, GUINT_TO_POINTER(tgid));
	g_free(process);
}

void history_table_deinit(struct history_table *table)
{
	while (table->all.head)
		remove_history(table, table->all.head->data);
	g_hash_table_unref(table->processes);
	g_hash_table_unref(table->by_number);
}

struct thread_history *history_table_touch(struct history_table *table, u32 number)
{
	struct thread_history *history =
		g_hash_table_lookup(table->by_number, GUINT_TO_POINTER(number));

	history->saved_asleep = false;
	activate(table, history);
	return history;
}

const struct thread_history *history_table_find(const struct history_table *table,
						u32 number)
{
	return g_hash_table_lookup(table->by_number, GUINT_TO_POINTER(number));
}

bool history_table_is_alive(const struct history_table *table, u32 tgid)
{
	const struct held_process *process = find_process(table, tgid);

	for (const GList *link = process ? process->threads.head : NULL; link;
	     link = link->next) {
		const struct thread_history *history = link->data;

		if (!history->exited && !(history->thread.flags & THREAD_OUTSIDE))
			return true;
	}
	return false;
}

static bool is_wanted(const struct history_table *table,
		      const struct held_process *process)
{
	return process->window == table->window->serial;
}

static void want(struct history_table *table, struct held_process *process)
{
	if (!process || is_wanted(table, process))
		return;
	process->window = table->window->serial;
	table->more_wanted = true;
	for (GList *link = process->threads.head; link; link = link->next)
		activate(table, link->data);
}

void history_table_want(struct history_table *table, u32 tgid)
{
	want(table, find_process(table, tgid));
}

static bool is_skipped(const struct history_table *table,
		       const struct thread_history *history)
{
	return table->skip_sleepers && history->saved_asleep &&
	       !is_wanted(table, history->process);
}

u32 history_table_saved_number(const struct history_table *table, u32 number,
			       u32 tgid)
{
	const struct thread_history *history = history_table_find(table, number);
	const struct held_process *process =
		history ? history->process : find_process(table, tgid);

	if (!process || !is_wanted(table, process))
		return 0;
	return history && history->number ? history->number :
					    process->saved_thread;
}

void history_table_open_window(struct history_table *table)
{
	table->window->serial++;
	for (GList *link = table->all.head; link; link = link->next) {
		if (!is_skipped(table, link->data))
			activate(table, link->data);
	}
}

void history_table_save(struct history_table *table)
{
	table->more_wanted = false;
	for (GList *link = table->active.head; link; link = link->next) {
		struct thread_history *history = link->data;

		if (is_skipped(table, history))
			continue;
		history_save(history, table->window);
		if (history_is_in(history, table->window))
			want(table, history->process);
	}
}

void history_table_close_window(struct history_table *table)
{
	for (GList *link = table->all.head; link; link = link->next) {
		struct thread_history *history = link->data;

		if (!is_skipped(table, history))
			history_close_window(history, table->window);
	}
}

static bool needs_work(const struct history_table *table,
		       struct thread_history *history, bool in_window)
{
	if (history->exited || history->watched || history->renames.length)
		return true;
	if (history->runs.length != 1 || !history_open_run(history))
		return history->runs.length;
	return in_window && !history->saved_open && !is_skipped(table, history);
}

u64 history_table_forget(struct history_table *table, u64 tick, bool in_window)
{
	u64 held = 0;

	for (GList *link = table->active.head, *next; link; link = next) {
		struct thread_history *history = link->data;

		next = link->next;
		if (!in_window)
			history_forget(history, tick);
		held += history->runs.length;
		if (history_is_spent(history)) {
			history_write_exit(history, table->window->out);
			remove_history(table, history);
		} else if (!needs_work(table, history, in_window)) {
			deactivate(table, history);
		}
	}
	return held;
}

void history_table_end_recording(struct history_table *table)
{
	for (GList *link = table->all.head; link; link = link->next) {
		struct thread_history *history = link->data;

		history_write_exit(history, table->window->out);
		history->process->saved_thread = 0;
	}
	table->window->nr_threads = 0;
	table->window->process.tgid = 0;
}
