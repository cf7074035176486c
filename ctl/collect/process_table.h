/* SPDX-License-Identifier: GPL-2.0 */
/* The processes of the live threads: their names and their cgroups. */
#ifndef SAMPCTL_COLLECT_PROCESS_TABLE_H
#define SAMPCTL_COLLECT_PROCESS_TABLE_H

#include "netlink/event.h"
#include "recording/dictionary.h"

struct process_table;

struct process_table *process_table_create(struct dictionary *dict,
					   struct sink *sink);
void process_table_destroy(struct process_table *table);

/* Call it before the record of the thread that @event is of. */
void process_table_add_thread(struct process_table *table,
			      const struct event *event, u64 first_tick);
void process_table_remove_thread(struct process_table *table, u32 tgid);

/* A process goes by its first thread, of which @event gives the name and cgroup. */
void process_table_update(struct process_table *table, const struct event *event);

#endif
