// SPDX-License-Identifier: GPL-2.0
/* Writes stacks on one line, frame by frame, or as JSON. */
#include "output/frames.h"

#include <string.h>

#include "profile/pattern.h"

#define SEPARATOR " < "
#define ELIDED SEPARATOR "..."

static const char *const quality_remarks[NR_STACK_QUALITIES] = {
	[STACK_CAPPED] = "[truncated by --stack-size]",
	[STACK_TRUNCATED] = "[truncated]",
	[STACK_UNREADABLE] = "[unreadable]",
};

/* "db.c:88", or "" if no line is known. */
static char *frame_location(const struct frame *frame)
{
	const char *slash = strrchr(frame->file, '/');

	if (!frame->line)
		return g_strdup("");
	return g_strdup_printf("%s:%u", slash ? slash + 1 : frame->file,
			       frame->line);
}

char *frame_brief(const struct frame *frame)
{
	g_autofree char *location = frame_location(frame);

	return g_strdup_printf("%.*s%s%s", function_name_length(frame->name),
			       frame->name, *location ? " " : "", location);
}

/* The frames worth showing on one line, or all of them if none is. */
static GPtrArray *frames_to_show(const struct profile *p, u32 stack)
{
	GPtrArray *frames = g_ptr_array_new();
	const struct frame *called = NULL;

	for_each_caller(p, at, stack) {
		const struct frame *frame = profile_leaf(p, at);

		/* The kernel's inlined frames would crowd out those that tell. */
		if (frame_is_helper(frame) ||
		    (frame->kernel && frame->flags & FRAME_INLINED))
			continue;
		if (frame_is_plumbing(p, frame)) {
			if (!frames->len && !frame->kernel &&
			    (frame->named || !called))
				called = frame;
			continue;
		}
		/* Of the runtime, keep the function that the program called. */
		if (!frames->len && called)
			g_ptr_array_add(frames, (void *)called);
		g_ptr_array_add(frames, (void *)frame);
	}
	if (frames->len)
		return frames;
	/* An idle kworker has nothing but plumbing. */
	if (profile_leaf(p, stack)->kernel)
		stack = recognise_kernel_caller(p->recogniser, stack) ?: stack;
	for_each_caller(p, at, stack)
		g_ptr_array_add(frames, (void *)profile_leaf(p, at));
	return frames;
}

static char *frame_in_brief(const struct profile *p, const struct frame *frame)
{
	if (!frame->kernel && frame_is_runtime(p, frame))
		return g_strndup(frame->name, function_name_length(frame->name));
	return frame_brief(frame);
}

char *stack_brief(const struct profile *p, u32 stack, int columns)
{
	g_autoptr(GPtrArray) frames = frames_to_show(p, stack);
	GString *text = g_string_new(NULL);
	g_autofree char *last = NULL;
	u32 shown = 0;

	if (!frames->len)
		return g_string_free(text, FALSE);
	last = frame_in_brief(p, frames->pdata[frames->len - 1]);
	columns -= text_columns(last);

	for (; shown + 1 < frames->len; shown++) {
		g_autofree char *brief = frame_in_brief(p, frames->pdata[shown]);
		bool more = shown + 2 < frames->len;

		columns -= text_columns(brief) + (int)strlen(SEPARATOR);
		if (shown >= 2 && columns < (more ? (int)strlen(ELIDED) : 0))
			break;
		g_string_append_printf(text, "%s" SEPARATOR, brief);
	}
	g_string_append_printf(text, "%s%s",
			       shown + 1 < frames->len ? "..." SEPARATOR : "",
			       last);
	return g_string_free(text, FALSE);
}

void print_brief_stacks(struct screen *screen, const struct profile *p,
			const struct run *run, int indent)
{
	const char *remark = quality_remarks[run->quality] ?: "";
	int columns = screen->width - indent - (int)strlen("u: ");
	g_autofree char *user = stack_brief(p, run->user_stack,
					    columns - (int)strlen(remark) - 1);
	g_autofree char *kernel = stack_brief(p, run->kernel_stack, columns);

	if (*user || *remark)
		screen_line(screen, "%*s" DIM "u:" PLAIN " %s%s%s", indent, "",
			    user, *user && *remark ? " " : "", remark);
	if (*kernel)
		screen_line(screen, "%*s" DIM "k: %s", indent, "", kernel);
}

static const char *inlined_mark(const struct frame *frame)
{
	return frame->flags & FRAME_INLINED ? " (inlined)" : "";
}

static int name_columns(const struct frame *frame)
{
	return text_columns(frame->name) + (int)strlen(inlined_mark(frame));
}

/* The width of the widest name that leaves room for a source line. */
static int widest_name(const struct screen *screen, const struct profile *p,
		       u32 stack)
{
	int widest = 0;

	for_each_caller(p, at, stack) {
		int columns = name_columns(profile_leaf(p, at));

		if (columns <= screen->width * 2 / 5)
			widest = MAX(widest, columns);
	}
	return widest;
}

static void print_frame(struct screen *screen, const struct profile *p,
			const struct frame *frame, int indent, int columns)
{
	g_autofree char *location = frame_location(frame);
	int pad = columns - name_columns(frame);
	const char *where = location;

	if (!*where && frame->named && !frame->kernel)
		where = profile_object(p, frame->object)->name;
	screen_line(screen,
		    "%*s" DIM "%c" PLAIN " %s%s" PLAIN DIM "%s%*s  " PLAIN
		    "%-*s" DIM "%s%s",
		    indent, "", frame->kernel ? 'k' : 'u',
		    frame_is_plumbing(p, frame) ? DIM : "", frame->name,
		    inlined_mark(frame), MAX(pad, 0), "", *frame->source ? 18 : 0,
		    where, *frame->source ? " " : "", frame->source);
}

static void print_frames(struct screen *screen, const struct profile *p, u32 at,
			 int indent)
{
	int columns = widest_name(screen, p, at);

	while (at) {
		u32 frame = profile_stack(p, at)->frame, repeats = 0;

		print_frame(screen, p, profile_frame(p, frame), indent, columns);
		for (at = profile_stack(p, at)->caller;
		     at && profile_stack(p, at)->frame == frame;
		     at = profile_stack(p, at)->caller)
			repeats++;
		if (repeats)
			screen_line(screen, "%*s" DIM "  ... and %s more time%s",
				    indent, "", word_number(repeats).text,
				    plural(repeats));
	}
}

void print_full_stacks(struct screen *screen, const struct profile *p,
		       const struct run *run, int indent)
{
	print_frames(screen, p, run->kernel_stack, indent);
	print_frames(screen, p, run->user_stack, indent);
	if (quality_remarks[run->quality])
		screen_line(screen, "%*s" DIM "u" PLAIN YELLOW " %s", indent,
			    "", quality_remarks[run->quality]);
}

json_t *stack_json(const struct profile *p, u32 stack)
{
	json_t *frames = json_array();

	for_each_caller(p, at, stack) {
		const struct frame *frame = profile_leaf(p, at);

		json_array_append_new(
			frames,
			json_pack("{ss ss sI ss sb}", "function", frame->name,
				  "file", frame->file, "line",
				  (json_int_t)frame->line, "object",
				  profile_object(p, frame->object)->name,
				  "inlined", frame->flags & FRAME_INLINED));
	}
	return frames;
}
