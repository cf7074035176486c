// SPDX-License-Identifier: GPL-2.0
/* Picks numbers out of the formats that cgroup files and vmstat use. */
#include "waits/finders/sysfs.h"

#include <stdlib.h>
#include <string.h>

char *sysfs_read(const char *fmt, ...)
{
	g_autofree char *path = NULL;
	va_list args;
	char *text;

	va_start(args, fmt);
	path = g_strdup_vprintf(fmt, args);
	va_end(args);
	return g_file_get_contents(path, &text, NULL, NULL) ? g_strchomp(text) :
							      NULL;
}

static const char *next_line(const char *text)
{
	text = strchr(text, '\n');
	return text ? text + 1 : NULL;
}

const char *keyed_line(const char *text, const char *key)
{
	size_t length = strlen(key);

	for (; text; text = next_line(text)) {
		if (!strncmp(text, key, length) && text[length] == ' ')
			return text + length + 1;
	}
	return NULL;
}

u64 keyed_number(const char *text, const char *key)
{
	const char *value = keyed_line(text, key);

	return value ? strtoull(value, NULL, 10) : 0;
}

u64 keyed_sum(const char *text, const char *prefix)
{
	u64 sum = 0;

	for (; text; text = next_line(text)) {
		const char *end = text + strcspn(text, "\n ");

		if (!strncmp(text, prefix, strlen(prefix)) && *end == ' ')
			sum += strtoull(end, NULL, 10);
	}
	return sum;
}

u64 nested_number(const char *text, const char *key)
{
	size_t length = strlen(key);

	while (text && *text && *text != '\n') {
		if (!strncmp(text, key, length) && text[length] == '=')
			return strtoull(text + length + 1, NULL, 10);
		text += strcspn(text, "\n ");
		text += strspn(text, " ");
	}
	return 0;
}
