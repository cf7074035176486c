// SPDX-License-Identifier: GPL-2.0
// The HTML page, driven with the mouse and keyboard in headless Chromium.
"use strict";

const assert = require("node:assert/strict");
const test = require("node:test");
const { browse, exportAs, recordWorld, run, total } = require("./common.js");

const ROW_HEIGHT = 17;
const NAME_WIDTH = 170;

const text = (tab, selector) => tab.$eval(selector, element => element.textContent);
const samplesIn = words => Number(words.match(/([\d,]+) samples/)[1].replaceAll(",", ""));

// Points at a row of a pane, and returns the tooltip.
async function point(tab, pane, row, x = 2) {
	const box = await (await tab.$(pane)).boundingBox();

	await tab.mouse.move(box.x + x, box.y + (row + 0.5) * ROW_HEIGHT);
	return text(tab, "#tip");
}

async function click(tab, ...where) {
	await point(tab, ...where);
	await tab.mouse.down();
	await tab.mouse.up();
}

const shown = async tab => samplesIn(await point(tab, "#flame", 0));

test("the page", async t => {
	const world = recordWorld("page.data");
	const where = wanted => total(world.rows.filter(wanted));

	await browse(exportAs(world, "html"), async tab => {
		const step = (name, body) => t.test(name, async () => {
			await tab.reload();
			await body();
		});

		await step("has the summary of report, and every sample", async () => {
			assert.equal(await text(tab, "#summary"), run("sampctl", "report", world.file));
			assert.equal(await shown(tab), total(world.rows));
		});

		await step("keeps names as text", async () => {
			assert.match(await point(tab, "#timeline", 3), /\/100\d$/);
			await tab.type("#search", "<img src=x");
			assert.equal(samplesIn(await text(tab, "#matched")),
				     where(row => row.frames.at(-1).includes("<img")));
			assert.deepEqual(await tab.$$("img, b"), []);
		});

		await step("counts a recursive match once", async () => {
			await tab.type("#search", "^desc.nd$");
			assert.equal(samplesIn(await text(tab, "#matched")),
				     where(row => row.frames.includes("descend")));
		});

		await step("zooms in and out", async () => {
			const left = await point(tab, "#flame", 1);

			assert.notEqual(await point(tab, "#flame", 1, 1000), left);
			await click(tab, "#flame", 1);
			assert.equal(await point(tab, "#flame", 1, 1000), left);
			await tab.keyboard.press("Escape");
			assert.notEqual(await point(tab, "#flame", 1, 1001), left);
		});

		await step("reverses", async () => {
			await tab.click("#reverse");
			const tip = await point(tab, "#flame", 1);

			assert.match(tip, /^schedule \(kernel\)/);
			assert.equal(samplesIn(tip), where(row => row.frames.at(-1) === "schedule"));
		});

		await step("filters by state, and by whether a thread ran", async () => {
			await tab.click("#sleeping");
			assert.equal(await shown(tab), where(row => row.state !== "sleeping"));
			await tab.click("#sleeping");
			await tab.click("#hide-still");
			assert.equal(await shown(tab), where(row => !row.frames.includes("parked")));
		});

		await step("narrows the graph to a thread", async () => {
			await click(tab, "#timeline", 1);
			assert.match(await text(tab, "#selection"), /^worker 1\/1001/);
			assert.equal(await shown(tab), where(row => row.tid === "1001"));
		});

		await step("narrows the graph to a range, as --from and --to do", async () => {
			await point(tab, "#timeline", 0, NAME_WIDTH + 200);
			await tab.mouse.down();
			await point(tab, "#timeline", 2, NAME_WIDTH + 600);
			await tab.mouse.up();
			const [, from, to] = (await text(tab, "#selection")).match(/([\d.]+) s to ([\d.]+) s/);
			const folded = run("sampctl", "export", world.file, "--from", from, "--to", to);

			assert.ok(from > 0.4 && to < 2);
			assert.equal(await shown(tab),
				     folded.match(/\d+$/gm).reduce((sum, n) => sum + Number(n), 0));
			await tab.click("#clear");
			assert.equal(await shown(tab), total(world.rows));
		});
	});
});

test("the page draws only what is in view, of 3,000 threads 1,000 frames deep", async () => {
	const world = recordWorld("large.data", { threads: 2, sleepers: 2998, depth: 1000, ticks: 100 });

	await browse(exportAs(world, "html"), async tab => {
		const scroll = (pane, top) => tab.$eval(pane, (frame, top) => new Promise(resolve => {
			const pen = frame.querySelector("canvas").getContext("2d");
			let boxes = 0;

			pen.fillRect = () => boxes++;
			frame.scrollTop = top;
			requestAnimationFrame(() => requestAnimationFrame(
				() => requestAnimationFrame(() => resolve(boxes))));
		}), top);

		assert.equal(await shown(tab), 3000 * 100);
		for (const [pane, top] of [["#flame", 900 * ROW_HEIGHT], ["#timeline", 1e6]]) {
			const boxes = await scroll(pane, top);

			assert.ok(boxes > 0 && boxes < 2000, `${boxes} boxes in ${pane}`);
		}
		assert.match(await point(tab, "#flame", 1), /^descend/);
		assert.match(await point(tab, "#timeline", 1), /^pool-29\d\d/);
	});
});
