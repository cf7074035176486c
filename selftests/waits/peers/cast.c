// SPDX-License-Identifier: GPL-2.0
/* Sets scenes with real processes, and asks the finders as the finder thread would. */
#include "waits/peers/cast.h"

#include <fcntl.h>
#include <net/if.h>
#include <netdb.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/un.h>

#include "lib/scratch.h"
#include "waits/finders/proc.h"
#include "waits/rivals/answers.h"

#define MAX_FD 1024

static char first_name[256];

static bool is_among(int fd, const int *fds)
{
	while (*fds >= 0 && *fds != fd)
		fds++;
	return *fds >= 0;
}

pid_t actor_fork(const char *name, const int *fds)
{
	pid_t pid = must(fork());

	if (pid)
		return pid;
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
	prctl(PR_SET_NAME, name);
	for (int fd = STDERR_FILENO + 1; fd < MAX_FD; fd++) {
		if (!is_among(fd, fds))
			close(fd);
	}
	return 0;
}

static u64 switches_of(pid_t pid)
{
	g_autofree char *status = proc_read("%d/status", pid);

	return proc_number(status, "voluntary_ctxt_switches", 10);
}

/* A process that is setting itself up may sleep too, but not for long. */
void await_blocked(pid_t pid)
{
	for (int still = 0; still < 5;) {
		u64 before = switches_of(pid);
		char state;

		usleep(2000);
		state = live_state(pid);
		still = state != 'R' && switches_of(pid) == before ? still + 1 :
								     0;
	}
}

void stop(pid_t pid)
{
	must(kill(pid, SIGSTOP));
	await_state(pid, 'T');
}

static bool write_text(const char *path, const char *text)
{
	int fd = open(path, O_WRONLY);
	bool done = fd >= 0 && write(fd, text, strlen(text)) > 0;

	if (fd >= 0)
		close(fd);
	return done;
}

bool unshare_as_root(int flags)
{
	g_autofree char *uids = g_strdup_printf("0 %d 1", getuid());
	g_autofree char *gids = g_strdup_printf("0 %d 1", getgid());

	return !unshare(flags) || (!unshare(flags | CLONE_NEWUSER) &&
				   write_text("/proc/self/setgroups", "deny") &&
				   write_text("/proc/self/uid_map", uids) &&
				   write_text("/proc/self/gid_map", gids));
}

bool enter_new_network(void)
{
	struct ifreq request = { .ifr_name = "lo", .ifr_flags = IFF_UP };
	int fd;

	if (!unshare_as_root(CLONE_NEWNET))
		return false;
	fd = must(socket(AF_INET, SOCK_DGRAM, 0));
	must(ioctl(fd, SIOCSIFFLAGS, &request));
	close(fd);
	return true;
}

int bound_socket(const char *host, int type)
{
	g_auto(GStrv) parts = g_strsplit(host, " ", 2);
	struct addrinfo *info;
	int fd;

	g_assert(!getaddrinfo(parts[0], parts[1] ?: "0",
			      &(struct addrinfo){ .ai_flags = AI_NUMERICHOST |
							      AI_NUMERICSERV },
			      &info));
	fd = must(socket(info->ai_family, type, 0));
	must(setsockopt(fd, SOL_SOCKET, SO_REUSEPORT, &(int){ 1 }, sizeof(int)));
	must(bind(fd, info->ai_addr, info->ai_addrlen));
	freeaddrinfo(info);
	if (type == SOCK_STREAM)
		must(listen(fd, 8));
	return fd;
}

int unix_listener(const char *path, int backlog)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	int fd = must(socket(AF_UNIX, SOCK_STREAM, 0));

	g_strlcpy(address.sun_path, path, sizeof(address.sun_path));
	must(bind(fd, (struct sockaddr *)&address, sizeof(address)));
	must(listen(fd, backlog));
	return fd;
}

int connect_socket(int fd, int server)
{
	struct sockaddr_storage address;
	socklen_t size = sizeof(address);

	must(getsockname(server, (struct sockaddr *)&address, &size));
	must(connect(fd, (struct sockaddr *)&address, size));
	return fd;
}

int connected_socket(int server)
{
	socklen_t size = sizeof(int);
	int family, type;

	must(getsockopt(server, SOL_SOCKET, SO_DOMAIN, &family, &size));
	must(getsockopt(server, SOL_SOCKET, SO_TYPE, &type, &size));
	return connect_socket(must(socket(family, type, 0)), server);
}

int port_of(int fd)
{
	struct sockaddr_in6 address = {};
	socklen_t size = sizeof(address);

	must(getsockname(fd, (struct sockaddr *)&address, &size));
	return ntohs(address.sin6_port);
}

int open_books(void)
{
	return must(open(scratch_path("books"), O_RDWR | O_CREAT, 0600));
}

void fill(int fd)
{
	static const char block[4096];
	int flags = must(fcntl(fd, F_GETFL));

	must(fcntl(fd, F_SETFL, flags | O_NONBLOCK));
	while (write(fd, block, sizeof(block)) > 0)
		;
	must(fcntl(fd, F_SETFL, flags));
}

static void read_argument(struct question *q)
{
	g_autofree char *path = g_strdup_printf("/proc/%u/mem", q->tid);
	bool first = q->args[0] >= 65536 && (int)q->args[0] != AT_FDCWD;
	int fd = must(open(path, O_RDONLY));
	ssize_t size = pread(fd, q->arg_bytes, sizeof(q->arg_bytes),
			     (off_t)q->args[!first]);

	q->nr_arg_bytes = MAX(size, 0);
	close(fd);
}

struct question question_about(pid_t pid, u32 finders)
{
	g_autofree char *status = proc_read("%d/status", pid);
	struct question q = { finders, pid,
			      .tgid = proc_number(status, "Tgid", 10) };

	read_call(&q);
	read_argument(&q);
	return q;
}

static void append_fact(GString *text, const struct finder_fact *fact)
{
	static const char *const roles[] = { "other",	"listener", "accepted",
					     "client",	"pipe",	    "internal",
					     "terminal" };
	g_autofree char *comm =
		proc_read("%u/task/%u/comm", fact->tgid, fact->tid);

	g_string_append(text, text->len ? "; " : "");
	if (fact->kind == FACT_DESCRIPTOR) {
		g_string_append_printf(text, "%s: %s", roles[fact->value],
				       fact->detail);
	} else if (fact->kind == FACT_PEER || fact->kind == FACT_HOLDER) {
		g_assert_cmpstr(fact->comm, ==, g_strchomp(comm));
		g_string_append_printf(text, fact->follow ? "%s" : "(%s)", comm);
		if (fact->detail)
			g_string_append_printf(text, " is %s", fact->detail);
		if (fact->value != 1)
			g_string_append_printf(text, "/%" PRIu64, fact->value);
	} else {
		g_string_append(text, fact->kind == FACT_NOTHING ? "nothing" :
								   fact->scope);
	}
}

const char *answer_to(const struct question *question)
{
	static char result[1024];
	struct inquiry *inquiry __destroy(inquiry) = inquiry_create(question);
	g_autoptr(GString) text = g_string_new(NULL);
	const char *descriptor = NULL;

	run_inquiry(inquiry);
	for (u32 i = 0; i < inquiry->facts->len; i++) {
		const struct finder_fact *fact = inquiry->facts->pdata[i];

		if (fact->kind == FACT_DESCRIPTOR)
			descriptor = fact->name;
		g_assert_cmpstr(fact->name, ==, descriptor);
		if (!i)
			g_strlcpy(first_name, fact->name ?: "",
				  sizeof(first_name));
		append_fact(text, fact);
	}
	g_strlcpy(result, text->str, sizeof(result));
	return result;
}

const char *answer(pid_t pid, u32 finders)
{
	struct question question = question_about(pid, finders);

	return answer_to(&question);
}

const char *answered_name(void)
{
	return first_name;
}
