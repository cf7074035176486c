/* SPDX-License-Identifier: GPL-2.0 */
/* The process's one terminal, taken over whole. All of ncurses is behind it. */
#ifndef SAMPCTL_TOP_TERMINAL_H
#define SAMPCTL_TOP_TERMINAL_H

#include "util/error.h"

/* A style beside those of output/screen.h: it marks the whole of its line. */
#define SELECTED "\033[7m"

/* A positive key is a character. */
enum key {
	PRESSED_NOTHING = 0,
	PRESSED_UP = -1,
	PRESSED_DOWN = -2,
	PRESSED_PAGE_UP = -3,
	PRESSED_PAGE_DOWN = -4,
	PRESSED_HOME = -5,
	PRESSED_END = -6,
	PRESSED_ENTER = -7,
	PRESSED_BACK = -8,
	PRESSED_ERASE = -9,
	PRESSED_OTHER = -10, /* Or the terminal was resized. */
};

bool terminal_open(GError **err);
void terminal_close(void);

void terminal_size(int *width, int *height);

/* Waits @timeout_ms at most. */
int terminal_key(int timeout_ms);

/* Replaces what is shown with these styled lines. NULL is a blank one. */
void terminal_paint(const GPtrArray *lines);

#endif
