/* SPDX-License-Identifier: GPL-2.0 */
/* Parses values on the command line. @what names the option in a usage error. */
#ifndef SAMPCTL_UTIL_PARSE_H
#define SAMPCTL_UTIL_PARSE_H

#include <argp.h>

#include "util/error.h"
#include "util/types.h"

bool parse_number(const char *what, const char *text, u64 min, u64 max,
		  u64 *value, GError **err);

/* "5" and "2.5s" are seconds; the other units are us, ms, m, h and d. */
bool parse_time(const char *what, const char *text, u64 *ns, GError **err);

/* "4096" is bytes; "64K", "8M" and "1G" are powers of 1024. */
bool parse_size(const char *what, const char *text, u64 min, u64 max,
		u64 *bytes, GError **err);

/* For an argp parser: returns 0 without @err, else reports it and exits. */
error_t option_result(const GError *err);

#endif
