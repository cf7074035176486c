// SPDX-License-Identifier: GPL-2.0
/* A helper process opens files for its parent, and is set to die with it. */
#include "util/helper_process.h"

#include <fcntl.h>
#include <sys/prctl.h>

#include "files/file_root.h"
#include "lib/harness.h"

#define NOBODY 65534

struct errand {
	struct file_root *root;
	pid_t pid;
	int fd;
	int death_signal;
};

static void open_as_nobody(void *data)
{
	struct errand *errand = data;
	struct stat st;

	errand->pid = getpid();
	errand->fd = file_root_open(errand->root, "/etc/passwd", NOBODY, 0, &st);
	prctl(PR_GET_PDEATHSIG, &errand->death_signal);
}

/* Only for root do the ids change, which makes the kernel forget the signal. */
TEST(it_still_dies_with_its_parent_after_acting_as_a_user)
{
	struct errand errand = { .root = file_root_of_directory("/") };

	ASSERT_TRUE(run_in_helper_process(open_as_nobody, &errand));
	EXPECT_NE(getpid(), errand.pid);
	EXPECT_EQ(0, close(errand.fd));
	EXPECT_EQ(SIGKILL, errand.death_signal);
	file_root_put(errand.root);
}

TEST_HARNESS_MAIN
