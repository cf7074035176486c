// SPDX-License-Identifier: GPL-2.0
/* sampctl doctor: says whether this machine can sample, and what to mend. */
#include "cmd/command.h"
#include "doctor/checks.h"

static const struct argp doctor_argp = {
	.doc = "Check the kernel, privileges, lockdown, signing, the module, versions "
	       "and symbols, and say how to mend each. The exit status is 1 if "
	       "sampling cannot work.\v"
	       "Examples:\n"
	       "  sudo sampctl doctor",
};

static int run_doctor(int argc, char **argv)
{
	struct machine machine;
	struct screen screen;

	argp_parse(&doctor_argp, argc, argv, 0, NULL, NULL);
	machine_examine(&machine);
	screen_init(&screen, stdout);
	return checks_print(&screen, &machine) ? EXIT_DONE : EXIT_FAILED;
}

const struct command doctor_command = {
	.name = "doctor",
	.purpose = "Check that this machine can sample, and say what to mend",
	.run = run_doctor,
};
