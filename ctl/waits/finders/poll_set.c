// SPDX-License-Identifier: GPL-2.0
/* Reads the set from the captured bytes of an argument, or from epoll's fdinfo. */
#include "waits/finders/poll_set.h"

#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>

#include "waits/finders/proc.h"

/* Listing an epoll set holds its mutex, for about a millisecond at this size. */
#define MAX_EPOLL_SIZE 4096
#define MAX_NESTING 3

#define INPUT_EVENTS (POLLIN | POLLRDNORM | POLLPRI)
#define OUTPUT_EVENTS (POLLOUT | POLLWRNORM)

static void add(struct poll_set *set, u32 fd, u32 wants)
{
	struct poll_entry entry = { fd, wants };

	if (wants)
		g_array_append_val(set->entries, entry);
}

/* With EPOLLET, a descriptor stays registered for output while it has room. */
static u32 wants_of(u32 events)
{
	u32 output = events & EPOLLET ? WANTS_OUTPUT_MAYBE : WANTS_OUTPUT;

	return (events & INPUT_EVENTS ? WANTS_INPUT : 0) |
	       (events & OUTPUT_EVENTS ? output : 0);
}

static void read_poll(struct poll_set *set, const struct question *q)
{
	u32 count = MIN((u32)q->args[1], q->nr_arg_bytes / sizeof(struct pollfd));

	for (u32 i = 0; i < count; i++) {
		struct pollfd item;

		memcpy(&item, q->arg_bytes + i * sizeof(item), sizeof(item));
		if (item.fd >= 0)
			add(set, item.fd, wants_of((u16)item.events));
	}
	set->partial = count < (u32)q->args[1];
}

/*
 * Only the set to be read is captured. But the count ends at the highest
 * descriptor of any set, so if that is not to be read, it is to be written.
 */
static void read_select(struct poll_set *set, const struct question *q)
{
	u32 count = q->args[0],
	    seen = q->args[1] ? MIN(count, q->nr_arg_bytes * 8) : 0;
	bool highest_is_read = false;

	for (u32 fd = 0; fd < seen; fd++) {
		highest_is_read = q->arg_bytes[fd / 8] >> fd % 8 & 1;
		if (highest_is_read)
			add(set, fd, WANTS_INPUT);
	}
	set->partial = q->args[1] && seen < count;
	if (!q->args[2] || !count || set->partial)
		return;
	if (highest_is_read)
		g_array_index(set->entries, struct poll_entry,
			      set->entries->len - 1)
			.wants |= WANTS_OUTPUT_MAYBE;
	else
		add(set, count - 1,
		    q->args[3] && set->entries->len ? WANTS_OUTPUT_MAYBE :
						      WANTS_OUTPUT);
}

static void guess_epoll(struct poll_set *set, u32 tid)
{
	g_autoptr(GArray) fds = proc_list("%u/fd", tid);

	for (u32 i = 0; i < MIN(fds->len, MAX_EPOLL_SIZE); i++)
		add(set, g_array_index(fds, u32, i), WANTS_INPUT);
	set->partial = set->guessed = true;
}

/* Each line is "tfd: FD events: MASK data: ...". */
static void read_epoll(struct poll_set *set, u32 tid, u32 fd)
{
	g_autofree char *info = proc_read("%u/fdinfo/%u", tid, fd);
	const char *field = info;

	while ((field = proc_field(field, "tfd"))) {
		char *end;
		u32 target = strtoul(field, &end, 10);

		if (g_str_has_prefix(end, " events:"))
			add(set, target,
			    wants_of(strtoul(end + strlen(" events:"), NULL, 16)));
	}
}

static bool is_epoll(u32 tid, u32 fd)
{
	g_autofree char *link = proc_read_link(tid, "fd/%u", fd);

	return !g_strcmp0(link, "anon_inode:[eventpoll]");
}

static bool has_too_many_descriptors(u32 tid)
{
	g_autofree char *status = proc_read("%u/status", tid);

	return proc_number(status, "FDSize", 10) > MAX_EPOLL_SIZE;
}

/* Puts the members of each epoll set in its place. Returns whether there was any. */
static bool open_epoll_sets(struct poll_set *set, u32 tid)
{
	g_autoptr(GArray) outer = g_steal_pointer(&set->entries);
	bool any = false;

	set->entries = g_array_new(FALSE, FALSE, sizeof(struct poll_entry));
	for (u32 i = 0; i < outer->len && !set->guessed; i++) {
		struct poll_entry *entry =
			&g_array_index(outer, struct poll_entry, i);

		if (!is_epoll(tid, entry->fd)) {
			add(set, entry->fd, entry->wants);
		} else if (has_too_many_descriptors(tid)) {
			guess_epoll(set, tid);
		} else if (set->entries->len < MAX_EPOLL_SIZE) {
			read_epoll(set, tid, entry->fd);
			any = true;
		} else {
			set->partial = true;
		}
	}
	return any && !set->guessed;
}

void poll_set_init(struct poll_set *set, const struct question *q)
{
	const char *call = q->syscall->name;

	*set = (struct poll_set){
		.entries = g_array_new(FALSE, FALSE, sizeof(struct poll_entry))
	};
	if (g_str_has_prefix(call, "epoll")) {
		if (is_epoll(q->tid, q->args[0]))
			add(set, q->args[0], WANTS_INPUT);
	} else if (strstr(call, "select")) {
		/* The select() of i386 has its arguments in memory. */
		if (!q->compat || strcmp(call, "select") != 0)
			read_select(set, q);
	} else if (strstr(call, "poll") || !strcmp(call, "restart_syscall")) {
		/* Only poll() is resumed that way, and its registers are as they were. */
		read_poll(set, q);
	}
	for (int depth = 0; depth < MAX_NESTING && open_epoll_sets(set, q->tid);
	     depth++)
		;
}

void poll_set_deinit(struct poll_set *set)
{
	g_array_unref(set->entries);
}
