// SPDX-License-Identifier: GPL-2.0
/* Prints the current page into memory, scrolls it and paints it. */
#include "top/scene.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/deadlock.h"
#include "profile/timeline.h"
#include "top/pages.h"
#include "top/terminal.h"
#include "views/summary.h"

#define MIN_WIDTH 20
/* The overview, and the line of keys. */
#define FRAME_LINES (OVERVIEW_LINES + 1)

/* Gathers the lines that are printed on its screen. */
struct line_buffer {
	struct screen screen;
	char *text;
	size_t size;
};

static void line_buffer_begin(struct line_buffer *buffer,
			      const struct scene *scene)
{
	buffer->screen = (struct screen){
		.file = open_memstream(&buffer->text, &buffer->size),
		.width = scene->width,
		.bounded = true,
		.colour = true,
	};
	if (!buffer->screen.file)
		g_error("out of memory");
}

static GPtrArray *line_buffer_end(struct line_buffer *buffer)
{
	GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);

	fclose(buffer->screen.file);
	for (char *at = buffer->text, *end; (end = strchr(at, '\n')); at = end + 1)
		g_ptr_array_add(lines, g_strndup(at, end - at));
	free(buffer->text);
	return lines;
}

u64 window_start(const struct top *top)
{
	u64 ticks = top->window_ns * top->profile->session.hz / NSEC_PER_SEC;

	return top->end_tick - MIN(top->end_tick, MAX(ticks, 1));
}

void scene_init(struct scene *scene, const struct top *top)
{
	const struct profile *p = top->profile;
	g_autoptr(GPtrArray) deadlocks = NULL;
	struct filter window = {
		.from_ns = tick_time_ns(p, window_start(top)),
		.to_ns = tick_time_ns(p, top->end_tick),
	};
	struct line_buffer buffer;

	terminal_size(&scene->width, &scene->height);
	scene->width = MAX(scene->width, MIN_WIDTH);
	scene->height = MAX(scene->height - FRAME_LINES, 2);
	scene->sel = selection_create(p, &window);
	deadlocks = deadlocks_at(scene->sel, top->end_tick - 1);
	scene->rows = rows_create(scene->sel, deadlocks);

	line_buffer_begin(&buffer, scene);
	print_overview(&buffer.screen, scene->sel, scene->rows);
	scene->overview = line_buffer_end(&buffer);
	g_ptr_array_set_size(scene->overview, OVERVIEW_LINES);

	rows_narrow(scene->rows, p, top->search->str);
	rows_sort(scene->rows, top->order);
}

void scene_deinit(struct scene *scene)
{
	g_ptr_array_unref(scene->overview);
	g_array_unref(scene->rows);
	selection_destroy(scene->sel);
}

int selected_index(const struct top *top, const struct scene *scene)
{
	for (int i = 0; i < (int)scene->rows->len; i++) {
		if (row_at(scene, i)->thread == top->selected)
			return i;
	}
	return 0;
}

static void print_rows(struct screen *screen, struct top *top,
		       const struct scene *scene)
{
	int selected = selected_index(top, scene), room = scene->height - 1;
	int count = (int)scene->rows->len, first = top->first_row;

	first = MAX(MIN(first, count - room), 0);
	first = CLAMP(first, selected - room + 1, selected);
	top->first_row = first;
	print_row_heading(screen);
	for (int i = first; i < MIN(first + room, count); i++)
		print_row(screen, scene->sel, row_at(scene, i), i == selected);
}

static GPtrArray *page_lines(struct top *top, const struct scene *scene)
{
	struct line_buffer buffer;
	GPtrArray *lines;

	line_buffer_begin(&buffer, scene);
	if (top->page == PAGE_THREADS)
		print_rows(&buffer.screen, top, scene);
	else if (top->page == PAGE_THREAD)
		print_thread_page(&buffer.screen, scene->sel, top->opened);
	else if (top->page == PAGE_SUMMARY)
		summary_show(&buffer.screen, scene->sel);
	else
		print_help_page(&buffer.screen);
	lines = line_buffer_end(&buffer);

	top->first_line =
		MAX(MIN(top->first_line, (int)lines->len - scene->height), 0);
	g_ptr_array_remove_range(lines, 0, top->first_line);
	return lines;
}

static char *key_line(const struct top *top, const struct scene *scene)
{
	GString *text = g_string_new(SELECTED);

	if (top->typing) {
		g_string_append_printf(text, "/%s_", top->search->str);
		return g_string_free(text, FALSE);
	}
	if (top->ended || top->paused)
		g_string_append(text, top->ended ? "ENDED  " : "PAUSED  ");
	g_string_append(text, "q quit  ? help  ");
	if (top->page == PAGE_THREADS)
		g_string_append_printf(text,
				       "Enter stacks  w summary  s by %s  /%s",
				       row_order_names[top->order],
				       top->search->len ? top->search->str :
							  " search");
	else
		g_string_append(text, "Esc threads");
	if (top->page == PAGE_THREAD && holder_now(scene->sel, top->opened))
		g_string_append(text, "  Enter holder");
	return g_string_free(text, FALSE);
}

void scene_draw(struct top *top)
{
	g_autofree char *keys = NULL;
	struct scene scene;
	GPtrArray *lines;

	scene_init(&scene, top);
	lines = scene.overview;
	g_ptr_array_extend_and_steal(lines, page_lines(top, &scene));
	g_ptr_array_set_size(lines, scene.height + FRAME_LINES - 1);
	keys = key_line(top, &scene);
	g_ptr_array_add(lines, text_fit(keys, scene.width - 1));
	terminal_paint(lines);
	scene_deinit(&scene);
}
