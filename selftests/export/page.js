// SPDX-License-Identifier: GPL-2.0
// Each part of the HTML page, on a shop whose every sample is known. See scenes.js.
"use strict";

const assert = require("node:assert/strict");
const test = require("node:test");
const { exportAs, run } = require("./common.js");
const { drive, samplesIn } = require("./driver.js");
const scenes = require("./scenes.js");

const shop = scenes.shop().record("shop.data");
const file = exportAs(shop, "html");
const inShop = (wanted, ...range) => shop.samples(r => r.tid < 200 && wanted(r), ...range);
const calling = name => r => r.stack?.includes(name);

async function readsAsTheTerminal(page, step) {
	await step("has the verdict and the waits of report", file, async () => {
		const report = JSON.parse(run("sampctl", "report", shop.file, "--format", "json"));

		assert.deepEqual((await page.texts("#verdict p")).slice(0, -1), report.findings);
		assert.match(await page.text("#verdict p:last-child"), /^Gain: .*quote_prices/);
		assert.equal(await page.text("#summary"), run("sampctl", "report", shop.file));
		assert.deepEqual(await page.texts("#waits td.time"), ["16 s", "4.0 s", "5.0 s"]);
		assert.deepEqual(report.waits.map(wait => wait.seconds), [16, 4, 5]);
		assert.match(await page.text("#waits tbody tr"),
			     /^cashier x4.*stock_lock reserve_item app.c:15held by pricer\/101 → woken by supplier/);
		assert.equal(await page.shown(), inShop(() => true));
	});

	await step("selects the samples of a wait, and leads to its longest", file, async () => {
		await page.press("#waits td", "ask_supplier");
		assert.equal(await page.shown(), inShop(calling("ask_supplier")));
		await page.press("#waits .link", "400 ms");
		assert.match(await page.text("#details h3"), /^cashier\/102: waiting for mutex stock_lock/);
		await page.press(".chip", "pricer");
		assert.equal(await page.shown(), inShop(() => true));
	});

	await step("draws the wait-for graph, and narrows the rest to a part of it", file, async () => {
		const widths = await page.tab.$$eval(".arc .line", lines =>
			lines.map(line => Number(line.getAttribute("stroke-width"))));

		// The pricer's own 4 s pass along the second arc too.
		assert.deepEqual(await page.texts(".arc title"), [
			"pricer/101: read pipe:[7], woken by supplier/200; 20 s of waiting",
			"cashier x4: mutex stock_lock, held by pricer/101; 16 s of waiting",
		]);
		assert.ok(widths[0] > widths[1]);
		assert.deepEqual(await page.texts(".root title"),
				 ["supplier/200\nrunning\nquote_prices app.c:53\nroot"]);
		await page.press(".arc", "stock_lock");
		assert.equal(await page.shown(), inShop(r => r.on === "stock_lock"));
		assert.deepEqual(await page.texts("#waits tbody td:first-child"), ["cashier x4"]);
		await page.press(".node", "pricer");
		assert.equal(await page.shown(), inShop(r => r.tid === 101));
		await page.press(".node", "supplier/200");
		assert.equal(await page.shown(), shop.samples(r => r.tid === 200));
	});
}

async function explainsWaits(page, step) {
	await step("colours the timeline by reason, and idle time faintly", file, async () => {
		const colours = [];

		for (const name of ["shop/100", "cashier/102", "pricer/101", "supplier/200"])
			colours.push(await page.colour(...await page.moment(name, 0.13)));
		assert.equal(new Set(colours.map(String)).size, 4);
		assert.deepEqual(colours.map(rgba => Math.min(...rgba) > 220), [true, false, false, false]);
		await page.press("#lock");
		assert.equal(await page.shown(), inShop(r => r.on !== "stock_lock"));
	});

	await step("names who held and ended a wait, and goes there", file, async () => {
		const wait = await page.moment("cashier/103", 0.171);
		const holder = await page.moment("pricer/101", 0.171);
		const range = await page.drag(0.05, 0.5);
		const between = ["#timeline", holder[1] - 1, wait[2]];
		const before = await page.colour(...between);

		assert.match(await page.point(...wait),
			     /\n400 ms, from 0.500 s to 0.900 s\nheld by pricer\/101\nwoken by pricer\/101\n/);
		await page.click(...wait);
		assert.match(await page.text("#selection"), new RegExp(`${range[0]}`));
		assert.equal(await page.text("#details .length"), "400 ms, from 0.500 s to 0.900 s");
		assert.deepEqual((await page.texts("#details ol")).map(text => text.replace(/ app.c/g, "")), [
			"pthread_mutex_lock reserve_item:15serve:28", "schedule futex_wait do_syscall_64 ",
			"read ask_supplier:36refresh_prices:43", "schedule pipe_read do_syscall_64 ",
			"pthread_mutex_unlock refresh_prices:45",
		]);
		assert.notDeepEqual(await page.colour(...between), before, "an arrow");
		await page.press("#details .go", "pricer");
		assert.match(await page.text("#details h3"), /^pricer\/101: in read pipe/);
		await page.press("#details .go", "supplier");
		assert.deepEqual(await page.texts("#details ol"), ["quote_prices app.c:55main app.c:61"]);
	});

	await step("switches to the critical path, and gives a frame's lines", file, async () => {
		await page.click("#timeline", (await page.rows()).indexOf("▾ cashier x4"), 80);
		await page.press("#critical");
		assert.equal(await page.shown(), inShop(r => r.tid > 101 && r.state !== "lost"));
		assert.equal(samplesIn(await page.point(...await page.box("quote_prices"))),
			     inShop(r => r.on === "stock_lock"));
		await page.click(...await page.box("quote_prices"));
		assert.deepEqual(await page.texts("#lines tr"), ["75.0%app.c:53work();", "25.0%app.c:55work();"]);
	});
}

async function searches(page, step) {
	await step("finds text as it is, in any case, in functions, threads and locks", file, async () => {
		const cases = {
			"[lost]": r => r.state === "lost",
			"Shop::lock()": calling("Shop::lock()"),
			"RESERVE_Item": calling("reserve_item"),
			"pricer": r => r.tid === 101,
			"cashier/104": r => r.tid === 104,
			"stock_lock": r => r.on === "stock_lock",
			"^serve$": () => false,
			"(\\w+_?)+lock": () => false,
		};

		for (const [words, wanted] of Object.entries(cases))
			assert.equal(samplesIn(await page.search(words)), inShop(wanted), words);
	});

	await step("takes a pattern on request, even one that would backtrack for ever", file, async () => {
		await page.press("#regexp");
		assert.equal(samplesIn(await page.search("^SERVE$")), inShop(calling("serve:")));
		assert.equal(samplesIn(await page.search("(\\w+_?)+lock$")), inShop(r => r.on === "stock_lock"));
		assert.match(await page.search("f(int"), /Unterminated group/);
	});
}

async function keepsTheView(page, step) {
	const snapshot = async () => {
		await page.settle();
		return {
			boxes: await page.tab.$$eval("input", inputs => inputs.map(i => [i.checked, i.value])),
			texts: await page.texts("#matched, #selection, #details:not([hidden]), #waits"),
			flame: await page.labels("#flame"),
			timeline: await page.labels("#timeline"),
		};
	};

	await step("is the same after a reload, from a copied address, and after Back", file, async () => {
		const plain = await snapshot();

		await page.press("#running");
		await page.press("#reverse");
		await page.drag(0.2, 0.6);
		await page.press("#magnify");
		await page.click(...await page.moment("pricer/101", 0.1));
		await page.search("a&b=#c");
		const earlier = await snapshot();

		await page.click(...await page.box("futex_wait"));
		const [view, address] = [await snapshot(), page.tab.url()];

		assert.notDeepEqual(view, earlier);
		assert.notDeepEqual(earlier, plain);
		await page.tab.reload();
		assert.deepEqual(await snapshot(), view);
		await page.tab.goto("about:blank");
		await page.tab.goBack();
		assert.deepEqual(await snapshot(), view);
		await page.tab.goBack();
		assert.deepEqual(await snapshot(), earlier);
		await page.open(address);
		assert.deepEqual(await snapshot(), view);
		await page.open(`${file}#from=9&to=2&right=1e9&scope=node-99&pick=7.x&opened=.&state=?`);
		assert.deepEqual((await snapshot()).flame, plain.flame);
	});

	await step("keeps the zoom in a range, and Escape takes one step back", file, async () => {
		const zoomed = () => page.texts("#lines:not([hidden]) h3");

		await page.click(...await page.box("serve"));
		await page.click(...await page.box("reserve_item"));
		const [from, to] = await page.drag(0.05, 0.45);

		assert.deepEqual(await zoomed(), ["reserve_item"]);
		assert.equal(await page.shown(), inShop(() => true, Math.round(from * 100), Math.round(to * 100)));
		await page.drag(0.085, 0.095);
		assert.match(await page.text("#flame-note"), /no samples in this selection/);
		await page.escape();
		assert.deepEqual(await zoomed(), ["reserve_item"]);
		await page.escape();
		assert.deepEqual([await zoomed(), await page.shown()], [["reserve_item"], inShop(() => true)]);
		await page.escape();
		assert.deepEqual(await zoomed(), ["serve"]);
		await page.open(page.tab.url());
		await page.escape();
		assert.deepEqual(await zoomed(), []);
	});
}

async function suitsEveryReader(page, step) {
	const tabTo = async selector => {
		for (let presses = 0; !await page.tab.$(`${selector}:focus`); presses++) {
			assert.ok(presses < 60, `Tab never reaches ${selector}`);
			await page.keys("Tab");
		}
	};

	await step("works with the keyboard alone", file, async () => {
		await tabTo(".node");
		await page.keys("Enter");
		assert.equal(await page.text("#selection"), "pricer/101");
		await page.escape();
		await tabTo("#waits button");
		await page.keys("Enter");
		assert.equal(await page.text("#selection"), "cashier x4: mutex stock_lock");
		await page.escape();
		await tabTo("#timeline");
		assert.match(await page.keys("ArrowDown", "ArrowDown"), /^cashier\/102: .*\n.*\nheld by pricer/);
		await page.keyboard.down("Shift");
		await page.keys("ArrowRight", "ArrowRight");
		await page.keyboard.up("Shift");
		assert.equal(await page.text("#selection"), "0.00 s to 0.44 s");
		await page.keys("Home", "Enter");
		await tabTo("#details .go");
		await page.keys("Enter");
		assert.match(await page.text("#details h3"), /^pricer\/101/);
		await tabTo("#flame");
		assert.match(await page.keys("ArrowDown", "ArrowRight", "ArrowDown"), /^(main|refresh_prices)\n/);
		await page.keys("Enter");
		assert.match(await page.text("#lines h3"), /^(main|refresh_prices)$/);
	});

	await step("fits a window of 800 pixels, and follows a dark theme", file, async () => {
		const style = name => page.tab.$eval("body", (body, key) =>
			getComputedStyle(body)[key].match(/\d+/g).map(Number), name);
		const idle = async () => (await page.colour(...await page.moment("shop/100", 0.5))).slice(0, 3);

		await page.tab.setViewport({ width: 800, height: 600 });
		await page.click(...await page.moment("cashier/102", 0.13));
		assert.deepEqual(await page.tab.$$eval("html, #verdict, #verdict p, #graph, #waits, #details",
			parts => parts.filter(part => part.scrollWidth > part.clientWidth).map(part => part.id)), []);
		await page.tab.emulateMediaFeatures([{ name: "prefers-color-scheme", value: "dark" }]);
		await page.settle();
		assert.ok(Math.max(...await style("backgroundColor"), ...await idle()) < 60);
		assert.ok(Math.min(...await style("color")) > 200);
	});
}

test("the page", t => drive(t, async (...tools) => {
	for (const part of [readsAsTheTerminal, explainsWaits, searches, keepsTheView, suitsEveryReader])
		await part(...tools);
}));
