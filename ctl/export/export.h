/* SPDX-License-Identifier: GPL-2.0 */
/* The formats that sampctl export writes. */
#ifndef SAMPCTL_EXPORT_EXPORT_H
#define SAMPCTL_EXPORT_EXPORT_H

#include <stdio.h>

#include "profile/selection.h"

/*
 * Each writes the selected samples in one format. If it refuses the selection,
 * it does so before it writes anything. The caller checks @out for errors.
 */
bool export_folded(FILE *out, const struct selection *sel, GError **err);
bool export_pprof(FILE *out, const struct selection *sel, GError **err);
bool export_perf_script(FILE *out, const struct selection *sel, GError **err);
bool export_trace(FILE *out, const struct selection *sel, GError **err);
bool export_html(FILE *out, const struct selection *sel, GError **err);

#endif
