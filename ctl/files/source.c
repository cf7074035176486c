// SPDX-License-Identifier: GPL-2.0
/* Indexes the lines of a source file, and trims a line for display. */
#include "files/source.h"

#include <glib.h>
#include <string.h>
#include <unistd.h>

struct source {
	char *text;
	GArray *starts; /* u32 */
};

/* Lines end as they do for a compiler: with LF, CR LF or CR. */
static GArray *find_lines(const char *text)
{
	GArray *starts = g_array_new(FALSE, FALSE, sizeof(u32));
	u32 at = 0;

	if (!strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)))
		at = strlen(BYTE_ORDER_MARK);
	while (text[at]) {
		g_array_append_val(starts, at);
		at += strcspn(text + at, "\r\n");
		if (text[at] == '\r')
			at++;
		if (text[at] == '\n')
			at++;
	}
	return starts;
}

struct source *source_read(int fd, u64 size)
{
	g_autofree char *text = NULL;
	struct source *source;
	ssize_t got = -1;

	if (size <= MAX_SOURCE_SIZE) {
		text = g_malloc(size + 1);
		got = read(fd, text, size);
	}
	close(fd);
	if (got < 0 || memchr(text, '\0', got))
		return NULL;
	text[got] = '\0';

	source = g_new(struct source, 1);
	source->starts = find_lines(text);
	source->text = g_steal_pointer(&text);
	return source;
}

void source_destroy(struct source *source)
{
	if (!source)
		return;
	g_array_unref(source->starts);
	g_free(source->text);
	g_free(source);
}

char *source_line(const struct source *source, u32 number)
{
	const char *line;
	size_t length;

	if (!number || number > source->starts->len)
		return NULL;
	line = source->text + g_array_index(source->starts, u32, number - 1);
	line += strspn(line, " \t");
	length = strcspn(line, "\r\n");
	if (length > MAX_SOURCE_LINE) {
		/* Not in the middle of a character. */
		length = MAX_SOURCE_LINE;
		while (length && (line[length] & 0xc0) == 0x80)
			length--;
	}
	return g_strchomp(g_strdelimit(g_strndup(line, length), "\t", ' '));
}
