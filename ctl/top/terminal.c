// SPDX-License-Identifier: GPL-2.0
/* Reads keys and paints styled lines with ncurses. */
#include "top/terminal.h"

#define NCURSES_WIDECHAR 1
#include <curses.h>
#include <stdlib.h>
#include <unistd.h>

#include "output/screen.h"

#define ESCAPE 0x1b
#define DELETE 0x7f
#define ESCAPE_DELAY_MS 50

/* The parameters of the styles. A colour's pair has that colour's number. */
enum {
	STYLE_PLAIN = 0,
	STYLE_BOLD = 1,
	STYLE_DIM = 2,
	STYLE_BLACK = 30,
};

static SCREEN *terminal;
static bool colourful;

bool terminal_open(GError **err)
{
	struct screen screen;

	if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))
		return fail_usage(
			err,
			"top needs a terminal: 'sampctl snapshot' prints to a file or pipe");
	terminal = newterm(NULL, stdout, stdin);
	if (!terminal || !tigetstr("cup")) {
		terminal_close();
		return fail(err,
			    "top cannot draw on a terminal of type '%s': set TERM",
			    getenv("TERM") ?: "");
	}
	cbreak();
	noecho();
	curs_set(0);
	keypad(stdscr, TRUE);
	set_escdelay(ESCAPE_DELAY_MS);

	screen_init(&screen, stdout);
	colourful = screen.colour && start_color() == OK &&
		    use_default_colors() == OK;
	for (short hue = COLOR_RED; colourful && hue <= COLOR_WHITE; hue++)
		init_pair(hue, hue, -1);
	return true;
}

void terminal_close(void)
{
	if (!terminal)
		return;
	endwin();
	g_clear_pointer(&terminal, delscreen);
}

void terminal_size(int *width, int *height)
{
	getmaxyx(stdscr, *height, *width);
}

static int function_key(wint_t key)
{
	switch (key) {
	case KEY_UP:
		return PRESSED_UP;
	case KEY_DOWN:
		return PRESSED_DOWN;
	case KEY_PPAGE:
		return PRESSED_PAGE_UP;
	case KEY_NPAGE:
		return PRESSED_PAGE_DOWN;
	case KEY_HOME:
		return PRESSED_HOME;
	case KEY_END:
		return PRESSED_END;
	case KEY_ENTER:
	case KEY_RIGHT:
		return PRESSED_ENTER;
	case KEY_LEFT:
		return PRESSED_BACK;
	case KEY_BACKSPACE:
		return PRESSED_ERASE;
	default:
		return PRESSED_OTHER;
	}
}

int terminal_key(int timeout_ms)
{
	wint_t key;
	int kind;

	timeout(timeout_ms);
	kind = get_wch(&key);
	if (kind == ERR)
		return PRESSED_NOTHING;
	if (kind == KEY_CODE_YES)
		return function_key(key);
	if (key == '\n')
		return PRESSED_ENTER;
	if (key == ESCAPE)
		return PRESSED_BACK;
	if (key == DELETE || key == '\b')
		return PRESSED_ERASE;
	return g_unichar_isprint(key) ? (int)key : PRESSED_OTHER;
}

/* Applies the style at @text, and returns what follows it. */
static const char *set_style(const char *text)
{
	char *end;
	long style = strtol(text + strlen("\033["), &end, 10);

	if (style == STYLE_PLAIN)
		attrset(A_NORMAL);
	else if (style == STYLE_BOLD)
		attron(A_BOLD);
	else if (style == STYLE_DIM)
		attron(A_DIM);
	else if (style > STYLE_BLACK && colourful)
		attron(COLOR_PAIR(style - STYLE_BLACK));
	return end + 1;
}

static void paint_line(int y, const char *line)
{
	move(y, 0);
	attrset(A_NORMAL);
	for (const char *at = line; *at && getcury(stdscr) == y;) {
		wchar_t c = (wchar_t)g_utf8_get_char(at);

		if (c == ESCAPE) {
			at = set_style(at);
		} else {
			addnwstr(&c, 1);
			at = g_utf8_next_char(at);
		}
	}
	if (g_str_has_prefix(line, SELECTED))
		mvchgat(y, 0, -1, A_REVERSE, 0, NULL);
}

void terminal_paint(const GPtrArray *lines)
{
	erase();
	for (int y = 0; y < MIN((int)lines->len, LINES); y++)
		paint_line(y, lines->pdata[y] ?: "");
	refresh();
}
