// SPDX-License-Identifier: GPL-2.0
/* Folded stacks, for flamegraph.pl: "THREAD;root;...;leaf COUNT". */
#include <string.h>

#include "export/stacks.h"
#include "profile/names.h"

struct folded_line {
	char *text;
	u64 samples;
};

static void append_name(GString *line, const char *name)
{
	size_t start = line->len;

	g_string_append(line, name);
	g_strdelimit(line->str + start, ";", ':');
}

static char *fold(const struct profile *profile, const struct stack_total_key *key)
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
	const struct folded_line *x = a, *y = b;

	return strcmp(x->text, y->text);
}

/* Stacks that differ only in their addresses fold to one line. */
static void print_merged(FILE *out, struct folded_line *sorted, u32 count)
{
	u64 samples = 0;

	for (u32 i = 0; i < count; i++) {
		samples += sorted[i].samples;
		if (i + 1 == count || compare_lines(&sorted[i], &sorted[i + 1])) {
			fprintf(out, "%s %" PRIu64 "\n", sorted[i].text, samples);
			samples = 0;
		}
		g_free(sorted[i].text);
	}
}

bool export_folded(const struct export_job *job, G_GNUC_UNUSED GError **err)
{
	struct intern *totals __destroy(intern) = stack_totals(job);
	g_autoptr(GArray)
		lines = g_array_new(false, false, sizeof(struct folded_line));

	for (u32 id = 1; id <= intern_count(totals); id++) {
		const struct stack_total *total = intern_at(totals, id);
		struct folded_line line = { fold(job->sel->profile, &total->key),
					    total->samples };

		g_array_append_val(lines, line);
	}
	g_array_sort(lines, compare_lines);
	print_merged(job->out, (struct folded_line *)lines->data, lines->len);
	return true;
}
