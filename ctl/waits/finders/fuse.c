// SPDX-License-Identifier: GPL-2.0
/*
 * Finds the FUSE mount that a thread waits for, and the process that serves it.
 * Only new kernels say which connection a descriptor of /dev/fuse belongs to. On
 * the others, the server is what remains when the rest have been ruled out.
 */
#include <stdlib.h>
#include <string.h>
#include <sys/sysmacros.h>

#include "waits/finders.h"
#include "waits/finders/mount_table.h"
#include "waits/finders/open_files.h"
#include "waits/finders/peers.h"
#include "waits/finders/proc.h"
#include "waits/finders/suspects.h"
#include "waits/finders/sysfs.h"

#define MAX_THREADS_READ 256
/* Another mount's server may be busy at one look, and idle at the next. */
#define MAX_PASSES 5
#define PASS_DELAY_NS (20 * NSEC_PER_MSEC)

/* The mount */

static bool is_fuse(const struct mount *mount)
{
	return mount && (!strcmp(mount->type, "virtiofs") ||
			 (g_str_has_prefix(mount->type, "fuse") &&
			  strcmp(mount->type, "fusectl") != 0));
}

/* A connection goes by its device number, as the kernel keeps that. */
static u32 connection_of(const struct mount *mount)
{
	return major(mount->device) << 20 | minor(mount->device);
}

/* Not known unless fusectl is mounted. */
static bool may_have_requests(const struct mount *mount)
{
	g_autofree char *text = sysfs_read("/sys/fs/fuse/connections/%u/waiting",
					   connection_of(mount));

	return !text || *text != '0';
}

/* The call's path from the process's root, as if it had no symbolic link. */
static char *absolute_path(const struct question *q)
{
	g_autofree char *path =
		g_strndup((const char *)q->arg_bytes, q->nr_arg_bytes);
	g_autofree char *root = proc_read_link(q->tid, "root");
	g_autofree char *base =
		q->args[0] <= UINT16_MAX ?
			proc_read_link(q->tid, "fd/%u", (u32)q->args[0]) :
			proc_read_link(q->tid, "cwd");
	const char *inside = base;

	if (*path == '/')
		return g_canonicalize_filename(path, "/");
	if (!base || !root || !path_is_within(base, root))
		return NULL;
	if (strcmp(root, "/") != 0)
		inside += strlen(root);
	return g_canonicalize_filename(path, *inside ? inside : "/");
}

static const struct mount *mount_of_call(const GPtrArray *table,
					 const struct question *q)
{
	g_autofree char *path = NULL;

	if (q->file.inode)
		return mount_by_device(table, q->file.device);
	if (q->syscall->subject == SUBJECT_PATH)
		path = absolute_path(q);
	return path ? mount_by_path(table, path) : NULL;
}

/* For a page fault, or a path through a link: the only one that it can be. */
static const struct mount *only_busy_mount(const GPtrArray *table)
{
	const struct mount *found = NULL;

	for (u32 i = 0; i < table->len; i++) {
		const struct mount *mount = table->pdata[i];

		if (!is_fuse(mount) || !may_have_requests(mount))
			continue;
		if (found && found->device != mount->device)
			return NULL;
		found = found ?: mount;
	}
	return found;
}

/* The server */

/* Keeps those that pass @test, unless none does. */
static void narrow(GArray *suspects,
		   bool (*test)(u32 tgid, const struct mount *mount),
		   const struct mount *mount)
{
	g_autoptr(GArray) kept = suspects_create();

	for (u32 i = 0; suspects->len > 1 && i < suspects->len; i++) {
		if (test(g_array_index(suspects, u32, i), mount))
			suspects_add(kept, g_array_index(suspects, u32, i));
	}
	if (kept->len) {
		g_array_set_size(suspects, 0);
		g_array_append_vals(suspects, kept->data, kept->len);
	}
}

static bool is_mounts_user(u32 tgid, const struct mount *mount)
{
	g_autofree char *status = proc_read("%u/status", tgid);
	const char *user = mount_option(mount, "user_id");

	return user && proc_number(status, "Uid", 10) == strtoul(user, NULL, 10);
}

/* "fuse.sshfs" is named after its program. */
static bool is_mounts_program(u32 tgid, const struct mount *mount)
{
	g_autofree char *name = process_name(tgid);
	const char *subtype = strchr(mount->type, '.');

	return name && subtype && *name &&
	       !strncmp(subtype + 1, name, STACKSAMPLER_NAME_SIZE - 1);
}

/* A server has no request if it waits for one, and no thread does anything else. */
static bool is_busy(u32 tgid, const struct mount *mount G_GNUC_UNUSED)
{
	g_autoptr(GArray) tids = proc_list("%u/task", tgid);
	bool reading = false;

	for (u32 i = 0; i < MIN(tids->len, MAX_THREADS_READ); i++) {
		g_autofree char *place = proc_wchan(g_array_index(tids, u32, i));

		if (place && strstr(place, "fuse_dev_"))
			reading = true;
		else if (!place || !strstr(place, "futex"))
			return true;
	}
	return !reading;
}

/* A number that changes with each wait of the thread, or 0 unless it waits for FUSE. */
static u64 wait_number(u32 tid)
{
	g_autofree char *status = proc_read("%u/status", tid);
	g_autofree char *place = proc_wchan(tid);

	if (!place || !(strstr(place, "request_wait_answer") ||
			strstr(place, "fuse") || strstr(place, "folio")))
		return 0;
	return proc_number(status, "voluntary_ctxt_switches", 10) + 1;
}

/* An idle server is ruled out only if one request was pending all the while. */
static void drop_idle_servers(GArray *suspects, u32 waiter)
{
	g_autoptr(GArray) before = g_array_copy(suspects);
	u64 wait = wait_number(waiter);

	if (!wait)
		return;
	narrow(suspects, is_busy, NULL);
	if (wait_number(waiter) != wait) {
		g_array_set_size(suspects, 0);
		g_array_append_vals(suspects, before->data, before->len);
	}
}

/* Returns whether the kernel said that they serve @mount. */
static bool add_servers(struct search *search, GArray *suspects,
			const struct mount *mount)
{
	g_autoptr(GArray) files = open_files_named(search, "/dev/fuse");
	bool certain = false;

	for (u32 i = 0; i < files->len; i++) {
		const struct open_file *file =
			&g_array_index(files, struct open_file, i);
		g_autofree char *link = open_file_link(file);
		g_autofree char *info = open_file_info(file);
		u64 connection = proc_number(info, "fuse_connection", 10);

		if (!link || !g_str_has_suffix(link, "/dev/fuse") ||
		    (connection ? connection != connection_of(mount) : certain))
			continue;
		if (connection && !certain) {
			g_array_set_size(suspects, 0);
			certain = true;
		}
		suspects_add(suspects, file->tgid);
	}
	suspects_rank(suspects);
	return certain;
}

static void report_servers(struct search *search, const GArray *suspects)
{
	suspects_report(search, suspects,
			&(struct finder_fact){ FACT_PEER, .follow = true });
}

/* Leaves the servers that it may be in the search's state, if that is in doubt. */
static void begin(struct search *search)
{
	const struct question *q = search->question;
	g_autoptr(GPtrArray) table = mount_table_read(q->tid);
	const struct mount *mount = mount_of_call(table, q);
	g_autoptr(GArray) suspects = suspects_create();

	/* A wait that has other finders too may be for any kind of file system. */
	if (!is_fuse(mount) && q->finders == FIND_FUSE_SERVER)
		mount = only_busy_mount(table);
	if (!is_fuse(mount))
		return;
	search_add(search,
		   &(struct finder_fact){ FACT_DEVICE, .scope = mount->point });
	if (!g_str_has_prefix(mount->type, "fuse"))
		return;
	if (add_servers(search, suspects, mount)) {
		report_servers(search, suspects);
		return;
	}
	narrow(suspects, is_mounts_user, mount);
	narrow(suspects, is_mounts_program, mount);
	search->state = g_steal_pointer(&suspects);
	search->destroy_state = (GDestroyNotify)g_array_unref;
}

void find_fuse_server(struct search *search)
{
	GArray *suspects;

	if (!search->pass)
		begin(search);
	suspects = search->state;
	if (!suspects)
		return;
	drop_idle_servers(suspects, search->question->tid);
	if (suspects->len == 1)
		report_servers(search, suspects);
	else if (suspects->len && search->pass + 1 < MAX_PASSES)
		search_again(search, PASS_DELAY_NS);
}
