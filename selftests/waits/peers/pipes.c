// SPDX-License-Identifier: GPL-2.0
/* The other end of pipes and FIFOs, beside processes that have other ends. */
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "lib/harness.h"
#include "waits/peers/cast.h"

FIXTURE(pipes)
{
	int in, out;
};

FIXTURE_SETUP(pipes)
{
	int ends[2], other[2];

	must(pipe(ends));
	must(pipe(other));
	self->in = ends[0];
	self->out = ends[1];
	stop(actor("bystander", FDS(other[0], other[1])));
}

FIXTURE_TEARDOWN(pipes)
{
}

TEST_F(pipes, a_reader_waits_for_the_writer_and_not_for_other_readers)
{
	pid_t reader = actor("reader", FDS(self->in), read_byte(self->in));
	g_autofree char *name = NULL;
	struct stat st;

	actor("second", FDS(self->in));
	actor("writer", FDS(self->out));
	EXPECT_STREQ("pipe: data; writer", answer(reader, FIND_PEER));
	must(fstat(self->in, &st));
	name = g_strdup_printf("pipe:[%lu]", st.st_ino);
	EXPECT_STREQ(name, answered_name());
}

TEST_F(pipes, a_writer_waits_for_the_reader)
{
	pid_t writer = actor("writer", FDS(self->out), write_for_ever(self->out));

	actor("second", FDS(self->out));
	actor("reader", FDS(self->in));
	EXPECT_STREQ("pipe: room in the pipe; reader", answer(writer, FIND_PEER));
}

TEST_F(pipes, the_stopped_come_first_and_a_waiting_shell_is_left_out)
{
	pid_t reader = actor("reader", FDS(self->in), read_byte(self->in));

	await_wchan(actor("shell", FDS(self->out), actor("job", FDS(self->out));
			  wait(NULL)),
		    "do_wait");
	EXPECT_STREQ("pipe: data; job", answer(reader, FIND_PEER));
	stop(actor("paused", FDS(self->out)));
	EXPECT_STREQ("pipe: data; paused is stopped/2; job/2",
		     answer(reader, FIND_PEER));
}

static void *sleep_on(void *unused)
{
	pause();
	return unused;
}

static void start_thread(void)
{
	pthread_t thread;

	g_assert(!pthread_create(&thread, NULL, sleep_on, NULL));
}

TEST_F(pipes, a_pipe_between_threads_is_internal_though_others_inherited_it)
{
	pid_t reader = actor("reader", FDS(self->in, self->out), start_thread();
			     read_byte(self->in));

	actor("sibling", FDS(self->in, self->out));
	EXPECT_STREQ("internal: data", answer(reader, FIND_PEER));
}

TEST_F(pipes, ends_that_nobody_closed_do_not_hide_the_writer)
{
	pid_t reader =
		actor("reader", FDS(self->in, self->out), read_byte(self->in));

	EXPECT_STREQ("internal: data", answer(reader, FIND_PEER));
	actor("sloppy", FDS(self->in, self->out));
	EXPECT_STREQ("pipe: data; sloppy", answer(reader, FIND_PEER));
	actor("writer", FDS(self->out));
	EXPECT_STREQ("pipe: data; writer", answer(reader, FIND_PEER));
}

TEST_F(pipes, a_writer_is_found_after_its_main_thread_has_exited)
{
	pid_t reader = actor("reader", FDS(self->in), read_byte(self->in));
	pid_t writer = actor("writer", FDS(self->out), start_thread();
			     raise(SIGSTOP); syscall(SYS_exit, 0));
	g_autofree char *link =
		g_strdup_printf("/proc/%d/fd/%d", writer, self->out);

	kill(writer, SIGCONT);
	while (!access(link, F_OK))
		usleep(1000);
	EXPECT_STREQ("pipe: data; writer", answer(reader, FIND_PEER));
}

static void relay_for_ever(int in, int out)
{
	while (splice(in, NULL, out, NULL, 4096, 0) > 0)
		;
}

TEST_F(pipes, splice_waits_for_the_end_that_is_not_ready)
{
	int next[2];
	pid_t relay;

	must(pipe(next));
	actor("source", FDS(self->out));
	actor("drain", FDS(next[0]));
	relay = actor("relay", FDS(self->in, next[1]),
		      relay_for_ever(self->in, next[1]));
	EXPECT_STREQ("pipe: data; source", answer(relay, FIND_PEER));
	fill(next[1]);
	fill(self->out);
	await_blocked(relay);
	EXPECT_STREQ("pipe: room in the pipe; drain", answer(relay, FIND_PEER));
}

static int make_fifo(const char *path)
{
	must(mkfifo(path, 0600));
	return must(open(path, O_RDWR));
}

TEST(a_fifo_is_known_by_its_inode_and_not_by_its_name)
{
	const char *path = scratch_path("feed"), *alias = scratch_path("alias");
	pid_t reader;
	int namesake;

	make_fifo(path);
	must(link(path, alias));
	must(mkdir(scratch_path("other"), 0700));
	namesake = make_fifo(scratch_path("other/feed"));
	actor("bystander", FDS(namesake));
	actor("writer", NO_FDS, must(open(alias, O_WRONLY)));
	reader = actor("reader", NO_FDS, read_byte(must(open(path, O_RDONLY))));
	EXPECT_STREQ("pipe: data; writer", answer(reader, FIND_PEER));
	EXPECT_STREQ(path, answered_name());
}

/* Each new tmpfs numbers its inodes from the same start. */
TEST(a_fifo_is_found_across_mount_namespaces)
{
	const char *dir = scratch_path("run"), *path = scratch_path("run/feed");
	pid_t reader;

	if (!unshare_as_root(CLONE_NEWNS))
		SKIP(return, "no mount namespaces");
	must(mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL));
	must(mkdir(dir, 0700));
	must(mount("none", dir, "tmpfs", 0, NULL));
	make_fifo(path);
	actor("bystander", NO_FDS, must(unshare(CLONE_NEWNS));
	      must(mount("none", dir, "tmpfs", 0, NULL)); make_fifo(path));
	actor("writer", NO_FDS, must(unshare(CLONE_NEWNS));
	      must(open(path, O_WRONLY)));
	reader = actor("reader", NO_FDS, read_byte(must(open(path, O_RDONLY))));
	EXPECT_STREQ("pipe: data; writer", answer(reader, FIND_PEER));
}

TEST_HARNESS_MAIN
