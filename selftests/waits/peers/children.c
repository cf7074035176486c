// SPDX-License-Identifier: GPL-2.0
/* Which child or debugger a wait is for, beside relatives that it is not for. */
#include <sched.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "lib/harness.h"
#include "waits/peers/cast.h"
#include "waits/finders/proc.h"

/* A parent of "first", "second" and "third", which then makes the call. */
#define parent(...)                                                    \
	({                                                             \
		pid_t pid = actor("parent", NO_FDS,                    \
				  pid_t second G_GNUC_UNUSED = bear(); \
				  __VA_ARGS__);                        \
		await_wchan(pid, "do_wait|clone|vfork");               \
		pid;                                                   \
	})

static pid_t bear(void)
{
	pid_t second;

	actor("first", NO_FDS);
	second = actor("second", NO_FDS, setpgid(0, 0));
	actor("third", NO_FDS);
	return second;
}

TEST(by_its_id)
{
	siginfo_t info;

	EXPECT_STREQ("second",
		     answer(parent(waitpid(second, NULL, 0)), FIND_CHILD));
	EXPECT_STREQ("second",
		     answer(parent(waitid(P_PID, second, &info, WEXITED)),
			    FIND_CHILD));
	EXPECT_STREQ("second",
		     answer(parent(waitid(P_PIDFD,
					  syscall(SYS_pidfd_open, second, 0),
					  &info, WEXITED)),
			    FIND_CHILD));
}

TEST(by_its_group)
{
	EXPECT_STREQ("second",
		     answer(parent(waitpid(-second, NULL, 0)), FIND_CHILD));
	EXPECT_STREQ("third/2; first/2",
		     answer(parent(waitpid(0, NULL, 0)), FIND_CHILD));
}

TEST(any_child_means_the_newest_first)
{
	EXPECT_STREQ("third/3; second/3; first/3",
		     answer(parent(wait(NULL)), FIND_CHILD));
}

TEST(a_call_that_names_no_child_may_be_for_any_of_the_threads_own)
{
	pid_t pid = actor("parent", NO_FDS, bear());

	EXPECT_STREQ("third/3; second/3; first/3",
		     answer(pid, FIND_OWN_CHILDREN));
	EXPECT_STREQ("nothing",
		     answer(actor("single", NO_FDS), FIND_OWN_CHILDREN));
}

static int linger(void *unused G_GNUC_UNUSED)
{
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	prctl(PR_SET_NAME, "helper");
	return pause();
}

TEST(vfork_waits_for_the_child_that_it_made)
{
	static char stack[256 << 10];
	pid_t pid = parent(clone(linger, stack + sizeof(stack),
				 CLONE_VFORK | SIGCHLD, NULL));
	g_autofree char *children = proc_read("%d/task/%d/children", pid, pid);

	await_blocked((pid_t)strtol(strrchr(g_strchomp(children), ' '), NULL, 10));
	EXPECT_STREQ("helper", answer(pid, FIND_CHILD));
}

TEST(a_traced_process_waits_for_its_debugger_and_not_for_its_parent)
{
	pid_t traced = actor("traced", NO_FDS,
			     prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY));

	EXPECT_STREQ("nothing", answer(traced, FIND_TRACER));
	actor("debugger", NO_FDS,
	      must(ptrace(PTRACE_ATTACH, traced, NULL, NULL)));
	await_blocked(traced);
	EXPECT_STREQ("debugger", answer(traced, FIND_TRACER));
}

static pid_t child_named(const char *name)
{
	pid_t pid = actor_fork(name, NO_FDS);

	if (!pid)
		pause();
	return pid;
}

/* The id in the call is the container's, where the second child is number 3. */
TEST(in_a_pid_namespace)
{
	g_autofree char *children = NULL;
	pid_t outer, init;

	outer = actor("outer", NO_FDS, {
		if (unshare_as_root(CLONE_NEWPID) && !actor_fork("init", NO_FDS)) {
			child_named("first");
			init = child_named("second");
			child_named("third");
			waitpid(init, NULL, 0);
		}
	});
	children = proc_read("%d/task/%d/children", outer, outer);
	if (!*children)
		SKIP(return, "no PID namespaces");
	init = (pid_t)strtol(children, NULL, 10);
	await_wchan(init, "do_wait");
	g_free(children);
	children = proc_read("%d/task/%d/children", init, init);
	await_blocked((pid_t)strtol(strchr(children, ' '), NULL, 10));
	EXPECT_STREQ("second", answer(init, FIND_CHILD));
}

TEST_HARNESS_MAIN
