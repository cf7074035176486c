// SPDX-License-Identifier: GPL-2.0
/* Picks the most telling descriptors of a wait, and reports each with its peers. */
#include <fnmatch.h>
#include <linux/net.h>
#include <string.h>
#include <sys/stat.h>

#include "waits/finders/networks.h"
#include "waits/finders/peers.h"
#include "waits/finders/poll_set.h"
#include "waits/finders/proc.h"
#include "waits/finders/suspects.h"

#define MAX_EXAMINED 32
#define MAX_REPORTED 4

/* From the most telling to the least. The last three mean that it waits for work. */
enum rank {
	RANK_LISTENER,
	RANK_STALLED,
	RANK_PIPE,
	RANK_CLIENT,
	RANK_OTHER,
	RANK_ACCEPTED,
	RANK_TERMINAL,
	RANK_INTERNAL,
};

static enum rank rank_of(const struct channel *channel)
{
	static const enum rank ranks[] = {
		[DESCRIPTOR_OTHER] = RANK_OTHER,
		[DESCRIPTOR_LISTENER] = RANK_LISTENER,
		[DESCRIPTOR_ACCEPTED] = RANK_ACCEPTED,
		[DESCRIPTOR_CLIENT] = RANK_CLIENT,
		[DESCRIPTOR_PIPE] = RANK_PIPE,
		[DESCRIPTOR_INTERNAL] = RANK_INTERNAL,
		[DESCRIPTOR_TERMINAL] = RANK_TERMINAL,
	};

	return channel->stalled ? RANK_STALLED : ranks[channel->role];
}

static int compare_channels(const void *a, const void *b)
{
	return (int)rank_of(a) - (int)rank_of(b);
}

static void channel_clear(void *data)
{
	struct channel *channel = data;

	g_array_unref(channel->peers);
	g_free(channel->name);
	g_free(channel->link);
}

static GArray *channels_create(void)
{
	GArray *channels = g_array_new(FALSE, FALSE, sizeof(struct channel));

	g_array_set_clear_func(channels, channel_clear);
	return channels;
}

static bool matches(const char *patterns, const char *text)
{
	return !fnmatch(patterns, text, FNM_EXTMATCH);
}

static void examine_pidfd(struct search *search G_GNUC_UNUSED,
			  struct channel *channel)
{
	g_autofree char *info = open_file_info(&channel->file);
	s32 pid = (s32)proc_number(info, "Pid", 10);

	if (pid > 0)
		suspects_add(channel->peers, pid);
}

static void describe_other(struct channel *channel)
{
	const char *link = channel->link;

	channel->name = g_strdup(link);
	channel->stalled = channel->wants & WANTS_OUTPUT;
	channel->detail = channel->stalled ? AWAITS_OUTPUT_ROOM : AWAITS_DATA;
	if (matches("/dev/@(pts/*|tty*|ptmx|console|hvc*)", link)) {
		describe_terminal(channel);
	} else if (matches("anon_inode:*@(eventfd|timerfd|signalfd|inotify|fanotify)*",
			   link)) {
		channel->role = DESCRIPTOR_INTERNAL;
	} else if (matches("?(anon_inode:?)pidfd*", link)) {
		channel->detail = AWAITS_EXIT;
		channel->examine = examine_pidfd;
	}
}

/* stat() could hang. But no thread waits for a plain file, which is always ready. */
static bool may_be_fifo(const char *link)
{
	return *link == '/' && (!matches("/@(dev|proc|sys)/*", link) ||
				g_str_has_prefix(link, "/dev/shm/"));
}

/* Takes the channel's link. */
static void add_channel(struct search *search, GArray *channels,
			struct channel *channel)
{
	if (!channel->link)
		return;
	channel->peers = suspects_create();
	if (g_str_has_prefix(channel->link, SOCKET_LINK))
		describe_socket(channel, network_of(search, channel->file.tid));
	else if (g_str_has_prefix(channel->link, PIPE_LINK) ||
		 may_be_fifo(channel->link))
		describe_pipe(channel);
	else
		describe_other(channel);
	if (channel->stalled || channel->wants & WANTS_INPUT)
		g_array_append_vals(channels, channel, 1);
	else
		channel_clear(channel);
}

/*
 * A worker's loop keeps a line to the parent that set it up, for its orders or to
 * learn of its death. That is a connection which another process began.
 */
static bool is_line_to_parent(const struct channel *channel)
{
	g_autofree char *status = NULL;

	if (channel->role != DESCRIPTOR_PIPE || channel->stalled ||
	    channel->alone || channel->peers->len != 1)
		return false;
	status = proc_read("%u/status", channel->file.tid);
	return g_array_index(channel->peers, u32, 0) ==
	       proc_number(status, "PPid", 10);
}

static void examine(struct search *search, struct channel *channel, bool listens)
{
	channel->beside_listener = listens;
	/* Only a closer look tells whether a TCP client is stalled. */
	if (!channel->examine ||
	    (listens && !channel->stalled &&
	     !(channel->role == DESCRIPTOR_CLIENT && channel->socket->protocol)))
		return;
	channel->examine(search, channel);
	suspects_rank(channel->peers);
	if (is_line_to_parent(channel))
		channel->role = DESCRIPTOR_ACCEPTED;
}

static bool has_listener(const GArray *channels)
{
	return channels->len &&
	       rank_of((const struct channel *)channels->data) == RANK_LISTENER;
}

/* Sorts them. Returns false if some that may tell were too many to look at. */
static bool examine_all(struct search *search, GArray *channels)
{
	struct channel *all = (struct channel *)channels->data;
	bool complete = true, listens;

	g_array_sort(channels, compare_channels);
	listens = has_listener(channels);
	/* One listener says as much as many. */
	while (channels->len > 1 && rank_of(&all[1]) == RANK_LISTENER)
		g_array_remove_index(channels, 1);
	if (channels->len > MAX_EXAMINED) {
		complete = rank_of(&all[MAX_EXAMINED]) > RANK_OTHER;
		g_array_set_size(channels, MAX_EXAMINED);
	}
	for (u32 i = 0; i < channels->len; i++)
		examine(search, &all[i], listens);
	g_array_sort(channels, compare_channels);
	return complete;
}

static bool is_closed(const struct channel *channel)
{
	g_autofree char *link = open_file_link(&channel->file);

	return g_strcmp0(link, channel->link);
}

/* If the awaited descriptor has been closed, the rest of its set might look idle. */
static bool is_out_of_date(const GArray *channels)
{
	for (u32 i = 0; i < channels->len && !has_listener(channels); i++) {
		const struct channel *channel =
			&g_array_index(channels, struct channel, i);

		if (!channel->peers->len && is_closed(channel))
			return true;
	}
	return false;
}

static bool is_closed_to_outside(const GArray *channels)
{
	return !channels->len ||
	       rank_of((const struct channel *)channels->data) == RANK_INTERNAL;
}

static void report(struct search *search, const GArray *channels)
{
	bool listens = has_listener(channels);

	for (u32 i = 0; i < MIN(channels->len, MAX_REPORTED); i++) {
		const struct channel *channel =
			&g_array_index(channels, struct channel, i);

		/* Beside a listener the rest were not examined, so their roles are rough. */
		if (listens && i && !channel->stalled)
			break;
		search_add(search,
			   &(struct finder_fact){ FACT_DESCRIPTOR,
						  .name = channel->name,
						  .detail = channel->detail,
						  .value = channel->role });
		suspects_report(search, channel->peers,
				&(struct finder_fact){
					FACT_PEER, .name = channel->name,
					.follow = !listens &&
						  rank_of(channel) <=
							  RANK_OTHER });
	}
}

void find_polled(struct search *search)
{
	const struct question *q = search->question;
	g_autoptr(GArray) channels = channels_create();
	struct poll_set set;
	bool complete, closed = false;

	poll_set_init(&set, q);
	for (u32 i = 0; i < set.entries->len; i++) {
		const struct poll_entry *entry =
			&g_array_index(set.entries, struct poll_entry, i);
		struct channel channel = {
			.file = { q->tgid, q->tid, entry->fd },
			.wants = entry->wants,
			.polled = true,
			.alone = set.entries->len == 1,
		};

		channel.link = open_file_link(&channel.file);
		closed |= !channel.link;
		add_channel(search, channels, &channel);
	}
	if (set.guessed) {
		/* A large process that listens is a server. No more can be said. */
		g_array_sort(channels, compare_channels);
		g_array_set_size(channels, has_listener(channels));
	}
	complete = examine_all(search, channels) && !set.partial;
	poll_set_deinit(&set);
	if ((closed && !has_listener(channels)) || is_out_of_date(channels))
		return;
	report(search, channels);
	/* As make and sudo do, it may be waiting for a signal from a child. */
	if (complete && is_closed_to_outside(channels))
		find_own_children(search);
	if (!complete && !has_listener(channels))
		search_add(search,
			   &(struct finder_fact){ FACT_DESCRIPTOR,
						  .name = "more descriptors",
						  .detail = AWAITS_DATA,
						  .value = DESCRIPTOR_OTHER });
}

/* i386's socketcall() has its arguments in memory, the descriptor first. */
static void read_socketcall(const struct question *q, struct channel *channel)
{
	u32 call = q->args[0];

	if (q->nr_arg_bytes < sizeof(channel->file.fd))
		return;
	memcpy(&channel->file.fd, q->arg_bytes, sizeof(channel->file.fd));
	channel->link = open_file_link(&channel->file);
	if (call == SYS_CONNECT)
		channel->wants = WANTS_CONNECTION;
	if (call == SYS_SEND || call == SYS_SENDTO || call == SYS_SENDMSG ||
	    call == SYS_SENDMMSG)
		channel->wants = WANTS_OUTPUT;
}

/* The capture is of the file that was awaited; the descriptor may be another's by now. */
static char *captured_link(const struct event_file *file,
			   const struct open_file *open)
{
	g_autofree char *info = NULL;

	if (S_ISSOCK(file->mode))
		return g_strdup_printf(SOCKET_LINK "%" PRIu64 "]", file->inode);
	if (S_ISFIFO(file->mode) && !*file->name)
		return g_strdup_printf(PIPE_LINK "%" PRIu64 "]", file->inode);
	info = open_file_info(open);
	if (S_ISREG(file->mode) || S_ISBLK(file->mode) || S_ISDIR(file->mode) ||
	    proc_number(info, "ino", 10) != file->inode)
		return NULL;
	return open_file_link(open);
}

/* splice() and tee() may wait for either of two descriptors. */
static void read_splice(const struct question *q, struct channel *channel)
{
	g_autofree char *place = proc_wchan(q->tid);

	if (channel->link &&
	    !(place &&
	      matches("*@(writable|space|pipe_write|send|stream_wait_memory)*",
		      place)))
		return;
	g_free(channel->link);
	channel->file.fd = q->args[strcmp(q->syscall->name, "tee") ? 2 : 1];
	channel->link = open_file_link(&channel->file);
	channel->wants = WANTS_OUTPUT;
}

void find_peer(struct search *search)
{
	const struct question *q = search->question;
	const char *call = q->syscall->name;
	g_autoptr(GArray) channels = channels_create();
	struct channel channel = {
		.file = { q->tgid, q->tid, q->args[0] },
		.wants = matches("@(*write*|send*|vmsplice)", call) ?
				 WANTS_OUTPUT :
				 WANTS_INPUT,
		.alone = true,
	};

	if (!strcmp(call, "socketcall"))
		read_socketcall(q, &channel);
	else if (q->file.inode)
		channel.link = captured_link(&q->file, &channel.file);
	if (!strcmp(call, "connect"))
		channel.wants = WANTS_CONNECTION;
	if (matches("@(splice|tee)", call))
		read_splice(q, &channel);
	add_channel(search, channels, &channel);
	examine_all(search, channels);
	if (!is_out_of_date(channels))
		report(search, channels);
}
