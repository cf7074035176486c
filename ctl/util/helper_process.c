// SPDX-License-Identifier: GPL-2.0
/*
 * Once a FUSE server has read a request, not even SIGKILL ends the wait for its reply,
 * and a process lasts as long as its last thread. So a helper process makes the call.
 * As after vfork(), it borrows the memory of a thread that sleeps meanwhile, and that
 * sleep can be killed.
 */
#include "util/helper_process.h"

#include <glob.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "util/clock.h"

#define HELPER_STACK_SIZE (128 << 10)
#define MOUNTS_CHECK_NS NSEC_PER_SEC

struct helper {
	void (*fn)(void *data);
	void *data;
	pid_t parent;
};

static atomic_uint nr_helpers;

/* Each FUSE mount of any namespace has an entry there, as network mounts do too. */
bool fuse_may_be_mounted(void)
{
	static _Atomic u64 checked_ns;
	static atomic_bool found;
	glob_t entries;

	if (checked_ns && now_ns() - checked_ns < MOUNTS_CHECK_NS)
		return found;
	found = !glob("/sys/class/bdi/{0:*,*-fuseblk}",
		      GLOB_BRACE | GLOB_NOSORT, NULL, &entries);
	globfree(&entries);
	checked_ns = now_ns();
	return found;
}

/* A helper that is left behind keeps our descriptors, and a pipe's reader would wait. */
__attribute__((destructor)) static void close_output(void)
{
	if (!nr_helpers)
		return;
	fflush(NULL);
	close(STDOUT_FILENO);
	close(STDERR_FILENO);
}

static int helper_main(void *data)
{
	const struct helper *helper = data;

	prctl(PR_SET_PDEATHSIG, SIGKILL);
	if (getppid() == helper->parent)
		helper->fn(helper->data);
	return 0;
}

bool run_in_helper_process(void (*fn)(void *data), void *data)
{
	struct helper helper = { fn, data, getpid() };
	_Alignas(16) char stack[HELPER_STACK_SIZE];
	pid_t pid;

	nr_helpers++;
	/* It sends no signal when it exits, and the module knows a helper by that. */
	pid = clone(helper_main, stack + sizeof(stack),
		    CLONE_VM | CLONE_VFORK | CLONE_FILES | CLONE_FS, &helper);
	nr_helpers--;
	if (pid > 0)
		waitpid(pid, NULL, __WALL);
	return pid > 0;
}
