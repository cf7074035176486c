// SPDX-License-Identifier: GPL-2.0
/* Chooses the processes to look at, so that the cost follows those that are active. */
#include "waits/finders/io_watch.h"

#include <stdlib.h>
#include <unistd.h>

#include "util/clock.h"
#include "waits/finders/cpu_times.h"
#include "waits/finders/cpus.h"
#include "waits/finders/proc.h"
#include "waits/finders/sysfs.h"

#define MAX_USERS 1024
#define MAX_BLOCKED_USERS 256
#define MAX_CLOSE_LOOKS 32
#define MAX_GLANCED 4
#define MAX_GLANCED_ENTRIES 32

struct ranked_user {
	const struct io_user *user;
	u64 bytes;
};

static void io_user_free(void *data)
{
	struct io_user *user = data;

	g_free(user->comm);
	g_free(user);
}

struct io_user *io_watch_user(struct io_watch *watch, u32 tgid)
{
	struct io_user *user = g_hash_table_lookup(watch->users_by_tgid,
						   GUINT_TO_POINTER(tgid));

	if (user)
		return user;
	user = g_new0(struct io_user, 1);
	user->tgid = tgid;
	user->is_new = watch->first_cpu_times &&
		       !cpu_times_has(watch->first_cpu_times, tgid);
	g_ptr_array_add(watch->users, user);
	g_hash_table_insert(watch->users_by_tgid, GUINT_TO_POINTER(tgid), user);
	return user;
}

struct io_watch *io_watch_create(u32 tgid)
{
	struct io_watch *watch = g_new0(struct io_watch, 1);

	watch->looks = g_ptr_array_new();
	watch->users = g_ptr_array_new_with_free_func(io_user_free);
	watch->mounts = mount_cache_create();
	watch->busiest = g_ptr_array_new();
	watch->users_by_tgid = g_hash_table_new(NULL, NULL);
	io_watch_user(watch, tgid);
	return watch;
}

void io_watch_destroy(struct io_watch *watch)
{
	g_ptr_array_unref(watch->looks);
	g_ptr_array_unref(watch->busiest);
	mount_cache_put(watch->mounts);
	g_hash_table_destroy(watch->users_by_tgid);
	g_ptr_array_unref(watch->users);
	g_free(watch);
}

static const struct io_look *first_look(const struct io_watch *watch)
{
	return watch->looks->pdata[0];
}

static const struct io_look *last_look(const struct io_watch *watch)
{
	return watch->looks->pdata[watch->looks->len - 1];
}

u64 io_watch_ns(const struct io_watch *watch)
{
	return last_look(watch)->time_ns - first_look(watch)->time_ns;
}

/*
 * A process is first read after it has run, and so after some of its I/O. What
 * it did from then on is stretched over the whole watch, but to no more than double.
 */
struct io_moved io_watch_moved(const struct io_watch *watch,
			       const struct io_user *user)
{
	static const struct io_process at_birth;
	const struct io_process *first = user->is_new ? &at_birth : NULL,
				*last = NULL;
	u64 since_ns = first_look(watch)->time_ns;
	struct io_moved moved = {};
	double stretch = 1;

	for (u32 i = 0; i < watch->looks->len; i++) {
		const struct io_look *look = watch->looks->pdata[i];

		last = io_look_find(look, user->tgid) ?: last;
		if (last && !first) {
			first = last;
			since_ns = look->time_ns;
		}
	}
	if (!last)
		return moved;
	if (last_look(watch)->time_ns > since_ns)
		stretch = MIN(2, (double)io_watch_ns(watch) /
					 (double)(last_look(watch)->time_ns -
						  since_ns));
	for (int way = 0; way < NR_DIRECTIONS; way++) {
		moved.bytes[way] =
			(u64)(stretch * (double)rise(first->bytes[way],
						     last->bytes[way]));
		moved.chars[way] =
			(u64)(stretch * (double)rise(first->chars[way],
						     last->chars[way]));
	}
	moved.write_rate =
		last->bytes[WRITING] / MAX(1, user->age_ns / NSEC_PER_SEC);
	return moved;
}

struct disk_activity io_watch_disk(const struct io_watch *watch, dev_t disk)
{
	struct disk_counters first =
		disk_counters_of(first_look(watch)->disks, disk);
	struct disk_counters last =
		disk_counters_of(last_look(watch)->disks, disk);
	struct disk_activity activity = {
		.in_flight = last.in_flight,
		.counts = last.requests[READING] || last.requests[WRITING] ||
			  last.in_flight,
	};

	for (int way = 0; way < NR_DIRECTIONS; way++) {
		activity.bytes[way] = rise(first.bytes[way], last.bytes[way]);
		activity.requests +=
			rise(first.requests[way], last.requests[way]);
	}
	for (u32 i = 0; i < watch->looks->len; i++) {
		const struct io_look *look = watch->looks->pdata[i];

		activity.busy_looks +=
			!!disk_counters_of(look->disks, disk).in_flight;
	}
	return activity;
}

bool io_watch_has_slow_disk(const struct io_watch *watch)
{
	const GArray *disks = last_look(watch)->disks;

	for (u32 i = 0; i < disks->len; i++) {
		const struct disk_counters *disk =
			&g_array_index(disks, struct disk_counters, i);

		if (disk->in_flight &&
		    io_watch_disk(watch, disk->device).requests < disk->in_flight)
			return true;
	}
	return false;
}

static bool has_shown_written_file(const struct io_watch *watch, u32 tgid)
{
	for (u32 i = 0; i < watch->looks->len; i++) {
		const struct io_process *process =
			io_look_find(watch->looks->pdata[i], tgid);

		for (u32 j = 0;
		     process && process->files && j < process->files->len; j++) {
			const struct disk_file *file =
				&g_array_index(process->files, struct disk_file,
					       j);

			if (disk_file_allows(file, WRITING) &&
			    (file->fd > STDERR_FILENO || file->disk))
				return true;
		}
	}
	return false;
}

bool io_watch_has_unplaced_writer(const struct io_watch *watch)
{
	for (u32 i = 0; i < watch->busiest->len; i++) {
		const struct io_user *user = watch->busiest->pdata[i];

		if (io_watch_moved(watch, user).bytes[WRITING] &&
		    !has_shown_written_file(watch, user->tgid))
			return true;
	}
	return false;
}

static void add_active_users(struct io_watch *watch, const GArray *cpu_times)
{
	g_autoptr(GArray)
		active = cpu_times_between(watch->last_cpu_times, cpu_times);

	for (u32 i = 0; i < active->len; i++) {
		const struct cpu_time *time =
			&g_array_index(active, struct cpu_time, i);

		if (watch->users->len < MAX_USERS ||
		    g_hash_table_contains(watch->users_by_tgid,
					  GUINT_TO_POINTER(time->tgid)))
			io_watch_user(watch, time->tgid)->cpu_ns += time->ns;
	}
}

static void add_blocked_users(struct io_watch *watch, const GArray *tgids)
{
	for (u32 i = 0; i < MIN(tgids->len, MAX_BLOCKED_USERS); i++) {
		if (g_array_index(tgids, u32, i) != (u32)getpid())
			io_watch_user(watch, g_array_index(tgids, u32, i))
				->was_blocked = true;
	}
}

static int compare_likeliest_first(const void *a, const void *b)
{
	const struct ranked_user *x = a, *y = b;

	if (x->bytes != y->bytes)
		return x->bytes < y->bytes ? 1 : -1;
	if (x->user->was_blocked != y->user->was_blocked)
		return y->user->was_blocked - x->user->was_blocked;
	return (x->user->cpu_ns < y->user->cpu_ns) -
	       (x->user->cpu_ns > y->user->cpu_ns);
}

static void introduce(struct io_user *user)
{
	g_autofree char *text = user->comm ? NULL :
					     proc_read("%u/stat", user->tgid);
	struct thread_stat stat;

	if (thread_stat_parse(text, &stat)) {
		user->comm = process_name(user->tgid);
		user->age_ns = rise(stat.start_ns, clock_ns(CLOCK_BOOTTIME));
	}
}

static void look_at_others(struct io_watch *watch, struct io_look *look)
{
	g_autoptr(GArray)
		ranked = g_array_new(FALSE, FALSE, sizeof(struct ranked_user));

	for (u32 i = 1; i < watch->users->len; i++) {
		struct ranked_user one = { .user = watch->users->pdata[i] };
		struct io_moved moved;

		if (!io_look_at(look, one.user->tgid))
			continue;
		moved = io_watch_moved(watch, one.user);
		one.bytes = moved.bytes[READING] + moved.bytes[WRITING];
		g_array_append_val(ranked, one);
	}
	g_array_sort(ranked, compare_likeliest_first);
	g_ptr_array_set_size(watch->busiest, 0);
	for (u32 i = 0; i < MIN(ranked->len, MAX_CLOSE_LOOKS); i++) {
		u32 tgid =
			g_array_index(ranked, struct ranked_user, i).user->tgid;
		struct io_user *user = io_watch_user(watch, tgid);

		if (io_look_closely(look, tgid)->nr_entries <=
			    MAX_GLANCED_ENTRIES &&
		    watch->busiest->len < MAX_GLANCED)
			g_ptr_array_add(watch->busiest, user);
		introduce(user);
	}
}

static struct io_look *add_look(struct io_watch *watch, struct search *search)
{
	struct io_look *look = search_reading(search, &io_look_reading);

	if (!look->mounts)
		look->mounts = mount_cache_get(watch->mounts);
	g_ptr_array_add(watch->looks, look);
	return look;
}

void io_watch_look(struct io_watch *watch, struct search *search, bool thorough)
{
	const GArray *cpu_times = search_reading(search, &cpu_times_reading);
	struct io_look *look = add_look(watch, search);

	if (watch->last_cpu_times)
		add_active_users(watch, cpu_times);
	else
		watch->first_cpu_times = cpu_times;
	watch->last_cpu_times = cpu_times;
	if (io_look_closely(look, search->question->tgid))
		introduce(watch->users->pdata[0]);
	if (thorough)
		add_blocked_users(watch,
				  search_reading(search,
						 &blocked_processes_reading));
	look_at_others(watch, look);
}

void io_watch_glance(struct io_watch *watch, struct search *search)
{
	struct io_look *look = add_look(watch, search);

	for (u32 i = 0; i < watch->busiest->len; i++)
		io_look_closely(look,
				((struct io_user *)watch->busiest->pdata[i])->tgid);
}
