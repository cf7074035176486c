// SPDX-License-Identifier: GPL-2.0
/* The finders at work in real sessions: what is recorded, and who is followed. */
#include <fcntl.h>
#include <sys/file.h>
#include <sys/wait.h>

#include "lib/harness.h"
#include "lib/sampled.h"
#include "recording/reader.h"
#include "waits/peers/cast.h"

/* A line for each thread that is followed, and for each fact that names one. */
struct transcript {
	struct sink sink;
	GPtrArray *strings;
	GPtrArray *threads; /* Their names. */
	GString *text;
};

static void transcribe(struct sink *sink, const struct record *record)
{
	struct transcript *t = container_of(sink, struct transcript, sink);
	char **strings = (char **)t->strings->pdata;

	if (record->type == RECORD_STRING)
		g_ptr_array_add(t->strings, g_strdup(record->string.text));
	if (record->type == RECORD_THREAD)
		g_ptr_array_add(t->threads, strings[record->thread.name]);
	if (record->type == RECORD_THREAD && record->thread.flags & THREAD_OUTSIDE)
		g_string_append_printf(t->text, "follows %s\n",
				       strings[record->thread.name]);
	if (record->type == RECORD_FACT && record->fact.who.tid)
		g_string_append_printf(t->text, "%s waits for %s\n",
				       (char *)t->threads
					       ->pdata[record->fact.thread - 1],
				       strings[record->fact.who.name]);
}

static const char *transcript(void)
{
	struct transcript t = { { transcribe },
				g_ptr_array_new(),
				g_ptr_array_new(),
				g_string_new(NULL) };
	enum ending ending;

	g_ptr_array_add(t.strings, "");
	g_assert(recording_read(RECORDING, &t.sink, &ending, NULL));
	return t.text->str;
}

FIXTURE(chain)
{
	pid_t waiter;
};

/* "waiter" wants the lock of "holder", which reads the pipe of "root". */
FIXTURE_SETUP(chain)
{
	int ends[2];

	close(open_books());
	must(pipe(ends));
	stop(actor("bystander", NO_FDS, open_books()));
	actor("root", FDS(ends[1]));
	actor("holder", FDS(ends[0]), must(flock(open_books(), LOCK_EX));
	      read_byte(ends[0]));
	close(ends[0]);
	close(ends[1]);
	self->waiter = actor("waiter", NO_FDS, flock(open_books(), LOCK_EX));
}

FIXTURE_TEARDOWN(chain)
{
}

#define WHOLE_CHAIN \
	"waiter waits for holder\nfollows holder\nholder waits for root\nfollows root\n"

TEST_F(chain, is_followed_to_its_root_and_asked_about_once)
{
	sample("--tgid %d -d 1.5", self->waiter);
	EXPECT_STREQ(WHOLE_CHAIN, transcript());
}

TEST_F(chain, has_its_first_link_in_the_shortest_session)
{
	sample("--tgid %d -d 10ms", self->waiter);
	EXPECT_STREQ("waiter waits for holder\n", transcript());
}

TEST_F(chain, is_whole_in_a_snapshot)
{
	const char *text = output_of("sampctl snapshot --tgid %d", self->waiter);

	EXPECT_MATCH("^  holder [0-9]+$", text);
	EXPECT_MATCH("^  root [0-9]+$", text);
	EXPECT_NULL(strstr(text, "bystander"));
}

TEST(a_flight_recording_has_the_holder_of_a_late_stall)
{
	pid_t waiter, sampctl;

	close(open_books());
	actor("holder", NO_FDS, must(flock(open_books(), LOCK_EX)));
	waiter = actor("waiter", NO_FDS, raise(SIGSTOP);
		       flock(open_books(), LOCK_EX));
	sampctl = sample_begin(
		"--tgid %d --trigger-wait 300ms --trigger-state sleeping --keep 1s",
		waiter);
	sleep(3);
	kill(waiter, SIGCONT);
	sleep(1);
	sample_end(sampctl, SIGINT);
	EXPECT_MATCH("^waiter waits for holder$", transcript());
	EXPECT_MATCH("^follows holder$", transcript());
}

TEST(no_more_are_followed_than_there_is_room_for)
{
	pid_t parent = actor("parent", NO_FDS, {
		for (int i = 0; i < 70; i++) {
			int ends[2];

			must(pipe(ends));
			if (!actor_fork("reader", FDS(ends[0])))
				read_byte(ends[0]);
			/* Its parent exits, so that it is no descendant. */
			if (!actor_fork("writer", FDS(ends[1]))) {
				if (!fork())
					pause();
				_exit(0);
			}
			wait(NULL);
			close(ends[0]);
			close(ends[1]);
		}
	});
	g_auto(GStrv) named = NULL, followed = NULL;

	sample("--tgid %d --children -d %s", parent,
	       on_debug_kernel() ? "30" : "1.5");
	named = g_strsplit(transcript(), "reader waits for writer", 0);
	followed = g_strsplit(transcript(), "follows writer", 0);
	EXPECT_GE(48, g_strv_length(followed) - 1);
	if (on_debug_kernel())
		SKIP(return,
			   "on the debug kernel the finders use up their CPU time first");
	EXPECT_EQ(70, g_strv_length(named) - 1);
	EXPECT_EQ(48, g_strv_length(followed) - 1);
}

TEST_HARNESS_MAIN
