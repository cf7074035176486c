// SPDX-License-Identifier: GPL-2.0
/* Turns a key into a change of page, selection, order or search. */
#include "top/keys.h"

#include "top/pages.h"
#include "top/terminal.h"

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

void keys_press(struct top *top, const struct scene *scene, int key)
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
