// SPDX-License-Identifier: GPL-2.0
/*
 * Finds who holds a file's lock or lease. /proc/locks gives the process that took
 * it. But all save POSIX locks belong to an open file, which may have passed to
 * others since, and only the fdinfo of its descriptors shows where it is now.
 */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/sysmacros.h>

#include "waits/finders/open_files.h"
#include "waits/finders/peers.h"
#include "waits/finders/proc.h"
#include "waits/finders/suspects.h"

#define MAX_BLOCKERS 16

enum lock_class {
	LOCK_FLOCK,
	LOCK_POSIX,
	LOCK_OFD,
	LOCK_LEASE
};

struct file_lock {
	enum lock_class class;
	bool waiting;
	bool exclusive;
	s32 pid; /* -1 for an OFD lock, and 0 for one that we cannot see. */
	u64 device;
	u64 inode;
	u64 start;
	u64 end;
};

static enum lock_class class_named(const char *name)
{
	if (!strcmp(name, "FLOCK"))
		return LOCK_FLOCK;
	if (!strcmp(name, "OFDLCK"))
		return LOCK_OFD;
	return !strcmp(name, "LEASE") || !strcmp(name, "DELEG") ? LOCK_LEASE :
								  LOCK_POSIX;
}

/* "08:01:1234". One that waits to break a lease has "<none>:0". */
static void parse_file(const char *text, struct file_lock *lock)
{
	g_auto(GStrv) parts = g_strsplit(text, ":", 3);

	if (g_strv_length(parts) < 3)
		return;
	lock->device = makedev(strtoul(parts[0], NULL, 16),
			       strtoul(parts[1], NULL, 16));
	lock->inode = strtoull(parts[2], NULL, 10);
}

/* "1: -> POSIX  ADVISORY  WRITE 412 08:01:1234 0 EOF", which this cuts up. */
static bool parse_lock(char *line, struct file_lock *lock)
{
	enum {
		CLASS,
		KIND,
		TYPE,
		PID,
		WHERE,
		START,
		END,
		NR_WORDS
	};
	char *words[NR_WORDS], *rest;
	int count = 0;

	*lock = (struct file_lock){};
	strtok_r(line, " ", &rest);
	while (count < NR_WORDS && (words[count] = strtok_r(NULL, " ", &rest))) {
		if (strcmp(words[count], "->") != 0)
			count++;
		else
			lock->waiting = true;
	}
	if (count < NR_WORDS)
		return false;
	lock->class = class_named(words[CLASS]);
	lock->exclusive = !strcmp(words[TYPE], "WRITE");
	lock->pid = (s32)strtol(words[PID], NULL, 10);
	parse_file(words[WHERE], lock);
	lock->start = strtoull(words[START], NULL, 10);
	lock->end = g_ascii_isdigit(*words[END]) ?
			    strtoull(words[END], NULL, 10) :
			    UINT64_MAX;
	return true;
}

/* Those on the lines of @text that begin with @prefix. */
static GArray *parse_locks(char *text, const char *prefix)
{
	GArray *locks = g_array_new(FALSE, FALSE, sizeof(struct file_lock));
	struct file_lock lock, before = {};
	char *line;

	while ((line = strsep(&text, "\n"))) {
		if (!g_str_has_prefix(line, prefix) ||
		    !parse_lock(line + strlen(prefix), &lock))
			continue;
		/* The waiters follow the lock that they wait for. */
		if (lock.waiting && !lock.inode) {
			lock.device = before.device;
			lock.inode = before.inode;
		}
		g_array_append_val(locks, lock);
		before = lock;
	}
	return locks;
}

static void *read_locks(void)
{
	g_autofree char *text = proc_read("locks");

	return parse_locks(text, "");
}

static const struct reading_type all_locks = { read_locks,
					       (GDestroyNotify)g_array_unref };

static bool same_file(const struct file_lock *a, const struct file_lock *b)
{
	return a->device == b->device && a->inode == b->inode;
}

static bool is_record_lock(const struct file_lock *lock)
{
	return lock->class == LOCK_POSIX || lock->class == LOCK_OFD;
}

static bool blocks(const struct file_lock *held, const struct file_lock *wanted)
{
	if (held->waiting || !same_file(held, wanted))
		return false;
	if (!is_record_lock(held) || !is_record_lock(wanted))
		return held->class == wanted->class &&
		       (held->exclusive || wanted->exclusive ||
			held->class == LOCK_LEASE);
	if (held->class == LOCK_POSIX && wanted->class == LOCK_POSIX &&
	    held->pid == wanted->pid)
		return false;
	return (held->exclusive || wanted->exclusive) &&
	       held->start <= wanted->end && wanted->start <= held->end;
}

/* Whether the descriptor has a lock that @test accepts, given @lock. */
static bool has_lock(const struct open_file *file, const struct file_lock *lock,
		     bool (*test)(const struct file_lock *,
				  const struct file_lock *))
{
	g_autofree char *info = open_file_info(file);
	g_autoptr(GArray) locks = parse_locks(info, "lock:\t");

	for (u32 i = 0; i < locks->len; i++) {
		if (test(&g_array_index(locks, struct file_lock, i), lock))
			return true;
	}
	return false;
}

static bool same_lock(const struct file_lock *a, const struct file_lock *b)
{
	return same_file(a, b) && a->class == b->class && a->pid == b->pid;
}

static bool is_with_its_taker(const struct file_lock *held)
{
	g_autoptr(GArray) files = NULL;

	if (held->pid <= 0 || held->class == LOCK_POSIX)
		return held->pid > 0;
	files = open_files_of(held->pid, held->pid);
	for (u32 i = 0; i < files->len; i++) {
		if (has_lock(&g_array_index(files, struct open_file, i), held,
			     same_lock))
			return true;
	}
	return false;
}

/* Returns whether any of @files has a lock that is in the way. */
static bool add_keepers(GArray *suspects, const GArray *files,
			const struct question *q, const struct file_lock *wanted)
{
	bool any = false;

	for (u32 i = 0; i < files->len; i++) {
		const struct open_file *file =
			&g_array_index(files, struct open_file, i);

		/* What the waiter has through that very descriptor is not in its way. */
		if (file->tgid == q->tgid && file->fd == (u32)q->args[0] &&
		    wanted->class != LOCK_LEASE)
			continue;
		if (has_lock(file, wanted, blocks)) {
			suspects_add(suspects, file->tgid);
			any = true;
		}
	}
	return any;
}

static void search_descriptors(struct search *search, GArray *suspects,
			       const struct file_lock *wanted)
{
	const struct question *q = search->question;
	g_autofree char *link = wanted->class == LOCK_LEASE ?
					NULL :
					open_file_link(&(struct open_file){
						q->tgid, q->tid, q->args[0] });
	g_autoptr(GArray) namesakes = link ? open_files_named(search, link) :
					     NULL;

	if (!namesakes || !add_keepers(suspects, namesakes, q, wanted)) {
		g_autoptr(GArray) all = open_files_with_paths(search);

		add_keepers(suspects, all, q, wanted);
	}
	suspects_rank(suspects);
}

static void add_holders(struct search *search, GArray *suspects,
			const struct file_lock *wanted)
{
	const GArray *locks = search_reading(search, &all_locks);
	bool moved = false;
	u32 count = 0;

	for (u32 i = 0; i < locks->len && count < MAX_BLOCKERS; i++) {
		const struct file_lock *held =
			&g_array_index(locks, struct file_lock, i);

		if (!blocks(held, wanted))
			continue;
		count++;
		if (is_with_its_taker(held))
			suspects_add(suspects, held->pid);
		else
			moved = true;
	}
	/* In a PID namespace, the table hides a lock whose taker has died. */
	if (moved || !count)
		search_descriptors(search, suspects, wanted);
}

static bool is_request_of(const struct file_lock *lock, const struct question *q)
{
	bool record = g_str_has_prefix(q->syscall->name, "fcntl");

	if (!lock->waiting)
		return false;
	if (lock->class == LOCK_LEASE)
		return !record && lock->pid == (s32)q->tgid;
	if (!record || lock->device != q->file.device ||
	    lock->inode != q->file.inode)
		return false;
	if ((u32)q->args[1] == F_OFD_SETLKW)
		return lock->class == LOCK_OFD;
	return lock->pid == (s32)q->tgid;
}

/* Once the wait is over, the lock's holder is a process that was never waited for. */
static bool still_waits(const struct question *q, const GArray *locks)
{
	g_autofree char *place = proc_wchan(q->tid);

	for (u32 i = 0; i < locks->len; i++) {
		const struct file_lock *lock =
			&g_array_index(locks, struct file_lock, i);

		if (lock->class == LOCK_FLOCK && lock->pid == (s32)q->tgid &&
		    lock->device == q->file.device &&
		    lock->inode == q->file.inode && lock->waiting)
			return true;
	}
	return place && strstr(place, "lock_inode");
}

/* A process can wait for itself, but nothing says which of its threads is at fault. */
static void drop_own_threads(GArray *suspects, const struct question *q)
{
	for (u32 i = 0; i < suspects->len; i++) {
		if (g_array_index(suspects, u32, i) == q->tgid &&
		    (suspects->len > 1 || process_nr_threads(q->tid) > 1))
			g_array_remove_index(suspects, i);
	}
}

void find_file_lock(struct search *search)
{
	const struct question *q = search->question;
	const GArray *locks = search_reading(search, &all_locks);
	g_autoptr(GArray) suspects = suspects_create();
	u32 count = 0;

	/* flock()'s arguments give the request, which /proc/locks may hide. */
	if (!strcmp(q->syscall->name, "flock") && still_waits(q, locks)) {
		add_holders(search, suspects,
			    &(struct file_lock){ LOCK_FLOCK,
						 .exclusive = q->args[1] & LOCK_EX,
						 .device = q->file.device,
						 .inode = q->file.inode });
		count = MAX_BLOCKERS;
	}
	for (u32 i = 0; i < locks->len && count < MAX_BLOCKERS; i++) {
		const struct file_lock *lock =
			&g_array_index(locks, struct file_lock, i);

		if (is_request_of(lock, q)) {
			add_holders(search, suspects, lock);
			count++;
		}
	}
	drop_own_threads(suspects, q);
	suspects_report(search, suspects,
			&(struct finder_fact){ FACT_HOLDER, .follow = true });
}
