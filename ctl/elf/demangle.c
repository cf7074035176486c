// SPDX-License-Identifier: GPL-2.0
/* Demangles C++ and Rust with libiberty, and strips compilers' suffixes. */
#include "elf/demangle.h"

#include <glib.h>
#include <libiberty/demangle.h>
#include <setjmp.h>
#include <stdbool.h>
#include <string.h>

#define MAX_NAME 4096

struct name_buffer {
	char text[MAX_NAME];
	size_t length;
	jmp_buf full;
};

typedef int (*demangler)(const char *mangled, int options,
			 demangle_callbackref callback, void *data);

/* Back references let a short symbol expand without bound, so limit the name. */
static void append(const char *text, size_t length, void *data)
{
	struct name_buffer *out = data;
	size_t room = MAX_NAME - out->length;

	memcpy(out->text + out->length, text, MIN(length, room));
	out->length += MIN(length, room);
	if (length > room)
		longjmp(out->full, 1);
}

static char *demangle_with(demangler run, const char *symbol)
{
	g_autofree struct name_buffer *out = g_new(struct name_buffer, 1);

	out->length = 0;
	if (setjmp(out->full))
		return g_strdup_printf("%.*s...", MAX_NAME, out->text);
	if (!run(symbol, DMGL_NO_OPTS, append, out))
		return NULL;
	return g_strndup(out->text, out->length);
}

/* Go's names have dots too, so cut only a known suffix with its number. */
static void cut_clone_suffix(char *symbol)
{
	static const char *const words[] = {
		".isra.", ".constprop.", ".part.", ".lto_priv.",
		".llvm.", ".__uniq.",	 ".cold.",
	};

	for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
		char *at = strstr(symbol, words[i]);

		if (at && at != symbol && g_ascii_isdigit(at[strlen(words[i])]))
			*at = '\0';
	}
}

char *demangle(const char *symbol)
{
	g_autofree char *bare = g_strndup(symbol, strnlen(symbol, MAX_NAME));
	char *version = strchr(bare, '@');
	char *name = NULL;

	if (version && version != bare)
		*version = '\0';
	cut_clone_suffix(bare);
	if (bare[0] == '_' && (bare[1] == 'Z' || bare[1] == 'R')) {
		/* Rust first: its older symbols are valid C++ too. */
		name = demangle_with(rust_demangle_callback, bare) ?:
			       demangle_with(cplus_demangle_v3_callback, bare);
	}
	return name ?: g_steal_pointer(&bare);
}
