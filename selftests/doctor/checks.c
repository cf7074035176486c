// SPDX-License-Identifier: GPL-2.0
/* The checks of "sampctl doctor", on made-up machines that no guest can imitate. */

#include <linux/capability.h>
#include <linux/stacksampler.h>

#include "doctor/checks.h"
#include "lib/harness.h"

#define RELEASE "6.12.0-1-amd64"

FIXTURE(doctor)
{
	struct machine machine;
};

FIXTURE_SETUP(doctor)
{
	self->machine = (struct machine){
		.release = RELEASE,
		.arch = "x86_64",
		.has_headers = true,
		.has_perf_events = true,
		.capabilities = UINT64_MAX,
		.lockdown = "none",
		.loaded_version = STACKSAMPLER_VERSION,
		.file = { "/x/stacksampler.ko", true, STACKSAMPLER_VERSION,
			  RELEASE },
		.has_kernel_lines = true,
		.has_libc_lines = true,
	};
}

FIXTURE_TEARDOWN(doctor)
{
}

static bool says(const struct machine *machine, bool works, const char *pattern)
{
	g_autofree char *text = NULL;
	size_t size;
	struct screen screen = { open_memstream(&text, &size), .width = 80 };
	bool verdict = checks_print(&screen, machine);

	fclose(screen.file);
	if (verdict == works && g_regex_match_simple(pattern, text, 0, 0))
		return true;
	fputs(text, stderr);
	return false;
}

#define EXPECT_WORKS(pattern) EXPECT_TRUE(says(&self->machine, true, pattern))
#define EXPECT_FAILS(pattern) EXPECT_TRUE(says(&self->machine, false, pattern))

TEST_F(doctor, finds_nothing_on_a_healthy_machine)
{
	EXPECT_WORKS("^(ok .*\n){8}\nReady");
}

TEST_F(doctor, compares_releases_as_numbers)
{
	self->machine.release = "10.0.1";
	EXPECT_WORKS("ok    kernel");
	self->machine.release = "6.0.19";
	EXPECT_FAILS("6.0.19 is too old\n +Boot Linux 6.1");
	self->machine.release = "6.1.0";
	self->machine.arch = "riscv64";
	EXPECT_FAILS("not written for riscv64");
}

TEST_F(doctor, blames_a_refusal_on_its_cause_alone)
{
	self->machine.refusal = "denied";
	EXPECT_FAILS("FAIL  module: .*denied\n.*audit log");
	self->machine.lockdown = "confidentiality";
	EXPECT_FAILS(
		"FAIL  lockdown.*\n.*lockdown=integrity.*\nok .*\nok    module");
	self->machine.lockdown = "integrity";
	self->machine.capabilities &= ~(UINT64_C(1) << CAP_SYSLOG);
	EXPECT_FAILS("lacks CAP_SYSLOG\n.*sudo.*\nok .*\nok .*\nok    module");
}

TEST_F(doctor, explains_secure_boot)
{
	self->machine.lockdown = "integrity";
	EXPECT_WORKS("ok    signing: required");
	self->machine.loaded_version = NULL;
	EXPECT_FAILS(
		"FAIL  signing: .*no signed module\n.*DKMS.*mokutil --import");
	self->machine.file.signer = "a\033[2Jkey";
	EXPECT_FAILS("signer, \"a\\\\x1b\\[2Jkey\"\n.*mokutil --import");
}

TEST_F(doctor, tells_why_the_module_is_not_loaded)
{
	self->machine.loaded_version = NULL;
	EXPECT_FAILS("did not load on demand\n.*modprobe");
	self->machine.file.release = "6.1.0";
	EXPECT_FAILS("another kernel, 6.1.0\n +Run .*make install");
	self->machine.has_headers = false;
	EXPECT_FAILS("\n +Install linux-headers-" RELEASE);
	self->machine.modules_disabled = true;
	EXPECT_FAILS("modules_disabled is set\n.*reboot");
}

TEST_F(doctor, notices_a_module_of_another_release)
{
	self->machine.loaded_version = "0.0.1";
	EXPECT_WORKS("but the module is 0.0.1\n +Run 'rmmod");
	self->machine.file.version = "0.0.1";
	EXPECT_WORKS("\n +Install both");
}

TEST_F(doctor, notices_that_no_session_is_left)
{
	self->machine.nr_sessions = STACKSAMPLER_MAX_SESSIONS;
	EXPECT_FAILS("sessions are taken\n.*sampctl stop");
}

TEST_F(doctor, lets_missing_symbols_pass_with_a_note)
{
	self->machine.has_kernel_lines = false;
	self->machine.has_libc_lines = false;
	EXPECT_WORKS("linux-image-" RELEASE "-dbg.*\nnote  user.*\n.*libc6-dbg");
}

TEST_HARNESS_MAIN
