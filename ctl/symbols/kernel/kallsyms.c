// SPDX-License-Identifier: GPL-2.0
/* Parses /proc/kallsyms piece by piece, as lookups need it. */
#include "symbols/kernel/kallsyms.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "util/sorted.h"

/* The kernel hands out a page at a time. */
#define BUFFER_SIZE 8192

struct kallsyms {
	int fd; /* -1 once all is read. */
	char buffer[BUFFER_SIZE];
	size_t buffered;
	GStringChunk *names;
	GArray *image; /* From _stext on. */
	GArray *modules;
	u64 text_start;
	bool hidden;
};

static const struct kernel_symbol *last_of(const GArray *symbols)
{
	return &g_array_index(symbols, struct kernel_symbol, symbols->len - 1);
}

static char *parse_address(char *text, u64 *addr)
{
	for (*addr = 0; *text > ' '; text++)
		*addr = *addr << 4 | ((*text & 0xf) + (*text > '9' ? 9 : 0));
	return text;
}

/*
 * mutex_init() and the like each define one, as gcc or clang names it here.
 * Without lockdep it has no size, and so the address of the next variable.
 */
static bool is_lock_class_key(const char *name)
{
	return g_str_has_prefix(name, "__key.") || strstr(name, ".__key");
}

/* "ADDRESS TYPE NAME", and for a module "\t[MODULE]". */
static void parse_line(struct kallsyms *kallsyms, char *line, char *end)
{
	struct kernel_symbol symbol = {};
	char *type = parse_address(line, &symbol.addr) + 1;
	char *name = type + 2;
	GArray *symbols = kallsyms->image;

	if (name >= end)
		return;
	if (!kallsyms->text_start) {
		if (strcmp(name, "_stext") != 0)
			return;
		kallsyms->text_start = symbol.addr;
		kallsyms->hidden = !symbol.addr;
	}
	/* Padding before a function, and arm64's marks for code and data. */
	if (*name == '$' || (*name == '_' && !strncmp(name, "__pfx_", 6)))
		return;
	if (end[-1] == ']') {
		char *tab = strchr(name, '\t');

		if (!tab || is_lock_class_key(name))
			return;
		*tab = end[-1] = '\0';
		symbol.module =
			g_string_chunk_insert_const(kallsyms->names, tab + 2);
		symbols = kallsyms->modules;
		end = tab;
	} else if (symbols->len && symbol.addr <= last_of(symbols)->addr) {
		return; /* Of its aliases, the kernel lists the best first. */
	}
	symbol.is_code = (*type | 0x20) == 't' || (*type | 0x20) == 'w';
	symbol.name =
		g_string_chunk_insert_len(kallsyms->names, name, end - name);
	g_array_append_val(symbols, symbol);
}

static int compare_addresses(const void *left, const void *right)
{
	const struct kernel_symbol *a = left, *b = right;

	return (a->addr > b->addr) - (a->addr < b->addr);
}

static bool read_more(struct kallsyms *kallsyms)
{
	char *line = kallsyms->buffer, *end, *newline;
	ssize_t got;

	if (kallsyms->fd < 0)
		return false;
	got = read(kallsyms->fd, line + kallsyms->buffered,
		   BUFFER_SIZE - kallsyms->buffered);
	if (got <= 0) {
		close(kallsyms->fd);
		kallsyms->fd = -1;
		g_array_sort(kallsyms->modules, compare_addresses);
		return false;
	}
	end = line + kallsyms->buffered + got;
	for (; (newline = memchr(line, '\n', end - line)); line = newline + 1) {
		*newline = '\0';
		parse_line(kallsyms, line, newline);
	}
	kallsyms->buffered = end - line;
	memmove(kallsyms->buffer, line, kallsyms->buffered);
	return true;
}

struct kallsyms *kallsyms_create(const char *path, GError **err)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	struct kallsyms *kallsyms;

	if (fd < 0) {
		fail(err, "cannot read %s: %s", path, g_strerror(errno));
		return NULL;
	}
	kallsyms = g_new0(struct kallsyms, 1);
	kallsyms->fd = fd;
	kallsyms->names = g_string_chunk_new(1 << 16);
	kallsyms->image = g_array_new(FALSE, FALSE, sizeof(struct kernel_symbol));
	kallsyms->modules =
		g_array_new(FALSE, FALSE, sizeof(struct kernel_symbol));
	while (!kallsyms->text_start && !kallsyms->hidden && read_more(kallsyms))
		;
	if (kallsyms->text_start)
		return kallsyms;
	fail(err,
	     "%s hides its addresses: run 'sysctl kernel.kptr_restrict=1' and sample again",
	     path);
	kallsyms_destroy(kallsyms);
	return NULL;
}

void kallsyms_destroy(struct kallsyms *kallsyms)
{
	if (kallsyms->fd >= 0)
		close(kallsyms->fd);
	g_array_unref(kallsyms->modules);
	g_array_unref(kallsyms->image);
	g_string_chunk_free(kallsyms->names);
	g_free(kallsyms);
}

u64 kallsyms_text_start(const struct kallsyms *kallsyms)
{
	return kallsyms->text_start;
}

static const struct kernel_symbol *floor_of(const GArray *symbols, u64 addr)
{
	u32 count = count_up_to(symbols, struct kernel_symbol, addr, addr);

	return count ? &g_array_index(symbols, struct kernel_symbol, count - 1) :
		       NULL;
}

const struct kernel_symbol *kallsyms_in_image(struct kallsyms *kallsyms, u64 addr)
{
	while (last_of(kallsyms->image)->addr <= addr) {
		if (!read_more(kallsyms))
			return NULL;
	}
	return floor_of(kallsyms->image, addr);
}

const struct kernel_symbol *kallsyms_in_modules(struct kallsyms *kallsyms,
						u64 addr)
{
	while (read_more(kallsyms))
		;
	return floor_of(kallsyms->modules, addr);
}
