// SPDX-License-Identifier: GPL-2.0
/* g_file_get_contents() makes three more system calls, for each of thousands of files. */
#include "util/proc_file.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MAX_FILE_SIZE (16 << 20)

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

char *proc_fd_path(int fd)
{
	g_autofree char *link = g_strdup_printf("/proc/self/fd/%d", fd);

	return g_file_read_link(link, NULL);
}

bool proc_strip_deleted(char *path)
{
	static const char mark[] = " (deleted)";

	if (!g_str_has_suffix(path, mark))
		return false;
	path[strlen(path) - strlen(mark)] = '\0';
	return true;
}
