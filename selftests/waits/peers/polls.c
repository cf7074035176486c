// SPDX-License-Identifier: GPL-2.0
/* Which descriptors of a poll, select or epoll set are reported, and as what. */
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <sys/timerfd.h>

#include "lib/harness.h"
#include "waits/peers/cast.h"
#include "waits/finders/proc.h"

#define MAX_FDS 64

enum call {
	POLL,
	SELECT,
	EPOLL,
	NESTED_EPOLL
};

static int epoll_set(const int *fds, u32 events)
{
	int set = must(epoll_create1(0));

	for (; *fds >= 0; fds++)
		must(epoll_ctl(set, EPOLL_CTL_ADD, *fds,
			       &(struct epoll_event){ .events = events }));
	return set;
}

static void await_events(enum call call, const int *fds, short events)
{
	struct pollfd items[MAX_FDS];
	struct epoll_event event;
	int count = 0, highest = 0;
	fd_set set;

	FD_ZERO(&set);
	for (; fds[count] >= 0; count++) {
		items[count] = (struct pollfd){ fds[count], events, 0 };
		FD_SET(fds[count], &set);
		highest = MAX(highest, fds[count]);
	}
	if (call == POLL)
		poll(items, count, -1);
	else if (call == SELECT)
		select(highest + 1, events & POLLIN ? &set : NULL,
		       events & POLLOUT ? &set : NULL, NULL, NULL);
	else if (call == EPOLL)
		epoll_wait(epoll_set(fds, events), &event, 1, -1);
	else
		epoll_wait(epoll_set(FDS(epoll_set(fds, events)), EPOLLIN),
			   &event, 1, -1);
}

static const char *polled(enum call call, const int *fds, short events)
{
	return answer(actor("waiter", fds, await_events(call, fds, events)),
		      FIND_POLLED);
}

static int client_of(const char *name)
{
	int listener = bound_socket("127.0.0.1", SOCK_STREAM);
	int fd = connected_socket(listener),
	    far = must(accept(listener, NULL, NULL));

	actor(name, FDS(listener, far));
	return fd;
}

static int asking(int fd)
{
	must(write(fd, "?", 1));
	return fd;
}

static int accepted_from(const char *name, int listener)
{
	int far = connected_socket(listener);

	actor(name, FDS(far));
	return must(accept(listener, NULL, NULL));
}

/* Returns the other end. */
static int pipe_held_by(const char *name, int end)
{
	int ends[2];

	must(pipe(ends));
	actor(name, FDS(ends[end]));
	return ends[!end];
}

/* clang-format off */
FIXTURE(set) {};
/* clang-format on */

FIXTURE_VARIANT(set)
{
	enum call call;
};

/* clang-format off */
FIXTURE_VARIANT_ADD(set, poll) { POLL };
FIXTURE_VARIANT_ADD(set, select) { SELECT };
FIXTURE_VARIANT_ADD(set, epoll) { EPOLL };
FIXTURE_VARIANT_ADD(set, nested) { NESTED_EPOLL };
/* clang-format on */

FIXTURE_SETUP(set)
{
}

FIXTURE_TEARDOWN(set)
{
}

TEST_F(set, the_descriptor_that_awaits_a_reply_comes_first)
{
	EXPECT_STREQ("client: a reply; slow; pipe: data; feeder; client: data; quiet; internal: data",
		     polled(variant->call,
			    FDS(eventfd(0, 0), client_of("quiet"),
				pipe_held_by("feeder", 1),
				asking(client_of("slow")),
				timerfd_create(CLOCK_MONOTONIC, 0)),
			    POLLIN));
}

TEST_F(set, one_that_is_open_but_not_in_the_set_is_not_blamed)
{
	const int *fds =
		FDS(asking(client_of("bystander")), asking(client_of("slow")));
	pid_t waiter = actor("waiter", fds,
			     await_events(variant->call, fds + 1, POLLIN));

	EXPECT_STREQ("client: a reply; slow", answer(waiter, FIND_POLLED));
}

TEST_F(set, beside_a_listener_nobody_is_followed)
{
	int listener = bound_socket("127.0.0.1", SOCK_STREAM);

	EXPECT_STREQ("listener: a connection; client: a reply; (upstream)",
		     polled(variant->call,
			    FDS(accepted_from("user", listener),
				client_of("quiet"), pipe_held_by("feeder", 1),
				asking(client_of("upstream")), listener,
				unix_listener(scratch_path("socket"), 8)),
			    POLLIN));
}

TEST_F(set, a_server_s_heartbeat_is_in_doubt_until_it_has_lain_for_a_while)
{
	int upstream = bound_socket("127.0.0.1", SOCK_STREAM);
	int fd = connected_socket(upstream),
	    far = must(accept(upstream, NULL, NULL));
	const int *fds = FDS(fd, bound_socket("127.0.0.1", SOCK_STREAM));
	pid_t waiter;

	actor("upstream", FDS(far));
	asking(far);
	read_byte(fd);
	waiter = actor("waiter", fds, await_events(variant->call, fds, POLLIN));
	usleep(100000);
	asking(fd);
	EXPECT_STREQ("listener: a connection; client: a reply; (upstream)",
		     answer(waiter, FIND_POLLED));
	read_byte(far);
	asking(fd);
	read_byte(far);
	EXPECT_STREQ("listener: a connection; client: a reply, if one is due; (upstream)",
		     answer(waiter, FIND_POLLED));
	usleep(2100000);
	EXPECT_STREQ("listener: a connection; client: a reply; (upstream)",
		     answer(waiter, FIND_POLLED));
}

TEST_F(set, a_worker_with_nothing_to_do)
{
	int listener = bound_socket("127.0.0.1", SOCK_STREAM), ends[2];
	int master = must(posix_openpt(O_RDWR | O_NOCTTY));
	const int *fds;
	pid_t waiter;

	must(pipe(ends));
	must(unlockpt(master));
	fds = FDS(ends[1], ends[0],
		  must(open(ptsname(master), O_RDWR | O_NOCTTY)),
		  accepted_from("user", listener));
	actor("sibling", FDS(ends[0], ends[1]));
	waiter = actor("waiter", fds,
		       await_events(variant->call, fds + 1, POLLIN));
	EXPECT_STREQ("accepted: data; (user); terminal: data; internal: data",
		     answer(waiter, FIND_POLLED));
}

TEST_F(set, a_full_pipe)
{
	int fd = pipe_held_by("reader", 0);

	fill(fd);
	EXPECT_STREQ("pipe: room in the pipe; reader",
		     polled(variant->call, FDS(fd), POLLOUT));
}

TEST(a_set_whose_connection_has_been_closed_is_not_taken_for_idle)
{
	const int *fds = FDS(eventfd(0, 0), asking(client_of("slow")));
	pid_t waiter = actor("waiter", fds, await_events(POLL, fds, POLLIN);
			     close(fds[1]));
	struct question question = question_about(waiter, FIND_POLLED);

	must(eventfd_write(fds[0], 1));
	await_blocked(waiter);
	EXPECT_STREQ("nothing", answer_to(&question));
}

static pid_t only_child(pid_t pid)
{
	g_autofree char *children = proc_read("%d/task/%d/children", pid, pid);

	return (pid_t)strtol(children, NULL, 10);
}

TEST(a_loop_does_not_wait_for_the_parent_whose_death_it_watches_for)
{
	int ends[2], wake = eventfd(0, 0);
	pid_t loop, reader;

	must(pipe(ends));
	loop = actor("master", FDS(ends[0], ends[1], wake),
		     actor("worker", FDS(ends[0], wake),
			   await_events(EPOLL, FDS(ends[0], wake), POLLIN)));
	EXPECT_STREQ("accepted: data; (master); internal: data",
		     answer(only_child(loop), FIND_POLLED));
	must(pipe(ends));
	reader = actor("master", FDS(ends[0], ends[1]),
		       actor("worker", FDS(ends[0]),
			     await_events(POLL, FDS(ends[0]), POLLIN)));
	EXPECT_STREQ("pipe: data; master",
		     answer(only_child(reader), FIND_POLLED));
}

/* As Go and nginx register every connection. */
static void await_edges(const int *fds)
{
	int set = epoll_set(fds, EPOLLIN | EPOLLOUT | EPOLLET);
	struct epoll_event event;

	while (epoll_wait(set, &event, 1, -1))
		;
}

TEST(edge_triggered_output_is_awaited_only_when_the_socket_is_full)
{
	const int *fds = FDS(client_of("server"));
	pid_t waiter = actor("waiter", fds, await_edges(fds));
	const char *full = "client: the peer's window; server";

	EXPECT_STREQ("client: data; server", answer(waiter, FIND_POLLED));
	for (int i = 0;
	     i < 100 && strcmp(full, answer(waiter, FIND_POLLED)) != 0; i++) {
		fill(fds[0]);
		usleep(50000);
		await_blocked(waiter);
	}
	EXPECT_STREQ(full, answer(waiter, FIND_POLLED));
}

TEST(a_poll_too_long_to_be_captured_is_not_taken_for_idle)
{
	int fds[21] = { [20] = -1 };

	for (int i = 0; i < 20; i++)
		fds[i] = must(eventfd(0, 0));
	EXPECT_TRUE(g_str_has_suffix(polled(POLL, fds, POLLIN), "; other: data"));
	EXPECT_NULL(strstr(polled(EPOLL, fds, POLLIN), "other"));
}

TEST(the_epoll_set_of_a_large_process_is_left_alone)
{
	const int *fds = FDS(asking(client_of("slow")),
			     bound_socket("127.0.0.1", SOCK_STREAM));
	struct rlimit limit;
	pid_t waiter;

	must(getrlimit(RLIMIT_NOFILE, &limit));
	limit.rlim_cur = 5000;
	if (setrlimit(RLIMIT_NOFILE, &limit))
		SKIP(return, "too few descriptors are allowed");
	waiter = actor("waiter", fds, must(dup2(0, 4500));
		       await_events(EPOLL, fds, POLLIN));
	EXPECT_STREQ("listener: a connection", answer(waiter, FIND_POLLED));
	waiter = actor("waiter", FDS(fds[0]), must(dup2(0, 4500));
		       await_events(EPOLL, FDS(fds[0]), POLLIN));
	EXPECT_STREQ("other: data", answer(waiter, FIND_POLLED));
}

TEST_HARNESS_MAIN
