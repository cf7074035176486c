// SPDX-License-Identifier: GPL-2.0
/*
 * The kernel counts the bytes of a process, and of a disk, but not of the two
 * together. So the bytes of a process go to a disk only as far as its open files,
 * their positions and its blocked calls leave them nowhere else to go.
 */
#include "waits/finders/disk_use.h"

#include <fcntl.h>
#include <unistd.h>

#include "waits/finders/sysfs.h"

/* What the files of a process say of one direction. */
struct file_evidence {
	u64 advanced_here; /* How far their positions went. */
	u64 advanced_elsewhere;
	bool may_be_here; /* Some file could have taken any amount. */
	bool may_be_elsewhere;
};

/* One process, one storage, and what has been found so far. */
struct use_tally {
	const struct io_watch *watch;
	const struct storage *storage;
	struct file_evidence files[NR_DIRECTIONS];
	struct disk_use use;
	const struct io_process *earlier; /* At its latest close look. */
	const struct io_look *earlier_look;
	u32 nr_looks;
};

struct storage *storage_create(dev_t disk, u64 inode, bool exact)
{
	struct storage *storage = g_new(struct storage, 1);

	*storage = (struct storage){
		.disk = disk,
		.stack = disk_stack(disk),
		.exact = exact,
		.inode = inode,
		.meets = g_hash_table_new(NULL, NULL),
	};
	return storage;
}

void storage_destroy(struct storage *storage)
{
	g_array_unref(storage->stack);
	g_hash_table_destroy(storage->meets);
	g_free(storage);
}

static bool shares_a_disk(const struct storage *storage, dev_t disk)
{
	void *key = GSIZE_TO_POINTER(disk), *meets;

	if (!g_hash_table_lookup_extended(storage->meets, key, NULL, &meets)) {
		meets = GINT_TO_POINTER(disk_stack_meets(storage->stack, disk));
		g_hash_table_insert(storage->meets, key, meets);
	}
	return meets;
}

bool storage_includes(const struct storage *storage, dev_t disk)
{
	return disk == storage->disk ||
	       (!storage->exact && shares_a_disk(storage, disk));
}

static const struct disk_file *file_by_fd(const struct io_process *process, int fd)
{
	for (u32 i = 0; process && i < process->files->len; i++) {
		const struct disk_file *file =
			&g_array_index(process->files, struct disk_file, i);

		if (file->fd == fd)
			return file;
	}
	return NULL;
}

/* A log, or redirected output: whatever goes through it moves its position. */
static bool is_stream(const struct disk_file *file)
{
	return file->fd <= STDERR_FILENO || (file->flags & O_APPEND);
}

/* A buffered write reaches its disk later, so an idle disk does not rule it out. */
static bool may_have_taken(const struct io_watch *watch,
			   const struct disk_file *file, enum direction way)
{
	struct disk_activity disk = io_watch_disk(watch, file->disk);

	return !disk.counts || disk.bytes[way] || disk.busy_looks ||
	       (way == WRITING && !(file->flags & O_DIRECT));
}

/* @old is the same file at the look before, if it was open then. */
static void weigh_file(struct use_tally *tally, const struct disk_file *file,
		       const struct disk_file *old, bool is_new)
{
	bool here = storage_includes(tally->storage, file->disk);
	u64 advanced = old ? rise(old->position, file->position) : 0;
	bool unbounded = is_new || !is_stream(file) ||
			 (old && file->position < old->position);

	for (int way = 0; way < NR_DIRECTIONS; way++) {
		struct file_evidence *evidence = &tally->files[way];

		if (!disk_file_allows(file, way))
			continue;
		if (here) {
			evidence->advanced_here += advanced;
			evidence->may_be_here |= unbounded;
		} else if (may_have_taken(tally->watch, file, way)) {
			evidence->advanced_elsewhere += advanced;
			evidence->may_be_elsewhere |= unbounded;
		}
	}
	if (!here)
		return;
	tally->use.has_file |= unbounded || advanced;
	tally->use.has_direct_file |= !!(file->flags & O_DIRECT);
	tally->use.has_same_file |= file->disk == tally->storage->disk &&
				    file->inode == tally->storage->inode;
	tally->use.new_files += is_new && disk_file_allows(file, WRITING);
}

static void weigh_open_file(struct use_tally *tally, const struct disk_file *file)
{
	const struct disk_file *old = file_by_fd(tally->earlier, file->fd);

	if (old && old->inode == file->inode && old->disk == file->disk)
		weigh_file(tally, file, old, false);
	else
		weigh_file(tally, file, NULL, tally->earlier);
}

static bool is_only_busy_disk(const struct io_look *look,
			      const struct storage *storage)
{
	bool busy = false;

	for (u32 i = 0; i < look->disks->len; i++) {
		const struct disk_counters *disk =
			&g_array_index(look->disks, struct disk_counters, i);

		if (!disk->in_flight)
			continue;
		if (!shares_a_disk(storage, disk->device) ||
		    !(storage_includes(storage, disk->device) ||
		      disk_stack_has(storage->stack, disk->device)))
			return false;
		busy = true;
	}
	return busy;
}

static void count_sighting(struct disk_use *use, const struct blocked_call *call)
{
	use->changing += !!(call->signs & IO_CHANGE);
	if (call->preempted)
		return;
	use->blocked++;
	use->shut_out += !!(call->signs & IO_SHUT_OUT);
	use->in_writeback += !!(call->signs & IO_WRITEBACK);
}

static bool has_files_only_here(const struct use_tally *tally)
{
	return tally->use.has_file && !tally->files[READING].may_be_elsewhere &&
	       !tally->files[WRITING].may_be_elsewhere;
}

/*
 * One wait has lasted from look to look, and no other disk had work at either.
 * That says nothing of dirty pages, whose limit is for the whole machine.
 */
static bool waits_for_only_busy_disk(const struct use_tally *tally,
				     const struct io_look *look,
				     const struct blocked_call *call)
{
	const struct io_process *earlier = tally->earlier;

	if (!earlier || call->preempted || (call->signs & IO_WRITEBACK))
		return false;
	for (u32 i = 0; i < earlier->calls->len; i++) {
		const struct blocked_call *old =
			&g_array_index(earlier->calls, struct blocked_call, i);

		if (old->tid == call->tid && old->nr_sleeps == call->nr_sleeps)
			return is_only_busy_disk(look, tally->storage) &&
			       is_only_busy_disk(tally->earlier_look,
						 tally->storage);
	}
	return false;
}

static bool is_call_here(const struct use_tally *tally,
			 const struct io_look *look,
			 const struct io_process *process,
			 const struct blocked_call *call)
{
	const struct disk_file *in = file_by_fd(process, call->fds[READING]);
	const struct disk_file *out = file_by_fd(process, call->fds[WRITING]);
	bool in_here = in && storage_includes(tally->storage, in->disk);
	bool out_here = out && storage_includes(tally->storage, out->disk);

	if (!in && !out)
		return (call->signs & IO_STORAGE) &&
		       (has_files_only_here(tally) ||
			waits_for_only_busy_disk(tally, look, call));
	if (!in || !out || in_here == out_here)
		return in_here || out_here;
	/* A copy between two disks may be waiting for either. */
	if (call->signs & (IO_WRITEBACK | IO_CHANGE))
		return out_here;
	return is_only_busy_disk(look, tally->storage);
}

static void weigh_process(struct use_tally *tally, const struct io_look *look,
			  const struct io_process *process)
{
	for (u32 i = 0; i < process->files->len; i++)
		weigh_open_file(tally, &g_array_index(process->files,
						      struct disk_file, i));
	for (int way = 0; way < NR_DIRECTIONS; way++)
		tally->files[way].may_be_elsewhere |= process->has_more_files;
	for (u32 i = 0; i < process->calls->len; i++) {
		const struct blocked_call *call =
			&g_array_index(process->calls, struct blocked_call, i);

		if (is_call_here(tally, look, process, call))
			count_sighting(&tally->use, call);
	}
	/* Changes that it was seen to make here need no open file. */
	tally->files[WRITING].may_be_here |= tally->use.changing > 1;
	tally->earlier = process;
	tally->earlier_look = look;
	tally->nr_looks++;
}

/* A process cannot have moved more on the other disks than they moved in all. */
static u64 most_elsewhere(const struct use_tally *tally, enum direction way)
{
	const struct io_look *look = tally->watch->looks->pdata[0];
	u64 sum = 0;

	for (u32 i = 0; i < look->disks->len; i++) {
		const struct disk_counters *disk =
			&g_array_index(look->disks, struct disk_counters, i);
		u64 bytes = io_watch_disk(tally->watch, disk->device).bytes[way];

		if (bytes && !shares_a_disk(tally->storage, disk->device))
			sum += bytes;
	}
	return sum;
}

static u64 bytes_here(const struct use_tally *tally, enum direction way, u64 bytes)
{
	const struct file_evidence *files = &tally->files[way];
	u64 certain = MIN(bytes, files->advanced_here);
	u64 rest = rise(files->advanced_elsewhere, bytes);
	u64 of_disk;

	/* A stream that is seen at few looks shows only part of its advance. */
	if (!files->may_be_here && !(certain && certain * 4 >= rest))
		return certain;
	/* Positions and bytes are read at different times, so a small rest is an error. */
	if (files->advanced_elsewhere * 3 > bytes)
		return certain;
	if (!files->may_be_elsewhere)
		return MAX(certain, rest);
	/* With files on several disks, it must also have been seen waiting for this one. */
	if (tally->use.blocked * 2 < tally->nr_looks || tally->storage->exact)
		return certain;
	of_disk = io_watch_disk(tally->watch, tally->storage->disk).bytes[way];
	return MAX(certain,
		   MIN(of_disk, rise(most_elsewhere(tally, way), bytes)));
}

struct disk_use disk_use_of(const struct io_watch *watch,
			    const struct io_user *user,
			    const struct storage *storage)
{
	struct use_tally tally = { .watch = watch, .storage = storage };
	struct io_moved moved = io_watch_moved(watch, user);

	for (u32 i = 0; i < watch->looks->len; i++) {
		const struct io_look *look = watch->looks->pdata[i];
		const struct io_process *process = io_look_find(look, user->tgid);

		if (process && process->files)
			weigh_process(&tally, look, process);
	}
	for (int way = 0; way < NR_DIRECTIONS; way++)
		tally.use.bytes[way] = bytes_here(&tally, way, moved.bytes[way]);
	tally.use.write_rate = moved.write_rate;
	return tally.use;
}
