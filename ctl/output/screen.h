/* SPDX-License-Identifier: GPL-2.0 */
/* Styled lines that fit the terminal. */
#ifndef SAMPCTL_OUTPUT_SCREEN_H
#define SAMPCTL_OUTPUT_SCREEN_H

#include <stdio.h>

#include "output/word.h"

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

const char *state_style(enum state state);

#endif
