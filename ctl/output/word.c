// SPDX-License-Identifier: GPL-2.0
/* Rounds numbers, shares and times to the digits that matter. */
#include "output/word.h"

#include <math.h>
#include <string.h>

G_GNUC_PRINTF(1, 2)
static struct word word_printf(const char *fmt, ...)
{
	struct word word;
	va_list args;

	va_start(args, fmt);
	g_vsnprintf(word.text, sizeof(word.text), fmt, args);
	va_end(args);
	return word;
}

struct word word_number(u64 number)
{
	struct word digits = word_printf("%" PRIu64, number), word = {};
	size_t length = strlen(digits.text), out = 0;

	for (size_t i = 0; i < length; i++) {
		if (i && (length - i) % 3 == 0)
			word.text[out++] = ',';
		word.text[out++] = digits.text[i];
	}
	return word;
}

struct word word_percent(double share)
{
	if (share > 0 && share < 0.005)
		return word_printf("<1%%");
	if (share < 1 && share >= 0.995)
		return word_printf(">99%%");
	return word_printf("%.0f%%", 100 * share);
}

struct word word_estimate(struct estimate e)
{
	double margin = round(100 * (e.high - e.low) / 2);

	if (margin < 1 || e.share >= 1)
		return word_percent(e.share);
	return word_printf("%s ±%.0f", word_percent(e.share).text, margin);
}

struct word word_duration(u64 ns)
{
	static const struct {
		double below; /* In its own unit. */
		double ns;
		const char *name;
	} units[] = {
		{ 999.5, 1e3, "us" }, { 999.5, 1e6, "ms" },
		{ 180, 1e9, "s" },    { 180, 60e9, "min" },
		{ 72, 3600e9, "h" },  { INFINITY, 86400e9, "days" },
	};
	size_t i = 0;
	double value;

	while ((double)ns / units[i].ns >= units[i].below)
		i++;
	value = (double)ns / units[i].ns;
	return word_printf("%.*f %s", i && value < 9.95, value, units[i].name);
}

struct word word_moment(s64 ns)
{
	return word_printf("%.3f s", (double)ns / NSEC_PER_SEC);
}
