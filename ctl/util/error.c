// SPDX-License-Identifier: GPL-2.0
/* Builds errors, and prints messages to standard error. */
#include "util/error.h"

#include <stdarg.h>
#include <stdio.h>

#include "util/text.h"

static GQuark error_domain(void)
{
	return g_quark_from_static_string("sampctl");
}

G_GNUC_PRINTF(3, 0)
static void error_set(GError **err, int status, const char *fmt, va_list args)
{
	g_propagate_error(err,
			  g_error_new_valist(error_domain(), status, fmt, args));
}

bool fail(GError **err, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	error_set(err, EXIT_FAILED, fmt, args);
	va_end(args);
	return false;
}

bool fail_usage(GError **err, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	error_set(err, EXIT_USAGE, fmt, args);
	va_end(args);
	return false;
}

/* A message may quote a path or name that the target chose, so escape it. */
static void print_line(const char *prefix, const char *message)
{
	g_autofree char *text = text_printable(message);

	fprintf(stderr, "sampctl: %s%s\n", prefix, text);
}

int error_report(const GError *err)
{
	print_line("", err->message);
	return err->domain == error_domain() ? err->code : EXIT_FAILED;
}

void warning(const char *fmt, ...)
{
	g_autofree char *message = NULL;
	va_list args;

	va_start(args, fmt);
	message = g_strdup_vprintf(fmt, args);
	va_end(args);
	print_line("warning: ", message);
}
