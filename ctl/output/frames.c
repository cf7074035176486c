// SPDX-License-Identifier: GPL-2.0
/* Writes stacks on one line, frame by frame, or as JSON. */
#include "output/frames.h"

#include <string.h>

#include "output/arguments.h"
#include "profile/arguments.h"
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

struct thread_position {
	u32 stack;
	u32 cursor; /* For values_of_frame(). */
};

/* Goes outwards through the alike stacks of several threads at once. */
struct stack_walk {
	const struct profile *profile;
	u32 count;
	struct thread_position *positions;
	/* Of the frame that the walk is at. */
	struct thread_arguments *threads;
	bool has_values;
};

static void read_arguments(struct stack_walk *walk)
{
	walk->has_values = false;
	for (u32 i = 0; i < walk->count; i++) {
		struct thread_position *at = &walk->positions[i];
		const struct values_record *values =
			values_of_frame(walk->profile, &at->cursor, at->stack);

		walk->threads[i].first = values ? values->arguments : 0;
		walk->has_values |= !!values;
	}
}

/* Moves to the caller. Returns whether that would print just as the callee did. */
static bool step_outwards(struct stack_walk *walk)
{
	const struct profile *p = walk->profile;
	size_t size = walk->count * sizeof(*walk->threads);
	g_autofree struct thread_arguments *before =
		g_memdup2(walk->threads, size);
	u32 frame = profile_stack(p, walk->positions->stack)->frame;

	for (u32 i = 0; i < walk->count; i++)
		walk->positions[i].stack =
			profile_stack(p, walk->positions[i].stack)->caller;
	read_arguments(walk);
	return profile_stack(p, walk->positions->stack)->frame == frame &&
	       !memcmp(before, walk->threads, size);
}

/* Such a line is folded and not cut, as its end has what the reader came for. */
static void print_call(struct screen *screen, const struct stack_walk *walk,
		       const struct frame *frame, int indent)
{
	g_autofree char *call =
		call_text(walk->profile, frame, walk->threads, walk->count);
	g_autofree char *location = frame_location(frame);
	g_autofree char *line =
		g_strdup_printf(DIM "u" PLAIN " %s" DIM "%s" PLAIN " %s", call,
				inlined_mark(frame), location);

	if (indent + text_columns(line) < screen->width)
		screen_line(screen, "%*s%s" DIM "  %s", indent, "", line,
			    frame->source);
	else
		screen_wrap(screen, indent, "%s", line);
	print_varying_arguments(screen, walk->profile, walk->threads,
				walk->count, indent + 6);
}

static void print_frames(struct screen *screen, struct stack_walk *walk,
			 int indent)
{
	const struct profile *p = walk->profile;
	int columns = widest_name(screen, p, walk->positions->stack);

	read_arguments(walk);
	while (walk->positions->stack) {
		const struct frame *frame =
			profile_leaf(p, walk->positions->stack);
		u32 repeats = 0;

		if (walk->has_values)
			print_call(screen, walk, frame, indent);
		else
			print_frame(screen, p, frame, indent, columns);
		while (step_outwards(walk))
			repeats++;
		if (repeats)
			screen_line(screen, "%*s" DIM "  ... and %s more time%s",
				    indent, "", word_number(repeats).text,
				    plural(repeats));
	}
}

void print_stacks_with_values(struct screen *screen, const struct profile *p,
			      const struct run *runs, u32 count, int indent)
{
	g_autofree struct thread_position *positions =
		g_new0(struct thread_position, count);
	g_autofree struct thread_arguments *threads =
		g_new0(struct thread_arguments, count);
	struct stack_walk walk = { p, 1, .positions = positions,
				   .threads = threads };

	positions->stack = runs->kernel_stack;
	print_frames(screen, &walk, indent);

	walk.count = profile_has_values(p) ? count : 1;
	for (u32 i = 0; i < walk.count; i++) {
		positions[i] = (struct thread_position){ runs[i].user_stack,
							 runs[i].values };
		threads[i].tid = profile_thread(p, runs[i].thread)->tid;
	}
	print_frames(screen, &walk, indent);
	if (quality_remarks[runs->quality])
		screen_line(screen, "%*s" DIM "u" PLAIN YELLOW " %s", indent,
			    "", quality_remarks[runs->quality]);
}

void print_full_stacks(struct screen *screen, const struct profile *p,
		       const struct run *run, int indent)
{
	struct run bare = *run;

	/* It stands for many samples, and the values of one would mislead. */
	bare.values = 0;
	print_stacks_with_values(screen, p, &bare, 1, indent);
}

static json_t *frames_json(const struct profile *p, u32 stack, u32 cursor)
{
	json_t *frames = json_array();

	for_each_caller(p, at, stack) {
		const struct frame *frame = profile_leaf(p, at);
		const struct values_record *values =
			values_of_frame(p, &cursor, at);

		json_array_append_new(
			frames,
			json_pack("{ss ss sI ss sb so*}", "function",
				  frame->name, "file", frame->file, "line",
				  (json_int_t)frame->line, "object",
				  profile_object(p, frame->object)->name,
				  "inlined", frame->flags & FRAME_INLINED,
				  "arguments",
				  values ? arguments_json(p, values->arguments) :
					   NULL));
	}
	return frames;
}

json_t *stack_json(const struct profile *p, u32 stack)
{
	return frames_json(p, stack, 0);
}

json_t *user_stack_json(const struct profile *p, const struct run *run)
{
	return frames_json(p, run->user_stack, run->values);
}

GPtrArray *user_stack_calls(const struct profile *p, const struct run *run)
{
	GPtrArray *calls = g_ptr_array_new_with_free_func(g_free);
	u32 cursor = run->values;

	for_each_caller(p, at, run->values ? run->user_stack : 0) {
		const struct values_record *values =
			values_of_frame(p, &cursor, at);

		if (values)
			g_ptr_array_insert(
				calls, 0,
				call_text(p, profile_leaf(p, at),
					  &(struct thread_arguments){
						  .first = values->arguments },
					  1));
	}
	return calls;
}
