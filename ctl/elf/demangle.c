// SPDX-License-Identifier: GPL-2.0
/* Demangles C++ and Rust with libiberty, and strips compilers' suffixes. */
#include "elf/demangle.h"

#include <glib.h>
#include <libiberty/demangle.h>
#include <setjmp.h>
#include <stdbool.h>
#include <string.h>

/*
 * libiberty refuses a C++ symbol of over 1,024 bytes unless it is told not to, for
 * it takes about 200 bytes of stack for each. This is our own bound on that.
 */
#define MAX_SYMBOL 16384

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

static char *demangle_with(demangler run, const char *symbol, int options)
{
	g_autofree struct name_buffer *out = g_new(struct name_buffer, 1);

	out->length = 0;
	if (setjmp(out->full))
		return g_strdup_printf("%.*s...", MAX_NAME, out->text);
	if (!run(symbol, options, append, out))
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
	/* gcc moves the unlikely paths of a function apart, under this name. */
	if (g_str_has_suffix(symbol + !!*symbol, ".cold"))
		*strrchr(symbol, '.') = '\0';
}

static char *demangle_as(const char *symbol, int options)
{
	g_autofree char *bare = g_strndup(symbol, strnlen(symbol, MAX_SYMBOL));
	char *version = strchr(bare, '@');
	char *name = NULL;

	if (version && version != bare)
		*version = '\0';
	if (strchr(bare, '.'))
		cut_clone_suffix(bare);
	/* Rust first: its older symbols are valid C++ too. */
	if (bare[0] == '_' && (bare[1] == 'Z' || bare[1] == 'R'))
		name = demangle_with(rust_demangle_callback, bare, DMGL_NO_OPTS);
	if (!name && bare[0] == '_' && bare[1] == 'Z') {
		g_autofree char *whole =
			g_strndup(bare, strchrnul(bare, '.') - bare);

		name = demangle_with(cplus_demangle_v3_callback, whole,
				     options | DMGL_NO_RECURSE_LIMIT);
	}
	return name ?: g_strndup(bare, strnlen(bare, MAX_NAME));
}

char *demangle(const char *symbol)
{
	return demangle_as(symbol, DMGL_NO_OPTS);
}

char *demangle_with_parameters(const char *symbol)
{
	return demangle_as(symbol, DMGL_PARAMS | DMGL_ANSI | DMGL_RET_DROP);
}
