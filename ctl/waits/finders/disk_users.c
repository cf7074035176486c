// SPDX-License-Identifier: GPL-2.0
/* Ranks the users of a disk: by their bytes, or else by how they were seen blocked. */
#include "waits/finders/disk_users.h"

#include <string.h>

#include "waits/finders/cgroups.h"
#include "waits/finders/competitors.h"
#include "waits/finders/proc.h"

#define KEEPS_BUSY "keeps it busy"
#define DIRTIES "dirties it"
#define FILLS "fills its journal"

/* Less than this in a watch is a trickle, or all that throttling let through. */
#define FEW_BYTES (256 << 10)
#define MIN_WRITE_RATE (32 << 10)
/* A script that touches a file now and then opens fewer in a watch. */
#define MANY_FILES 8

/* What a process had of the disk, in some unit. */
typedef u64 measure_fn(const struct io_watch *watch, const struct io_user *user,
		       const struct disk_use *use);

struct ranking {
	GArray *others;
	u64 own;
	u64 total; /* Of all processes. */
};

static bool may_be_named(const struct disk_question *asked, u32 tgid)
{
	g_autofree char *cgroup =
		asked->cgroup ? cgroup_path_of(tgid, "blkio") : NULL;

	return !asked->cgroup ||
	       (cgroup && path_is_within(cgroup, asked->cgroup));
}

static const char *use_of_same_file(const struct disk_use *use)
{
	if (!use->has_same_file || !(use->bytes[READING] + use->bytes[WRITING]))
		return NULL;
	return use->bytes[READING] > use->bytes[WRITING] ?
		       "reads the same file" :
		       "writes the same file";
}

static struct ranking rank(const struct disk_question *asked,
			   measure_fn *measure, bool by_file)
{
	struct ranking ranking = { .others = competitors_create() };

	for (u32 i = 0; i < asked->watch->users->len; i++) {
		const struct io_user *user = asked->watch->users->pdata[i];
		struct disk_use use =
			disk_use_of(asked->watch, user, asked->storage);
		struct competitor one = {
			.tgid = user->tgid,
			.comm = user->comm,
			.use = measure(asked->watch, user, &use),
			.detail = by_file ? use_of_same_file(&use) : NULL,
		};

		if (!one.use || (i && !may_be_named(asked, one.tgid)))
			continue;
		ranking.total += one.use;
		if (i)
			g_array_append_val(ranking.others, one);
		else
			ranking.own = one.use;
	}
	return ranking;
}

/* Frees @ranking. Shares are of its total, or of @least_total if that is more. */
static bool add_ranking(struct search *search, const struct disk_question *asked,
			struct ranking *ranking, u64 least_total,
			const char *verb)
{
	g_autofree char *name = disk_name(asked->storage->disk);
	g_autoptr(GArray) others = ranking->others;

	return search_add_competitors(search, others,
				      MAX(ranking->total, least_total), "blkio",
				      &(struct finder_fact){ .name = name,
							     .detail = verb });
}

static bool add_by(struct search *search, const struct disk_question *asked,
		   measure_fn *measure, const char *verb)
{
	struct ranking ranking = rank(asked, measure, false);

	return add_ranking(search, asked, &ranking, 0, verb);
}

static u64 bytes_moved(const struct io_watch *watch G_GNUC_UNUSED,
		       const struct io_user *user G_GNUC_UNUSED,
		       const struct disk_use *use)
{
	return use->bytes[READING] + use->bytes[WRITING];
}

static u64 bytes_written(const struct io_watch *watch G_GNUC_UNUSED,
			 const struct io_user *user G_GNUC_UNUSED,
			 const struct disk_use *use)
{
	return use->bytes[WRITING];
}

/* A direct write dirties no page. */
static u64 bytes_dirtied(const struct io_watch *watch G_GNUC_UNUSED,
			 const struct io_user *user G_GNUC_UNUSED,
			 const struct disk_use *use)
{
	return use->has_direct_file && !use->in_writeback ? 0 :
							    use->bytes[WRITING];
}

/* A writer that is held up now dirtied its pages before the watch. */
static u64 bytes_dirtied_earlier(const struct io_watch *watch G_GNUC_UNUSED,
				 const struct io_user *user G_GNUC_UNUSED,
				 const struct disk_use *use)
{
	return use->in_writeback && use->write_rate >= MIN_WRITE_RATE ?
		       use->write_rate :
		       0;
}

/* The same for one that waits for the journal. A light writer is only a victim. */
static u64 bytes_journaled_earlier(const struct io_watch *watch,
				   const struct io_user *user,
				   const struct disk_use *use)
{
	bool held_up = use->in_writeback || use->changing ||
		       user == watch->users->pdata[0];

	return held_up && use->write_rate >= MIN_WRITE_RATE ? use->write_rate : 0;
}

static u64 requests_held(const struct io_watch *watch G_GNUC_UNUSED,
			 const struct io_user *user G_GNUC_UNUSED,
			 const struct disk_use *use)
{
	return use->blocked - use->shut_out;
}

/*
 * No counter has what a process adds to a journal, and creating or removing files
 * writes no bytes. Its CPU time stands in, if it was seen to do such work.
 */
static u64 time_changing(const struct io_watch *watch,
			 const struct io_user *user, const struct disk_use *use)
{
	bool busy = user->cpu_ns * 100 >= io_watch_ns(watch);
	bool at_work = use->new_files >= MANY_FILES ||
		       (busy && (use->new_files > 1 || use->changing > 1));

	return at_work || user == watch->users->pdata[0] ? user->cpu_ns : 0;
}

/* The busiest device of the stack, since a partition does not count its siblings. */
static struct disk_activity stack_activity(const struct disk_question *asked)
{
	struct disk_activity most = {};

	for (u32 i = 0; i < asked->storage->stack->len; i++) {
		struct disk_activity disk =
			io_watch_disk(asked->watch,
				      g_array_index(asked->storage->stack,
						    dev_t, i));

		for (int way = 0; way < NR_DIRECTIONS; way++)
			most.bytes[way] = MAX(most.bytes[way], disk.bytes[way]);
		most.busy_looks = MAX(most.busy_looks, disk.busy_looks);
		most.counts |= disk.counts;
	}
	return most;
}

bool search_add_disk_users(struct search *search,
			   const struct disk_question *asked)
{
	struct disk_activity disk = stack_activity(asked);
	struct disk_use own = disk_use_of(asked->watch,
					  asked->watch->users->pdata[0],
					  asked->storage);
	u64 moved = asked->cgroup ? 0 : disk.bytes[READING] + disk.bytes[WRITING];
	struct ranking ranking;

	/* Pages that are only dirtied do not occupy it yet. */
	if (disk.counts && !disk.busy_looks && !moved && !asked->cgroup)
		return false;
	ranking = rank(asked, bytes_moved, asked->storage->inode);
	if (add_ranking(search, asked, &ranking, moved, KEEPS_BUSY))
		return true;
	if (disk.bytes[WRITING] > ranking.total * 2 &&
	    add_by(search, asked, bytes_dirtied_earlier, KEEPS_BUSY))
		return true;
	/* Others that wait for a slow disk do no harm, unless they fill its queue. */
	return own.shut_out && ranking.own * 2 <= moved &&
	       add_by(search, asked, requests_held, KEEPS_BUSY);
}

bool search_add_dirtiers(struct search *search, const struct disk_question *asked)
{
	struct ranking now = rank(asked, bytes_dirtied, false);

	if (now.total >= FEW_BYTES)
		return add_ranking(search, asked, &now, 0, DIRTIES);
	g_array_unref(now.others);
	return add_by(search, asked, bytes_dirtied_earlier, DIRTIES);
}

bool search_add_journal_users(struct search *search,
			      const struct disk_question *asked)
{
	u64 written =
		io_watch_disk(asked->watch, asked->storage->disk).bytes[WRITING];
	struct ranking ranking = rank(asked, bytes_written, false);

	/* Each byte of data may cost several in the journal, so the disk's are only a guide. */
	if (add_ranking(search, asked, &ranking,
			MAX(written / 8, FEW_BYTES / 2), FILLS))
		return true;
	return ranking.own < FEW_BYTES &&
	       (add_by(search, asked, time_changing, FILLS) ||
		(written &&
		 add_by(search, asked, bytes_journaled_earlier, FILLS)));
}

/* A queue is frozen to change a setting in sysfs, or by an ioctl() on its node. */
static bool is_about_disk(const struct disk_question *asked, u32 tgid, int fd)
{
	g_autofree char *path = proc_read_link(tgid, "fd/%d", fd);
	g_auto(GStrv) parts = g_strsplit(path ?: "", "/", 0);

	if (!path ||
	    !(path_is_within(path, "/sys") || path_is_within(path, "/dev")))
		return false;
	for (u32 i = 0; i < asked->storage->stack->len; i++) {
		g_autofree char *name = disk_name(
			g_array_index(asked->storage->stack, dev_t, i));

		if (name && g_strv_contains((const char *const *)parts, name))
			return true;
	}
	return false;
}

void search_add_freezer(struct search *search, const struct disk_question *asked)
{
	const GPtrArray *looks = asked->watch->looks;

	for (u32 i = 1; i < asked->watch->users->len; i++) {
		const struct io_user *user = asked->watch->users->pdata[i];
		const struct io_process *process =
			io_look_find(looks->pdata[looks->len - 1], user->tgid);

		for (u32 j = 0;
		     process && process->calls && j < process->calls->len; j++) {
			const struct blocked_call *call =
				&g_array_index(process->calls,
					       struct blocked_call, j);

			if ((call->signs & IO_FREEZING) &&
			    is_about_disk(asked, user->tgid, call->fds[WRITING]))
				search_add(search, &(struct finder_fact){
							   .kind = FACT_HOLDER,
							   .tid = call->tid,
							   .tgid = user->tgid,
							   .comm = user->comm,
							   .follow = true,
						   });
		}
	}
}
