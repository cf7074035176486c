// SPDX-License-Identifier: GPL-2.0
/*
 * native_snapshot OPTION... < PIDS
 *
 * Runs "sampctl snapshot" without the module, and prints its time on standard
 * error. The tasks are the sleeping threads of these processes, whose captures are
 * made beforehand from /proc. That takes root, and x86-64.
 *
 * It defines the functions that talk to the module, so that the linker leaves the
 * real ones out.
 */
#include <err.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>

#include "cmd/command.h"
#include "maps/sideband.h"
#include "netlink/session.h"
#include "netlink/symbol.h"
#include "symbols/kernel/kallsyms.h"
#include "util/clock.h"
#include "util/proc_file.h"

#define STACK_SIZE 4096
/* The finders pass over waits that have only just begun. */
#define WAIT_NS (5 * NSEC_PER_SEC)
/* A made-up kernel address is the GQuark of its function, and an offset. */
#define OFFSET_BITS 16
#define SP 7
#define PC 16

struct transport {
	GByteArray *replies;
	int fd;
};

static GArray *captures;
static u64 text_start;
static struct session_status session;

static size_t copy(const struct event *event, void *to, u64 from, size_t size)
{
	ssize_t got = process_vm_readv(event->tid, &(struct iovec){ to, size },
				       1, &(struct iovec){ (void *)from, size },
				       1, 0);

	return MAX(got, 0);
}

/* "[<0>] FUNCTION+OFFSET/SIZE" */
static void capture_kernel_stack(struct event *event)
{
	g_autofree char *text = proc_read("%u/stack", event->tid);
	char *rest = text;

	while (strsep(&rest, " ") && rest) {
		u64 quark = g_quark_from_string(strsep(&rest, "+"));

		event->frames[event->nr_frames++] = text_start +
						    (quark << OFFSET_BITS) +
						    strtoull(rest, NULL, 16);
	}
}

static void capture_file(struct event *event)
{
	g_autofree char *path = NULL;
	struct stat st;
	int fd = event->args[0];

	if (event->syscall == SYS_poll) {
		event->nr_arg_bytes = copy(event, event->arg_bytes,
					   event->args[0], sizeof(struct pollfd));
		memcpy(&fd, event->arg_bytes, sizeof(fd));
	} else if (event->syscall != SYS_read &&
		   event->syscall != SYS_epoll_wait) {
		return;
	}
	path = g_strdup_printf("/proc/%u/fd/%d", event->tid, fd);
	if (stat(path, &st))
		return;
	event->file = (struct event_file){ .mode = st.st_mode,
					   .device = st.st_dev,
					   .inode = st.st_ino };
	if (S_ISSOCK(st.st_mode))
		event->file.local.ss_family = AF_UNIX;
}

static void capture(u32 tgid, u32 tid)
{
	g_autofree char *name = proc_read("%u/comm", tid);
	g_autofree char *call = proc_read("%u/syscall", tid);
	struct event event = {
		.cmd = STACKSAMPLER_CMD_SAMPLES,
		.captured = true,
		.in_syscall = true,
		.flags = STACKSAMPLER_F_OPEN | STACKSAMPLER_F_OLD,
		.thread = captures->len + 1,
		.tid = tid,
		.tgid = tgid,
		.ns_tid = tid,
		.runs = { { STACKSAMPLER_STATE_SLEEPING, 1 } },
		.nr_runs = 1,
		.since_ns = now_ns() - WAIT_NS,
		.nr_regs = PC + 1,
	};
	u8 stack[STACK_SIZE];
	char *at = call;

	if (!name || !call || !g_ascii_isdigit(*call))
		errx(EXIT_FAILURE, "thread %u is not in a system call", tid);
	g_strlcpy(event.name, g_strchomp(name), sizeof(event.name));
	event.syscall = strtoul(at, &at, 10);
	for (int i = 0; i < EVENT_ARGS; i++)
		event.args[i] = strtoull(at, &at, 16);
	event.regs[SP] = strtoull(at, &at, 16);
	event.regs[PC] = strtoull(at, &at, 16);
	event.stack_size = copy(&event, stack, event.regs[SP], sizeof(stack));
	event.stack_received = event.stack_size;
	event.stack = g_memdup2(stack, event.stack_size);
	capture_kernel_stack(&event);
	capture_file(&event);
	g_array_append_val(captures, event);
}

struct transport *transport_create(GError **err G_GNUC_UNUSED)
{
	struct transport *transport = g_new(struct transport, 1);

	*transport = (struct transport){ g_byte_array_new(), eventfd(0, 0) };
	return transport;
}

void transport_destroy(struct transport *transport)
{
	g_byte_array_unref(transport->replies);
	close(transport->fd);
	g_free(transport);
}

GByteArray *transport_replies(const struct transport *transport)
{
	return transport->replies;
}

GByteArray *transport_swap_replies(struct transport *transport, GByteArray *spare)
{
	GByteArray *replies = transport->replies;

	transport->replies = spare;
	return replies;
}

int transport_fd(const struct transport *transport)
{
	return transport->fd;
}

#pragma GCC diagnostic ignored "-Wunused-parameter"

bool session_start(struct transport *transport,
		   const struct session_request *request,
		   struct session_status *status, GError **err)
{
	session = (struct session_status){ .id = 1,
					   .all = true,
					   .hz = request->hz,
					   .stack_size = STACK_SIZE,
					   .start_ns = now_ns() };
	*status = session;
	return true;
}

bool session_drain(struct transport *transport, GPtrArray *events,
		   struct session_status *status, GError **err)
{
	session.state = STACKSAMPLER_SESSION_ENDED;
	session.ticks = session.reported = 1;
	session.time_ns = now_ns();
	*status = session;
	for (u32 i = 0; i < captures->len; i++) {
		struct event *event =
			g_memdup2(&g_array_index(captures, struct event, i),
				  sizeof(*event));

		event->time_ns = session.time_ns;
		event->stack_offset = transport->replies->len;
		g_byte_array_append(transport->replies, event->stack,
				    event->stack_size);
		g_ptr_array_add(events, event);
	}
	event_locate_stacks(events, 0, transport->replies->data);
	return true;
}

GArray *session_list(struct transport *transport, GError **err)
{
	return g_array_new(FALSE, FALSE, sizeof(session));
}

bool session_control(struct transport *transport, u8 cmd, u32 id, GError **err)
{
	return true;
}

bool session_shed(struct transport *transport, bool behind, u32 stride,
		  GError **err)
{
	return true;
}

bool session_watch(struct transport *transport,
		   const struct word_address *words, size_t count, GError **err)
{
	return true;
}

bool session_follow(struct transport *transport, const u32 *tids, size_t count,
		    GError **err)
{
	return true;
}

bool symbol_lookup(struct transport *transport, u64 addr,
		   struct symbol_reply *symbol, GError **err)
{
	addr -= text_start;
	*symbol = (struct symbol_reply){
		.name = g_quark_to_string(addr >> OFFSET_BITS),
		.offset = addr % (1 << OFFSET_BITS),
	};
	return true;
}

/* The processes sleep, so they map nothing. */
struct sideband *sideband_create(struct tracker *tracker, bool forks,
				 bool brief, GError **err)
{
	return NULL;
}

void sideband_destroy(struct sideband *sideband)
{
}

void sideband_catch_up(struct sideband *sideband, u64 time_ns)
{
}

int main(int argc, char **argv)
{
	struct kallsyms *kallsyms = kallsyms_create("/proc/kallsyms", NULL);
	u64 start_ns, start_cpu_ns;
	char line[32];
	int status;

	if (!kallsyms)
		errx(EXIT_FAILURE, "/proc/kallsyms hides its addresses: be root");
	text_start = kallsyms_text_start(kallsyms);
	captures = g_array_new(FALSE, FALSE, sizeof(struct event));
	while (fgets(line, sizeof(line), stdin)) {
		u32 tgid = strtoul(line, NULL, 10);
		g_autoptr(GArray) tids = proc_list("%u/task", tgid);

		for (u32 i = 0; i < tids->len; i++)
			capture(tgid, g_array_index(tids, u32, i));
	}

	start_ns = now_ns();
	start_cpu_ns = clock_ns(CLOCK_PROCESS_CPUTIME_ID);
	status = snapshot_command.run(argc, argv);
	fprintf(stderr, "%u tasks: %.3f s, %.3f s on the CPU\n", captures->len,
		(now_ns() - start_ns) / 1e9,
		(clock_ns(CLOCK_PROCESS_CPUTIME_ID) - start_cpu_ns) / 1e9);
	return status;
}
