// SPDX-License-Identifier: GPL-2.0
/* Has a job open a mapped file or copy the vDSO, unless the cache surely has it. */
#include "maps/mapped_file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "util/clock.h"

#define MAX_VDSO_SIZE (1 << 20)
#define RETRY_NS NSEC_PER_SEC
/* A reading of /proc may rely on a check of the file that is this much older. */
#define CHECK_LASTS_NS NSEC_PER_SEC

struct opening {
	struct job job;
	struct file_origin origin; /* The job puts the live root in it. */
	struct pin *pin;
	u32 tgid;
	struct job *stuck; /* An attempt on the process's mmap_lock, to be avoided. */
	struct stat known; /* Of the version in the cache, or zeros. */
	u64 started_ns;

	/* What the job found. With none of these, it is no ELF file. */
	struct elf_file *file;
	bool is_known;
	int error;
};

static int find_pinned(struct opening *o)
{
	int handle = pin_handle(o->pin);
	struct stat st;

	if (handle < 0)
		return -1;
	if (file_origin_may_ask(&o->origin, &o->job) && !fstat(handle, &st) &&
	    !written_since(&st, o->origin.seen_ns))
		return handle;
	close(handle);
	return -1;
}

static int find_mapped(struct opening *o)
{
	int handle = file_origin_by_mapping(&o->origin, &o->job);

	if (handle >= 0 || errno != ENOENT || o->origin.tid == o->tgid)
		return handle;
	/* The thread may have ended, and its process not. */
	o->origin.tid = o->tgid;
	return file_origin_by_mapping(&o->origin, &o->job);
}

static void use_latest_root(struct opening *o)
{
	struct file_root *root = o->stuck ? NULL :
					    file_root_of_thread(o->origin.tid);

	root = root ?: pin_root(o->pin);
	if (root) {
		file_root_put(o->origin.root);
		o->origin.root = root;
	}
}

static int find_file(struct opening *o)
{
	int handle = find_pinned(o);

	if (handle < 0 && !o->stuck) {
		handle = find_mapped(o);
		if (handle < 0 && errno != ENOENT)
			return -1;
	}
	if (handle >= 0)
		return handle;
	use_latest_root(o);
	return file_origin_by_path(&o->origin, &o->job);
}

static bool is_same_file(const struct stat *a, const struct stat *b)
{
	return a->st_ino == b->st_ino && a->st_dev == b->st_dev &&
	       timespec_ns(&a->st_ctim) == timespec_ns(&b->st_ctim);
}

static void open_file(struct job *job)
{
	struct opening *o = container_of(job, struct opening, job);
	int handle = find_file(o), fd;
	struct stat st;

	/* Most processes map the same few libraries, which need not be read again. */
	if (handle >= 0 && !fstat(handle, &st) && is_same_file(&st, &o->known)) {
		o->is_known = true;
		o->error = 0;
		close(handle);
		return;
	}
	fd = reopen_regular(handle, &st);
	o->error = fd < 0 ? errno : 0;
	o->file = elf_file_create(fd);
	elf_file_copy_if_remote(o->file);
	if (o->file)
		use_latest_root(o);
}

/* 64-bit processes all have the same vDSO, so ours will do for them. */
static void copy_vdso(struct job *job)
{
	struct opening *o = container_of(job, struct opening, job);
	const struct file_origin *origin = &o->origin;
	size_t size = MIN(origin->end - origin->start, MAX_VDSO_SIZE);
	bool compat = origin->id.inode;
	g_autofree char *path =
		g_strdup_printf("/proc/%u/mem",
				compat ? origin->tid : (u32)getpid());
	g_autofree u8 *image = g_malloc(size);
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	ssize_t got;

	if (fd < 0) {
		o->error = errno;
		return;
	}
	got = pread(fd, image, size,
		    compat ? origin->start : getauxval(AT_SYSINFO_EHDR));
	close(fd);
	o->file = got > 0 ? elf_file_from_memory(image, got) : NULL;
	o->error = o->file ? 0 : ENOENT;
}

static void opening_clear(void *data)
{
	struct opening *o = data;

	g_clear_pointer(&o->file, elf_file_destroy);
	job_put(o->stuck);
	pin_put(o->pin);
	file_origin_clear(&o->origin);
}

static struct opening *opening_of(const struct mapping *mapping)
{
	return (struct opening *)mapping->opening;
}

/* @known is the cache's latest version of the file, if it has one. */
static struct opening *prepare(struct mapping *mapping,
			       const struct file_origin *origin, u32 tgid,
			       const struct binary *known)
{
	struct opening *o = g_atomic_rc_box_new0(struct opening);

	*o = (struct opening){
		.job.run = mapping->kind == MAPPING_VDSO ? copy_vdso : open_file,
		.job.clear = opening_clear,
		.job.opens_files = true,
		.origin = file_origin_copy(origin),
		.pin = pin_share(mapping->pin),
		.tgid = tgid,
		.known = known ? known->file->st : (struct stat){},
		.started_ns = now_ns(),
		.error = EAGAIN, /* In case it is dropped from the queue. */
	};
	job_put(mapping->opening);
	mapping->opening = &o->job;
	return o;
}

static bool was_checked(const struct binary *known, const struct mapping *mapping)
{
	u64 slack_ns = mapping->since_ns ? 0 : CHECK_LASTS_NS;

	return known->checked_root == file_root_id(mapping->root) &&
	       known->checked_ns + slack_ns >= mapping->seen_ns &&
	       !written_since(&known->file->st, mapping->seen_ns);
}

/* What failed for one process, or a while ago, may work now. */
static bool is_worth_trying(struct opening *last, u32 tgid)
{
	if (!last)
		return true;
	if (!job_done(&last->job) || (last->stuck && !job_done(last->stuck)))
		return false;
	return last->is_known ||
	       (last->error &&
		(last->tgid != tgid || now_ns() - last->started_ns > RETRY_NS));
}

static void try_opening(struct mapping *mapping, const struct file_origin *origin,
			u32 tgid, const struct binary *known)
{
	struct opening *o = prepare(mapping, origin, tgid, known);
	struct job *stuck;

	if (job_wait(&o->job) || mapping->kind != MAPPING_FILE ||
	    !job_has_begun(&o->job) || job_resource(&o->job) != JOB_PROCESS_LOCKS)
		return;
	stuck = job_get(&o->job);
	o = prepare(mapping, origin, tgid, known);
	o->stuck = stuck;
	job_wait(&o->job);
}

/* For a file that is gone: while the cache has an inode open, its number is not reused. */
static bool may_stand_in(const struct binary *known, const struct mapping *mapping)
{
	return known && !known->file->copied && !elf_file_changed(known->file) &&
	       !written_since(&known->file->st, mapping->seen_ns);
}

static struct binary *find_binary(struct mapping *mapping,
				  struct binary_cache *cache, u32 tgid, u32 tid)
{
	struct file_origin origin = mapping_origin(mapping, tid);
	bool is_vdso = mapping->kind == MAPPING_VDSO;
	struct binary *known;
	struct opening *o;

	if (is_vdso)
		origin.id.inode = origin.start <= UINT32_MAX;
	known = binary_cache_find(cache, &origin.id);
	if (known && (is_vdso || was_checked(known, mapping)))
		return known;
	if (is_worth_trying(opening_of(mapping), tgid))
		try_opening(mapping, &origin, tgid, known);

	o = opening_of(mapping);
	if (!job_done(&o->job))
		return NULL;
	if (o->error == ENOENT)
		return may_stand_in(known, mapping) ? known : NULL;
	if (o->file)
		known = binary_cache_add(cache, &origin.id,
					 g_steal_pointer(&o->file),
					 is_vdso ? NULL : o->origin.root);
	else if (!o->is_known || !known ||
		 !is_same_file(&o->known, &known->file->st))
		return NULL;
	known->checked_ns = o->started_ns;
	known->checked_root = file_root_id(mapping->root);
	return known;
}

struct binary *mapped_file_open(struct mapping *mapping,
				struct binary_cache *cache, u32 tgid, u32 tid)
{
	if (mapping->kind == MAPPING_ANONYMOUS)
		return NULL;
	if (!mapping->binary || !mapping->binary->file) {
		struct binary *binary = find_binary(mapping, cache, tgid, tid);

		if (!binary)
			return NULL;
		binary_put(mapping->binary);
		mapping->binary = binary_get(binary);
		g_clear_pointer(&mapping->opening, job_put);
	}
	binary_cache_touch(cache, mapping->binary);
	return mapping->binary;
}

const char *mapped_file_problem(const struct mapping *mapping)
{
	struct opening *o = opening_of(mapping);

	if (!o)
		return NULL;
	if (!job_has_begun(&o->job))
		return NO_WORKER;
	/* With a result, it has ended just after it was given up. */
	if (!job_done(&o->job) || o->file || o->is_known || o->error == ETIMEDOUT)
		return "opening it blocks, as its file system does not answer";
	if (o->error == ENOENT)
		return o->stuck ?
			       "opening it blocks, as the mmap_lock of its process is held" :
			       "it was gone before it could be opened";
	if (o->error == EMFILE)
		return "sampctl ran out of file descriptors: raise ulimit -n";
	return o->error ? g_strerror(o->error) : NULL;
}
