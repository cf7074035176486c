// SPDX-License-Identifier: GPL-2.0
/* Has the kernel start a worker of vhost-net for this process, with no device. */
#include <fcntl.h>
#include <linux/vhost.h>
#include <sys/ioctl.h>

#include "workload.h"

int main(void)
{
	must(!ioctl(open("/dev/vhost-net", O_RDWR), VHOST_SET_OWNER));
	ready();
	park();
}
