// SPDX-License-Identifier: GPL-2.0
/* Who should be reading a pseudo-terminal, beside the owners of other terminals. */
#include <fcntl.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/mount.h>

#include "lib/harness.h"
#include "waits/peers/cast.h"

/* Returns the slave. */
static int terminal_of(const char *name, const char *ptmx)
{
	int master = must(open(ptmx, O_RDWR | O_NOCTTY));

	must(unlockpt(master));
	actor(name, FDS(master));
	return must(open(ptsname(master), O_RDWR | O_NOCTTY));
}

static const char *written(int slave)
{
	return answer(actor("writer", FDS(slave), write_for_ever(slave)),
		      FIND_PEER);
}

TEST(a_writer_waits_for_the_master_of_its_own_terminal)
{
	int slave;

	terminal_of("before", "/dev/ptmx");
	slave = terminal_of("emulator", "/dev/ptmx");
	terminal_of("after", "/dev/ptmx");
	EXPECT_STREQ("terminal: room in the terminal; emulator", written(slave));
}

static bool enter_container(void)
{
	return unshare_as_root(CLONE_NEWNS) &&
	       !mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) &&
	       !mount("devpts", "/dev/pts", "devpts", 0, "ptmxmode=666");
}

TEST(each_container_has_a_terminal_0)
{
	int first, second;

	if (!enter_container())
		SKIP(return, "no mount namespaces");
	first = terminal_of("first", "/dev/pts/ptmx");
	ASSERT_TRUE(enter_container());
	second = terminal_of("second", "/dev/ptmx");
	EXPECT_STREQ("terminal: room in the terminal; first", written(first));
	EXPECT_STREQ("terminal: room in the terminal; second", written(second));
}

TEST_HARNESS_MAIN
