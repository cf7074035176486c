// SPDX-License-Identifier: GPL-2.0
/* Draws and erases the line that shows a recording's progress. */
#include "output/progress.h"

#include "output/screen.h"

#define ERASE_LINE "\r\033[K"

void progress_show(const struct progress *progress)
{
	g_autofree char *size =
		g_format_size_full(progress->bytes, G_FORMAT_SIZE_IEC_UNITS);
	g_autoptr(GString) line = g_string_new(NULL);
	g_autofree char *fitted = NULL;
	struct screen screen;

	g_string_printf(line, "%s %.1f s: %s samples each of %s thread%s, %s",
			progress->paused ? "paused" : "sampling",
			(double)progress->elapsed_ns / NSEC_PER_SEC,
			word_number(progress->ticks).text,
			word_number(progress->threads).text,
			plural(progress->threads), size);
	if (progress->triggers)
		g_string_append_printf(line, ", %s saved",
				       word_number(progress->triggers).text);
	if (progress->dropped)
		g_string_append_printf(line, ", %s lost",
				       word_number(progress->dropped).text);
	g_string_append(line, " (Ctrl-C stops)");

	screen_init(&screen, stderr);
	fitted = text_fit(line->str, screen.width - 1);
	fprintf(stderr, ERASE_LINE "%s", fitted);
}

void progress_erase(void)
{
	fputs(ERASE_LINE, stderr);
}
