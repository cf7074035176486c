// SPDX-License-Identifier: GPL-2.0
// Recordings whose every run is spelled out. Times are in ticks, of which a second has 100.
"use strict";

const { execFileSync } = require("node:child_process");

const FUTEX = { kernel: "do_syscall_64 futex_wait schedule", syscall: "futex" };

// Stacks are as frames_parse() reads them.
const running = stack => ({ state: "running", stack });
const locked = (on, stack, waker) => ({ state: "sleeping", kind: "mutex", on, stack, waker, ...FUTEX });
const parked = stack => ({
	state: "sleeping", kind: "poll", on: "events", stack, since: -500,
	syscall: "epoll_wait", kernel: "do_syscall_64 ep_poll schedule",
});

class Scene {
	constructor() {
		this.items = [];
		this.ends = new Map();
	}

	thread(tid, name, more) {
		const thread = { tid, tgid: 100, name, ...more };

		this.items.push({ type: "thread", ...thread });
		return thread;
	}

	// The thread's next run.
	run({ tid }, count, what) {
		const tick = this.ends.get(tid) ?? 0;

		this.items.push({ type: "run", tid, tick, count, ...what });
		this.ends.set(tid, tick + count);
	}

	add(type, item) {
		this.items.push({ ...item, type });
	}

	// One at most.
	pause(tick, count) {
		this.items.unshift({ type: "pause", tick, count });
	}

	// The samples of the runs that pass a test.
	samples(wanted, from = 0, to = Infinity) {
		return this.items.filter(item => item.type === "run" && wanted(item)).reduce((total, run) =>
			total + Math.max(Math.min(run.tick + run.count, to) - Math.max(run.tick, from), 0), 0);
	}

	// Leaves only the given spans of time, as a flight recorder does.
	keep(windows) {
		const cut = item => windows.flatMap(([from, to]) => {
			const [tick, end] = [Math.max(item.tick, from), Math.min(item.tick + item.count, to)];
			const ends = end === item.tick + item.count;

			return tick >= end ? [] : [{
				...item, tick, count: end - tick, waker: ends ? item.waker : undefined,
				since: item.state === "sleeping" ? item.since ?? item.tick : undefined,
			}];
		});

		this.items = this.items.flatMap(item => item.count ? cut(item) : [item]);
		windows.slice(1).forEach(([from], i) =>
			this.add("gap", { tick: windows[i][1], count: from - windows[i][1] }));
	}

	record(file, ...scope) {
		execFileSync(`${process.env.BUILD_DIR}/export/record_scene`, [file, ...scope],
			     { input: JSON.stringify(this.items) });
		return Object.assign(this, { file });
	}
}

// Ten rounds of 50 ticks. For the first 40 of each, four cashiers wait for a lock. Its holder
// waits for a supplier outside the target, which computes on one line and then on another.
function shop() {
	const scene = new Scene();
	const main = scene.thread(100, "shop");
	const pricer = scene.thread(101, "pricer");
	const cashiers = [102, 103, 104, 105].map(tid => scene.thread(tid, "cashier"));
	const supplier = scene.thread(200, "supplier", { tgid: 200, outside: 1 });

	scene.run(main, 500, parked("main:66 libc/epoll_wait"));
	for (let tick = 0; tick < 500; tick += 50) {
		scene.add("hold", { ...pricer, kind: "mutex", on: "stock_lock", tick, count: 40 });
		scene.run(supplier, 30, running("main:61 quote_prices:53"));
		scene.run(supplier, 10, running("main:61 quote_prices:55"));
		scene.run(supplier, 10, parked("main:60 libc/epoll_wait"));
		scene.run(pricer, 40, {
			state: "sleeping", kind: "pipe", on: "pipe:[7]", syscall: "read",
			stack: "refresh_prices:43 ask_supplier:36 libc/read",
			kernel: "do_syscall_64 pipe_read schedule",
			waker: { ...supplier, stack: "main:62 send_quote:57 libc/write" },
		});
		scene.run(pricer, 10, running("refresh_prices:44 Shop::lock_free_update():70"));
		for (const cashier of cashiers) {
			scene.run(cashier, 40, locked("stock_lock", "serve:28 reserve_item:15 libc/pthread_mutex_lock",
						      { ...pricer, stack: "refresh_prices:45 libc/pthread_mutex_unlock" }));
			scene.run(cashier, 3, running("serve:29 Shop::lock():20"));
			scene.run(cashier, 6, running("serve:30 Shop::lock_all_the_shelves_for_the_long_stocktaking():22"));
			scene.run(cashier, 1, { state: "lost" });
		}
	}
	return scene;
}

// One wait of 25 s, from 1 s on, of which 13 windows of 1 s are kept. A lock changes hands at 13 s.
function flight() {
	const scene = new Scene();
	const [main, worker, first, second] = ["server", "worker", "backup", "vacuum"]
		.map((name, i) => scene.thread(100 + i, name));

	scene.run(main, 2700, parked("main:9 libc/epoll_wait"));
	scene.run(worker, 100, running("work:1"));
	scene.run(worker, 2500, locked("table_lock", "work:2 libc/pthread_mutex_lock", second));
	scene.run(worker, 100, running("work:3"));
	scene.run(first, 2700, running("copy_tables:4"));
	scene.run(second, 2700, running("compact:5"));
	scene.add("hold", { ...first, kind: "mutex", on: "table_lock", tick: 100, count: 1200 });
	scene.add("hold", { ...second, kind: "mutex", on: "table_lock", tick: 1300, count: 1300 });
	scene.keep([...Array.from({ length: 12 }, (_, i) => [200 * i + 50, 200 * i + 150]), [2550, 2650]]);
	scene.add("gap", { tick: 0, count: 50 });
	scene.add("trigger", { tid: worker.tid, tick: 100 });
	return scene;
}

// Two threads that each hold what the other wants, and one that is caught behind them.
function deadlock() {
	const scene = new Scene();
	const [left, right, late] = ["left", "right", "late"].map((name, i) => scene.thread(100 + i, name));

	scene.run(left, 200, locked("b", "go_left:1 libc/pthread_mutex_lock"));
	scene.run(right, 200, locked("a", "go_right:2 libc/pthread_mutex_lock"));
	scene.run(late, 200, locked("a", "be_late:3 libc/pthread_mutex_lock"));
	scene.add("hold", { ...left, kind: "mutex", on: "a", tick: 0, count: 200 });
	scene.add("hold", { ...right, kind: "mutex", on: "b", tick: 0, count: 200 });
	return scene;
}

// 10,000 tasks, nearly all idle. Eight threads of one of the JVMs wait for a ninth, and a
// backup queues for the CPU behind it.
function machine() {
	const scene = new Scene();
	const idle = (tid, name, more) =>
		scene.run(scene.thread(tid, name, more), 300, parked("main:1 libc/epoll_wait"));
	let tid = 1000;

	for (const letter of "abcdefghij")
		idle(++tid, `${letter}-daemon`, { tgid: tid });
	tid = 2010;
	for (let i = 0; i < 1980; i++, tid++)
		idle(tid, "php-fpm", { tgid: tid, cgroup: "/web" });
	for (let i = 0; i < 1000; i++, tid++)
		scene.run(scene.thread(tid, `${i % 4 ? "kworker" : "ksoftirqd"}/${i}`, { tgid: tid, kernel: 1 }),
			  300, { state: "sleeping", since: -500, kernel: "kthread worker_thread schedule" });
	for (let i = 0; i < 7000; i++, tid++)
		idle(tid, i % 1000 ? `pool-${i % 1000}` : "java", { tgid: tid - i % 1000, cgroup: "/db" });
	const tgid = tid - 1000;
	const flusher = scene.thread(20000, "flusher", { tgid });
	const backup = scene.thread(30000, "backup", { tgid: 30000 });

	scene.run(flusher, 300, running("flush_all:7"));
	scene.add("hold", { ...flusher, kind: "mutex", on: "log_lock", tick: 0, count: 300 });
	for (let i = 1; i <= 8; i++)
		scene.run(scene.thread(20000 + i, `handler-${i}`, { tgid }), 300,
			  locked("log_lock", "handle:5 libc/pthread_mutex_lock"));
	scene.run(backup, 300, { state: "runnable", stack: "main:3 compress:4" });
	return scene;
}

module.exports = { Scene, deadlock, flight, locked, machine, parked, running, shop };
