// SPDX-License-Identifier: GPL-2.0
/* Reads the links in /proc/PID/fd, which asks nothing of any file system. */
#include "waits/finders/open_files.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "waits/exec_lock.h"
#include "waits/finders/proc.h"

/* 40 MB, and several seconds of reading. */
#define MAX_ENTRIES 2000000

struct entry {
	struct open_file file;
	u32 name_hash;
	bool has_path;
};

bool link_is_of_file(const char *link)
{
	return *link == '/' && !strstr(link, "/dev/net/tun") &&
	       !strstr(link, "/dev/dri/") && !strstr(link, "/dev/accel/");
}

/* Cuts @link down to what is the same in every mount namespace. */
static const char *last_component(char *link)
{
	const char *slash = strrchr(link, '/');

	proc_strip_deleted(link);
	return slash ?: link;
}

static void add_entry(GArray *entries, int dir, const char *name,
		      struct open_file file)
{
	struct entry entry = { .file = file };
	char link[PATH_MAX];
	ssize_t length = readlinkat(dir, name, link, sizeof(link) - 1);

	if (length <= 0)
		return;
	link[length] = '\0';
	entry.file.fd = strtoul(name, NULL, 10);
	entry.has_path = link_is_of_file(link);
	entry.name_hash = g_str_hash(last_component(link));
	g_array_append_val(entries, entry);
}

/* Returns whether the thread has any descriptor. A kernel thread is cheap to pass. */
static bool read_thread(GArray *entries, u32 tgid, u32 tid)
{
	char buffer[8192] __attribute__((aligned(8))), path[32];
	bool any = false, in_exec = false;
	const struct dirent64 *item;
	ssize_t size;
	int dir;

	snprintf(path, sizeof(path), "/proc/%u/fd", tid);
	dir = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (dir < 0)
		return false;
	while (entries->len < MAX_ENTRIES && !in_exec &&
	       (size = getdents64(dir, buffer, sizeof(buffer))) > 0) {
		for (ssize_t at = 0; at < size; at += item->d_reclen) {
			item = (const struct dirent64 *)(buffer + at);
			if (!g_ascii_isdigit(item->d_name[0]))
				continue;
			if (!any)
				in_exec = process_is_in_exec(tid);
			any = true;
			if (!in_exec)
				add_entry(entries, dir, item->d_name,
					  (struct open_file){ tgid, tid, 0 });
		}
	}
	close(dir);
	return any;
}

/* The directory has a link for each thread, and two of its own. */
static bool has_several_threads(u32 tgid)
{
	struct stat status;
	char path[32];

	snprintf(path, sizeof(path), "/proc/%u/task", tgid);
	return !stat(path, &status) && status.st_nlink > 3;
}

static void read_process(GArray *entries, u32 tgid)
{
	g_autoptr(GArray) tids = NULL;

	if (read_thread(entries, tgid, tgid) || !has_several_threads(tgid))
		return;
	/* The main thread may have exited, and left the others running. */
	tids = proc_list("%u/task", tgid);
	if (tids->len > 1)
		read_thread(entries, tgid, g_array_index(tids, u32, 1));
}

static void *read_machine(void)
{
	GArray *entries = g_array_new(FALSE, FALSE, sizeof(struct entry));
	g_autoptr(GArray) tgids = proc_list(".");
	u32 own = getpid();

	for (u32 i = 0; i < tgids->len && entries->len < MAX_ENTRIES; i++) {
		if (g_array_index(tgids, u32, i) != own)
			read_process(entries, g_array_index(tgids, u32, i));
	}
	return entries;
}

static const struct reading_type all_descriptors = {
	read_machine, (GDestroyNotify)g_array_unref
};

static GArray *files_create(void)
{
	return g_array_new(FALSE, FALSE, sizeof(struct open_file));
}

GArray *open_files_named(struct search *search, const char *link)
{
	const GArray *entries = search_reading(search, &all_descriptors);
	g_autofree char *copy = g_strdup(link);
	const char *name = last_component(copy);
	u32 hash = g_str_hash(name);
	GArray *files = files_create();

	for (u32 i = 0; i < entries->len; i++) {
		const struct entry *entry =
			&g_array_index(entries, struct entry, i);
		g_autofree char *now = entry->name_hash == hash ?
					       open_file_link(&entry->file) :
					       NULL;

		if (now && !strcmp(last_component(now), name))
			g_array_append_val(files, entry->file);
	}
	return files;
}

GArray *open_files_with_paths(struct search *search)
{
	const GArray *entries = search_reading(search, &all_descriptors);
	GArray *files = files_create();

	for (u32 i = 0; i < entries->len; i++) {
		const struct entry *entry =
			&g_array_index(entries, struct entry, i);

		if (entry->has_path)
			g_array_append_val(files, entry->file);
	}
	return files;
}

GArray *open_files_of(u32 tgid, u32 tid)
{
	g_autoptr(GArray) fds = proc_list("%u/fd", tid);
	GArray *files = files_create();

	for (u32 i = 0; i < fds->len; i++) {
		struct open_file file = { tgid, tid, g_array_index(fds, u32, i) };

		g_array_append_val(files, file);
	}
	return files;
}

char *open_file_link(const struct open_file *file)
{
	return proc_read_link(file->tid, "fd/%u", file->fd);
}

char *open_file_info(const struct open_file *file)
{
	return proc_read("%u/fdinfo/%u", file->tid, file->fd);
}
