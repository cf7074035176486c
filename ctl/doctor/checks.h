/* SPDX-License-Identifier: GPL-2.0 */
/* Judges whether sampling can work on a machine. */
#ifndef SAMPCTL_DOCTOR_CHECKS_H
#define SAMPCTL_DOCTOR_CHECKS_H

#include "doctor/machine.h"
#include "output/screen.h"

/* Prints each check's result and remedy. False if sampling cannot work. */
bool checks_print(struct screen *screen, const struct machine *machine);

#endif
