// SPDX-License-Identifier: GPL-2.0
/*
 * loads SCENE [ARGUMENT]: uses a disk, memory or a CPU without end. It keeps the
 * name that it was started under, since a case may start several.
 */
#include <fcntl.h>
#include <linux/aio_abi.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#include "scene.h"

#define PAGE 4096
#define CHUNK (64 << 10)

static const char *argument;
static char buffer[CHUNK] __attribute__((aligned(PAGE)));

static int open_argument(int flags)
{
	int fd = open(argument, flags, 0600);

	must(fd >= 0);
	return fd;
}

static void *tally(void *unused)
{
	for (;;)
		spin_until(now_ns() + SEC);
	return unused;
}

static FRAME void tally_in_threads(void)
{
	spawn_many(3, "teller", tally);
	pause();
}

static FRAME void tally_now_and_then(void)
{
	for (;;) {
		spin_until(now_ns() + 10 * MSEC);
		sleep_for(40 * MSEC);
	}
}

static FRAME void append_entries(void)
{
	int fd = open_argument(O_CREAT | O_WRONLY | O_APPEND);

	for (;;) {
		must(write(fd, buffer, PAGE) == PAGE);
		sleep_for(10 * MSEC);
	}
}

/* It keeps only the latest thousand. */
static FRAME void file_receipts(ssize_t size, bool durably)
{
	for (int number = 0;; number++) {
		char path[256], old[256];
		int fd;

		snprintf(path, sizeof(path), "%s%d", argument, number);
		snprintf(old, sizeof(old), "%s%d", argument, number - 1000);
		fd = open(path, O_CREAT | O_WRONLY, 0600);
		must(fd >= 0 && write(fd, buffer, size) == size);
		must(!durably || !fsync(fd));
		close(fd);
		unlink(old);
	}
}

/* The files are empty, so fsync() has only the journal to wait for. */
static FRAME void save_receipts(void)
{
	file_receipts(0, true);
}

static FRAME void draft_receipts(void)
{
	file_receipts(PAGE, false);
}

/* Starts to read each chunk, and at once tells the next program where it is. */
static FRAME void fetch_chunks(void)
{
	int fd = open_argument(O_RDONLY);

	must(!posix_fadvise(fd, 0, 0, POSIX_FADV_RANDOM));
	for (off_t at = 0;; at += CHUNK) {
		must(!posix_fadvise(fd, at, CHUNK, POSIX_FADV_WILLNEED));
		must(write(STDOUT_FILENO, &at, sizeof(at)) == sizeof(at));
		must(pread(fd, buffer, CHUNK, at) == CHUNK);
	}
}

static FRAME void use_chunks(void)
{
	int fd = open_argument(O_RDONLY);
	off_t at;

	must(!posix_fadvise(fd, 0, 0, POSIX_FADV_RANDOM));
	while (read(STDIN_FILENO, &at, sizeof(at)) == sizeof(at))
		must(pread(fd, buffer, CHUNK, at) == CHUNK);
}

static FRAME void revise_chunk(void)
{
	int fd = open_argument(O_WRONLY);

	for (;;) {
		must(pwrite(fd, buffer, CHUNK, 0) == CHUNK);
		must(!sync_file_range(fd, 0, 0,
				      SYNC_FILE_RANGE_WRITE |
					      SYNC_FILE_RANGE_WAIT_AFTER));
	}
}

static FRAME void settle_chunk(void)
{
	int fd = open_argument(O_RDONLY);

	for (;;) {
		must(!sync_file_range(fd, 0, 0, SYNC_FILE_RANGE_WAIT_BEFORE));
		sleep_for(MSEC);
	}
}

/* It keeps no descriptor, so nothing but the mapping leads to the file. */
static FRAME void scan_mapping(void)
{
	int fd = open_argument(O_RDONLY);
	off_t size = lseek(fd, 0, SEEK_END);
	char *map = mmap(NULL, size, PROT_READ, MAP_SHARED, fd, 0);

	must(map != MAP_FAILED && !madvise(map, size, MADV_RANDOM));
	close(fd);
	for (off_t at = 0;; at = (at + PAGE) % size)
		(void)*(volatile char *)(map + at);
}

/* The argument is in MiB. It is ready once it has filled them. */
static FRAME void scan_table(void)
{
	size_t size = strtoul(argument, NULL, 10) << 20;
	char *table = malloc(size);

	must(table && !prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0));
	for (size_t at = 0; at < size; at += PAGE)
		table[at] = 1;
	ready();
	for (size_t at = 0;; at = (at + PAGE) % size)
		((volatile char *)table)[at]++;
}

static FRAME void grow_table(void)
{
	for (;;) {
		char *more = malloc(CHUNK);

		must(more);
		explicit_bzero(more, CHUNK);
	}
}

/* Keeps @count direct reads in flight, which may be none, as in an idle database. */
static void read_asynchronously(int count)
{
	struct iocb request = {
		.aio_fildes = open_argument(O_RDONLY | O_DIRECT),
		.aio_buf = (unsigned long)buffer,
		.aio_nbytes = PAGE,
	};
	struct iocb *requests = &request;
	struct io_event events[16];
	aio_context_t context = 0;

	must(!syscall(SYS_io_setup, COUNT_OF(events), &context));
	for (;;) {
		while (count-- > 0)
			must(syscall(SYS_io_submit, context, 1, &requests) == 1);
		count = syscall(SYS_io_getevents, context, 1, COUNT_OF(events),
				events, NULL);
	}
}

static FRAME void prefetch(void)
{
	read_asynchronously(8);
}

static FRAME void stand_by(void)
{
	read_asynchronously(0);
}

/* Once it is continued, it spends long in exec, where its memory is freed. */
static FRAME void start_over(void)
{
	const size_t size = 512 << 20;
	char *memory = mmap(NULL, size, PROT_READ | PROT_WRITE,
			    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	must(memory != MAP_FAILED);
	madvise(memory, size, MADV_NOHUGEPAGE);
	for (size_t at = 0; at < size; at += PAGE)
		memory[at] = 1;
	raise(SIGSTOP);
	must(!execlp("md5sum", "md5sum", "/dev/zero", NULL));
}

int main(int argc, char **argv)
{
	static const struct scene scenes[] = {
		{ "tally_in_threads", tally_in_threads },
		{ "tally_now_and_then", tally_now_and_then },
		{ "append_entries", append_entries },
		{ "save_receipts", save_receipts },
		{ "draft_receipts", draft_receipts },
		{ "fetch_chunks", fetch_chunks },
		{ "use_chunks", use_chunks },
		{ "revise_chunk", revise_chunk },
		{ "settle_chunk", settle_chunk },
		{ "scan_mapping", scan_mapping },
		{ "scan_table", scan_table },
		{ "grow_table", grow_table },
		{ "prefetch", prefetch },
		{ "stand_by", stand_by },
		{ "start_over", start_over },
	};

	argument = argc > 2 ? argv[2] : "";
	return play_unrenamed(scenes, COUNT_OF(scenes), argv[1]);
}
