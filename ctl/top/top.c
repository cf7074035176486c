// SPDX-License-Identifier: GPL-2.0
#include "top/top.h"

#include <stdlib.h>
#include <string.h>

#include "profile/deadlock.h"
#include "profile/timeline.h"
#include "top/pages.h"
#include "top/terminal.h"
#include "views/summary.h"

#define MIN_WIDTH 20
/* The overview, and the line of keys. */
#define FRAME_LINES 4

enum page {
	PAGE_THREADS,
	PAGE_THREAD,
	PAGE_SUMMARY,
	PAGE_HELP,
};

/* What the user chose. It outlasts records, so it points into none. */
struct top {
	struct profile *profile;
	u64 window_ns;
	u64 end_tick; /* Of the window. It moves once a second. */
	bool ended;
	bool paused;

	enum page page;
	enum row_order order;
	GString *search;
	bool typing;
	u32 selected; /* A thread. Until one is chosen, the first row is. */
	u32 opened; /* The thread of PAGE_THREAD. */
	int first_row;
	int first_line; /* Of any other page. */
};

/* The window as it is drawn, good until the profile's next record. */
struct scene {
	struct selection *sel;
	GPtrArray *overview; /* Its lines. */
	GArray *rows; /* Narrowed and sorted. */
	int width;
	int height; /* Of a page, without its frame. */
};

/* Gathers the lines that are printed on its screen. */
struct sheet {
	struct screen screen;
	char *text;
	size_t size;
};

static void sheet_begin(struct sheet *sheet, const struct scene *scene)
{
	sheet->screen = (struct screen){
		.file = open_memstream(&sheet->text, &sheet->size),
		.width = scene->width,
		.bounded = true,
		.colour = true,
	};
	if (!sheet->screen.file)
		g_error("out of memory");
}

static GPtrArray *sheet_end(struct sheet *sheet)
{
	GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);

	fclose(sheet->screen.file);
	for (char *at = sheet->text, *end; (end = strchr(at, '\n')); at = end + 1)
		g_ptr_array_add(lines, g_strndup(at, end - at));
	free(sheet->text);
	return lines;
}

struct top *top_create(struct profile *profile, u64 window_ns)
{
	struct top *top = g_new0(struct top, 1);

	top->profile = profile;
	top->window_ns = window_ns;
	top->search = g_string_new(NULL);
	return top;
}

void top_destroy(struct top *top)
{
	g_string_free(top->search, TRUE);
	g_free(top);
}

bool top_paused(const struct top *top)
{
	return top->paused;
}

static u64 first_tick(const struct top *top)
{
	u64 ticks = top->window_ns * top->profile->session.hz / NSEC_PER_SEC;

	return top->end_tick - MIN(top->end_tick, MAX(ticks, 1));
}

static void scene_init(struct scene *scene, const struct top *top)
{
	const struct profile *p = top->profile;
	g_autoptr(GPtrArray) deadlocks = deadlocks_at(p, top->end_tick - 1);
	struct filter window = {
		.from_ns = tick_time_ns(p, first_tick(top)),
		.to_ns = tick_time_ns(p, top->end_tick),
	};
	struct sheet sheet;

	terminal_size(&scene->width, &scene->height);
	scene->width = MAX(scene->width, MIN_WIDTH);
	scene->height = MAX(scene->height - FRAME_LINES, 2);
	scene->sel = selection_create(p, &window);
	scene->rows = rows_create(scene->sel, deadlocks);

	sheet_begin(&sheet, scene);
	print_overview(&sheet.screen, scene->sel, scene->rows, deadlocks);
	scene->overview = sheet_end(&sheet);

	rows_narrow(scene->rows, p, top->search->str);
	rows_sort(scene->rows, top->order);
}

static void scene_deinit(struct scene *scene)
{
	g_ptr_array_unref(scene->overview);
	g_array_unref(scene->rows);
	selection_destroy(scene->sel);
}

static const struct row *row_at(const struct scene *scene, int index)
{
	return &g_array_index(scene->rows, struct row, index);
}

static int selected_index(const struct top *top, const struct scene *scene)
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
	struct sheet sheet;
	GPtrArray *lines;

	sheet_begin(&sheet, scene);
	if (top->page == PAGE_THREADS)
		print_rows(&sheet.screen, top, scene);
	else if (top->page == PAGE_THREAD)
		print_thread_page(&sheet.screen, scene->sel, top->opened);
	else if (top->page == PAGE_SUMMARY)
		summary_show(&sheet.screen, scene->sel);
	else
		print_help_page(&sheet.screen);
	lines = sheet_end(&sheet);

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

static void draw(struct top *top)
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

static void draw_nothing(const struct top *top)
{
	g_autoptr(GPtrArray) lines = g_ptr_array_new();

	g_ptr_array_add(lines,
			top->ended ? "It ended before the first tick: q quits." :
				     "Waiting for the first samples...");
	terminal_paint(lines);
}

static void open_page(struct top *top, enum page page)
{
	top->page = page;
	top->first_line = 0;
}

static void move_by(struct top *top, const struct scene *scene, int lines)
{
	int last = (int)scene->rows->len - 1;

	if (top->page != PAGE_THREADS)
		top->first_line = CLAMP(top->first_line + lines, 0, INT_MAX / 2);
	else if (last >= 0)
		top->selected =
			row_at(scene, CLAMP(selected_index(top, scene) + lines,
					    0, last))
				->thread;
}

static void drill_down(struct top *top, const struct scene *scene)
{
	u32 thread = 0;

	if (top->page == PAGE_THREAD)
		thread = holder_now(scene->sel, top->opened);
	if (top->page == PAGE_THREADS && scene->rows->len) {
		thread = row_at(scene, selected_index(top, scene))->thread;
		top->selected = thread;
	}
	if (thread) {
		top->opened = thread;
		open_page(top, PAGE_THREAD);
	}
}

static void type(struct top *top, int key)
{
	GString *search = top->search;

	if (key > 0)
		g_string_append_unichar(search, key);
	else if (key == PRESSED_ERASE && search->len)
		g_string_truncate(search,
				  g_utf8_prev_char(search->str + search->len) -
					  search->str);
	else if (key == PRESSED_BACK)
		g_string_truncate(search, 0);
	top->typing = key != PRESSED_BACK && key != PRESSED_ENTER;
}

static int lines_moved(int key, int page)
{
	switch (key) {
	case PRESSED_UP:
	case 'k':
		return -1;
	case PRESSED_DOWN:
	case 'j':
		return 1;
	case PRESSED_PAGE_UP:
		return -page;
	case PRESSED_PAGE_DOWN:
		return page;
	case PRESSED_HOME:
	case 'g':
		return -INT_MAX / 2;
	case PRESSED_END:
	case 'G':
		return INT_MAX / 2;
	default:
		return 0;
	}
}

static void press(struct top *top, const struct scene *scene, int key)
{
	int lines = lines_moved(key, scene->height - 1);

	if (top->typing) {
		type(top, key);
	} else if (lines) {
		move_by(top, scene, lines);
	} else if (key == PRESSED_ENTER) {
		drill_down(top, scene);
	} else if (key == PRESSED_BACK || key == '/') {
		if (top->page == PAGE_THREADS || key == '/')
			g_string_truncate(top->search, 0);
		top->typing = key == '/';
		open_page(top, PAGE_THREADS);
	} else if (key == 's') {
		top->order = (top->order + 1) % NR_ROW_ORDERS;
		top->selected = 0;
	} else if (key == 'w' || key == '?') {
		open_page(top, key == 'w' ? PAGE_SUMMARY : PAGE_HELP);
	} else if (key == ' ') {
		top->paused = !top->paused;
	}
}

static bool window_is_due(const struct top *top, bool ended)
{
	const struct profile *p = top->profile;

	if (top->paused || p->clock.tick <= top->end_tick)
		return false;
	return ended || !top->end_tick ||
	       p->clock.tick - top->end_tick >= p->session.hz;
}

bool top_update(struct top *top, bool ended, int timeout_ms)
{
	bool changed = !top->end_tick || ended != top->ended;
	struct scene scene;

	/* Keys come first: they were meant for the window that is shown. */
	for (int key = terminal_key(timeout_ms); key; key = terminal_key(0)) {
		if (key == 'q' && !top->typing)
			return false;
		if (!top->end_tick)
			continue;
		scene_init(&scene, top);
		press(top, &scene, key);
		scene_deinit(&scene);
		changed = true;
	}

	top->ended = ended;
	if (window_is_due(top, ended)) {
		top->end_tick = top->profile->clock.tick;
		profile_forget(top->profile, first_tick(top));
		changed = true;
	}
	if (!top->end_tick)
		draw_nothing(top);
	else if (changed)
		draw(top);
	return true;
}
