// SPDX-License-Identifier: GPL-2.0
#include "cmd/command.h"

#include <stdlib.h>

error_t option_result(const GError *err)
{
	if (err)
		exit(error_report(err));
	return 0;
}
