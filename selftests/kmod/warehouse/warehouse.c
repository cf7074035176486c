// SPDX-License-Identifier: GPL-2.0
/* A module for the guests, whose callers hold and want the kernel's locks. */
#include <linux/delay.h>
#include <linux/file.h>
#include <linux/kref.h>
#include <linux/magic.h>
#include <linux/miscdevice.h>
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/pagemap.h>
#include <linux/percpu-rwsem.h>
#include <linux/rtnetlink.h>
#include <linux/sched/signal.h>
#include <linux/shmem_fs.h>
#include <linux/slab.h>

#include "warehouse.h"

#define MAX_SPIN_US 2000

struct shelf {
	struct kref users;
	struct mutex door; /* Second, where the owner of an rwsem would be. */
	struct rw_semaphore ledger;
	struct percpu_rw_semaphore *prices, own_prices;
	raw_spinlock_t scale;
	struct work_struct work;
	atomic_t orders; /* The work lasts while there are any. */
	wait_queue_head_t no_orders;
};

DEFINE_STATIC_PERCPU_RWSEM(price_list);
static struct shelf front_shelf;

/* Guards the array. */
static DEFINE_SPINLOCK(shelves_lock);
static struct shelf *shelves[WAREHOUSE_SHELVES];

/* It runs one work at a time, so a second has to wait its turn. */
static struct workqueue_struct *back_office;

static noinline void linger(const struct warehouse_order *order)
{
	ktime_t span = order->microseconds * NSEC_PER_USEC;

	do {
		set_current_state(TASK_INTERRUPTIBLE);
		schedule_hrtimeout(span ? &span : NULL, HRTIMER_MODE_REL);
	} while (!span && !signal_pending(current));
}

static noinline void count_stock(struct work_struct *work)
{
	struct shelf *shelf = container_of(work, struct shelf, work);

	wait_event_idle(shelf->no_orders, !atomic_read(&shelf->orders));
}

/* The work of shelf 1, which has a name of its own so as to be a bystander. */
static noinline void dust_shelf(struct work_struct *work)
{
	count_stock(work);
	barrier(); /* Keeps this frame. */
}

static void shelf_init(struct shelf *shelf, unsigned int number)
{
	kref_init(&shelf->users);
	mutex_init(&shelf->door);
	init_rwsem(&shelf->ledger);
	shelf->prices = number ? &shelf->own_prices : &price_list;
	raw_spin_lock_init(&shelf->scale);
	INIT_WORK(&shelf->work, number == 1 ? dust_shelf : count_stock);
	init_waitqueue_head(&shelf->no_orders);
}

static struct shelf *shelf_create(unsigned int number)
{
	struct shelf *shelf = kzalloc(sizeof(*shelf), GFP_KERNEL);

	if (!shelf || percpu_init_rwsem(&shelf->own_prices)) {
		kfree(shelf);
		return NULL;
	}
	shelf_init(shelf, number);
	return shelf;
}

static void shelf_free(struct kref *users)
{
	struct shelf *shelf = container_of(users, struct shelf, users);

	cancel_work_sync(&shelf->work);
	if (shelf == &front_shelf)
		return;
	percpu_free_rwsem(&shelf->own_prices);
	/* Junk that looks like a pointer, for a reader that comes too late. */
	memset64((u64 *)shelf, (unsigned long)shelf,
		 sizeof(*shelf) / sizeof(u64));
	kfree(shelf);
}

static int replace_shelf(unsigned int number)
{
	struct shelf *shelf = number ? shelf_create(number) : NULL;

	if (!shelf)
		return number ? -ENOMEM : -EINVAL;
	spin_lock(&shelves_lock);
	swap(shelf, shelves[number]);
	spin_unlock(&shelves_lock);
	if (shelf)
		kref_put(&shelf->users, shelf_free);
	return 0;
}

static void place_order(struct shelf *shelf, const struct warehouse_order *order)
{
	atomic_inc(&shelf->orders);
	queue_work(order->shelf < 2 ? system_long_wq : back_office, &shelf->work);
	linger(order);
	atomic_dec(&shelf->orders);
	wake_up_all(&shelf->no_orders);
}

static int inspect_crate(const struct warehouse_order *order)
{
	struct file *file = fget(order->fd);
	struct page *page = ERR_PTR(-EBADF);

	if (file && file_inode(file)->i_sb->s_magic == TMPFS_MAGIC &&
	    S_ISREG(file_inode(file)->i_mode))
		page = shmem_read_mapping_page(file->f_mapping, 0);
	if (!IS_ERR(page)) {
		lock_page(page);
		linger(order);
		unlock_page(page);
		put_page(page);
	}
	if (file)
		fput(file);
	return PTR_ERR_OR_ZERO(page);
}

static noinline void weigh_goods(struct shelf *shelf,
				 const struct warehouse_order *order)
{
	raw_spin_lock(&shelf->scale);
	udelay(min_t(u32, order->microseconds, MAX_SPIN_US));
	raw_spin_unlock(&shelf->scale);
}

/* Computes, but lets others have the CPU. */
static noinline void toil(const struct warehouse_order *order)
{
	u64 end = ktime_get_ns() + order->microseconds * NSEC_PER_USEC;

	while (order->microseconds ? ktime_get_ns() < end :
				     !signal_pending(current))
		cond_resched();
}

static noinline int visit_shelf(struct shelf *shelf, enum warehouse_call call,
				const struct warehouse_order *order)
{
	switch (call) {
	case WAREHOUSE_MUTEX:
	case WAREHOUSE_MUTEX_INTERRUPTIBLE:
		if (call == WAREHOUSE_MUTEX)
			mutex_lock(&shelf->door);
		else if (mutex_lock_interruptible(&shelf->door))
			return -EINTR;
		linger(order);
		mutex_unlock(&shelf->door);
		return 0;
	case WAREHOUSE_BUSY_MUTEX:
		mutex_lock(&shelf->door);
		toil(order);
		mutex_unlock(&shelf->door);
		return 0;
	case WAREHOUSE_READ:
		down_read(&shelf->ledger);
		linger(order);
		up_read(&shelf->ledger);
		return 0;
	case WAREHOUSE_WRITE:
		down_write(&shelf->ledger);
		linger(order);
		up_write(&shelf->ledger);
		return 0;
	case WAREHOUSE_PERCPU_READ:
		percpu_down_read(shelf->prices);
		linger(order);
		percpu_up_read(shelf->prices);
		return 0;
	case WAREHOUSE_PERCPU_WRITE:
		percpu_down_write(shelf->prices);
		linger(order);
		percpu_up_write(shelf->prices);
		return 0;
	case WAREHOUSE_WORK:
		place_order(shelf, order);
		return 0;
	case WAREHOUSE_FLUSH:
		flush_work(&shelf->work);
		return 0;
	case WAREHOUSE_PAGE:
		return inspect_crate(order);
	case WAREHOUSE_REPLACE:
		return replace_shelf(order->shelf);
	case WAREHOUSE_SPIN:
		weigh_goods(shelf, order);
		return 0;
	case WAREHOUSE_MMAP_READ:
		mmap_read_lock(current->mm);
		linger(order);
		mmap_read_unlock(current->mm);
		return 0;
	case WAREHOUSE_RTNL:
		rtnl_lock();
		linger(order);
		rtnl_unlock();
		return 0;
	default:
		return -ENOTTY;
	}
}

static long warehouse_ioctl(struct file *file, unsigned int cmd, unsigned long arg)
{
	struct warehouse_order order;
	struct shelf *shelf;
	int err;

	if (cmd != WAREHOUSE_IOCTL(_IOC_NR(cmd)))
		return -ENOTTY;
	if (copy_from_user(&order, (void __user *)arg, sizeof(order)))
		return -EFAULT;
	if (order.shelf >= WAREHOUSE_SHELVES)
		return -EINVAL;

	spin_lock(&shelves_lock);
	shelf = shelves[order.shelf];
	kref_get(&shelf->users);
	spin_unlock(&shelves_lock);
	err = visit_shelf(shelf, _IOC_NR(cmd), &order);
	kref_put(&shelf->users, shelf_free);
	return err;
}

static const struct file_operations warehouse_fops = {
	.owner = THIS_MODULE,
	.unlocked_ioctl = warehouse_ioctl,
};

static struct miscdevice warehouse_device = {
	.minor = MISC_DYNAMIC_MINOR,
	.name = "warehouse",
	.fops = &warehouse_fops,
};

static void close_warehouse(void)
{
	int i;

	for (i = 0; i < WAREHOUSE_SHELVES && shelves[i]; i++)
		kref_put(&shelves[i]->users, shelf_free);
	destroy_workqueue(back_office);
}

static int __init warehouse_init(void)
{
	int i, err = 0;

	back_office = alloc_ordered_workqueue("back_office", 0);
	if (!back_office)
		return -ENOMEM;
	shelf_init(&front_shelf, 0);
	shelves[0] = &front_shelf;
	for (i = 1; i < WAREHOUSE_SHELVES && !err; i++)
		err = replace_shelf(i);
	err = err ?: misc_register(&warehouse_device);
	if (err)
		close_warehouse();
	return err;
}

static void __exit warehouse_exit(void)
{
	misc_deregister(&warehouse_device);
	close_warehouse();
}

module_init(warehouse_init);
module_exit(warehouse_exit);
MODULE_DESCRIPTION("Stages waits in the kernel for the tests of stacksampler");
MODULE_LICENSE("GPL");
