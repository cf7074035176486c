// SPDX-License-Identifier: GPL-2.0
/* Waits for the kernel's own locks, and who holds them. */
#include "lib/harness.h"
#include "lib/sampled.h"

/* With PREEMPT_RT, down_write() ends in a jump to the second. */
#define DOWN_WRITE "down_write|rwbase_write_lock"

FIXTURE(frozen)
{
	const char *disk;
	pid_t writers;
};

/* overlayfs locks its inode before it meets the freeze of the layer below. */
FIXTURE_SETUP(frozen)
{
	self->disk = scratch_path("disk");
	mount_ext4(self->disk);
	output_of("cd %s && mkdir lower upper work ../merged &&\n"
		  "mount -t overlay -o lowerdir=lower,upperdir=upper,workdir=work none ../merged",
		  self->disk);
}

FIXTURE_TEARDOWN(frozen)
{
	output_of("fsfreeze --unfreeze %s", self->disk);
	finish(self->writers, SIGKILL);
	output_of("umount --lazy %s %s", scratch_path("merged"), self->disk);
}

/* A pattern for the frames of /proc/TID/stack in order, with any in between. */
static const char *proc_stack_pattern(pid_t tid)
{
	return output_of("tac /proc/%d/stack | sed 's/.*] \\(\\w*\\).*+.*/\\1.*/' | tr -d '\\n'",
			 tid);
}

/* The writers block @before the session starts, or after. */
static const char *sample_writers(FIXTURE_DATA(frozen) * self,
				  const char *arguments, bool before)
{
	pid_t sampctl;

	self->writers = spawn_workload("waits/workloads/writers %s %s",
				       scratch_path("merged/log"), arguments);
	output_of("fsfreeze --freeze %s", self->disk);
	if (before) {
		kill(self->writers, SIGUSR1);
		sleep(1);
	}
	sampctl = sample_begin("-p %d", self->writers);
	kill(self->writers, SIGUSR1);
	sleep(3);
	return sample_end(sampctl, SIGINT);
}

static void expect_queue(struct __test_metadata *_metadata, pid_t writers,
			 const char *summary, const char *kind,
			 const char *lock_frame)
{
	json_t *wait, *chain;

	EXPECT_MATCH("^Stuck for .* s: 3 .*logger", summary);
	EXPECT_MATCH("held by .*rotate", summary);
	EXPECT_MATCH("frozen", summary);

	wait = top_row("waits --thread logger");
	EXPECT_STREQ("uninterruptible", text_at(wait, "state"));
	EXPECT_STREQ(kind, text_at(wait, "kind"));
	EXPECT_MATCH("\\blog\\b", text_at(wait, "resource"));
	EXPECT_STREQ("rotate", text_at(wait, "holder"));
	EXPECT_WITHIN(0.9, 1, number_at(wait, "holder_share"));
	EXPECT_MATCH(";append;", stack_at(wait, "user_stack"));
	/* All that /proc shows, and the lock's own frames, which it may hide. */
	EXPECT_MATCH(proc_stack_pattern(tid_named(writers, "logger")),
		     stack_at(wait, "kernel_stack"));
	EXPECT_MATCH(lock_frame, stack_at(wait, "kernel_stack"));

	chain = top_row("chains");
	EXPECT_MATCH("rotate", text_at(chain, "root"));
	EXPECT_STREQ("held", text_at(chain, "relation"));
	EXPECT_MATCH("percpu_rwsem_wait", stack_at(chain, "kernel_stack"));
}

TEST_F(frozen, rwsem_from_before_the_start)
{
	const char *summary = sample_writers(self, "own", true);

	expect_queue(_metadata, self->writers, summary, "rwsem", DOWN_WRITE);
}

TEST_F(frozen, rwsem)
{
	const char *summary = sample_writers(self, "own", false);

	expect_queue(_metadata, self->writers, summary, "rwsem", DOWN_WRITE);
}

TEST_F(frozen, rwsem_held_by_another_process)
{
	const char *summary = sample_writers(self, "own outside", false);

	expect_queue(_metadata, self->writers, summary, "rwsem", DOWN_WRITE);
}

TEST_F(frozen, mutex)
{
	const char *summary = sample_writers(self, "shared", false);

	expect_queue(_metadata, self->writers, summary, "kernel_mutex",
		     "mutex_(slow)?lock");
}

TEST(mmap_lock)
{
	pid_t pid = spawn_workload("waits/workloads/mappers");
	json_t *wait;

	sample("-p %d -F 500 -d 0.5", pid);
	finish(pid, SIGKILL);
	wait = top_row(
		"waits --thread mapper --state uninterruptible,sleeping --exclude sleep_for");
	EXPECT_STREQ("rwsem", text_at(wait, "kind"));
	EXPECT_MATCH("mmap_lock", text_at(wait, "resource"));
	EXPECT_STREQ("protector", text_at(wait, "holder"));
}

TEST_HARNESS_MAIN
