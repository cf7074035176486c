// SPDX-License-Identifier: GPL-2.0
/* Finds the child that wait() or vfork() is waiting for, or that a thread watches. */
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "waits/finders/peers.h"
#include "waits/finders/proc.h"
#include "waits/finders/suspects.h"

#define MAX_THREADS_READ 4096

/* Which children a call will take. Ids are those of the waiter's namespace. */
struct wanted {
	const char *field; /* Of the child's status, or NULL for any child. */
	u32 id;
	u32 depth; /* Of that namespace below ours. */
};

/* Fields such as NSpid give an id for each namespace, from ours inwards. */
static u32 id_at(const char *status, const char *field, u32 depth)
{
	const char *text = proc_field(status, field);
	char *end;

	for (; text && g_ascii_isdigit(*text); text = end + (*end == '\t')) {
		u32 id = strtoul(text, &end, 10);

		if (!depth--)
			return id;
	}
	return 0;
}

static struct wanted wanted_by_id(u32 type, u32 id, const struct question *q)
{
	g_autofree char *status = proc_read("%u/status", q->tid);
	struct wanted wanted = { .id = id };

	while (id_at(status, "NSpid", wanted.depth + 1))
		wanted.depth++;
	if (type == P_PID) {
		wanted.field = "NSpid";
	} else if (type == P_PGID) {
		wanted.field = "NSpgid";
		if (!id)
			wanted = (struct wanted){ "NSpgid",
						  id_at(status, "NSpgid", 0), 0 };
	} else if (type == P_PIDFD) {
		g_autofree char *info = proc_read("%u/fdinfo/%u", q->tid, id);

		wanted = (struct wanted){ "NSpid", proc_number(info, "Pid", 10),
					  0 };
	}
	return wanted;
}

static struct wanted wanted_by(const struct question *q)
{
	s32 pid = (s32)q->args[0];

	if (!strcmp(q->syscall->name, "waitid"))
		return wanted_by_id(q->args[0], q->args[1], q);
	if (!g_str_has_prefix(q->syscall->name, "wait") || pid == -1)
		return (struct wanted){};
	return pid > 0 ? wanted_by_id(P_PID, pid, q) :
			 wanted_by_id(P_PGID, -(u32)pid, q);
}

static bool is_wanted(const struct wanted *wanted, u32 child)
{
	g_autofree char *status = proc_read("%u/status", child);

	if (proc_shows_ended(status))
		return false;
	return !wanted->field ||
	       id_at(status, wanted->field, wanted->depth) == wanted->id;
}

/* The newest first: a shell waits for "any", but means the one that it just ran. */
static void add_children(GArray *suspects, const struct wanted *wanted,
			 u32 tgid, u32 tid)
{
	g_autofree char *text = proc_read("%u/task/%u/children", tgid, tid);
	g_auto(GStrv) words = g_strsplit(text ? g_strstrip(text) : "", " ", 0);

	for (u32 i = g_strv_length(words); i--;) {
		u32 child = strtoul(words[i], NULL, 10);

		if (is_wanted(wanted, child))
			suspects_add(suspects, child);
	}
}

void find_child(struct search *search)
{
	const struct question *q = search->question;
	g_autoptr(GArray) suspects = suspects_create();
	struct wanted wanted = wanted_by(q);
	const char *call = q->syscall->name;

	add_children(suspects, &wanted, q->tgid, q->tid);
	if (strstr(call, "fork") || strstr(call, "clone")) {
		g_array_set_size(suspects, MIN(suspects->len, 1));
	} else {
		/* A thread may wait for the children of any other. */
		g_autoptr(GArray) tids = proc_list("%u/task", q->tgid);

		for (u32 i = 0; i < MIN(tids->len, MAX_THREADS_READ); i++) {
			if (g_array_index(tids, u32, i) != q->tid)
				add_children(suspects, &wanted, q->tgid,
					     g_array_index(tids, u32, i));
		}
	}
	suspects_report(search, suspects,
			&(struct finder_fact){ FACT_PEER, .follow = true });
}

void find_own_children(struct search *search)
{
	const struct question *q = search->question;
	g_autoptr(GArray) suspects = suspects_create();

	add_children(suspects, &(struct wanted){}, q->tgid, q->tid);
	suspects_rank(suspects);
	suspects_report(search, suspects,
			&(struct finder_fact){ FACT_PEER, .follow = true });
}
