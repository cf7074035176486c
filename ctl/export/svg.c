// SPDX-License-Identifier: GPL-2.0
/*
 * A flame graph as a picture with no script, which any tracker can show inline.
 * The outermost frames are on top, and each box has its figures as a tooltip.
 */
#include <string.h>

#include "export/stacks.h"
#include "output/phrases.h"
#include "output/screen.h"
#include "profile/names.h"

/* In pixels. */
#define WIDTH 1200
#define MARGIN 10
#define HEADER 50
#define ROW 17
#define LETTER 6.7
#define MIN_BOX 0.25

/* For user code, and for the kernel. */
static const char *const colours[NR_STATES][2] = {
	[STATE_RUNNING] = { "#a9dfb0", "#55b96b" },
	[STATE_RUNNABLE] = { "#fbe7a1", "#eec23c" },
	[STATE_SLEEPING] = { "#bcd9f5", "#74aee8" },
	[STATE_UNINTERRUPTIBLE] = { "#f9c0b4", "#ef8570" },
	[STATE_STOPPED] = { "#dcc8f2", "#b48fe0" },
	[STATE_LOST] = { "#dadada", "#a8a8a8" },
};

/* Row 0 is all samples, row 1 the threads' names, and the rest are functions. */
struct svg_box {
	struct svg_box_key {
		struct svg_box *parent;
		const char *name;
		u64 kernel;
	} key;
	u32 row;
	u64 states[NR_STATES];
	u64 samples;
	u64 left; /* The samples that are drawn before it in its row. */
	u64 filled; /* Those of its children that have been placed. */
};

static struct svg_box *add_box(struct intern *boxes, struct svg_box_key key,
			       const struct stack_total *total)
{
	struct svg_box *box = intern_entry(boxes, &key);

	box->row = key.parent ? key.parent->row + 1 : 0;
	for (int state = 0; state < NR_STATES; state++)
		box->states[state] += total->states[state];
	box->samples += total->samples;
	return box;
}

static struct intern *build_boxes(const struct export_job *job)
{
	const struct profile *p = job->sel->profile;
	struct intern *totals __destroy(intern) = stack_totals(job);
	struct intern *boxes = intern_create_for(struct svg_box);
	g_autoptr(GPtrArray) frames = g_ptr_array_new();

	for (u32 id = 1; id <= intern_count(totals); id++) {
		const struct stack_total *total = intern_at(totals, id);
		struct svg_box_key key = { .name = "all" };

		key.parent = add_box(boxes, key, total);
		key.name = thread_label(p, total->key.name);
		key.parent = add_box(boxes, key, total);
		joined_stack_frames(p, &total->key.joined, frames);
		for (u32 i = 0; i < frames->len; i++) {
			const struct frame *frame = frames->pdata[i];

			key.name = frame->name;
			key.kernel = frame->kernel;
			key.parent = add_box(boxes, key, total);
		}
	}
	return boxes;
}

/* Parents come before their children, and the widest child comes first. */
static int compare_boxes(const void *a, const void *b)
{
	const struct svg_box *x = *(void *const *)a, *y = *(void *const *)b;

	return descending(y->row, x->row)		  ?:
		       descending(x->samples, y->samples) ?:
		       strcmp(x->key.name, y->key.name);
}

/* Leaves only the boxes that are wide enough to be seen. */
static void place_boxes(GPtrArray *sorted, double scale)
{
	u32 kept = 0;

	for (u32 i = 0; i < sorted->len; i++) {
		struct svg_box *box = sorted->pdata[i];
		struct svg_box *parent = box->key.parent;

		if ((double)box->samples * scale < MIN_BOX)
			continue;
		if (parent) {
			box->left = parent->left + parent->filled;
			parent->filled += box->samples;
		}
		sorted->pdata[kept++] = box;
	}
	g_ptr_array_set_size(sorted, (int)kept);
}

static void put_rect(FILE *out, double x, u32 y, double width, const char *colour)
{
	fprintf(out,
		"<rect x=\"%.2f\" y=\"%u\" width=\"%.2f\" height=\"%d\" fill=\"%s\"/>",
		x, y, width, ROW - 1, colour);
}

static void put_label(FILE *out, double x, u32 y, double width, const char *text)
{
	int room = (int)((width - 6) / LETTER);
	g_autofree char *fitted = NULL;
	g_autofree char *escaped = NULL;

	if (room < 4)
		return;
	fitted = g_strchomp(text_fit(text, room));
	escaped = g_markup_escape_text(fitted, -1);
	fprintf(out, "<text x=\"%.2f\" y=\"%u\">%s</text>", x + 3, y + 12,
		escaped);
}

/* A function's box is divided among the states of its samples. */
static void put_box(FILE *out, const struct svg_box *box, u64 all, double scale)
{
	g_autofree char *name = g_markup_escape_text(box->key.name, -1);
	double x = MARGIN + (double)box->left * scale, left = x;
	double width = (double)box->samples * scale;
	double inner = width > 3 ? width - 1 : width;
	u32 y = HEADER + box->row * ROW;

	fprintf(out, "<g><title>%s (%s sample%s, %.2f%%)</title>", name,
		word_number(box->samples).text, plural(box->samples),
		100 * share_of(box->samples, all));
	if (box->row < 2)
		put_rect(out, x, y, inner, "#eaeef2");
	for (int state = 0; box->row >= 2 && state < NR_STATES; state++) {
		double part = inner * share_of(box->states[state], box->samples);

		if (box->states[state])
			put_rect(out, left, y, part,
				 colours[state][box->key.kernel]);
		left += part;
	}
	put_label(out, x, y, width, box->key.name);
	fputs("</g>\n", out);
}

static void put_heading(const struct export_job *job, u64 all)
{
	g_autofree char *targets = targets_text(job->sel->profile);
	g_autofree char *title =
		g_strdup_printf("%s of %s: %s sample%s%s",
				job->critical ? "Critical path" :
						"Wall-clock time",
				targets, word_number(all).text, plural(all),
				job->sel->filtered ? " (filtered)" : "");
	double x = MARGIN;

	put_label(job->out, x, 6, WIDTH - 2 * MARGIN, title);
	for (int state = 0; state < NR_STATES; state++) {
		double width = text_columns(state_names[state]) * LETTER + 12;

		put_rect(job->out, x, 26, width, colours[state][0]);
		put_label(job->out, x, 26, width, state_names[state]);
		x += width + 4;
	}
	put_label(job->out, x, 26, WIDTH - x,
		  "Pale is user code, deep is the kernel.");
}

bool export_svg(const struct export_job *job, G_GNUC_UNUSED GError **err)
{
	struct intern *boxes __destroy(intern) = build_boxes(job);
	g_autoptr(GPtrArray) sorted = intern_sorted(boxes, compare_boxes);
	u64 all = sorted->len ? ((struct svg_box *)sorted->pdata[0])->samples : 0;
	double scale = share_of(WIDTH - 2 * MARGIN, all);
	u32 height = HEADER + MARGIN;

	place_boxes(sorted, scale);
	if (sorted->len)
		height += ROW *
			  (((struct svg_box *)sorted->pdata[sorted->len - 1])->row +
			   1);
	fprintf(job->out,
		"<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%u\" viewBox=\"0 0 %d %u\" font-family=\"monospace\" font-size=\"11\" fill=\"#1c2128\">\n"
		"<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
		WIDTH, height, WIDTH, height);
	put_heading(job, all);
	fputc('\n', job->out);
	for (u32 i = 0; i < sorted->len; i++)
		put_box(job->out, sorted->pdata[i], all, scale);
	fputs("</svg>\n", job->out);
	return true;
}
