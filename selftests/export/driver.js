// SPDX-License-Identifier: GPL-2.0
// Uses the HTML page as a reader does: with the mouse and the keyboard, and by what it shows.
"use strict";

const { browse } = require("./common.js");

const ROW_HEIGHT = 17;
const NAME_WIDTH = 200;

const samplesIn = words => Number(words.match(/([\d,]+) samples?/)[1].replaceAll(",", ""));

class Driver {
	constructor(tab) {
		this.tab = tab;
		this.keyboard = tab.keyboard;
	}

	// Waits until the page has been built and drawn.
	async settle() {
		await this.tab.waitForSelector("main[aria-busy=false]");
		await this.tab.evaluate(() => new Promise(
			resolve => requestAnimationFrame(() => requestAnimationFrame(resolve))));
	}

	// Loads it afresh, even if only the part after "#" differs.
	async open(file) {
		await this.tab.goto("about:blank");
		await this.tab.goto(file.startsWith("file:") ? file : `file://${file}`);
		await this.settle();
	}

	text(selector) {
		return this.tab.$eval(selector, element => element.textContent);
	}

	texts(selector) {
		return this.tab.$$eval(selector, elements => elements.map(element => element.textContent));
	}

	// Clicks the first such element that has `words` in it.
	async press(selector, words = "") {
		const index = (await this.texts(selector)).findIndex(text => text.includes(words));

		await (await this.tab.$$(selector))[index].click();
	}

	async search(words) {
		await this.tab.$eval("#search", field => field.select());
		await this.keyboard.sendCharacter(words);
		return this.text("#matched");
	}

	async keys(...keys) {
		for (const key of keys)
			await this.keyboard.press(key);
		return this.text("#tip");
	}

	async escape() {
		const before = await this.tab.evaluate(() => location.hash);

		await this.keyboard.press("Escape");
		await this.tab.waitForFunction(hash => location.hash !== hash, {}, before);
	}

	// Points at a row of a pane, and returns the tooltip.
	async point(pane, row, x = 2) {
		const box = await this.tab.$eval(pane, frame => {
			frame.scrollIntoView({ block: "nearest" });
			return frame.getBoundingClientRect().toJSON();
		});

		await this.tab.mouse.move(box.x + x, box.y + (row + 0.5) * ROW_HEIGHT);
		return this.text("#tip");
	}

	async click(...where) {
		await this.point(...where);
		await this.tab.mouse.down();
		await this.tab.mouse.up();
	}

	// The x of the timeline that is so far along its axis, from 0 to 1.
	async along(fraction) {
		const width = await this.tab.$eval("#timeline", frame => frame.clientWidth);

		return NAME_WIDTH + fraction * (width - NAME_WIDTH);
	}

	// Returns the range in seconds, as the page gives it.
	async drag(from, to) {
		await this.point("#timeline", 0, await this.along(from));
		await this.tab.mouse.down();
		await this.point("#timeline", 0, await this.along(to));
		await this.tab.mouse.up();
		return (await this.text("#selection")).match(/([\d.]+) s to ([\d.]+) s/).slice(1).map(Number);
	}

	// The samples in the flame graph.
	async shown() {
		return samplesIn(await this.point("#flame", 0));
	}

	// What is written on a pane when it is next drawn, with its place.
	labels(pane) {
		return this.tab.$eval(pane, (frame, rowHeight) => new Promise(resolve => {
			const pen = frame.querySelector("canvas").getContext("2d");
			const labels = [];

			pen.fillText = function (text, x, y, width) {
				labels.push({ text, x, row: Math.floor(y / rowHeight) });
				CanvasRenderingContext2D.prototype.fillText.call(this, text, x, y, width);
			};
			frame.dispatchEvent(new Event("scroll"));
			requestAnimationFrame(() => resolve(labels));
		}), ROW_HEIGHT);
	}

	// The names of the timeline's rows that are in view.
	async rows() {
		return (await this.labels("#timeline")).filter(label => label.x < NAME_WIDTH)
			.map(label => label.text.trim());
	}

	// The arguments of point() and click() for a thread, so far along the axis.
	async moment(name, fraction) {
		return ["#timeline", (await this.rows()).indexOf(name), await this.along(fraction)];
	}

	// The same for the widest box with a name.
	async box(name) {
		const { row, x } = (await this.labels("#flame")).find(label => label.text === name);

		return ["#flame", row, x];
	}

	// The red, green, blue and alpha of a pane, just under the top of a row.
	async colour(pane, row, x) {
		await this.settle();
		return this.tab.$eval(`${pane} canvas`, (canvas, ...at) =>
			[...canvas.getContext("2d").getImageData(...at, 1, 1).data], x, row * ROW_HEIGHT + 2);
	}
}

// Calls `use` with a driver, and with a function that makes a subtest on a fresh page.
function drive(test, use) {
	return browse(undefined, tab => {
		const page = new Driver(tab);

		return use(page, (name, file, body) => test.test(name, async () => {
			await page.open(file);
			await body();
		}));
	});
}

module.exports = { Driver, NAME_WIDTH, ROW_HEIGHT, drive, samplesIn };
