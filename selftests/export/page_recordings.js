// SPDX-License-Identifier: GPL-2.0
// The HTML page on recordings that are filtered, paused, cut, awkward or large.
"use strict";

const assert = require("node:assert/strict");
const test = require("node:test");
const { exportAs, foldedTotal, recordWorld, total } = require("./common.js");
const { ROW_HEIGHT, drive, samplesIn } = require("./driver.js");
const scenes = require("./scenes.js");

async function filteredAndPaused(page, step) {
	const shop = scenes.shop();

	shop.pause(250, 700);
	shop.record("paused.data");

	await step("marks a pause, and counts a range across it as --from and --to do",
		   exportAs(shop, "html"), async () => {
		assert.match(await page.text("#marks"), /cut out: 1 pause of 7.0 s/);
		assert.match(await page.point(...await page.moment("shop/100", 0.5)), /paused for 7.0 s, from 2.50 s/);
		assert.match(await page.point(...await page.moment("pricer/101", 0.63)), /from 10.000 s to 10.400 s/);
		const [from, to] = await page.drag(0.3, 0.7);

		assert.ok(from < 2 && to > 10);
		assert.equal(await page.shown(), foldedTotal(shop, "--from", from, "--to", to));
	});

	const filters = ["--thread", "cashier", "--state", "sleeping", "--from", "0.6s", "--to", "1.2s", "--user"];

	await step("counts only what a filter leaves, and still leads to the holder",
		   exportAs(shop, "html", ...filters), async () => {
		assert.equal(await page.shown(), shop.samples(r => r.on === "stock_lock", 60, 120));
		assert.ok(!(await page.rows()).includes("shop/100"));
		await page.click(...await page.moment("cashier/105", 0.9));
		assert.equal(await page.text("#details .length"), "400 ms, from 1.000 s to 1.400 s");
		assert.deepEqual(await page.texts("#details .kernel"), []);
		// The wake-up is after the end of the export, so there is no way there.
		assert.deepEqual(await page.texts("#details .go"), ["Go to pricer/101", "Go to supplier/200"]);
		await page.press("#details .go", "supplier");
		assert.match(await page.text("#details"), /^supplier\/200: running.*quote_prices/);
	});

	await step("opens on the critical path with --critical", exportAs(shop, "html", "--critical"), async () => {
		assert.equal(await page.shown(), foldedTotal(shop, "--critical"));
		assert.equal(samplesIn(await page.search("quote_prices")),
			     shop.samples(r => r.on === "stock_lock" || r.on === "pipe:[7]"));
	});

	await step("is valid with no sample", exportAs(shop, "html", "--state", "stopped"), async () => {
		assert.equal(await page.shown(), 0);
		await page.tab.focus("#timeline");
		await page.keys("ArrowDown", "Enter", "Tab", "Tab", "Tab", "Tab", "ArrowDown", "Enter");
		assert.match(await page.text("#graph-note"), /^No wait/);
	});
}

async function stalls(page, step) {
	const flight = scenes.flight().record("flight.data");

	await step("marks a flight's triggers and gaps, and joins the wait that they cut",
		   exportAs(flight, "html"), async () => {
		assert.match(await page.text("#marks"), /13 gaps of 14 s in all, when the flight recorder kept nothing/);
		assert.match(await page.point(...await page.moment("backup/102", 1 / 13)),
			     /1.0 s not kept by the flight recorder, from 1.50 s/);
		assert.match(await page.point(...await page.moment("worker/101", 0.5 / 13)), /set off the flight/);
		for (const [fraction, holder] of [[0.1, "backup"], [0.9, "vacuum"]])
			assert.match(await page.point(...await page.moment("worker/101", fraction)),
				     new RegExp(`\n25 s, from 1.000 s to 26.000 s\nheld by ${holder}.*\nwoken by vacuum`));
		assert.deepEqual((await page.texts("#waits tbody tr:first-child .number")).slice(2),
				 ["1", "25 s", "25 s"]);
		await page.press(".trigger", "worker/101 at 1.00 s");
		assert.match(await page.text("#details h3"), /table_lock/);
		await page.press("#hide-still");
		assert.deepEqual(await page.rows(), ["worker/101", "backup/102", "vacuum/103"]);
		assert.equal(await page.shown(), flight.samples(r => r.tid !== 100));
	});

	const scene = new scenes.Scene();
	const [keeper, waiter, sleeper] = ["keeper", "waiter", "sleeper"].map((name, i) => scene.thread(100 + i, name));

	scene.run(waiter, 100, scenes.locked("gate", "enter:1 libc/pthread_mutex_lock"));
	scene.add("hold", { ...keeper, kind: "mutex", on: "gate", tick: 0, count: 100 });
	for (const thread of [keeper, sleeper])
		scene.run(thread, 100, scenes.parked("main:1 libc/epoll_wait"));

	await step("does not call a lock's holder idle", exportAs(scene.record("keeper.data"), "html"), async () => {
		assert.match(await page.point(...await page.moment("sleeper/102", 0.5)), /\(idle\)/);
		assert.doesNotMatch(await page.point(...await page.moment("keeper/100", 0.5)), /\(idle\)/);
		assert.deepEqual(await page.texts("#waits .idle td:first-child"), ["sleeper"]);
	});

	const crowded = new scenes.Scene();
	const app = crowded.thread(100, "app");

	crowded.run(app, 100, { state: "runnable", stack: "main:1" });
	crowded.add("competitor", { tid: app.tid, tick: 10, who: { tid: 7, tgid: 7, name: "miner" } });

	await step("leads to a competitor that was not sampled",
		   exportAs(crowded.record("crowded.data"), "html"), async () => {
		assert.deepEqual(await page.texts(".arc title"), ["app: a CPU, competes with miner/7; 1.0 s of waiting"]);
		await page.press(".node", "miner");
		assert.equal(await page.shown(), 100);
		await page.click(...await page.moment("app/100", 0.5));
		assert.match(await page.text("#details ul"), /competes with miner\/7\. $/);
	});

	await step("draws a deadlock as a cycle", exportAs(scenes.deadlock().record("deadlock.data"), "html"),
		   async () => {
		assert.deepEqual((await page.texts(".deadlock .name")).sort(), ["left/100", "right/101"]);
		assert.equal((await page.texts(".arc")).length, 3);
		await page.click(...await page.moment("late/102", 0.5));
		assert.deepEqual(await page.texts("#details .go"),
				 ["Go to left/100", "Go to right/101", "Go to left/100"]);
	});
}

async function awkwardNames(page, step) {
	const world = recordWorld("page.data");
	const where = wanted => total(world.rows.filter(wanted));
	const file = exportAs(world, "html");

	await step("keeps names as text", file, async () => {
		assert.equal(await page.shown(), total(world.rows));
		assert.equal(samplesIn(await page.search("<img src=x")),
			     where(row => row.frames.at(-1).includes("<img")));
		assert.match(await page.text("h1"), /^<\/title>app/);
		assert.deepEqual(await page.tab.$$("img, b"), []);
	});

	const scene = new scenes.Scene();
	const [holder, waiter] = ["</script><b>", ""].map((name, i) => scene.thread(100 + i, name));

	scene.run(holder, 100, scenes.running("<img>:1"));
	scene.run(waiter, 100, scenes.locked("<b>", "<b>:2 <img>:3"));
	scene.add("hold", { ...holder, kind: "mutex", on: "<b>", tick: 0, count: 100 });

	await step("keeps them so in every panel", exportAs(scene.record("markup.data"), "html"), async () => {
		await page.click(...await page.moment("[unnamed]/101", 0.5));
		await page.press(".arc");
		await page.click(...await page.box("<b>"));
		for (const part of ["#verdict", "#graph", "#waits", "#details", "#selection"])
			assert.match(await page.text(part), /\[unnamed].*mutex <b>.*<\/script><b>\/100/s, part);
		assert.match(await page.text("#lines"), /^<b>.*<img>\(\);/);
		assert.deepEqual(await page.tab.$$("img, b"), []);
	});

	await step("counts a recursive match once, reverses, and filters by state", file, async () => {
		assert.equal(samplesIn(await page.search("descend")), where(row => row.frames.includes("descend")));
		await page.press("#reverse");
		const tip = await page.point("#flame", 1);

		assert.match(tip, /^schedule \(kernel\)/);
		assert.equal(samplesIn(tip), where(row => row.frames.at(-1) === "schedule"));
		await page.tab.select("#state", "uninterruptible");
		assert.equal(await page.shown(), where(row => row.state === "uninterruptible"));
	});
}

async function large(page, step) {
	const machine = scenes.machine().record("machine.data", "all");

	await step("folds a machine of 10,000 tasks", exportAs(machine, "html"), async () => {
		const rows = await page.rows();

		assert.ok(rows.length <= 20);
		for (const name of ["▸ 11 idle programs", "▸ 1,000 kernel threads", "flusher/20000"])
			assert.ok(rows.includes(name), `${name} in ${rows}`);
		assert.match(await page.point(...await page.moment("▾ java, 7 processes", 0.5)),
			     /7,009 threads\nat 1.\d+ s: 7,000 idle; 8 lock; 1 running/);
		assert.match(await page.text("#graph"), /backup: a CPU, competes with .*flusher\/20000; 3.0 s/);
		assert.deepEqual(await page.texts(".root .name"), ["flusher/20000"]);
		await page.click("#timeline", rows.indexOf("▸ 1,000 kernel threads"), 5);
		assert.deepEqual((await page.rows()).slice(-2).sort(), ["▸ ksoftirqd* x250", "▸ kworker* x750"]);
		await page.search("pool-777/5767");
		assert.equal((await page.rows()).at(-1), "pool-777/5767");
		await page.escape();
		assert.equal(await page.shown(), 10 * 300);
		await page.press(".chip", "without idle");
		assert.equal(samplesIn(await page.search("/web")), 1980 * 300);
		assert.deepEqual(await page.rows(), ["▾ 11 idle programs", "▸ php-fpm, 1,980 processes"]);
		await page.press("#hide-idle");
		assert.equal(await page.shown(), 10 * 300);
	});

	const world = recordWorld("large.data", { threads: 2, sleepers: 2998, depth: 1000, ticks: 100 });

	await step("draws only what is in view, of 3,000 threads 1,000 frames deep",
		   exportAs(world, "html"), async () => {
		assert.equal(await page.shown(), 3000 * 100);
		await page.click("#timeline", (await page.rows()).findIndex(name => /^▸ pool/.test(name)), 5);
		for (const [pane, top] of [["#flame", 900 * ROW_HEIGHT], ["#timeline", 1e6]]) {
			await page.tab.$eval(pane, (frame, to) => frame.scrollTop = to, top);
			const { length } = await page.labels(pane);

			assert.ok(length > 0 && length < 200, `${length} labels in ${pane}`);
		}
		assert.match(await page.point("#flame", 1), /^descend/);
		assert.match(await page.point("#timeline", 1), /^pool-29\d\d/);
	});
}

test("the page, on other recordings,", t => drive(t, async (...tools) => {
	for (const part of [filteredAndPaused, stalls, awkwardNames, large])
		await part(...tools);
}));
