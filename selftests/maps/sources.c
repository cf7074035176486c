// SPDX-License-Identifier: GPL-2.0
/* Both sources of map events tell what the test did, as /proc/PID/maps names it. */
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include "kmod/faults/kernel.h"
#include "lib/harness.h"
#include "maps/map_source.h"
#include "netlink/changes.h"

#define KPROBES_ENABLED "/sys/kernel/debug/kprobes/enabled"
#define NO_KPROBE "this kernel lacks kprobes, or has PREEMPT_RT"
#define FILE_PAGES 8
/* More than the largest log holds. */
#define FLOOD 120000

static bool module_can_probe(void)
{
	return !access(KPROBES_ENABLED, F_OK) && !on_preempt_rt();
}

FIXTURE(source)
{
	struct map_source *source;
	GPtrArray *events;
	size_t page;
};

FIXTURE_VARIANT(source)
{
	bool module;
};

/* clang-format off */
FIXTURE_VARIANT_ADD(source, module) { .module = true };
FIXTURE_VARIANT_ADD(source, perf) { .module = false };
/* clang-format on */

FIXTURE_SETUP(source)
{
	cpu_set_t cpu = {};

	self->events = g_ptr_array_new_with_free_func(map_event_free);
	self->page = getpagesize();
	if (variant->module && !module_can_probe())
		SKIP(return, NO_KPROBE);
	/* On one CPU, perf's events come in order too. */
	CPU_SET(sched_getcpu(), &cpu);
	ASSERT_EQ(0, sched_setaffinity(0, sizeof(cpu), &cpu));
	self->source = variant->module ? module_source_create(NULL) :
					 perf_source_create(NULL);
	ASSERT_NE(NULL, self->source);
}

FIXTURE_TEARDOWN(source)
{
	if (self->source)
		self->source->destroy(self->source);
	g_ptr_array_unref(self->events);
}

/* Reads the new events of @tgid, and of losses, and returns how many there are. */
static u32 take(FIXTURE_DATA(source) * self, u32 tgid)
{
	g_ptr_array_set_size(self->events, 0);
	self->source->read(self->source, self->events);
	for (u32 i = self->events->len; i--;) {
		const struct map_event *event = self->events->pdata[i];

		if (event->type != MAP_EVENT_LOST && event->tgid != tgid)
			g_ptr_array_remove_index(self->events, i);
	}
	return self->events->len;
}

static const struct map_event *event_at(FIXTURE_DATA(source) * self, u32 index)
{
	return self->events->pdata[index];
}

/* Whether @event made @line of /proc/PID/maps. A loader may map more, and trim that. */
static bool is_line_of(const char *line, const struct map_event *event)
{
	const struct region *region = &event->region;
	u64 start, end, offset, inode;
	u32 major, minor;
	int path;

	if (event->type != MAP_EVENT_MAP ||
	    sscanf(line,
		   "%" SCNx64 "-%" SCNx64 " %*s %" SCNx64 " %x:%x %" SCNu64 " %n",
		   &start, &end, &offset, &major, &minor, &inode, &path) != 6)
		return false;
	return start >= region->start && end <= region->end &&
	       (!inode || offset - start == region->offset - region->start) &&
	       makedev(major, minor) == region->file.device &&
	       inode == region->file.inode &&
	       g_str_equal(line[path] ? line + path : "//anon",
			   region->file.path);
}

static char **lines_of_maps(pid_t pid)
{
	g_autofree char *path = g_strdup_printf("/proc/%d/maps", pid),
			*text = NULL;

	g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
	return g_strsplit(text, "\n", 0);
}

static bool is_in_own_maps(const struct map_event *event)
{
	g_auto(GStrv) lines = lines_of_maps(getpid());

	for (char **line = lines; *line; line++) {
		if (is_line_of(*line, event))
			return true;
	}
	return false;
}

/* A file in tmpfs, whose name has a space; one that is deleted; a memfd; or -1. */
static int open_some_file(u32 kind)
{
	static const char path[] = "/dev/shm/mapped file";
	int fd = kind == 3 ? -1 :
		 kind == 2 ? memfd_create("code", 0) :
			     open(path, O_RDWR | O_CREAT, 0700);

	if (kind == 1)
		unlink(path);
	g_assert_true(kind == 3 || !ftruncate(fd, FILE_PAGES * getpagesize()));
	return fd;
}

TEST_F(source, each_executable_mapping_is_one_event)
{
	g_autoptr(GRand) random = seeded_random();

	for (int i = 0; i < 100; i++) {
		int fd = open_some_file(g_rand_int_range(random, 0, 4));
		size_t size = g_rand_int_range(random, 1, 5) * self->page;
		off_t offset =
			fd < 0 ? 0 : g_rand_int_range(random, 0, 4) * self->page;
		bool later = g_rand_boolean(random);
		void *code = mmap(NULL, size,
				  later ? PROT_READ : PROT_READ | PROT_EXEC,
				  MAP_PRIVATE | (fd < 0 ? MAP_ANONYMOUS : 0),
				  fd, offset);

		ASSERT_NE(MAP_FAILED, code);
		if (later) {
			ASSERT_EQ(0, take(self, getpid()));
			ASSERT_EQ(0, mprotect(code, size, PROT_READ | PROT_EXEC));
		}
		ASSERT_EQ(1, take(self, getpid()));
		EXPECT_EQ((uintptr_t)code, event_at(self, 0)->region.start);
		EXPECT_EQ((uintptr_t)code + size, event_at(self, 0)->region.end);
		EXPECT_EQ(gettid(), event_at(self, 0)->tid);
		EXPECT_TRUE(is_in_own_maps(event_at(self, 0)));
		munmap(code, size);
		close(fd);
	}
}

/* The guest's root is an overlay, where the file that is mapped is not the one named. */
TEST_F(source, a_new_program_is_a_fork_an_exec_and_its_code)
{
	pid_t child = spawn_workload("kmod/sampling/workloads/sleepers 3");
	g_auto(GStrv) lines = lines_of_maps(child);
	u32 count = take(self, child), since = count, found = 0;

	ASSERT_LT(2, count);
	EXPECT_EQ(MAP_EVENT_FORK, event_at(self, 0)->type);
	EXPECT_EQ(getpid(), event_at(self, 0)->parent);
	while (since && event_at(self, since - 1)->type == MAP_EVENT_MAP)
		since--;
	ASSERT_LT(1, since);
	EXPECT_EQ(MAP_EVENT_EXEC, event_at(self, since - 1)->type);

	for (char **line = lines; *line; line++) {
		u32 i = since;

		if (!strstr(*line, " r-xp "))
			continue;
		while (i < count && !is_line_of(*line, event_at(self, i)))
			i++;
		EXPECT_LT(i, count) TH_LOG("no event for %s", *line);
		found++;
	}
	/* The program, the C library, the loader and the vDSO. */
	EXPECT_LE(4, found);
}

static void *do_nothing(void *data)
{
	return data;
}

TEST_F(source, a_thread_and_its_name_are_no_events)
{
	g_thread_join(g_thread_new("named", do_nothing, NULL));
	EXPECT_EQ(0, take(self, getpid()));
}

TEST_F(source, the_longest_paths_do_no_harm)
{
	g_autofree char *name = g_strnfill(NAME_MAX - 5, 'd');

	ASSERT_EQ(0, chdir("/dev/shm"));
	for (int depth = 1; depth <= 17; depth++) {
		const struct region *region;
		void *code;
		int fd;

		mkdir(name, 0700);
		ASSERT_EQ(0, chdir(name));
		fd = open("code", O_RDWR | O_CREAT, 0700);
		code = mmap(NULL, self->page, PROT_EXEC, MAP_PRIVATE, fd, 0);
		ASSERT_EQ(1, take(self, getpid()));
		region = &event_at(self, 0)->region;
		EXPECT_EQ((uintptr_t)code, region->start);
		if (depth <= 16) {
			EXPECT_EQ(strlen("/dev/shm/code") +
					  depth * (strlen(name) + 1),
				  strlen(region->file.path));
		} else {
			EXPECT_STREQ("//toolong", region->file.path);
		}
		close(fd);
	}
}

static void make_events(void *page, u32 count)
{
	while (count--)
		mprotect(page, 1,
			 count % 2 ? PROT_EXEC | PROT_READ :
				     PROT_EXEC | PROT_READ | PROT_WRITE);
}

TEST_F(source, a_flood_wakes_the_reader_and_its_loss_is_told)
{
	g_autoptr(GArray) fds = g_array_new(false, false, sizeof(struct pollfd));
	void *page = mmap(NULL, 1, PROT_NONE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	u32 kept = 0, losses = 0;

	self->source->watch(self->source, fds, self->events);
	make_events(page, FLOOD);
	EXPECT_LT(0, poll((struct pollfd *)fds->data, fds->len, -1));

	/* perf tells of a loss only along with the next event. */
	for (int round = 0; round < 2; round++) {
		for (u32 i = take(self, getpid()); i--;) {
			losses += event_at(self, i)->type == MAP_EVENT_LOST;
			kept += event_at(self, i)->type == MAP_EVENT_MAP;
		}
		make_events(page, 2);
	}
	EXPECT_LT(1000, kept);
	EXPECT_GT(FLOOD, kept);
	EXPECT_EQ(1, losses);
	EXPECT_EQ(2, take(self, getpid()));
}

TEST_F(source, only_the_first_event_after_a_quiet_read_wakes_the_reader)
{
	g_autoptr(GArray) fds = g_array_new(false, false, sizeof(struct pollfd));
	void *page = mmap(NULL, 1, PROT_NONE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

	self->source->watch(self->source, fds, self->events);
	for (int round = 0; round < 20; round++) {
		do {
			g_ptr_array_set_size(self->events, 0);
			self->source->read(self->source, self->events);
		} while (self->events->len);
		ASSERT_EQ(variant->module, self->source->tells_of_next);

		make_events(page, 2);
		if (variant->module)
			ASSERT_EQ(1, poll((struct pollfd *)fds->data, fds->len,
					  -1));
		ASSERT_EQ(2, take(self, getpid()));
		EXPECT_FALSE(self->source->tells_of_next);

		make_events(page, 2);
		EXPECT_EQ(0, poll((struct pollfd *)fds->data, fds->len, 10));
	}
}

TEST(a_silenced_kprobe_is_noticed)
{
	struct map_source *source;

	if (!module_can_probe())
		SKIP(return, NO_KPROBE);
	ASSERT_TRUE(write_setting(KPROBES_ENABLED, "0"));
	source = module_source_create(NULL);
	ASSERT_TRUE(write_setting(KPROBES_ENABLED, "1"));
	EXPECT_EQ(NULL, source);
}

TEST(logs_are_limited_and_end_with_their_sockets)
{
	struct transport *all[STACKSAMPLER_MAX_TRACKERS + 1];
	g_autoptr(GError) twice = NULL, excess = NULL, none = NULL;
	struct transport *last;

	if (!module_can_probe())
		SKIP(return, NO_KPROBE);
	for (size_t i = 0; i < ARRAY_SIZE(all); i++)
		all[i] = transport_create(NULL);
	last = all[STACKSAMPLER_MAX_TRACKERS];
	for (size_t i = 0; i < STACKSAMPLER_MAX_TRACKERS; i++)
		ASSERT_TRUE(changes_track(all[i], NULL));
	ASSERT_FALSE(changes_track(all[0], &twice));
	EXPECT_STREQ("this socket tracks mappings already", twice->message);
	ASSERT_FALSE(changes_track(last, &excess));
	EXPECT_STREQ("at most 16 sockets can track mappings at once",
		     excess->message);
	ASSERT_FALSE(changes_read(last, NULL, NULL, &none));
	EXPECT_STREQ("this socket tracks no mappings", none->message);

	for (size_t i = 0; i < STACKSAMPLER_MAX_TRACKERS; i++)
		transport_destroy(all[i]);
	EXPECT_TRUE(changes_track(last, NULL));
	transport_destroy(last);
	EXPECT_TRUE(unload_module() && load_module());
}

TEST_HARNESS_MAIN
