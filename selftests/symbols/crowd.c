// SPDX-License-Identifier: GPL-2.0
/* Names stay right, and descriptors few, with thousands of files and processes. */
#include <fcntl.h>
#include <sys/inotify.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "lib/harness.h"
#include "stacks/describe.h"
#include "stacks/traced.h"
#include "symbols/user_resolver.h"
#include "util/clock.h"

#define PLUGIN BUILD_DIR "/stacks/programs/plugin.one.so"
#define IN_PLUGIN "*start_thread;*;run;in_one;usleep;*"
#define FD_LIMIT 256

FIXTURE(crowd)
{
	struct sink sink;
	GString *notes;
	struct dictionary *dict;
	struct frame_builder *builder;
	struct tracker *tracker;
	struct user_resolver *user;
	u64 clock_ns; /* Of tracker_advance(). */
};

typedef FIXTURE_DATA(crowd) crowd_t;

static void put(struct sink *sink, const struct record *record)
{
	crowd_t *self = container_of(sink, crowd_t, sink);

	if (record->type == RECORD_NOTE)
		g_string_append(self->notes,
				dictionary_text(self->dict, record->note.text));
}

FIXTURE_SETUP(crowd)
{
	ASSERT_EQ(0, setrlimit(RLIMIT_NOFILE,
			       &(struct rlimit){ FD_LIMIT, FD_LIMIT }));
	self->sink.put = put;
	self->notes = g_string_new(NULL);
	self->dict = dictionary_create(&self->sink);
	self->builder = frame_builder_create(&(struct symbol_options){},
					     self->dict, NULL);
	self->tracker = tracker_create(true);
	self->user = user_resolver_create(self->builder, self->tracker, NULL);
}

FIXTURE_TEARDOWN(crowd)
{
	user_resolver_destroy(self->user);
	tracker_destroy(self->tracker);
	frame_builder_destroy(self->builder);
	dictionary_destroy(self->dict);
	g_string_free(self->notes, TRUE);
}

static const char *copy_plugins(int count)
{
	g_autofree char *image = NULL;
	size_t size;

	g_assert_true(g_file_get_contents(PLUGIN, &image, &size, NULL));
	for (int i = 0; i < count; i++) {
		g_autofree char *name = g_strdup_printf("%d.so", i);
		int fd = creat(scratch_path(name), 0755);

		g_assert_cmpint(write(fd, image, size), ==, size);
		close(fd);
	}
	return scratch_path("");
}

/* The names in a directory. */
static GStrv list(const char *path)
{
	g_autoptr(GStrvBuilder) names = g_strv_builder_new();
	g_autoptr(GDir) directory = g_dir_open(path, 0, NULL);
	const char *name;

	while ((name = g_dir_read_name(directory)))
		g_strv_builder_add(names, name);
	return g_strv_builder_end(names);
}

/* How many of our descriptors have a path that matches @pattern. */
static int count_fds(const char *pattern)
{
	g_auto(GStrv) fds = list("/proc/self/fd");
	int count = 0;

	for (char **fd = fds; *fd; fd++) {
		g_autofree char *link = g_strconcat("/proc/self/fd/", *fd, NULL);
		g_autofree char *path = g_file_read_link(link, NULL);

		count += path && g_pattern_match_simple(pattern, path);
	}
	return count;
}

static struct user_capture *capture_of(u32 tgid, u32 tid)
{
	struct user_capture *capture;

	g_assert_true(traced_seize(tid));
	g_assert_cmpint(waitpid(tid, NULL, __WALL), ==, tid);
	capture = traced_capture(tgid, tid, 16 << 10);
	ptrace(PTRACE_DETACH, tid, 0, 0);
	return capture;
}

static bool is_named(crowd_t *self, const struct user_capture *capture,
		     const char *pattern)
{
	enum stack_quality quality;
	u32 stack = user_resolver_stack(self->user, capture, &quality);
	g_autofree char *text = describe_stack(self->dict, stack, false);

	return quality == STACK_WHOLE && g_pattern_match_simple(pattern, text);
}

static int count_threads_in_plugins(crowd_t *self, pid_t pid)
{
	g_autofree char *path = g_strdup_printf("/proc/%d/task", pid);
	g_auto(GStrv) tids = list(path);
	int count = 0;

	for (char **tid = tids; *tid; tid++) {
		g_autofree struct user_capture *capture =
			capture_of(pid, strtoul(*tid, NULL, 10));

		count += is_named(self, capture, IN_PLUGIN);
	}
	return count;
}

static struct user_capture *capture_of_last_thread(pid_t pid)
{
	g_autofree char *path = g_strdup_printf("/proc/%d/task", pid);
	g_auto(GStrv) tids = list(path);

	return capture_of(pid, strtoul(tids[g_strv_length(tids) - 1], NULL, 10));
}

/* Sweeps as a session of that length would, without the wait. */
static void let_seconds_pass(crowd_t *self, int seconds)
{
	self->clock_ns = MAX(self->clock_ns, now_ns());
	while (seconds--)
		tracker_advance(self->tracker, self->clock_ns += NSEC_PER_SEC);
}

TEST_F(crowd, only_files_that_a_stack_touches_are_opened)
{
	const char *directory = copy_plugins(1500);
	pid_t pid = spawn_workload("stacks/workloads/hoard libraries %s 1500 2",
				   directory);
	int watch = inotify_init1(IN_NONBLOCK), opened = 0;
	char events[1 << 16];
	ssize_t got;

	ASSERT_LE(0, inotify_add_watch(watch, directory, IN_ACCESS));
	tracker_follow(self->tracker, pid);
	EXPECT_EQ(2, count_threads_in_plugins(self, pid));
	EXPECT_EQ(2, count_fds("*/*.so"));
	EXPECT_STREQ("", self->notes->str);

	got = read(watch, events, sizeof(events));
	for (char *at = events; at < events + got; opened++) {
		struct inotify_event *event = (void *)at;

		EXPECT_TRUE(!strcmp(event->name, "1498.so") ||
			    !strcmp(event->name, "1499.so"));
		at += sizeof(*event) + event->len;
	}
	EXPECT_LE(2, opened);
}

TEST_F(crowd, stacks_touch_more_files_than_can_be_open)
{
	pid_t pid = spawn_workload("stacks/workloads/hoard libraries %s 400 400",
				   copy_plugins(400));

	EXPECT_EQ(400, count_threads_in_plugins(self, pid));
	EXPECT_EQ(400, count_threads_in_plugins(self, pid));
	EXPECT_GT(FD_LIMIT / 2, count_fds("*"));
	EXPECT_STREQ("", self->notes->str);
}

TEST_F(crowd, the_lack_of_descriptors_is_the_reason_given)
{
	pid_t pid = spawn_workload("stacks/workloads/hoard libraries %s 1 1",
				   copy_plugins(1));
	g_autofree struct user_capture *first = capture_of(pid, pid);
	g_autofree struct user_capture *capture = capture_of_last_thread(pid);
	int lowest = dup(0), fd;

	ASSERT_TRUE(is_named(self, first, "*;main;*"));
	while ((fd = dup(0)) >= 0)
		lowest = fd;
	EXPECT_FALSE(is_named(self, capture, IN_PLUGIN));
	close_range(lowest - 16, lowest, 0);
	EXPECT_TRUE(
		g_pattern_match_simple("no symbols for */0.so: *raise ulimit -n",
				       self->notes->str));
}

static void expect_few_fds_for_processes(struct __test_metadata *_metadata,
					 crowd_t *self, const char *how,
					 int count)
{
	const char *pids = scratch_path("pids");
	g_autofree char *text = NULL;
	char *at;

	spawn_workload("stacks/workloads/hoard %s %d %s", how, count, pids);
	ASSERT_TRUE(g_file_get_contents(pids, &text, NULL, NULL));
	for (at = text; count--;) {
		u32 pid = strtoul(at, &at, 10);
		g_autofree struct user_capture *capture = capture_of(pid, pid);

		ASSERT_TRUE(is_named(self, capture, "_start;*;main;*"));
	}
	EXPECT_EQ(1, count_fds("*/hoard"));
	EXPECT_GT(FD_LIMIT / 4, count_fds("*"));
}

TEST_F(crowd, processes_share_their_files)
{
	expect_few_fds_for_processes(_metadata, self, "processes", 500);
}

TEST_F(crowd, each_process_has_its_own_root)
{
	if (geteuid())
		SKIP(return, "only root can make mount namespaces");
	expect_few_fds_for_processes(_metadata, self, "containers", 300);
}

TEST_F(crowd, files_of_exited_processes_are_closed)
{
	pid_t pid = spawn_workload("stacks/workloads/hoard libraries %s 3 3",
				   copy_plugins(3));

	EXPECT_EQ(3, count_threads_in_plugins(self, pid));
	let_seconds_pass(self, 60);
	EXPECT_EQ(3, count_fds("*/*.so"));
	finish(pid, SIGKILL);
	let_seconds_pass(self, 15);
	EXPECT_EQ(0, count_fds("*/*.so"));
	EXPECT_EQ(0, elf_files_open());
}

TEST_F(crowd, a_file_outlasts_its_process)
{
	pid_t pid = spawn_workload("stacks/workloads/hoard libraries %s 1 1",
				   copy_plugins(1));
	g_autofree struct user_capture *capture = capture_of_last_thread(pid);

	job_wait(&tracker_space(self->tracker, pid, 0)->initial_maps->job);
	finish(pid, SIGKILL);
	EXPECT_TRUE(is_named(self, capture, IN_PLUGIN));
}

TEST_F(crowd, a_deleted_file_outlasts_its_process)
{
	pid_t pid = spawn_workload("stacks/workloads/hoard libraries %s 1 1",
				   copy_plugins(1));
	g_autofree struct user_capture *capture = capture_of_last_thread(pid);

	if (geteuid())
		SKIP(return, "only root can follow /proc/PID/map_files");
	unlink(scratch_path("0.so"));
	tracker_follow(self->tracker, pid);
	while (!count_fds("*/0.so (deleted)") || jobs_running())
		g_usleep(1000);
	finish(pid, SIGKILL);
	EXPECT_TRUE(is_named(self, capture, IN_PLUGIN));
}

/* The truth is a list of all events, searched from its end. */
TEST(a_history_of_20000_mappings)
{
	struct map_history *history = map_history_create(), *copy;
	g_autoptr(GPtrArray) all =
		g_ptr_array_new_with_free_func((GDestroyNotify)mapping_put);
	g_autoptr(GRand) random = seeded_random();
	const u64 count = 20000, pruned_ns = 5000, forked_ns = 15000;

	for (u64 time_ns = 1; time_ns <= count; time_ns++) {
		struct region region = { g_rand_int_range(random, 0, 100000),
					 .file.path = "/file" };
		struct mapping *mapping;

		region.end = region.start + g_rand_int_range(random, 1, 20);
		mapping = mapping_create(&region, NULL, time_ns);
		mapping->since_ns = time_ns;
		map_history_add(history, mapping);
		g_ptr_array_add(all, mapping);
	}
	map_history_prune(history, pruned_ns);
	copy = map_history_copy(history, forked_ns);
	for (int i = 0; i < 1000; i++) {
		u64 time_ns = i % 2 ? forked_ns :
				      (u64)g_rand_int_range(random, pruned_ns,
							    count + 1);
		u64 addr = g_rand_int_range(random, 0, 100000), remapped_ns;
		struct mapping *truth = NULL;

		for (u64 j = time_ns; j-- && !truth;) {
			struct mapping *mapping = all->pdata[j];

			if (addr >= mapping->region.start &&
			    addr < mapping->region.end)
				truth = mapping;
		}
		ASSERT_EQ(truth, map_history_find(history, addr, time_ns,
						  &remapped_ns));
		if (time_ns == forked_ns)
			ASSERT_EQ(truth, map_history_find(copy, addr, count,
							  &remapped_ns));
	}
	map_history_destroy(copy);
	map_history_destroy(history);
}

TEST_HARNESS_MAIN
