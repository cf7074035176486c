// SPDX-License-Identifier: GPL-2.0
/* replay FILE: feeds a recording to the live view, as a session would. */
#include <locale.h>

#include "top/terminal.h"
#include "top/top.h"

#define WINDOW_NS (5 * NSEC_PER_SEC)

static struct profile *profile;
static struct top *top;
static bool going_on = true;

static void put(struct sink *sink G_GNUC_UNUSED, const struct record *record)
{
	sink_put(&profile->sink, record);
	if (going_on && record->type == RECORD_CLOCK)
		going_on = top_update(top, false, 0);
}

int main(int argc, char **argv)
{
	g_autoptr(GError) err = NULL;
	enum ending ending;

	setlocale(LC_CTYPE, "");
	if (argc != 2)
		return EXIT_USAGE;
	if (!terminal_open(&err))
		return error_report(err);
	profile = profile_create();
	top = top_create(profile, WINDOW_NS);
	going_on &= recording_read(argv[1], &(struct sink){ put }, &ending, &err);
	while (going_on)
		going_on = top_update(top, true, 100);
	terminal_close();
	top_destroy(top);
	profile_destroy(profile);
	return err ? error_report(err) : EXIT_DONE;
}
