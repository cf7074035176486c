// SPDX-License-Identifier: GPL-2.0
/* Parses numbers, times and sizes, and checks their ranges. */
#include "util/parse.h"

#include <stdlib.h>
#include <string.h>

struct unit {
	const char *suffix;
	u64 scale;
};

static const struct unit time_units[] = {
	{ "", NSEC_PER_SEC },	       { "us", NSEC_PER_USEC },
	{ "ms", NSEC_PER_MSEC },       { "s", NSEC_PER_SEC },
	{ "m", 60 * NSEC_PER_SEC },    { "h", 3600 * NSEC_PER_SEC },
	{ "d", 86400 * NSEC_PER_SEC }, {},
};

static const struct unit size_units[] = {
	{ "", 1 },
	{ "K", 1 << 10 },
	{ "k", 1 << 10 },
	{ "KiB", 1 << 10 },
	{ "M", 1 << 20 },
	{ "m", 1 << 20 },
	{ "MiB", 1 << 20 },
	{ "G", 1 << 30 },
	{ "g", 1 << 30 },
	{ "GiB", 1 << 30 },
	{},
};

static bool parse_scaled(const char *text, const struct unit *unit, u64 *value)
{
	size_t digits = strspn(text, "0123456789.");
	double number;
	char *end;

	number = g_ascii_strtod(text, &end);
	if (!digits || end != text + digits)
		return false;
	while (unit->suffix && strcmp(unit->suffix, end) != 0)
		unit++;
	number = number * (double)unit->scale + 0.5;
	if (!unit->suffix || number >= (double)INT64_MAX)
		return false;
	*value = (u64)number;
	return true;
}

bool parse_number(const char *what, const char *text, u64 min, u64 max,
		  u64 *value, GError **err)
{
	if (g_ascii_string_to_unsigned(text, 10, min, max, value, NULL))
		return true;
	return fail_usage(err,
			  "%s takes a whole number from %" PRIu64 " to %" PRIu64
			  ", not '%s'",
			  what, min, max, text);
}

bool parse_time(const char *what, const char *text, u64 *ns, GError **err)
{
	if (parse_scaled(text, time_units, ns))
		return true;
	return fail_usage(err,
			  "%s takes a time such as 5, 2.5s, 100ms or 1m, not '%s'",
			  what, text);
}

bool parse_size(const char *what, const char *text, u64 min, u64 max,
		u64 *bytes, GError **err)
{
	if (parse_scaled(text, size_units, bytes) && *bytes >= min &&
	    *bytes <= max)
		return true;
	return fail_usage(err,
			  "%s takes a size from %" PRIu64 "K to %" PRIu64
			  "M, not '%s'",
			  what, min >> 10, max >> 20, text);
}

error_t option_result(const GError *err)
{
	if (err)
		exit(error_report(err));
	return 0;
}
