/* SPDX-License-Identifier: GPL-2.0 */
/* Processes that a test sets up, and what the finders say of one that is blocked. */
#ifndef SELFTESTS_WAITS_PEERS_CAST_H
#define SELFTESTS_WAITS_PEERS_CAST_H

#include <errno.h>
#include <sys/socket.h>
#include <unistd.h>

#include "lib/thread_state.h"
#include "waits/finders/table.h"

/* The value of a call that has to succeed. */
#define must(call)                                                   \
	({                                                           \
		typeof(call) result = (call);                        \
		if (result < 0)                                      \
			g_error("%s: %s", #call, g_strerror(errno)); \
		result;                                              \
	})

#define FDS(...) ((const int[]){ __VA_ARGS__, -1 })
#define NO_FDS ((const int[]){ -1 })

/*
 * Forks a process called @name that keeps only the descriptors @fds, runs the
 * statements and then sleeps. It returns when that process has blocked. The
 * finders take the test itself for sampctl, so what the test has open is not seen.
 */
#define actor(name, fds, ...)                         \
	({                                            \
		pid_t forked = actor_fork(name, fds); \
		if (!forked) {                        \
			__VA_ARGS__;                  \
			for (;;)                      \
				pause();              \
		}                                     \
		await_blocked(forked);                \
		forked;                               \
	})

pid_t actor_fork(const char *name, const int *fds);
void await_blocked(pid_t pid);

/* Each blocks in the call that it is named for. */
static inline void read_byte(int fd)
{
	/* The peer may be the first to die when the test ends. */
	if (read(fd, &(char){ 0 }, 1) < 0 && errno != ECONNRESET)
		g_error("read: %s", g_strerror(errno));
}

static inline void write_for_ever(int fd)
{
	static const char block[4096];

	for (;;)
		must(write(fd, block, sizeof(block)));
}

void stop(pid_t pid);

/* unshare(), through a user namespace if need be. False if that is forbidden. */
bool unshare_as_root(int flags);

/* In a network namespace of its own, with its loopback up. */
bool enter_new_network(void);

/* @host is "ADDRESS", for a free port, or "ADDRESS PORT". A stream listens. */
int bound_socket(const char *host, int type);
int unix_listener(const char *path, int backlog);
int connect_socket(int fd, int server);
int connected_socket(int server);
int port_of(int fd);

/* The scratch file that tests lock. */
int open_books(void);

/* Writes until the next write would block. */
void fill(int fd);

/* The question that sampctl would ask, from /proc/PID/syscall and from stat(). */
struct question question_about(pid_t pid, u32 finders);

/*
 * The facts as text, which lasts until the next call: "client: a reply; server"
 * is a descriptor and its peer. A peer that is not to be followed is in brackets,
 * and one of several has their number: "worker/2".
 */
const char *answer(pid_t pid, u32 finders);

const char *answer_to(const struct question *question);

/* The name in the first fact of the latest answer. */
const char *answered_name(void);

#endif
