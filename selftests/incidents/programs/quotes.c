// SPDX-License-Identifier: GPL-2.0
/* For i386: asks redis a question, and awaits the answer through socketcall(). */
#include <linux/net.h>
#include <netinet/in.h>
#include <sys/syscall.h>
#include <unistd.h>

int main(void)
{
	struct sockaddr_in redis = {
		.sin_family = AF_INET,
		.sin_port = htons(6379),
		.sin_addr.s_addr = htonl(INADDR_LOOPBACK),
	};
	int fd = socket(AF_INET, SOCK_STREAM, 0);
	char answer[16];
	long args[] = { fd, (long)answer, sizeof(answer), 0 };

	return connect(fd, (void *)&redis, sizeof(redis)) ||
	       write(fd, "PING\r\n", 6) != 6 ||
	       syscall(SYS_socketcall, SYS_RECV, args) < 0;
}
