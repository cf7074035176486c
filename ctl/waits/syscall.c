// SPDX-License-Identifier: GPL-2.0
/* A table of system calls by name, which serves every architecture. */
#include "waits/syscall.h"

#include <seccomp.h>
#include <stdlib.h>
#include <string.h>

#include "waits/functions.h"

#define MAX_SYSCALLS 1024

#if defined(__x86_64__)
#define COMPAT_ARCH SCMP_ARCH_X86
#else
#define COMPAT_ARCH SCMP_ARCH_ARM
#endif

/* The calls that are known to wait, by subject and number of arguments. */
static const struct syscall families[] = {
	{ "close fdatasync fsync syncfs", SUBJECT_DESCRIPTOR, 1 },
	{ "fchmod flock fstat fstatfs ftruncate", SUBJECT_DESCRIPTOR, 2 },
	{ "accept connect fchown fcntl fcntl64 getdents getdents64 ioctl lseek read readahead readv recvmsg sendmsg write writev",
	  SUBJECT_DESCRIPTOR, 3 },
	{ "accept4 fadvise64 fallocate pread64 pwrite64 sendfile sendmmsg sync_file_range tee vmsplice",
	  SUBJECT_DESCRIPTOR, 4 },
	{ "preadv pwritev recvmmsg", SUBJECT_DESCRIPTOR, 5 },
	{ "copy_file_range preadv2 pwritev2 recvfrom sendto splice",
	  SUBJECT_DESCRIPTOR, 6 },
	{ "chdir rmdir unlink", SUBJECT_PATH, 1 },
	{ "access chmod creat link lstat mkdir rename stat statfs truncate umount2",
	  SUBJECT_PATH, 2 },
	{ "chown execve faccessat fchmodat mkdirat open readlink unlinkat",
	  SUBJECT_PATH, 3 },
	{ "faccessat2 newfstatat openat openat2 readlinkat renameat",
	  SUBJECT_PATH, 4 },
	{ "fchownat linkat renameat2 statx", SUBJECT_PATH, 5 },
	{ "futex futex_time64", SUBJECT_FUTEX, 6 },
	{ "poll", SUBJECT_POLL, 3 },
	{ "ppoll ppoll_time64", SUBJECT_PPOLL, 5 },
	{ "_newselect select", SUBJECT_SELECT, 5 },
	{ "pselect6 pselect6_time64", SUBJECT_SELECT, 6 },
	{ "epoll_wait", SUBJECT_EVENTS, 4 },
	{ "io_getevents", SUBJECT_EVENTS, 5 },
	{ "epoll_pwait epoll_pwait2 io_pgetevents io_uring_enter",
	  SUBJECT_EVENTS, 6 },
	{ "nanosleep", SUBJECT_TIMER, 2 },
	{ "clock_nanosleep clock_nanosleep_time64", SUBJECT_TIMER, 4 },
	{ "pause", SUBJECT_SIGNAL, 0 },
	{ "rt_sigsuspend", SUBJECT_SIGNAL, 2 },
	{ "rt_sigtimedwait rt_sigtimedwait_time64", SUBJECT_SIGNAL, 4 },
	{ "waitpid", SUBJECT_PID, 3 },
	{ "wait4", SUBJECT_PID, 4 },
	{ "waitid", SUBJECT_TYPED_ID, 5 },
	{ "vfork", SUBJECT_NEW_CHILD, 0 },
	{ "restart_syscall sched_yield sync", SUBJECT_NONE, 0 },
};

static struct syscall *syscall_create(bool compat, u32 number)
{
	char *name = seccomp_syscall_resolve_num_arch(compat ? COMPAT_ARCH :
							       SCMP_ARCH_NATIVE,
						      (int)number);
	struct syscall *syscall = g_new0(struct syscall, 1);
	struct bare_name whole;

	syscall->name = name ?: g_strdup_printf("syscall_%u", number);
	syscall->nr_args = EVENT_ARGS;
	whole = (struct bare_name){ syscall->name, strlen(syscall->name) };
	for (size_t i = 0; i < G_N_ELEMENTS(families); i++) {
		if (bare_name_is_among(whole, families[i].name)) {
			syscall->subject = families[i].subject;
			syscall->nr_args = families[i].nr_args;
		}
	}
	return syscall;
}

const struct syscall *syscall_of(const struct event *event)
{
	static const struct syscall none = { "", SUBJECT_NONE, 0 };
	static struct syscall *known[2][MAX_SYSCALLS];
	bool compat = event->flags & STACKSAMPLER_F_COMPAT;
	struct syscall **slot;

	if (!event->in_syscall || event->syscall >= MAX_SYSCALLS)
		return &none;
	slot = &known[compat][event->syscall];
	if (g_once_init_enter(slot))
		g_once_init_leave(slot, syscall_create(compat, event->syscall));
	return *slot;
}
