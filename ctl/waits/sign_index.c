// SPDX-License-Identifier: GPL-2.0
/* Sorts the catalogue's patterns by their first character, once. */
#include "waits/sign_index.h"

#include <glib.h>
#include <string.h>

#include "waits/functions.h"

G_STATIC_ASSERT(NR_SIGNS <= 16 / MAX_ALTERNATIVES);

struct pattern {
	const char *text; /* It does not end at @length. */
	u32 length;
	u16 row;
	u16 bit;
};

struct sign_index {
	GArray *patterns[UCHAR_MAX + 1];
	bool needs_no_name[MAX_WAIT_KINDS];
};

static void add_patterns(struct sign_index *index, const char *names, u16 row,
			 u16 bit)
{
	while (*names) {
		struct pattern pattern = { names, strcspn(names, " "), row, bit };
		GArray **list = &index->patterns[(u8)*names];

		*list = *list ?: g_array_new(FALSE, FALSE, sizeof(pattern));
		g_array_append_val(*list, pattern);
		names += pattern.length + !!names[pattern.length];
	}
}

static void add_alternative(struct sign_index *index, u16 row, int alternative)
{
	const struct wait_signs *signs = &wait_kinds[row].signs[alternative];
	bool named = false;

	for (int sign = 0; sign < NR_SIGNS; sign++) {
		if (!signs->names[sign])
			continue;
		add_patterns(index, signs->names[sign], row,
			     sign_bit(alternative, sign));
		named |= sign != SIGN_HOLDER;
	}
	if (!named && (signs->resources || signs->states))
		index->needs_no_name[row] = true;
}

static const struct sign_index *sign_index(void)
{
	static struct sign_index index;
	static gsize built;

	if (g_once_init_enter(&built)) {
		for (u32 row = 0; row < nr_wait_kinds; row++) {
			for (int i = 0; i < MAX_ALTERNATIVES; i++)
				add_alternative(&index, row, i);
		}
		g_once_init_leave(&built, 1);
	}
	return &index;
}

static void match(struct bare_name name, const GArray *patterns,
		  struct marks **marks)
{
	for (u32 i = 0; patterns && i < patterns->len; i++) {
		const struct pattern *pattern =
			&g_array_index(patterns, struct pattern, i);

		if (!bare_name_matches(name, pattern->text, pattern->length))
			continue;
		*marks = *marks ?: g_new0(struct marks, 1);
		(*marks)->rows[pattern->row] |= pattern->bit;
	}
}

struct marks *marks_of_name(const char *name)
{
	struct bare_name bare = function_bare_name(name);
	struct marks *marks = NULL;

	if (bare.length) {
		match(bare, sign_index()->patterns[(u8)*bare.text], &marks);
		match(bare, sign_index()->patterns['*'], &marks);
	}
	return marks;
}

const bool *rows_needing_no_name(void)
{
	return sign_index()->needs_no_name;
}
