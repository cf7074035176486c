// SPDX-License-Identifier: GPL-2.0
/* Reads the phase of a commit off the stack of the thread that carries it out. */
#include "waits/finders/journal.h"

#include <stdlib.h>
#include <string.h>

#include "waits/exec_lock.h"
#include "waits/finders/disks.h"
#include "waits/finders/proc.h"
#include "waits/finders/sysfs.h"

#define JBD2_COMMIT "jbd2_journal_commit_transaction"

/* The first row whose two functions are on the stack. */
static const struct {
	const char *outer;
	const char *inner;
	const char *phase;
} phases[] = {
	{ "__jbd2_log_wait_for_space", "", "full, and being checkpointed" },
	{ JBD2_COMMIT, "jbd2_journal_wait_updates",
	  "waiting for changes in progress" },
	{ JBD2_COMMIT, "inode_data_buffers", "writing file data" },
	{ JBD2_COMMIT, "filemap_fdatawait", "writing file data" },
	{ JBD2_COMMIT, "blkdev_issue_flush", "flushing the disk's cache" },
	/* Its waits for buffers leave no frame. */
	{ JBD2_COMMIT, "", "writing the log" },
	{ "xlog_grant_head_wait", "", "full, and waiting for metadata writeback" },
	{ "xlog_cil_force_seq", "", "copying changes into the log" },
	{ "xlog_wait_on_iclog", "", "writing the log" },
};

struct journal {
	char *name;
	u32 waiter;
	u32 committer; /* The jbd2 thread. 0 for XFS, or if our PID namespace lacks it. */
	u32 sightings[G_N_ELEMENTS(phases)]; /* In the first row that has the phase. */
};

const char *journal_phase(const char *stack)
{
	for (size_t i = 0; stack && i < G_N_ELEMENTS(phases); i++) {
		if (strstr(stack, phases[i].outer) &&
		    strstr(stack, phases[i].inner))
			return phases[i].phase;
	}
	return NULL;
}

struct journal *journal_create(const struct mount *mount, dev_t disk, u32 tid)
{
	g_autofree char *name = disk_name(disk);
	g_autofree char *task = NULL;
	struct journal *journal;

	if (!name)
		return NULL;
	task = sysfs_read("/sys/fs/ext4/%s/journal_task", name);
	if (task ? !g_ascii_isdigit(*task) : strcmp(mount->type, "xfs") != 0)
		return NULL;
	journal = g_new0(struct journal, 1);
	journal->waiter = tid;
	journal->committer = task ? strtoul(task, NULL, 10) : 0;
	journal->name = process_name(journal->committer) ?:
				g_strdup(task ? "jbd2" : "XFS log");
	return journal;
}

void journal_destroy(struct journal *journal)
{
	g_free(journal->name);
	g_free(journal);
}

static const char *phase_of_thread(u32 tid)
{
	g_autofree char *stack =
		process_is_in_exec(tid) ? NULL : proc_read("%u/stack", tid);

	return journal_phase(stack);
}

void journal_look(struct journal *journal)
{
	const char *phase = phase_of_thread(journal->waiter) ?:
				    phase_of_thread(journal->committer);

	for (size_t i = 0; phase && i < G_N_ELEMENTS(phases); i++) {
		if (!strcmp(phases[i].phase, phase)) {
			journal->sightings[i]++;
			return;
		}
	}
}

void search_add_journal(struct search *search, const struct journal *journal)
{
	size_t most = 0;

	for (size_t i = 1; i < G_N_ELEMENTS(phases); i++) {
		if (journal->sightings[i] > journal->sightings[most])
			most = i;
	}
	search_add(search, &(struct finder_fact){
				   .kind = FACT_OBJECT,
				   .name = journal->name,
				   .detail = journal->sightings[most] ?
						     phases[most].phase :
						     NULL,
			   });
}
