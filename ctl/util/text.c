// SPDX-License-Identifier: GPL-2.0
/* Escapes control characters and broken UTF-8. */
#include "util/text.h"

#include <glib.h>
#include <stdbool.h>

static bool is_printable(gunichar c)
{
	return g_unichar_validate(c) && g_unichar_isprint(c) &&
	       g_unichar_type(c) != G_UNICODE_LINE_SEPARATOR &&
	       g_unichar_type(c) != G_UNICODE_PARAGRAPH_SEPARATOR;
}

char *text_printable(const char *raw)
{
	GString *text = g_string_new(NULL);

	while (*raw) {
		const char *next = g_utf8_next_char(raw);

		if (g_ascii_isprint(*raw) ||
		    is_printable(g_utf8_get_char_validated(raw, -1))) {
			g_string_append_len(text, raw, next - raw);
			raw = next;
		} else {
			g_string_append_printf(text, "\\x%02x", (guchar)*raw++);
		}
	}
	return g_string_free(text, FALSE);
}
