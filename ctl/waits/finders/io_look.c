// SPDX-License-Identifier: GPL-2.0
/* Reads the I/O counters, the open files and the blocked threads of a process. */
#include "waits/finders/io_look.h"

#include <stdlib.h>
#include <string.h>

#include "util/clock.h"
#include "waits/exec_lock.h"
#include "waits/finders/proc.h"

#define MAX_FILES 512
#define MAX_THREADS 128
#define MAX_GLIMPSES 16
#define MAX_THREADS_SEARCHED 20000

static const struct {
	const char *part; /* Of the name of a function. */
	u32 signs;
} signs_by_function[] = {
	{ "blk_mq_get_tag", IO_STORAGE | IO_SHUT_OUT },
	{ "rq_qos_wait", IO_STORAGE | IO_SHUT_OUT },
	{ "_queue_enter", IO_STORAGE | IO_SHUT_OUT },
	{ "blk_mq_freeze_queue", IO_FREEZING },
	{ "balance_dirty_pages", IO_STORAGE | IO_WRITEBACK },
	{ "do_writepages", IO_STORAGE | IO_WRITEBACK },
	{ "start_this_handle", IO_STORAGE | IO_CHANGE },
	{ "do_get_write_access", IO_STORAGE | IO_CHANGE },
	{ "ext4_create", IO_STORAGE | IO_CHANGE },
	{ "ext4_mkdir", IO_STORAGE | IO_CHANGE },
	{ "ext4_rename", IO_STORAGE | IO_CHANGE },
	{ "ext4_rmdir", IO_STORAGE | IO_CHANGE },
	{ "ext4_unlink", IO_STORAGE | IO_CHANGE },
	{ "ext4_evict_inode", IO_STORAGE | IO_CHANGE },
	{ "xlog_grant_head", IO_STORAGE | IO_CHANGE },
	{ "xlog_cil_commit", IO_STORAGE | IO_CHANGE },
	{ "xfs_create", IO_STORAGE | IO_CHANGE },
	{ "xfs_remove", IO_STORAGE | IO_CHANGE },
	{ "xfs_rename", IO_STORAGE | IO_CHANGE },
	{ "xlog_", IO_STORAGE },
	{ "jbd2_", IO_STORAGE },
	{ "submit_bio_wait", IO_STORAGE },
};

u32 stack_signs(const char *stack)
{
	u32 signs = 0;

	for (size_t i = 0; stack && i < G_N_ELEMENTS(signs_by_function); i++) {
		if (strstr(stack, signs_by_function[i].part))
			signs |= signs_by_function[i].signs;
	}
	return signs;
}

static void io_process_free(void *data)
{
	struct io_process *process = data;

	g_clear_pointer(&process->files, g_array_unref);
	g_clear_pointer(&process->calls, g_array_unref);
	g_free(process);
}

static void *io_look_take(void)
{
	g_autofree char *diskstats = proc_read("diskstats");
	struct io_look *look = g_new(struct io_look, 1);

	look->time_ns = now_ns();
	look->disks = disk_counters_parse(diskstats);
	look->processes =
		g_hash_table_new_full(NULL, NULL, NULL, io_process_free);
	look->mounts = NULL;
	return look;
}

static void io_look_destroy(void *reading)
{
	struct io_look *look = reading;

	g_array_unref(look->disks);
	g_hash_table_destroy(look->processes);
	g_clear_pointer(&look->mounts, mount_cache_put);
	g_free(look);
}

const struct reading_type io_look_reading = { io_look_take, io_look_destroy };

const struct io_process *io_look_find(const struct io_look *look, u32 tgid)
{
	return g_hash_table_lookup(look->processes, GUINT_TO_POINTER(tgid));
}

/* The counters of a process include its reaped children, as a shell's do. A thread's do not. */
static char *read_counters(u32 tgid)
{
	g_autofree char *status = proc_read("%u/status", tgid);

	/* A kernel thread does I/O for others. */
	if (!proc_field(status, "VmSize") || process_is_in_exec(tgid))
		return NULL;
	if (proc_number(status, "Threads", 10) > 1)
		return proc_read("%u/io", tgid);
	return proc_read("%u/task/%u/io", tgid, tgid);
}

struct io_process *io_look_at(struct io_look *look, u32 tgid)
{
	struct io_process *process =
		(struct io_process *)io_look_find(look, tgid);
	g_autofree char *io = process ? NULL : read_counters(tgid);

	if (!io)
		return process;
	process = g_new(struct io_process, 1);
	*process = (struct io_process){
		.bytes = { proc_number(io, "read_bytes", 10),
			   proc_number(io, "write_bytes", 10) },
		.chars = { proc_number(io, "rchar", 10),
			   proc_number(io, "wchar", 10) },
	};
	g_hash_table_insert(look->processes, GUINT_TO_POINTER(tgid), process);
	return process;
}

static bool is_blocked(const char *status)
{
	return proc_state(status) == 'D';
}

/* The file has the call's number and its arguments. A 32-bit program's is misread. */
struct event call_parse(const char *text)
{
	struct event event = { .in_syscall = text && g_ascii_isdigit(*text) };
	char *at;

	if (event.in_syscall) {
		event.syscall = strtoul(text, &at, 10);
		for (int i = 0; i < EVENT_ARGS; i++)
			event.args[i] = strtoull(at, &at, 16);
	}
	return event;
}

static void read_call(u32 tgid, struct blocked_call *call)
{
	g_autofree char *text = proc_read("%u/task/%u/syscall", tgid, call->tid);
	g_autofree char *stack = proc_read("%u/task/%u/stack", tgid, call->tid);
	struct event event = call_parse(text);

	call_descriptors(syscall_of(&event), event.args, call->fds);
	call->signs = stack_signs(stack);
}

static void read_calls(struct io_process *process, u32 tgid)
{
	g_autoptr(GArray) tids = proc_list("%u/task", tgid);

	process->calls = g_array_new(FALSE, FALSE, sizeof(struct blocked_call));
	for (u32 i = 0; i < MIN(tids->len, MAX_THREADS); i++) {
		struct blocked_call call = { .tid = g_array_index(tids, u32, i) };
		g_autofree char *status =
			proc_read("%u/task/%u/status", tgid, call.tid);

		call.preempted = proc_state(status) == 'R';
		process->is_running |= call.preempted;
		call.nr_sleeps =
			proc_number(status, "voluntary_ctxt_switches", 10);
		if (!is_blocked(status) && !call.preempted)
			continue;
		read_call(tgid, &call);
		if (!call.preempted || (call.signs & IO_CHANGE))
			g_array_append_val(process->calls, call);
	}
	process->nr_entries += tids->len;
}

static void add_file(struct io_look *look, struct io_process *process, u32 tgid,
		     int fd)
{
	struct disk_file file;

	if (disk_file_read(look->mounts, tgid, fd, &file))
		g_array_append_val(process->files, file);
}

/*
 * A running process may keep each file open for only microseconds. Such a file
 * has the lowest descriptor that the listing showed as free.
 */
static void add_passing_file(struct io_look *look, struct io_process *process,
			     u32 tgid, const GArray *fds)
{
	struct disk_file file;
	int fd = 0;

	while ((u32)fd < fds->len && g_array_index(fds, int, fd) == fd)
		fd++;
	for (int i = 0; i < MAX_GLIMPSES; i++) {
		if (disk_file_glimpse(look->mounts, tgid, fd, &file)) {
			g_array_append_val(process->files, file);
			return;
		}
	}
}

static void read_files(struct io_look *look, struct io_process *process, u32 tgid)
{
	g_autoptr(GArray) fds = proc_list("%u/fd", tgid);

	process->files = g_array_new(FALSE, FALSE, sizeof(struct disk_file));
	process->nr_entries += fds->len;
	process->has_more_files = fds->len > MAX_FILES;
	for (u32 i = 0; i < MIN(fds->len, MAX_FILES); i++)
		add_file(look, process, tgid, g_array_index(fds, int, i));
	if (process->is_running)
		add_passing_file(look, process, tgid, fds);
	for (u32 i = 0; process->has_more_files && i < process->calls->len; i++) {
		const int *used =
			g_array_index(process->calls, struct blocked_call, i).fds;

		for (int way = 0; way < NR_DIRECTIONS; way++) {
			if (used[way] >= g_array_index(fds, int, MAX_FILES))
				add_file(look, process, tgid, used[way]);
		}
	}
}

struct io_process *io_look_closely(struct io_look *look, u32 tgid)
{
	struct io_process *process = io_look_at(look, tgid);

	if (process && !process->calls) {
		read_calls(process, tgid);
		read_files(look, process, tgid);
	}
	return process;
}

static bool has_blocked_thread(u32 tgid, u32 *threads_left)
{
	g_autofree char *status = proc_read("%u/status", tgid);
	g_autoptr(GArray) tids = NULL;

	if (is_blocked(status) || proc_number(status, "Threads", 10) < 2)
		return is_blocked(status);
	tids = proc_list("%u/task", tgid);
	for (u32 i = 1; i < MIN(tids->len, MAX_THREADS) && *threads_left; i++) {
		g_autofree char *other = proc_read("%u/task/%u/status", tgid,
						   g_array_index(tids, u32, i));

		--*threads_left;
		if (is_blocked(other))
			return true;
	}
	return false;
}

static void *blocked_processes_take(void)
{
	GArray *blocked = g_array_new(FALSE, FALSE, sizeof(u32));
	g_autoptr(GArray) tgids = proc_list(".");
	u32 threads_left = MAX_THREADS_SEARCHED;

	for (u32 i = 0; i < tgids->len; i++) {
		if (has_blocked_thread(g_array_index(tgids, u32, i),
				       &threads_left))
			g_array_append_val(blocked, g_array_index(tgids, u32, i));
	}
	return blocked;
}

const struct reading_type blocked_processes_reading = {
	.take = blocked_processes_take,
	.destroy = (GDestroyNotify)g_array_unref,
};
