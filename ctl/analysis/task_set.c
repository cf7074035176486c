// SPDX-License-Identifier: GPL-2.0
/* Keeps the threads of a set in order, and counts their processes. */
#include "analysis/task_set.h"

void task_set_add(struct task_set *set, u32 thread, u64 samples)
{
	if (!set->threads)
		set->threads = g_array_new(FALSE, FALSE, sizeof(u32));
	if (!set->threads->len ||
	    g_array_index(set->threads, u32, set->threads->len - 1) != thread)
		g_array_append_val(set->threads, thread);
	set->samples += samples;
}

void task_set_finish(struct task_set *set, const struct profile *p)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);

	if (!set->threads)
		set->threads = g_array_new(FALSE, FALSE, sizeof(u32));
	for (u32 i = 0; i < set->threads->len; i++) {
		u32 thread = g_array_index(set->threads, u32, i);
		const struct process_info *process = thread_process(p, thread);

		if (process->kernel)
			set->nr_kernel++;
		else
			set->nr_processes +=
				g_hash_table_add(seen, (void *)process);
	}
}

void task_set_remove(struct task_set *set, const struct task_set *part)
{
	u32 *threads = (u32 *)set->threads->data;
	u32 kept = 0, next = 0;

	for (u32 i = 0; i < set->threads->len; i++) {
		if (next < part->threads->len &&
		    threads[i] == g_array_index(part->threads, u32, next))
			next++;
		else
			threads[kept++] = threads[i];
	}
	if (!kept)
		return;
	g_array_set_size(set->threads, kept);
	set->samples -= part->samples;
}
