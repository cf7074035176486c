// SPDX-License-Identifier: GPL-2.0
/* The holders of file locks and leases, beside the holders of others. */
#include <fcntl.h>
#include <sys/file.h>
#include <sys/wait.h>

#include "lib/harness.h"
#include "waits/peers/cast.h"

#define FILE_SIZE 64

static int lock_range(int fd, int command, short type, int start, int length)
{
	return fcntl(fd, command,
		     &(struct flock){
			     .l_type = type, .l_start = start, .l_len = length });
}

/* clang-format off */
FIXTURE(locks) {};
/* clang-format on */

/* Neither a lock of another file, nor having the file open, is in the way. */
FIXTURE_SETUP(locks)
{
	const char *other = scratch_file("other", "", 0);

	close(open_books());
	stop(actor("bystander", NO_FDS, int fd = must(open(other, O_RDWR));
		   must(flock(fd, LOCK_EX));
		   must(lock_range(fd, F_OFD_SETLK, F_WRLCK, 0, 0))));
}

FIXTURE_TEARDOWN(locks)
{
}

TEST_F(locks, flock_is_held_by_its_taker_and_not_by_the_queue)
{
	pid_t waiter;

	actor("idler", NO_FDS,
	      must(lock_range(open_books(), F_SETLK, F_WRLCK, 0, 0)));
	actor("holder", NO_FDS, must(flock(open_books(), LOCK_EX)));
	actor("earlier", NO_FDS, flock(open_books(), LOCK_EX));
	waiter = actor("waiter", NO_FDS, flock(open_books(), LOCK_SH));
	EXPECT_STREQ("holder", answer(waiter, FIND_FILE_LOCK));
}

TEST_F(locks, every_sharer_is_in_the_way)
{
	const char *text;

	actor("one", NO_FDS, must(flock(open_books(), LOCK_SH)));
	actor("two", NO_FDS, must(flock(open_books(), LOCK_SH)));
	text = answer(actor("waiter", NO_FDS, flock(open_books(), LOCK_EX)),
		      FIND_FILE_LOCK);
	EXPECT_TRUE(!strcmp(text, "one/2; two/2") ||
		    !strcmp(text, "two/2; one/2"))
	TH_LOG("%s", text);
}

TEST_F(locks, a_daemon_keeps_the_lock_of_a_parent_that_is_gone)
{
	int fd = open_books();
	pid_t taker = actor("taker", FDS(fd), must(flock(fd, LOCK_EX)));
	pid_t waiter = actor("waiter", NO_FDS, flock(open_books(), LOCK_EX));

	actor("daemon", FDS(fd));
	actor("idler", NO_FDS, open_books());
	EXPECT_STREQ("taker", answer(waiter, FIND_FILE_LOCK));
	finish(taker, SIGKILL);
	EXPECT_STREQ("daemon", answer(waiter, FIND_FILE_LOCK));
}

TEST_F(locks, the_taker_may_have_passed_it_on_and_under_another_name)
{
	const char *alias = scratch_path("alias");
	int fd;

	must(link(scratch_path("books"), alias));
	fd = must(open(alias, O_RDWR));
	actor("taker", FDS(fd), must(flock(fd, LOCK_EX)); close(fd));
	actor("heir", FDS(fd));
	must(unlink(alias));
	EXPECT_STREQ("heir",
		     answer(actor("waiter", NO_FDS, flock(open_books(), LOCK_EX)),
			    FIND_FILE_LOCK));
}

TEST_F(locks, nobody_is_blamed_for_a_wait_that_is_over)
{
	pid_t holder =
		actor("holder", NO_FDS, must(flock(open_books(), LOCK_EX)));
	pid_t waiter = actor("waiter", NO_FDS, int fd = open_books();
			     flock(fd, LOCK_EX); flock(fd, LOCK_UN));
	struct question question = question_about(waiter, FIND_FILE_LOCK);

	finish(holder, SIGKILL);
	await_blocked(waiter);
	actor("later", NO_FDS, must(flock(open_books(), LOCK_EX)));
	EXPECT_STREQ("nothing", answer_to(&question));
}

TEST_F(locks, a_process_can_wait_for_itself)
{
	pid_t waiter = actor("waiter", NO_FDS, must(flock(open_books(), LOCK_EX));
			     flock(open_books(), LOCK_EX));

	EXPECT_STREQ("waiter", answer(waiter, FIND_FILE_LOCK));
}

TEST_F(locks, a_lease_holds_up_open)
{
	const char *path = scratch_path("books");
	int fd = must(open(path, O_RDONLY));

	if (fcntl(fd, F_SETLEASE, F_RDLCK))
		SKIP(return, "this file system has no leases");
	close(fd);
	actor("holder", NO_FDS, signal(SIGIO, SIG_IGN);
	      must(fcntl(must(open(path, O_RDONLY)), F_SETLEASE, F_RDLCK)));
	actor("idler", NO_FDS, must(flock(must(open(path, O_RDONLY)), LOCK_EX)));
	EXPECT_STREQ("holder", answer(actor("waiter", NO_FDS, open_books()),
				      FIND_FILE_LOCK));
}

struct range {
	int command;
	short type;
	int start;
	int length;
	pid_t pid;
};

static struct range random_range(GRand *random, int from, int to)
{
	struct range range = { .command = g_rand_boolean(random) ? F_SETLKW :
								   F_OFD_SETLKW,
			       .type = g_rand_boolean(random) ? F_RDLCK : F_WRLCK,
			       .start = g_rand_int_range(random, from, to) };

	range.length = g_rand_int_range(random, 1, to - range.start + 1);
	return range;
}

static pid_t take_range(const char *name, struct range r)
{
	return actor(name, NO_FDS,
		     lock_range(open_books(), r.command, r.type, r.start,
				r.length));
}

static bool is_refused(struct range r)
{
	int fd = open_books();
	bool refused = lock_range(fd, F_OFD_SETLK, r.type, r.start, r.length);

	close(fd);
	return refused;
}

/* The truth is the kernel's: whether it refuses the range while a holder is alone. */
TEST_F(locks, of_random_ranges_just_those_in_the_way_are_named)
{
	static const char *const names[] = { "low", "middle", "high" };
	g_autoptr(GRand) random = seeded_random();

	for (int blocked = 0; blocked < 10;) {
		struct range wanted = random_range(random, 0, FILE_SIZE * 3),
			     held[3];
		bool in_the_way[3];
		const char *text;

		for (int i = 0; i < 3; i++) {
			held[i] = random_range(random, FILE_SIZE * i,
					       FILE_SIZE * (i + 1));
			held[i].pid = take_range(names[i], held[i]);
			in_the_way[i] = is_refused(wanted);
			finish(held[i].pid, SIGKILL);
		}
		for (int i = 0; i < 3; i++)
			held[i].pid = take_range(names[i], held[i]);
		blocked += is_refused(wanted);
		wanted.pid = take_range("waiter", wanted);
		text = answer(wanted.pid, FIND_FILE_LOCK);
		finish(wanted.pid, SIGKILL);
		for (int i = 0; i < 3; i++) {
			EXPECT_EQ(in_the_way[i], !!strstr(text, names[i]))
			TH_LOG("%s: %s", names[i], text);
			finish(held[i].pid, SIGKILL);
		}
	}
}

TEST_HARNESS_MAIN
