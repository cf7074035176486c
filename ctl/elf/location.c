// SPDX-License-Identifier: GPL-2.0
/* Arrays of source locations. */
#include "elf/location.h"

static void location_clear(void *data)
{
	struct source_location *location = data;

	g_free(location->function);
	g_free(location->file);
}

GArray *locations_create(void)
{
	GArray *locations =
		g_array_new(FALSE, TRUE, sizeof(struct source_location));

	g_array_set_clear_func(locations, location_clear);
	return locations;
}

void locations_set_function(GArray *locations, char *function)
{
	if (!function)
		return;
	if (!locations->len)
		g_array_set_size(locations, 1);
	g_free(location_at(locations, 0)->function);
	location_at(locations, 0)->function = function;
}
