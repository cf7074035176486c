// SPDX-License-Identifier: GPL-2.0
/* Takes the device from the call's descriptor or path, or else from what was busy. */
#include "waits/finders/wait_device.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "waits/exec_lock.h"
#include "waits/finders.h"
#include "waits/finders/cpu_times.h"
#include "waits/finders/disk_use.h"
#include "waits/finders/proc.h"
#include "waits/finders/sysfs.h"

#define BOTH_WAYS (1 << READING | 1 << WRITING)
#define FOR_WRITERS (FIND_DIRTIERS | FIND_JOURNAL_USERS)

bool question_names_file(const struct question *question)
{
	enum subject subject = question->syscall->subject;

	return !(question->finders & FIND_SWAP) &&
	       (subject == SUBJECT_DESCRIPTOR || subject == SUBJECT_PATH);
}

/* The descriptor has been closed or reused, so the capture has to do. */
static struct wait_device of_captured_file(const struct question *question,
					   struct mount_cache *mounts,
					   bool written)
{
	const struct event_file *file = &question->file;
	struct wait_device device = { .inode = file->inode };

	if (S_ISBLK(file->mode))
		return (struct wait_device){ .disk = disk_by_name(file->name) };
	device.mount =
		mount_by_device(mount_cache_table(mounts, question->tid), file->device) ?:
			mount_by_device(mount_cache_table(mounts, getpid()),
					file->device);
	if (!device.mount || mount_is_in_memory(device.mount))
		return (struct wait_device){};
	device.disk = disk_of_mount(device.mount, written);
	return device;
}

static struct wait_device of_descriptor(const struct question *question,
					struct mount_cache *mounts, int fd,
					bool written)
{
	bool captured = fd == (int)question->args[0] && question->file.inode;
	struct disk_file file;

	if (fd < 0)
		return (struct wait_device){};
	if (disk_file_read(mounts, question->tid, fd, &file) &&
	    (!captured || file.inode == question->file.inode))
		return (struct wait_device){ .disk = file.disk,
					     .mount = file.mount,
					     .inode = file.mount ? file.inode :
								   0 };
	return captured ? of_captured_file(question, mounts, written) :
			  (struct wait_device){};
}

static bool is_known(const struct wait_device *device)
{
	return device->disk || device->mount;
}

static bool has_in_flight(dev_t disk)
{
	g_autofree char *diskstats = proc_read("diskstats");
	g_autoptr(GArray) counters = disk_counters_parse(diskstats);

	return disk_counters_of(counters, disk).in_flight;
}

/* A copy has a file at either end. Only a wait for the disk itself can be for its source. */
static struct wait_device of_descriptors(const struct question *question,
					 struct mount_cache *mounts)
{
	struct wait_device in, out;
	int fds[NR_DIRECTIONS];

	call_descriptors(question->syscall, question->args, fds);
	in = of_descriptor(question, mounts, fds[READING], false);
	out = of_descriptor(question, mounts, fds[WRITING], true);
	in.ways = 1 << READING;
	out.ways = 1 << WRITING;
	if (!is_known(&in) || !is_known(&out))
		return is_known(&in) ? in : out;
	if ((question->finders & FOR_WRITERS) ||
	    !(question->finders & FIND_DISK_USERS))
		return out;
	if (in.disk == out.disk) {
		out.ways = BOTH_WAYS;
		return out;
	}
	if (has_in_flight(in.disk) == has_in_flight(out.disk))
		return (struct wait_device){};
	return has_in_flight(in.disk) ? in : out;
}

static bool starts_at_descriptor(const struct syscall *syscall)
{
	return g_str_has_suffix(syscall->name, "at") ?
		       strcmp(syscall->name, "creat") != 0 &&
			       (!strstr(syscall->name, "stat") ||
				strstr(syscall->name, "statat")) :
		       g_str_has_suffix(syscall->name, "at2") ||
			       !strcmp(syscall->name, "statx");
}

static struct wait_device of_path(const struct question *question,
				  struct mount_cache *mounts)
{
	const char *name = question->syscall->name;
	g_autofree char *given = g_strndup((const char *)question->arg_bytes,
					   question->nr_arg_bytes);
	/* These calls do not follow the last component, and a cut one is not a name. */
	bool of_parent = strstr(name, "link") || strstr(name, "rename") ||
			 strlen(given) == question->nr_arg_bytes;
	g_autofree char *path = of_parent ? g_path_get_dirname(given) :
					    g_strdup(given);
	int dirfd = starts_at_descriptor(question->syscall) ?
			    (int)question->args[0] :
			    AT_FDCWD;
	const struct mount *mount;

	if (!question->nr_arg_bytes || process_is_in_exec(question->tid))
		return (struct wait_device){};
	mount = mount_of_path(mounts, question->tid, dirfd, path);
	if (!mount || mount_is_in_memory(mount))
		return (struct wait_device){};
	return (struct wait_device){
		.disk = disk_of_mount(mount, question->finders & FOR_WRITERS),
		.mount = mount,
		.ways = BOTH_WAYS,
	};
}

struct wait_device wait_device_of_call(const struct question *question,
				       struct mount_cache *mounts)
{
	return question->syscall->subject == SUBJECT_PATH ?
		       of_path(question, mounts) :
		       of_descriptors(question, mounts);
}

/* Whether a disk fits a wait that names no file. */
typedef bool fits_fn(struct io_watch *watch, const struct storage *storage,
		     enum direction way);

static const struct io_user *waiter_of(const struct io_watch *watch)
{
	return watch->users->pdata[0];
}

static bool is_mostly_busy(struct io_watch *watch,
			   const struct storage *storage, enum direction way)
{
	struct disk_activity disk = io_watch_disk(watch, storage->disk);

	return disk.busy_looks * 2 >= watch->looks->len &&
	       (disk.bytes[way] || !disk.requests);
}

static bool has_room_for_ours(struct io_watch *watch,
			      const struct storage *storage, enum direction way)
{
	u64 own = io_watch_moved(watch, waiter_of(watch)).bytes[way];

	return own && io_watch_disk(watch, storage->disk).bytes[way] * 2 >= own;
}

/* What no other process accounts for is about what ours moved, and no rounding error. */
static bool matches_ours(struct io_watch *watch, const struct storage *storage,
			 enum direction way)
{
	u64 own = io_watch_moved(watch, waiter_of(watch)).bytes[way];
	u64 all = io_watch_disk(watch, storage->disk).bytes[way], left = all;

	for (u32 i = 1; left && i < watch->users->len; i++)
		left = rise(disk_use_of(watch, watch->users->pdata[i], storage)
				    .bytes[way],
			    left);
	return left * 2 >= own && left <= own * 2 && left * 3 >= all;
}

static bool has_our_file(struct io_watch *watch, const struct storage *storage,
			 enum direction way)
{
	struct disk_activity disk = io_watch_disk(watch, storage->disk);

	return (disk.busy_looks || disk.bytes[way]) &&
	       disk_use_of(watch, waiter_of(watch), storage).has_file;
}

static bool has_other_direct_user(struct io_watch *watch,
				  const struct storage *storage)
{
	struct io_look *look = watch->looks->pdata[watch->looks->len - 1];

	for (u32 i = 0; i < watch->last_cpu_times->len; i++) {
		u32 tgid =
			g_array_index(watch->last_cpu_times, struct cpu_time, i).tgid;
		const struct io_process *process = io_look_at(look, tgid);
		struct disk_use use;

		if (!process || tgid == waiter_of(watch)->tgid ||
		    tgid == (u32)getpid() ||
		    !(process->bytes[READING] + process->bytes[WRITING]))
			continue;
		io_look_closely(look, tgid);
		use = disk_use_of(watch, io_watch_user(watch, tgid), storage);
		if (use.has_direct_file || use.blocked || use.bytes[READING] ||
		    use.bytes[WRITING])
			return true;
	}
	return false;
}

/*
 * Asynchronous I/O moves bytes without read() or write(). On a disk so slow that
 * nothing was submitted meanwhile, what is in flight is ours if it is nobody else's.
 */
static bool has_our_requests(struct io_watch *watch,
			     const struct storage *storage, enum direction way)
{
	struct disk_use own = disk_use_of(watch, waiter_of(watch), storage);
	struct io_moved moved = io_watch_moved(watch, waiter_of(watch));
	struct disk_activity disk = io_watch_disk(watch, storage->disk);

	if (own.bytes[way] > moved.chars[way])
		return own.has_direct_file ||
		       disk.busy_looks * 2 >= watch->looks->len;
	return way == READING && own.has_direct_file && !own.blocked &&
	       !own.bytes[WRITING] && disk.busy_looks == watch->looks->len &&
	       !disk.requests && !has_other_direct_user(watch, storage);
}

/* Of a stack whose devices all fit, the top one is what a program uses. */
static void drop_lower_disks(GArray *disks)
{
	for (u32 i = 0; i < disks->len; i++) {
		dev_t top = g_array_index(disks, dev_t, i);
		g_autoptr(GArray) stack = disk_stack(top);

		for (u32 j = disks->len; j--;) {
			dev_t other = g_array_index(disks, dev_t, j);

			if (other != top && disk_stack_has(stack, other)) {
				g_array_remove_index(disks, j);
				i -= j < i;
			}
		}
	}
}

static GArray *those_that_fit(struct io_watch *watch, const GArray *disks,
			      fits_fn *fits, enum direction way)
{
	GArray *fitting = g_array_new(FALSE, FALSE, sizeof(dev_t));

	for (u32 i = 0; i < disks->len; i++) {
		dev_t disk = g_array_index(disks, dev_t, i);
		struct storage *storage __destroy(storage) =
			storage_create(disk, 0, true);

		if (fits(watch, storage, way))
			g_array_append_val(fitting, disk);
	}
	drop_lower_disks(fitting);
	return fitting;
}

static dev_t only_one(const GArray *disks)
{
	return disks->len == 1 ? g_array_index(disks, dev_t, 0) : 0;
}

static GArray *active_disks(const struct io_watch *watch)
{
	const struct io_look *look = watch->looks->pdata[0];
	GArray *disks = g_array_new(FALSE, FALSE, sizeof(dev_t));

	for (u32 i = 0; i < look->disks->len; i++) {
		dev_t disk =
			g_array_index(look->disks, struct disk_counters, i).device;
		struct disk_activity activity = io_watch_disk(watch, disk);

		if (activity.requests || activity.busy_looks)
			g_array_append_val(disks, disk);
	}
	return disks;
}

static GArray *disks_of_our_files(const struct io_watch *watch)
{
	const struct io_process *ours =
		io_look_find(watch->looks->pdata[0], waiter_of(watch)->tgid);
	GArray *disks = g_array_new(FALSE, FALSE, sizeof(dev_t));

	for (u32 i = 0; ours && ours->files && i < ours->files->len; i++) {
		dev_t disk = g_array_index(ours->files, struct disk_file, i).disk;

		if (disk && !disk_stack_has(disks, disk))
			g_array_append_val(disks, disk);
	}
	return disks;
}

/* Of several, the one that was busy most often. */
static struct wait_device of_asynchronous_io(struct io_watch *watch)
{
	g_autoptr(GArray) disks = disks_of_our_files(watch);
	struct wait_device best = {};

	for (int way = 0; way < NR_DIRECTIONS; way++) {
		g_autoptr(GArray) fitting =
			those_that_fit(watch, disks, has_our_requests, way);

		for (u32 i = 0; i < fitting->len; i++) {
			dev_t disk = g_array_index(fitting, dev_t, i);

			if (!best.disk ||
			    io_watch_disk(watch, disk).busy_looks >
				    io_watch_disk(watch, best.disk).busy_looks)
				best = (struct wait_device){ .disk = disk };
			if (best.disk == disk)
				best.ways |= 1 << way;
		}
	}
	return best;
}

static dev_t of_swap(struct io_watch *watch)
{
	g_autoptr(GArray) disks = disks_of_swap();
	g_autoptr(GArray)
		busy = those_that_fit(watch, disks, is_mostly_busy, READING);

	return only_one(disks) ?: only_one(busy);
}

/* sync() waits for every disk, and so for the one that stays busy. */
static dev_t of_sync(struct io_watch *watch)
{
	g_autoptr(GArray) disks = active_disks(watch);
	g_autoptr(GArray)
		busy = those_that_fit(watch, disks, is_mostly_busy, WRITING);

	return only_one(busy);
}

/* Which file is mapped at an address cannot be read without mmap_lock. */
static dev_t of_mapped_file(struct io_watch *watch, enum direction way)
{
	g_autoptr(GArray) disks = active_disks(watch);
	g_autoptr(GArray)
		roomy = those_that_fit(watch, disks, has_room_for_ours, way);
	g_autoptr(GArray)
		matching = those_that_fit(watch, roomy, matches_ours, way);
	g_autoptr(GArray) opened =
		those_that_fit(watch,
			       way == READING && roomy->len ? roomy : disks,
			       has_our_file, way);

	/* What is written now reaches its disk later, so those bytes prove nothing. */
	if (way == WRITING)
		return only_one(opened);
	return only_one(roomy) ?: only_one(matching) ?: only_one(opened);
}

static const struct mount *mount_on(const GPtrArray *table, dev_t disk)
{
	for (u32 i = 0; i < table->len; i++) {
		const struct mount *mount = table->pdata[i];

		if (disk_of_mount(mount, false) == disk)
			return mount_by_device(table, mount->device);
	}
	return NULL;
}

struct wait_device wait_device_infer(const struct question *question,
				     struct io_watch *watch)
{
	const char *call = question->syscall->name;
	bool writes = (question->finders & FOR_WRITERS) || strstr(call, "sync");
	struct wait_device device = { .ways = 1 << (writes ? WRITING : READING) };

	if (question->finders & FIND_SWAP)
		return (struct wait_device){ .disk = of_swap(watch),
					     .ways = BOTH_WAYS };
	if (g_str_has_prefix(call, "io_"))
		device = of_asynchronous_io(watch);
	else if (!strcmp(call, "sync"))
		device.disk = of_sync(watch);
	else
		device.disk = of_mapped_file(watch, writes ? WRITING : READING);
	if (device.disk)
		device.mount =
			mount_on(mount_cache_table(watch->mounts, question->tid),
				 device.disk);
	return device;
}
