// SPDX-License-Identifier: GPL-2.0
/* mapped SCENE FILE: uses a file through a mapping alone. */
#include <fcntl.h>
#include <sys/mman.h>

#include "scene.h"

static volatile char *bytes;
static off_t size;

static FRAME void scan_index(void)
{
	for (off_t at = 0; at < size; at += 4096)
		(void)bytes[at];
}

static FRAME void update_index(void)
{
	for (;;) {
		bytes[0]++;
		must(!msync((void *)bytes, 4096, MS_SYNC));
	}
}

int main(int argc, char **argv)
{
	static const struct scene scenes[] = {
		{ "read", scan_index },
		{ "write", update_index },
	};
	int fd = open(argv[argc - 1], O_RDWR);

	must(fd >= 0);
	size = lseek(fd, 0, SEEK_END);
	bytes = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	must(bytes != MAP_FAILED);
	close(fd);
	return play_scene(scenes, COUNT_OF(scenes), argv[1]);
}
