// SPDX-License-Identifier: GPL-2.0
/* Reads the files of /proc, and picks the threads that speak for a process. */
#include "waits/finders/proc.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "waits/exec_lock.h"

#define MAX_THREADS_NAMED 3
#define MAX_THREADS_READ 512
#define MAX_SAMPLED_THREADS_READ 32
#define MAX_FILE_SIZE (16 << 20)

/* From the least telling to the most. */
enum thread_rank {
	RANK_DEAD,
	RANK_ASLEEP,
	RANK_MAIN,
	RANK_RUNNING,
	RANK_STUCK,
	RANK_STOPPED,
};

struct ranked_thread {
	u32 tid;
	enum thread_rank rank;
};

static G_GNUC_PRINTF(1, 0) char *proc_path(const char *fmt, va_list args)
{
	g_autofree char *below = g_strdup_vprintf(fmt, args);

	return g_strconcat("/proc/", below, NULL);
}

static char *read_to_end(int fd)
{
	GString *text = g_string_new(NULL);
	char buffer[4096];
	ssize_t size = 0;

	while (text->len < MAX_FILE_SIZE &&
	       (size = read(fd, buffer, sizeof(buffer))) > 0)
		g_string_append_len(text, buffer, size);
	return g_string_free(text, size < 0);
}

char *proc_read(const char *fmt, ...)
{
	g_autofree char *path = NULL;
	va_list args;
	char *text;
	int fd;

	va_start(args, fmt);
	path = proc_path(fmt, args);
	va_end(args);
	fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return NULL;
	text = read_to_end(fd);
	close(fd);
	return text;
}

char *proc_read_link(u32 tid, const char *fmt, ...)
{
	g_autofree char *name = NULL, *path = NULL;
	va_list args;

	va_start(args, fmt);
	name = g_strdup_vprintf(fmt, args);
	va_end(args);
	path = g_strdup_printf("/proc/%u/%s", tid, name);
	return process_is_in_exec(tid) ? NULL : g_file_read_link(path, NULL);
}

char *proc_wchan(u32 tid)
{
	return process_is_in_exec(tid) ? NULL : proc_read("%u/wchan", tid);
}

GArray *proc_list(const char *fmt, ...)
{
	GArray *numbers = g_array_new(FALSE, FALSE, sizeof(u32));
	g_autofree char *path = NULL;
	const struct dirent *entry;
	va_list args;
	DIR *dir;

	va_start(args, fmt);
	path = proc_path(fmt, args);
	va_end(args);
	dir = opendir(path);
	if (!dir)
		return numbers;
	while ((entry = readdir(dir))) {
		u32 number = strtoul(entry->d_name, NULL, 10);

		if (g_ascii_isdigit(entry->d_name[0]))
			g_array_append_val(numbers, number);
	}
	closedir(dir);
	return numbers;
}

const char *proc_field(const char *text, const char *key)
{
	size_t length = strlen(key);

	while (text) {
		if (!strncmp(text, key, length) && text[length] == ':')
			return text + length + 1 +
			       strspn(text + length + 1, " \t");
		text = strchr(text, '\n');
		if (text)
			text++;
	}
	return NULL;
}

u64 proc_number(const char *text, const char *key, int base)
{
	const char *field = proc_field(text, key);

	return field ? strtoull(field, NULL, base) : 0;
}

char proc_state(const char *status)
{
	return *(proc_field(status, "State") ?: "X");
}

/* Not from "stat", which waits for a process that is stuck in exec. */
static enum thread_rank rank_of(u32 tgid, u32 tid)
{
	g_autofree char *status = proc_read("%u/task/%u/status", tgid, tid);
	char state = proc_state(status);

	if (strchr("XZ", state))
		return RANK_DEAD;
	if (state == 'T')
		return RANK_STOPPED;
	if (strchr("Dt", state))
		return RANK_STUCK;
	if (state == 'R')
		return RANK_RUNNING;
	return tid == tgid ? RANK_MAIN : RANK_ASLEEP;
}

static int compare_ranks(const void *a, const void *b)
{
	const struct ranked_thread *x = a, *y = b;

	return (int)y->rank - (int)x->rank;
}

/* The sort is stable, and the kernel lists the main thread first. */
/* A chain that leads back into a large target tells too little to read it all. */
static GArray *threads_to_rank(u32 tgid, bool sampled)
{
	g_autofree char *status = sampled ? proc_read("%u/status", tgid) : NULL;

	if (proc_number(status, "Threads", 10) <= MAX_SAMPLED_THREADS_READ)
		return proc_list("%u/task", tgid);
	return g_array_append_val(g_array_new(FALSE, FALSE, sizeof(u32)), tgid);
}

static GArray *rank_threads(u32 tgid, bool sampled)
{
	GArray *ranked = g_array_new(FALSE, FALSE, sizeof(struct ranked_thread));
	g_autoptr(GArray) tids = threads_to_rank(tgid, sampled);

	for (u32 i = 0; i < MIN(tids->len, MAX_THREADS_READ); i++) {
		u32 tid = g_array_index(tids, u32, i);
		struct ranked_thread thread = { tid, rank_of(tgid, tid) };

		if (thread.rank != RANK_DEAD)
			g_array_append_val(ranked, thread);
	}
	g_array_sort(ranked, compare_ranks);
	return ranked;
}

bool search_add_process(struct search *search, const struct finder_fact *fact)
{
	g_autoptr(GArray) threads =
		rank_threads(fact->tgid, fact->tgid == search->question->origin);
	struct finder_fact named = *fact;

	if (fact->tgid == (u32)getpid())
		return false;
	for (u32 i = 0; i < MIN(threads->len, MAX_THREADS_NAMED); i++) {
		g_autofree char *comm = NULL;

		named.tid = g_array_index(threads, struct ranked_thread, i).tid;
		comm = proc_read("%u/task/%u/comm", named.tgid, named.tid);
		if (!comm || !*comm)
			continue;
		comm[strlen(comm) - 1] = '\0';
		named.comm = comm;
		search_add(search, &named);
		/* A signal stops all threads, so one says as much as many. */
		if (g_array_index(threads, struct ranked_thread, i).rank ==
		    RANK_STOPPED)
			break;
	}
	return threads->len;
}
