// SPDX-License-Identifier: GPL-2.0
/* Measures, cuts and wraps text, and drops the styles where they do not apply. */
#include "output/screen.h"

#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define MIN_WIDTH 20
#define UNBOUNDED_WIDTH 120
#define ELLIPSIS "..."

void screen_init(struct screen *screen, FILE *file)
{
	const char *no_colour = getenv("NO_COLOR");
	bool terminal = isatty(fileno(file));
	struct winsize size = {};
	u64 width = 0;

	if (!g_ascii_string_to_unsigned(getenv("COLUMNS") ?: "", 10, 1,
					UINT16_MAX, &width, NULL) &&
	    terminal && !ioctl(fileno(file), TIOCGWINSZ, &size))
		width = size.ws_col;

	*screen = (struct screen){
		.file = file,
		.width = width ? MAX((int)width, MIN_WIDTH) : UNBOUNDED_WIDTH,
		.bounded = width,
		.colour = terminal && !(no_colour && *no_colour) &&
			  g_strcmp0(getenv("TERM"), "dumb") != 0,
	};
}

/* Steps over a character or a style, and returns the columns that it takes. */
static int step(const char **text)
{
	gunichar c = g_utf8_get_char(*text);

	if (c == '\033') {
		*text = strchr(*text, 'm') + 1;
		return 0;
	}
	*text = g_utf8_next_char(*text);
	if (c < 0x80)
		return 1;
	return g_unichar_iszerowidth(c) ? 0 : 1 + g_unichar_iswide(c);
}

int text_columns(const char *text)
{
	int columns = 0;

	while (*text)
		columns += step(&text);
	return columns;
}

/* The end of as much of @text as fits. */
static const char *fitting(const char *text, int columns)
{
	for (const char *next = text; *next; text = next) {
		columns -= step(&next);
		if (columns < 0)
			break;
	}
	return text;
}

static void shorten(GString *text, int columns)
{
	if (!*fitting(text->str, columns))
		return;
	g_string_truncate(text,
			  fitting(text->str, columns - (int)strlen(ELLIPSIS)) -
				  text->str);
	g_string_append(text, ELLIPSIS);
}

char *text_fit(const char *text, int columns)
{
	GString *fit = g_string_new(text);

	shorten(fit, columns);
	for (int used = text_columns(fit->str); used < columns; used++)
		g_string_append_c(fit, ' ');
	return g_string_free(fit, FALSE);
}

static void put_line(struct screen *screen, const char *text, const char *end)
{
	g_autoptr(GString) line = g_string_new(NULL);
	bool styled = false;

	while (text < end) {
		const char *start = text;

		step(&text);
		styled |= *start == '\033';
		if (*start != '\033' || screen->colour)
			g_string_append_len(line, start, text - start);
	}
	while (line->len && line->str[line->len - 1] == ' ')
		g_string_truncate(line, line->len - 1);
	fprintf(screen->file, "%s%s\n", line->str,
		styled && screen->colour ? PLAIN : "");
	screen->nr_lines++;
}

void screen_line(struct screen *screen, const char *fmt, ...)
{
	g_autoptr(GString) line = g_string_new(NULL);
	va_list args;

	va_start(args, fmt);
	g_string_vprintf(line, fmt, args);
	va_end(args);
	while (line->len && line->str[line->len - 1] == ' ')
		g_string_truncate(line, line->len - 1);
	if (screen->bounded)
		shorten(line, screen->width);
	put_line(screen, line->str, line->str + line->len);
}

/* Where to end a line that cannot go past @end: best between two fields. */
static const char *line_break(const char *start, const char *end)
{
	const char *gap = g_strrstr_len(start, end - start + 2, "  ");
	const char *space = memrchr(start, ' ', end - start + 1);

	if (gap && gap - start > 2 * (end - gap))
		return gap;
	return space && space > start ? space : end;
}

void screen_wrap(struct screen *screen, int indent, const char *fmt, ...)
{
	g_autofree char *text = NULL;
	const char *at;
	va_list args;

	va_start(args, fmt);
	text = g_strdup_vprintf(fmt, args);
	va_end(args);

	indent = MIN(indent, screen->width / 4);
	for (at = text; *at; at += strspn(at, " ")) {
		const char *end = fitting(at, screen->bounded ?
						      screen->width - indent :
						      INT_MAX);

		if (*end)
			end = line_break(at, end);
		fprintf(screen->file, "%*s", indent, "");
		put_line(screen, at, end);
		indent += at == text ? 2 : 0;
		at = end;
	}
}

void screen_gap(struct screen *screen)
{
	screen_line(screen, "%s", "");
}

const char *state_style(enum state state)
{
	static const char *const styles[NR_STATES] = {
		[STATE_RUNNING] = GREEN, [STATE_RUNNABLE] = YELLOW,
		[STATE_SLEEPING] = CYAN, [STATE_UNINTERRUPTIBLE] = RED,
		[STATE_STOPPED] = RED,	 [STATE_LOST] = DIM,
	};

	return styles[state];
}
