// SPDX-License-Identifier: GPL-2.0
/* A real program, as Debian builds it: optimised, stripped, no frame pointers. */
#include "lib/harness.h"
#include "lib/sampled.h"

#define PORT "6390"

FIXTURE(redis)
{
	const char *disk;
	pid_t server;
};

/* The log is on ext4, on a device that takes 10 writes a second. */
FIXTURE_SETUP(redis)
{
	g_autofree char *limit = NULL;

	self->disk = scratch_path("disk");
	limit = g_strconcat(mount_ext4(self->disk), " wiops=10", NULL);
	/* A file's writes are charged to the group that first dirties it. */
	confine(getpid(), "io.max", limit);
	self->server = spawn("redis-server --dir %s %s %s >/dev/null",
			     self->disk, "--bind 127.0.0.1 --port " PORT,
			     "--save '' --appendonly yes --appendfsync always");
	output_of("until redis-cli -p " PORT " set key value | grep -q OK; do\n"
		  "kill -0 %d || exit; sleep 0.2; done",
		  self->server);
}

FIXTURE_TEARDOWN(redis)
{
	finish(self->server, SIGKILL);
	output_of("umount %s", self->disk);
}

TEST_F(redis, summary_leads_to_the_sync_call)
{
	pid_t load = spawn("redis-benchmark -p " PORT
			   " -t set -c 4 -l -q >/dev/null");
	const char *summary;
	json_t *wait;

	output_of("until [ $(redis-cli -p " PORT " dbsize) = 2 ]; do\n"
		  "kill -0 %d || exit; sleep 0.2; done",
		  load);
	summary = sample("-p %d -d 5", self->server);
	finish(load, SIGKILL);
	EXPECT_MATCH("^Throttled:.*redis-server.*fdatasync.*io.max = wiops=10",
		     summary);
	EXPECT_MATCH("^Next: .*io.max", summary);
	EXPECT_MATCH("fdatasync < flushAppendOnlyFile", summary);
	wait = top_row("waits --main-thread");
	EXPECT_STREQ("fdatasync", text_at(wait, "syscall"));
	EXPECT_MATCH("appendonly.*aof", text_at(wait, "resource"));
	EXPECT_MATCH(";main;aeMain;.*;flushAppendOnlyFile;.*fdatasync$",
		     stack_at(wait, "user_stack"));
	EXPECT_MATCH("ext4_sync_file", stack_at(wait, "kernel_stack"));
}

/* What eu-stack finds, leaf first, with "" for a frame that it cannot name. */
static GPtrArray *reference_frames(pid_t tid)
{
	const char *dump = output_of("eu-stack -1 --inlines -p %d", tid);
	g_autoptr(GRegex) frame = g_regex_new("^#\\d+ +0x\\w+ ?([^@\n]*)",
					      G_REGEX_MULTILINE, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;
	GPtrArray *names = g_ptr_array_new();

	for (g_regex_match(frame, dump, 0, &match); g_match_info_matches(match);
	     g_match_info_next(match, NULL))
		g_ptr_array_add(names, g_match_info_fetch(match, 1));
	return names;
}

/* The C library has several names for a function: __GI___clone3 is clone3. */
static const char *plain_name(const char *name)
{
	if (g_str_has_prefix(name, "__GI_"))
		name += strlen("__GI_");
	return name + strspn(name, "_");
}

TEST_F(redis, parked_threads_agree_with_eu_stack)
{
	static const char *const parked[] = { "bio_close_file", "bio_lazy_free" };

	sample("-p %d -d 0.2", self->server);
	for (size_t i = 0; i < G_N_ELEMENTS(parked); i++) {
		pid_t tid = tid_named(self->server, parked[i]);
		g_autoptr(GPtrArray) theirs = reference_frames(tid);
		json_t *ours = json_object_get(top_row("waits -t %d", tid),
					       "user_stack");

		ASSERT_GE(theirs->len, 5U);
		ASSERT_EQ(theirs->len, json_array_size(ours));
		for (guint depth = 0; depth < theirs->len; depth++) {
			const char *name =
				text_at(json_array_get(ours, depth), "function");

			EXPECT_STREQ(plain_name(theirs->pdata[depth]),
				     strstr(name, "+0x") ? "" : plain_name(name));
		}
	}
}

TEST_HARNESS_MAIN
