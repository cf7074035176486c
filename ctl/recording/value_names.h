/* SPDX-License-Identifier: GPL-2.0 */
/* The words for a value that is not known, alone or as a member of a struct. */
#ifndef SAMPCTL_RECORDING_VALUE_NAMES_H
#define SAMPCTL_RECORDING_VALUE_NAMES_H

#include "recording/record.h"

/* VALUE_KNOWN has none. */
static const char *const value_state_names[NR_VALUE_STATES] = {
	[VALUE_UNAVAILABLE] = "unavailable",
	[VALUE_OPTIMIZED_OUT] = "optimized out",
	[VALUE_NOT_SHOWN] = "not shown",
};

#endif
