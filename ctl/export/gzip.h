/* SPDX-License-Identifier: GPL-2.0 */
/* Compresses a buffer in gzip's format. */
#ifndef SAMPCTL_EXPORT_GZIP_H
#define SAMPCTL_EXPORT_GZIP_H

#include <glib.h>

GString *gzip_of(const char *bytes, size_t length);

#endif
