// SPDX-License-Identifier: GPL-2.0
/* Who is blamed for a disk or a CPU, from made-up watches whose truth the test knows. */
#include <fcntl.h>
#include <sched.h>
#include <sys/sysmacros.h>

#include "lib/harness.h"
#include "waits/finders/cpu_users.h"
#include "waits/finders/disk_users.h"
#include "waits/rivals/answers.h"

/* No real process or disk has such a number. */
#define WAITER 5000000
#define OURS makedev(4000, 0)
#define OTHER makedev(4000, 16)
#define NR_LOOKS 6
#define LOOK_NS (100 * NSEC_PER_MSEC)
#define MIB (1 << 20)

/* A file that takes so many bytes between looks. */
struct flow {
	dev_t disk;
	u64 bytes;
	u32 flags;
	bool moves; /* It is written with write(), and not pwrite(). */
	u32 signs; /* If set, a thread is blocked on it so. */
};

struct actor {
	const char *comm;
	struct flow flows[3];
	u64 written_before;
	u64 cpu_ns;
	u32 reopenings; /* At so many looks its files are others than before. */
};

static struct io_process *process_at(const struct actor *actor, u64 step,
				     struct disk_counters *disks)
{
	struct io_process *process = g_new0(struct io_process, 1);

	process->bytes[WRITING] = actor->written_before;
	process->files = g_array_new(FALSE, FALSE, sizeof(struct disk_file));
	process->calls = g_array_new(FALSE, FALSE, sizeof(struct blocked_call));
	for (int i = 0; i < 3 && actor->flows[i].disk; i++) {
		const struct flow *flow = &actor->flows[i];
		struct disk_counters *disk = &disks[flow->disk == OTHER];
		struct disk_file file = {
			.fd = 3 + i,
			.flags = O_WRONLY | flow->flags,
			.inode = 100 + i + 3 * MIN(step, actor->reopenings),
			.position = flow->moves * flow->bytes * step,
			.disk = flow->disk
		};
		struct blocked_call call = { .fds = { -1, file.fd },
					     .signs = flow->signs };

		process->bytes[WRITING] += flow->bytes * step;
		disk->bytes[WRITING] += flow->bytes * step;
		disk->requests[WRITING] += flow->bytes ? step + 1 : 0;
		disk->in_flight += flow->bytes || flow->signs;
		g_array_append_val(process->files, file);
		g_array_append_vals(process->calls, &call, !!flow->signs);
	}
	return process;
}

static struct io_look *look_at(const struct actor *actors, u64 step)
{
	struct disk_counters disks[] = { { .device = OURS }, { .device = OTHER } };
	struct io_look *look = io_look_reading.take();

	look->time_ns = step * LOOK_NS;
	for (u32 i = 0; actors[i].comm; i++)
		g_hash_table_insert(look->processes, GUINT_TO_POINTER(WAITER + i),
				    process_at(&actors[i], step, disks));
	g_array_append_vals(g_array_set_size(look->disks, 0), disks, 2);
	return look;
}

/* The first of @actors is the waiter. */
static char *blamed_by(bool (*finder)(struct search *,
				      const struct disk_question *),
		       const struct actor *actors)
{
	struct storage *storage __destroy(storage) =
		storage_create(OURS, 0, false);
	struct io_watch *watch = io_watch_create(WAITER);
	struct search *search = collecting_search();

	g_ptr_array_set_free_func(watch->looks, io_look_reading.destroy);
	for (u32 step = 0; step < NR_LOOKS; step++)
		g_ptr_array_add(watch->looks, look_at(actors, step));
	for (u32 i = 0; actors[i].comm; i++) {
		struct io_user *user = io_watch_user(watch, WAITER + i);

		user->comm = g_strdup(actors[i].comm);
		user->cpu_ns = actors[i].cpu_ns;
	}
	finder(search,
	       &(struct disk_question){ .watch = watch, .storage = storage });
	io_watch_destroy(watch);
	return end_search(search);
}

#define EXPECT_BLAMED(expected, finder, ...)                                  \
	do {                                                                  \
		g_autofree char *text =                                       \
			blamed_by(finder,                                     \
				  (const struct actor[]){ __VA_ARGS__, {} }); \
		EXPECT_STREQ(expected, text);                                 \
	} while (0)

TEST(share_of_a_disk)
{
	struct actor light = { .comm = "app",
			       .flows = { { .disk = OURS, .bytes = MIB } } };
	struct actor heavy = { .comm = "hog",
			       .flows = { { .disk = OURS, .bytes = 9 * MIB } } };
	struct actor away = { .comm = "away",
			      .flows = { { .disk = OTHER, .bytes = 99 * MIB } } };

	EXPECT_BLAMED("competitor,hog/5000002,,keeps it busy,,90",
		      search_add_disk_users, light, away, heavy);
	EXPECT_BLAMED("competitor,hog/5000002,,dirties it,,90",
		      search_add_dirtiers, light, away, heavy);
	EXPECT_BLAMED("competitor,hog/5000002,,fills its journal,,90",
		      search_add_journal_users, light, away, heavy);
	EXPECT_BLAMED("", search_add_disk_users, heavy, away, light);
	EXPECT_BLAMED("", search_add_dirtiers, heavy, away, light);
	EXPECT_BLAMED("", search_add_journal_users, heavy, away, light);
}

TEST(writers_that_are_held_up)
{
	struct flow throttled = { .disk = OURS,
				  .signs = IO_STORAGE | IO_WRITEBACK };
	struct actor light = { "app", { throttled }, .written_before = MIB },
		     heavy = { "hog", { throttled }, .written_before = 19 * MIB };

	EXPECT_BLAMED("competitor,hog/5000001,,dirties it,,95",
		      search_add_dirtiers, light, heavy);
	EXPECT_BLAMED("", search_add_dirtiers, heavy, light);
}

TEST(touching_a_few_files_fills_no_journal)
{
	struct flow empty = { .disk = OURS };
	struct actor app = { .comm = "app", .flows = { empty } };
	struct actor script = {
		"script", { empty }, .cpu_ns = NSEC_PER_MSEC, .reopenings = 3
	};
	struct actor busy = {
		"busy", { empty }, .cpu_ns = LOOK_NS, .reopenings = 3
	};
	struct actor steady = { "steady",
				{ empty, empty },
				.cpu_ns = NSEC_PER_MSEC,
				.reopenings = NR_LOOKS };

	EXPECT_BLAMED("", search_add_journal_users, app, script);
	EXPECT_BLAMED("competitor,busy/5000002,,fills its journal,,100",
		      search_add_journal_users, app, script, busy);
	EXPECT_BLAMED("competitor,steady/5000002,,fills its journal,,100",
		      search_add_journal_users, app, script, steady);
}

TEST(stuck_disk_blames_only_for_a_full_queue)
{
	struct actor inside = {
		.comm = "in", .flows = { { .disk = OURS, .signs = IO_STORAGE } }
	};
	struct actor outside = {
		.comm = "out",
		.flows = { { .disk = OURS, .signs = IO_STORAGE | IO_SHUT_OUT } }
	};

	EXPECT_BLAMED("", search_add_disk_users, inside, inside, inside);
	EXPECT_BLAMED("competitor,in/5000002,,keeps it busy,,100",
		      search_add_disk_users, outside, outside, inside);
}

/* However it works on another disk, and whatever it has open on ours. */
TEST(writer_on_another_disk_is_never_blamed)
{
	g_autoptr(GRand) random = seeded_random();
	struct actor app = { .comm = "app",
			     .flows = { { .disk = OURS, .bytes = MIB } } };

	for (int i = 0; i < 300; i++) {
		struct actor away = { .comm = "away",
				      .written_before = g_rand_int(random) };

		away.flows[0] = (struct flow){
			.disk = OTHER,
			.bytes = g_rand_int_range(random, 1, 200) * MIB,
			.flags = g_rand_boolean(random) ? O_DIRECT : 0,
			.moves = g_rand_boolean(random),
			.signs = g_rand_int_range(random, 0, IO_FREEZING),
		};
		away.flows[1] = (struct flow){
			.disk = OURS,
			.bytes = g_rand_int_range(random, 0, 2) * 4096,
			.flags = g_rand_boolean(random) ? O_APPEND : 0,
			.moves = true,
			.signs = g_rand_boolean(random) ? IO_STORAGE : 0,
		};
		away.flows[2].disk = g_rand_boolean(random) ? OURS : 0;
		EXPECT_BLAMED("", search_add_disk_users, app, away);
		EXPECT_BLAMED("", search_add_dirtiers, app, away);
		EXPECT_BLAMED("", search_add_journal_users, app, away);
	}
}

/* A second on three CPUs, in which our thread queued on CPU 1. */
static struct cpu_watch *queued_on(u32 allowed_mask, const char *stat)
{
	struct cpu_watch *watch = cpu_watch_create(WAITER);
	struct cpus allowed = { { allowed_mask } };
	struct cpu_delay delay = { .cpu = 1, .ns = NSEC_PER_SEC / 2 };

	g_array_append_val(watch->affinities, allowed);
	g_array_append_val(watch->delays, delay);
	watch->first_usage = cpu_usage_parse("cpu0 1\ncpu1 1\ncpu2 1");
	watch->last_usage = cpu_usage_parse(stat);
	watch->last_ns = NSEC_PER_SEC;
	return watch;
}

static void ran(struct cpu_watch *watch, const char *comm, u32 from, u32 to,
		u64 percent, u32 policy)
{
	struct cpu_spell spell = {
		.tgid = WAITER + 1 + watch->spells->len,
		.cpu_before = from,
		.stat = { .cpu = to, .policy = policy },
		.ns = percent * NSEC_PER_SEC / 100,
	};

	g_array_append_val(watch->spells, spell);
	g_hash_table_insert(watch->names, GUINT_TO_POINTER(spell.tgid),
			    g_strdup(comm));
}

#define EXPECT_CPU_FACTS(expected, watch, throttled)            \
	do {                                                    \
		struct search *search = collecting_search();    \
		g_autofree char *text = NULL;                   \
		search_add_cpu_users(search, watch, throttled); \
		cpu_watch_destroy(watch);                       \
		text = end_search(search);                      \
		EXPECT_STREQ(expected, text);                   \
	} while (0)

TEST(pinned_beside_an_idle_cpu)
{
	struct cpu_watch *watch =
		queued_on(0x2, "cpu0 101\ncpu1 101\ncpu2 1 0 0 100");

	ran(watch, "away", 0, 0, 100, SCHED_OTHER);
	ran(watch, "passer", 0, 1, 60, SCHED_OTHER);
	ran(watch, "sampctl", 1, 1, 20, SCHED_OTHER);
	ran(watch, "hog", 1, 1, 50, SCHED_FIFO);
	EXPECT_CPU_FACTS("competitor,hog/5000004,CPU 1,SCHED_FIFO,,50 limit,,affinity,1,,0",
			 watch, false);
}

TEST(every_cpu_is_busy)
{
	struct cpu_watch *watch =
		queued_on(0x7, "cpu0 101\ncpu1 101\ncpu2 1 0 0 0 0 0 0 100");

	ran(watch, "hog", 0, 1, 150, SCHED_OTHER);
	EXPECT_CPU_FACTS("competitor,hog/5000001,CPUs 0-2,,,50 competitor,steal,CPUs 0-2,,,33",
			 watch, false);
}

TEST(interrupts_take_the_cpu)
{
	struct cpu_watch *watch =
		queued_on(0x2, "cpu0 101\ncpu1 21 0 0 0 0 30 50\ncpu2 101");

	EXPECT_CPU_FACTS("competitor,interrupts,CPU 1,,,80", watch, false);
}

TEST(throttled_with_cpus_to_spare)
{
	struct cpu_watch *watch =
		queued_on(0x7, "cpu0 101\ncpu1 61 0 0 40\ncpu2 1 0 0 100");

	ran(watch, "away", 0, 0, 100, SCHED_OTHER);
	ran(watch, "neighbour", 1, 1, 50, SCHED_OTHER);
	EXPECT_CPU_FACTS("", watch, true);
}

TEST_HARNESS_MAIN
