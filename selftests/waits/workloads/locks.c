// SPDX-License-Identifier: GPL-2.0
/*
 * A thread, named for the kind, waits for ever on each kind of futex. The
 * thread "owner" holds those that can be held.
 */
#include <linux/futex.h>
#include <semaphore.h>
#include <sys/syscall.h>

#include "workload.h"

static struct {
	char before[64];
	pthread_mutex_t lock;
} table = { .lock = PTHREAD_MUTEX_INITIALIZER };

static pthread_mutex_t pi_lock;
static pthread_rwlock_t written_lock = PTHREAD_RWLOCK_INITIALIZER;
static pthread_rwlock_t read_lock = PTHREAD_RWLOCK_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static sem_t slots, all_taken;
static int bare_word;
static pthread_t owner;

static FRAME void *own_all(void *unused)
{
	(void)unused;
	pthread_mutex_lock(&table.lock);
	pthread_mutex_lock(&pi_lock);
	pthread_rwlock_wrlock(&written_lock);
	pthread_rwlock_rdlock(&read_lock);
	sem_post(&all_taken);
	park();
}

static FRAME void *lock_mutex(void *mutex)
{
	pthread_mutex_lock(mutex);
	return NULL;
}

static FRAME void *lock_to_read(void *rwlock)
{
	pthread_rwlock_rdlock(rwlock);
	return NULL;
}

static FRAME void *lock_to_write(void *rwlock)
{
	pthread_rwlock_wrlock(rwlock);
	return NULL;
}

static FRAME void *await_condition(void *condition)
{
	static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

	pthread_mutex_lock(&lock);
	while (!pthread_cond_wait(condition, &lock))
		;
	return NULL;
}

static FRAME void *take_semaphore(void *semaphore)
{
	sem_wait(semaphore);
	return NULL;
}

static FRAME void *join_thread(void *thread)
{
	pthread_join(*(pthread_t *)thread, NULL);
	return NULL;
}

static FRAME void *await_word(void *word)
{
	syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, 0, NULL);
	return NULL;
}

int main(void)
{
	pthread_mutexattr_t inherit;

	pthread_mutexattr_init(&inherit);
	pthread_mutexattr_setprotocol(&inherit, PTHREAD_PRIO_INHERIT);
	pthread_mutex_init(&pi_lock, &inherit);
	sem_init(&slots, 0, 0);
	sem_init(&all_taken, 0, 0);
	owner = spawn("owner", own_all, NULL);
	sem_wait(&all_taken);

	spawn("mutex", lock_mutex, &table.lock);
	spawn("pi-mutex", lock_mutex, &pi_lock);
	spawn("rwlock-reader", lock_to_read, &written_lock);
	spawn("rwlock-writer", lock_to_write, &written_lock);
	spawn("behind-readers", lock_to_write, &read_lock);
	spawn("condition", await_condition, &changed);
	spawn("semaphore", take_semaphore, &slots);
	spawn("join", join_thread, &owner);
	spawn("futex", await_word, &bare_word);
	sleep_for(100 * MSEC);
	ready();
	park();
}
