/* SPDX-License-Identifier: GPL-2.0 */
/* Errors, warnings and exit statuses. */
#ifndef SAMPCTL_UTIL_ERROR_H
#define SAMPCTL_UTIL_ERROR_H

#include <glib.h>
#include <stdbool.h>

/*
 * A function that can fail returns false or NULL and sets a GError, whose
 * message is one line that names the cause and, where there is one, the cure.
 */
enum exit_status {
	EXIT_DONE,
	EXIT_FAILED,
	EXIT_USAGE,
};

/* Both set @err and return false. */
bool fail(GError **err, const char *fmt, ...) G_GNUC_PRINTF(2, 3);
bool fail_usage(GError **err, const char *fmt, ...) G_GNUC_PRINTF(2, 3);

/* Prints @err to standard error and returns the exit status that suits it. */
int error_report(const GError *err);

void warning(const char *fmt, ...) G_GNUC_PRINTF(1, 2);

#endif
