/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SAMPCTL_DOCTOR_CHECKS_H
#define SAMPCTL_DOCTOR_CHECKS_H

#include "doctor/machine.h"
#include "output/screen.h"

/* Prints a finding for each check, and its cure. False if sampling cannot work. */
bool checks_print(struct screen *screen, const struct machine *machine);

#endif
