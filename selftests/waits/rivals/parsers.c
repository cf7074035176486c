// SPDX-License-Identifier: GPL-2.0
/* The readers of /proc and cgroup files, on made-up text and on this machine's files. */
#include <fcntl.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>

#include "lib/harness.h"
#include "util/clock.h"
#include "waits/exec_lock.h"
#include "waits/finders/cgroups.h"
#include "waits/finders/cpu_times.h"
#include "waits/finders/cpus.h"
#include "waits/finders/io_look.h"
#include "waits/finders/journal.h"
#include "waits/finders/proc.h"
#include "waits/finders/sysfs.h"

static const char mountinfo[] =
	"20 1 8:1 / / rw shared:1 - ext4 /dev/sda1 rw\n"
	"21 20 8:17 /sub /my\\040data rw shared:2 master:3 - xfs /dev/sdb1 rw,logdev=/dev/a\\054b\n"
	"22 20 8:17 / /mnt rw - xfs /dev/sdb1 rw\n"
	"23 22 0:40 / /mnt rw - tmpfs  rw\n"
	"broken line\n"
	"24 20 0:26 / /cg rw - cgroup2 cgroup2 rw\n"
	"25 20 0:27 /docker/x /v1/cpu rw - cgroup none rw,cpu,cpuacct\n"
	"26 20 0:28 / /v1/set rw - cgroup none rw,cpuset\n";

TEST(made_up_mounts)
{
	g_autoptr(GPtrArray) table = mount_table_parse(mountinfo);
	const struct mount *data = mount_by_id(table, 21);

	ASSERT_EQ(7, table->len);
	EXPECT_STREQ("/my data", data->point);
	EXPECT_STREQ("xfs", data->type);
	EXPECT_STREQ("/dev/a,b", mount_option(data, "logdev"));
	EXPECT_EQ(NULL, mount_option(data, "log"));
	EXPECT_EQ(makedev(8, 17), disk_of_mount(data, false));
	EXPECT_EQ(22, mount_by_device(table, makedev(8, 17))->id);
	EXPECT_EQ(21, mount_by_path(table, "/my data/x")->id);
	EXPECT_EQ(23, mount_by_path(table, "/mnt")->id);
	EXPECT_EQ(20, mount_by_path(table, "/mnt2/x")->id);
	EXPECT_TRUE(mount_is_in_memory(mount_by_id(table, 23)));
}

TEST(any_mount_point_is_read_back)
{
	g_autoptr(GRand) random = seeded_random();

	for (int i = 0; i < 500; i++) {
		g_autoptr(GString) line = g_string_new("1 0 8:0 / /");
		g_autoptr(GString) point = g_string_new("/");
		g_autoptr(GPtrArray) table = NULL;

		for (int n = g_rand_int_range(random, 0, 12); n; n--) {
			char c =
				" \t\n\\-0147a,\xff"[g_rand_int_range(random, 0, 12)];

			g_string_append_c(point, c);
			g_string_append_printf(line,
					       strchr(" \t\n\\", c) ? "\\%03o" :
								      "%c",
					       c);
		}
		table = mount_table_parse(
			g_string_append(line, " rw - ext4 x rw\n")->str);
		ASSERT_EQ(1, table->len);
		ASSERT_STREQ(point->str, mount_by_id(table, 1)->point);
	}
}

static u32 true_mount_id(const char *path)
{
	struct statx about = {};

	statx(AT_FDCWD, path, 0, STATX_MNT_ID, &about);
	return about.stx_mnt_id;
}

TEST(real_paths_and_descriptors)
{
	static const char *const paths[] = { "/", "/dev/null", "/usr/bin",
					     SOURCE_DIR "/Makefile" };
	struct mount_cache *cache = mount_cache_create();
	int fd = open(SOURCE_DIR "/Makefile", O_RDONLY), ends[2];
	struct disk_file file;
	struct stat about;

	for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
		u32 id = true_mount_id(paths[i]);
		const struct mount *mount =
			mount_of_path(cache, getpid(), AT_FDCWD, paths[i]);

		ASSERT_NE(NULL, mount);
		EXPECT_EQ(id, mount->id);
	}
	ASSERT_EQ(0, pipe(ends));
	EXPECT_FALSE(disk_file_read(cache, getpid(), ends[0], &file));
	EXPECT_FALSE(disk_file_read(cache, getpid(),
				    open("/dev/null", O_RDONLY), &file));

	ASSERT_EQ(0, fstat(fd, &about));
	lseek(fd, 77, SEEK_SET);
	if (disk_file_read(cache, getpid(), fd, &file)) {
		EXPECT_EQ(about.st_ino, file.inode);
		EXPECT_EQ(77, file.position);
		EXPECT_FALSE(disk_file_allows(&file, WRITING));
		EXPECT_TRUE(!major(about.st_dev) || file.disk == about.st_dev);
	} else {
		EXPECT_TRUE(mount_is_in_memory(
			mount_of_path(cache, getpid(), AT_FDCWD, SOURCE_DIR)));
	}
	mount_cache_put(cache);
}

TEST(descriptors_of_calls)
{
	static const struct {
		u32 number;
		int in, out;
	} calls[] = {
		{ SYS_pread64, 10, -1 },  { SYS_fdatasync, -1, 10 },
		{ SYS_writev, -1, 10 },	  { SYS_ioctl, 10, 10 },
		{ SYS_sendfile, 11, 10 }, { SYS_copy_file_range, 10, 12 },
		{ SYS_openat, -1, -1 },	  { SYS_io_getevents, -1, -1 },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
		struct event event = { .in_syscall = true,
				       .syscall = calls[i].number };
		int fds[NR_DIRECTIONS];

		call_descriptors(syscall_of(&event), (u64[]){ 10, 11, 12 }, fds);
		EXPECT_EQ(calls[i].in, fds[READING]);
		EXPECT_EQ(calls[i].out, fds[WRITING]);
	}
}

static char *cgroup_dirs(const char *text, const char *controller)
{
	g_autoptr(GPtrArray) table = mount_table_parse(mountinfo);
	g_autoptr(GPtrArray) cgroups = cgroups_parse(text, controller, table);
	GString *dirs = g_string_new(NULL);

	for (u32 i = 0; i < cgroups->len; i++) {
		const struct cgroup *cgroup = cgroups->pdata[i];

		g_string_append_printf(dirs, "%s=%s;", cgroup->path, cgroup->dir);
	}
	return g_string_free(dirs, FALSE);
}

TEST(made_up_cgroups)
{
	const char *hybrid =
		"3:cpuset:/s\n2:cpu,cpuacct:/docker/x/y\n0::/a/b:c\n";
	g_autofree char *v1 = cgroup_dirs(hybrid, "cpu");
	g_autofree char *v2 = cgroup_dirs(hybrid, "memory");
	g_autofree char *outside = cgroup_dirs("0::/../other\n", "cpu");
	g_autofree char *unmounted =
		cgroup_dirs("2:cpu:/docker/xy\n0::/\n", "cpu");

	EXPECT_STREQ("/docker/x/y=/v1/cpu/y;/docker/x=/v1/cpu;", v1);
	EXPECT_STREQ("/a/b:c=/cg/a/b:c;/a=/cg/a;/=/cg;", v2);
	EXPECT_STREQ("", outside);
	EXPECT_STREQ("", unmounted);
}

TEST(real_cgroup_lists_us)
{
	g_autoptr(GPtrArray) cgroups = cgroups_of(getpid(), "memory");
	g_autofree char *us = g_strdup_printf("%d", getpid());
	g_autofree char *text =
		cgroups->len ? cgroup_read(cgroups->pdata[0], "cgroup.procs") :
			       NULL;
	g_auto(GStrv) members = g_strsplit(text ?: "", "\n", 0);

	if (!text)
		SKIP(return, "no cgroups are mounted");
	EXPECT_TRUE(g_strv_contains((const char *const *)members, us));
}

TEST(keyed_files)
{
	const char *io = "8:16 rbps=max riops=7\n8:1 rbps=5 wbps=max riops=9";

	EXPECT_EQ(9, nested_number(keyed_line(io, "8:1"), "riops"));
	EXPECT_EQ(0, nested_number(keyed_line(io, "8:16"), "rbps"));
	EXPECT_EQ(0, nested_number(keyed_line(io, "8:16"), "wbps"));
	EXPECT_EQ(0, nested_number(keyed_line(io, "8:2"), "riops"));
	EXPECT_EQ(2, keyed_number("pgsteal_kswapd 1\npgsteal 2", "pgsteal"));
	EXPECT_EQ(7, keyed_sum("stall_a 3\nx_stall 9\nstall_b 4", "stall"));
}

TEST(made_up_disks)
{
	g_autoptr(GArray) disks = disk_counters_parse(
		"   8       0 sda 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17\n"
		" 259  300000 nvme0n1p1 10 0 80 0 20 0 160 0 3 0 0\n"
		"   8       1 cut 1 2\n");
	struct disk_counters sda = disk_counters_of(disks, makedev(8, 0));

	EXPECT_EQ(2, disks->len);
	EXPECT_EQ(3 * 512, sda.bytes[READING]);
	EXPECT_EQ(7 * 512, sda.bytes[WRITING]);
	EXPECT_EQ(5, sda.requests[WRITING]);
	EXPECT_EQ(9, sda.in_flight);
	EXPECT_EQ(3, disk_counters_of(disks, makedev(259, 300000)).in_flight);
}

TEST(real_disks_have_the_names_of_diskstats)
{
	g_autofree char *text = proc_read("diskstats");
	g_autoptr(GArray) disks = disk_counters_parse(text);
	u32 named = 0;

	for (u32 i = 0; i < disks->len; i++) {
		dev_t disk = g_array_index(disks, struct disk_counters, i).device;
		g_autofree char *name = disk_name(disk);
		g_autofree char *words =
			g_strdup_printf(" %u %s ", minor(disk), name ?: "");

		/* The paths of a multipath device are hidden. */
		if (!name)
			continue;
		named++;
		EXPECT_NE(NULL, strstr(text, words));
		EXPECT_EQ(disk, disk_by_name(name));
	}
	if (!named)
		SKIP(return, "the machine has no block device");
}

TEST(made_up_cpus)
{
	g_autoptr(GArray) before = cpu_usage_parse(
		"cpu  9 9 9 9\ncpu0 1 0 0 0 0 0 0 0 0 0\ncpu2 1 1 1 1 1 1 1 1 1 1\nintr 5");
	g_autoptr(GArray) after = cpu_usage_parse(
		"cpu0 51 0 0 0 0 0 0 0\ncpu1 7 0 0 0 0 0 0 0\ncpu2 2 3 4 5 6 7 8 9 99 99");
	u64 tick_ns = NSEC_PER_SEC / sysconf(_SC_CLK_TCK);
	struct cpus cpus = {};
	struct cpu_usage usage;

	cpus_add(&cpus, 1);
	cpus_add(&cpus, 2);
	usage = cpu_usage_between(before, after, &cpus);
	EXPECT_EQ(36 * tick_ns, usage.total_ns);
	EXPECT_EQ(9 * tick_ns, usage.idle_ns);
	EXPECT_EQ(13 * tick_ns, usage.interrupt_ns);
	EXPECT_EQ(8 * tick_ns, usage.steal_ns);
}

TEST(list_of_cpus)
{
	static const u32 members[] = { 0, 1, 2, 5, 63, 64, 8191 };
	g_autofree char *list = NULL;
	struct cpus cpus = {};

	for (size_t i = 0; i < G_N_ELEMENTS(members); i++)
		cpus_add(&cpus, members[i]);
	list = cpus_list(&cpus);
	EXPECT_STREQ("0-2,5,63-64,8191", list);
}

TEST(real_thread_with_a_hostile_name)
{
	g_autofree char *text = NULL, *policy = NULL;
	struct cpus allowed = {};
	struct thread_stat stat;
	int cpu = sched_getcpu();
	cpu_set_t one = {};

	cpus_add_allowed(&allowed, getpid());
	EXPECT_TRUE(cpus_has(&allowed, cpu));
	CPU_SET(cpu, &one);
	ASSERT_EQ(0, sched_setaffinity(0, sizeof(one), &one));
	ASSERT_EQ(0, setpriority(PRIO_PROCESS, 0, 19));
	prctl(PR_SET_NAME, ") S 1 (\n");
	text = proc_read("self/stat");
	ASSERT_TRUE(thread_stat_parse(text, &stat));
	policy = thread_stat_policy(&stat);
	EXPECT_EQ('R', stat.state);
	EXPECT_EQ(cpu, stat.cpu);
	EXPECT_STREQ("nice 19", policy);
	EXPECT_LE(stat.start_ns, clock_ns(CLOCK_BOOTTIME));
	EXPECT_FALSE(process_is_in_exec(getpid()));
}

TEST(real_cpu_times)
{
	u64 before_ns = clock_ns(CLOCK_PROCESS_CPUTIME_ID), own_ns = 0;
	g_autoptr(GArray) times = cpu_times_reading.take();

	for (u32 i = 0; i < times->len; i++) {
		if (g_array_index(times, struct cpu_time, i).tgid == (u32)getpid())
			own_ns = g_array_index(times, struct cpu_time, i).ns;
	}
	EXPECT_TRUE(cpu_times_has(times, getpid()));
	EXPECT_LE(before_ns, own_ns);
	EXPECT_LE(own_ns, clock_ns(CLOCK_PROCESS_CPUTIME_ID));
}

TEST(phases_of_a_commit)
{
	EXPECT_STREQ("waiting for changes in progress",
		     journal_phase(
			     "jbd2_journal_wait_updates+0x1\njbd2_journal_commit_transaction+0x2\nkjournald2"));
	EXPECT_STREQ("writing the log",
		     journal_phase(
			     "jbd2_journal_commit_transaction+0x2\nkjournald2"));
	EXPECT_EQ(NULL, journal_phase("kjournald2+0x1\nkthread"));
	EXPECT_EQ(NULL, journal_phase("blkdev_issue_flush+0x1\next4_sync_file"));
}

/* The sanitizers are the judge here, and no line may give more than one entry. */
TEST(damaged_files)
{
	static const char *const names[] = { "self/mountinfo", "self/cgroup",
					     "self/stat", "stat", "diskstats" };
	g_autoptr(GPtrArray) mounts = mount_table_parse(mountinfo);
	g_autoptr(GRand) random = seeded_random();

	for (u32 i = 0; i < 1000; i++) {
		g_autofree char *text =
			proc_read("%s", names[i % G_N_ELEMENTS(names)]);
		g_autoptr(GPtrArray) table = NULL;
		g_autoptr(GArray) disks = NULL;
		int length = (int)strlen(text);
		struct thread_stat stat;
		u32 lines = 1;

		for (int n = 0; length && n < 8; n++)
			text[g_rand_int_range(random, 0, length)] =
				"\n \\:/)-9"[g_rand_int_range(random, 0, 9)];
		for (const char *at = text; *at; at++)
			lines += *at == '\n';
		table = mount_table_parse(text);
		disks = disk_counters_parse(text);
		ASSERT_LE(table->len, lines);
		ASSERT_LE(disks->len, lines);
		g_ptr_array_unref(cgroups_parse(text, "cpu", mounts));
		g_array_unref(cpu_usage_parse(text));
		thread_stat_parse(text, &stat);
	}
}

TEST_HARNESS_MAIN
