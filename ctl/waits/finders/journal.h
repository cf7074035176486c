/* SPDX-License-Identifier: GPL-2.0 */
/* Names a file system's journal, and follows the phase of its commit. */
#ifndef SAMPCTL_WAITS_FINDERS_JOURNAL_H
#define SAMPCTL_WAITS_FINDERS_JOURNAL_H

#include "waits/finders/mount_table.h"
#include "waits/finders/search.h"

struct journal;

/* NULL unless @mount is ext3, ext4 or XFS. @tid is the thread that waits. */
struct journal *journal_create(const struct mount *mount, dev_t disk, u32 tid);
void journal_destroy(struct journal *journal);

void journal_look(struct journal *journal);

/* Adds it, with the phase that most looks found it in. */
void search_add_journal(struct search *search, const struct journal *journal);

/* The phase that the text of a /proc/PID/stack shows, or NULL. */
const char *journal_phase(const char *stack);

#endif
