// SPDX-License-Identifier: GPL-2.0
/* Folded stacks, for flamegraph.pl: "THREAD;root;...;leaf COUNT". */
#include <string.h>

#include "export/export.h"
#include "export/joined_stack.h"
#include "profile/names.h"
#include "util/intern.h"

struct folded_count {
	struct tally_key {
		u32 name;
		struct joined_stack joined;
	} key;
	u64 samples;
	char *line;
};

static void append_name(GString *line, const char *name)
{
	size_t start = line->len;

	g_string_append(line, name);
	g_strdelimit(line->str + start, ";", ':');
}

static char *fold(const struct profile *profile, const struct tally_key *key)
{
	g_autoptr(GPtrArray) frames = g_ptr_array_new();
	GString *line = g_string_new(NULL);

	append_name(line, thread_label(profile, key->name));
	joined_stack_frames(profile, &key->joined, frames);
	for (u32 i = 0; i < frames->len; i++) {
		const struct frame *frame = frames->pdata[i];

		g_string_append_c(line, ';');
		append_name(line, frame->name);
		if (frame->kernel)
			g_string_append(line, "_[k]");
		else if (profile_object(profile, frame->object)->kind ==
			 OBJECT_JIT)
			g_string_append(line, "_[j]");
	}
	return g_string_free(line, false);
}

static int compare_lines(const void *a, const void *b)
{
	const struct folded_count *const *x = a, *const *y = b;

	return strcmp((*x)->line, (*y)->line);
}

/* Stacks that differ only in their addresses fold to one line. */
static void print_merged(FILE *out, const GPtrArray *sorted)
{
	u64 samples = 0;

	for (u32 i = 0; i < sorted->len; i++) {
		struct folded_count *tally = sorted->pdata[i];

		samples += tally->samples;
		if (i + 1 == sorted->len ||
		    compare_lines(&tally, &sorted->pdata[i + 1])) {
			fprintf(out, "%s %" PRIu64 "\n", tally->line, samples);
			samples = 0;
		}
		g_free(tally->line);
	}
}

bool export_folded(FILE *out, const struct selection *sel,
		   G_GNUC_UNUSED GError **err)
{
	struct intern *tallies __destroy(intern) =
		intern_create_for(struct folded_count);
	g_autoptr(GPtrArray) sorted = NULL;

	for_each_run(sel, at) {
		struct tally_key key = { at.run.name, joined_stack_of(&at.run) };
		struct folded_count *tally = intern_entry(tallies, &key);

		if (!tally->line)
			tally->line = fold(sel->profile, &key);
		tally->samples += at.run.count;
	}
	sorted = intern_sorted(tallies, compare_lines);
	print_merged(out, sorted);
	return true;
}
