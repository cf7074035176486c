/* SPDX-License-Identifier: GPL-2.0 */
/* Kernel-style integer types, and small macros that all of sampctl uses. */
#ifndef SAMPCTL_UTIL_TYPES_H
#define SAMPCTL_UTIL_TYPES_H

#include <inttypes.h>
#include <stdbool.h>
#include <stddef.h>

typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;
typedef int32_t s32;
typedef int64_t s64;

#define NSEC_PER_USEC UINT64_C(1000)
#define NSEC_PER_MSEC UINT64_C(1000000)
#define NSEC_PER_SEC UINT64_C(1000000000)

#define container_of(ptr, type, member) \
	((type *)((char *)(ptr)-offsetof(type, member)))

static inline u32 hash_bits(u64 key, unsigned int bits)
{
	return key * UINT64_C(0x9e3779b97f4a7c15) >> (64 - bits);
}

/*
 * After DEFINE_DESTROY(foo), a "struct foo *" declared with __destroy(foo) is
 * passed to foo_destroy() when it goes out of scope, unless it is NULL.
 */
#define DEFINE_DESTROY(name)                                 \
	static inline void name##_cleanup(struct name **ptr) \
	{                                                    \
		if (*ptr)                                    \
			name##_destroy(*ptr);                \
	}
#define __destroy(name) __attribute__((cleanup(name##_cleanup)))

#endif
