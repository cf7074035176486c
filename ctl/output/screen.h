/* SPDX-License-Identifier: GPL-2.0 */
/* Styled lines that fit the terminal, and numbers as short words. */
#ifndef SAMPCTL_OUTPUT_SCREEN_H
#define SAMPCTL_OUTPUT_SCREEN_H

#include <stdio.h>

#include "profile/tally.h"

/*
 * Lines of text for a person. The styles below may stand anywhere in a line:
 * a name from a profile never has an escape character of its own.
 */
#define BOLD "\033[1m"
#define DIM "\033[2m"
#define RED "\033[31m"
#define GREEN "\033[32m"
#define YELLOW "\033[33m"
#define CYAN "\033[36m"
#define PLAIN "\033[0m"

struct screen {
	FILE *file;
	int width;
	bool bounded; /* Else @width only guides the layout, and nothing is cut. */
	bool colour;
	u32 nr_lines;
};

/* Takes the width from COLUMNS or the terminal, and honours NO_COLOR. */
void screen_init(struct screen *screen, FILE *file);

/* screen_line() cuts off what does not fit, and screen_wrap() folds it. */
void screen_line(struct screen *screen, const char *fmt, ...) G_GNUC_PRINTF(2, 3);
void screen_wrap(struct screen *screen, int indent, const char *fmt, ...)
	G_GNUC_PRINTF(3, 4);
void screen_gap(struct screen *screen);

int text_columns(const char *text);
/* @text, padded or cut to @columns. To be freed. */
char *text_fit(const char *text, int columns);

/* A short text by value, so that a call can be an argument of printf. */
struct word {
	char text[48];
};

struct word word_number(u64 number); /* 3,012 */
struct word word_percent(double share); /* 84%, but <1% and >99%. */
struct word word_estimate(struct estimate estimate); /* 84% ±1 */
struct word word_duration(u64 ns); /* 201 ms */
struct word word_moment(s64 ns); /* 3.217 s */

static inline const char *plural(u64 count)
{
	return count == 1 ? "" : "s";
}

const char *state_style(enum state state);

#endif
