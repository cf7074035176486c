/* SPDX-License-Identifier: GPL-2.0 */
/* The formats that sampctl export writes. */
#ifndef SAMPCTL_EXPORT_EXPORT_H
#define SAMPCTL_EXPORT_EXPORT_H

#include <stdio.h>

#include "profile/selection.h"

struct export_job {
	FILE *out;
	const struct selection *sel;
	bool critical; /* Each sample is replaced by what its root was doing. */
};

/*
 * Each writes the selected samples in one format. If it refuses the selection,
 * it does so before it writes anything. The caller checks @out for errors.
 */
bool export_folded(const struct export_job *job, GError **err);
bool export_svg(const struct export_job *job, GError **err);
bool export_pprof(const struct export_job *job, GError **err);
bool export_html(const struct export_job *job, GError **err);

/* These put each sample at its time, and so take no @critical. */
bool export_perf_script(const struct export_job *job, GError **err);
bool export_trace(const struct export_job *job, GError **err);
bool export_trace_gz(const struct export_job *job, GError **err);

#endif
