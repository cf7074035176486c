// SPDX-License-Identifier: GPL-2.0
// Seeded property tests of the parts of the page that need no browser.
"use strict";

const assert = require("node:assert/strict");
const fs = require("node:fs");
const test = require("node:test");
const vm = require("node:vm");

const source = name => fs.readFileSync(`${__dirname}/../../ctl/export/page/${name}.js`, "utf8");
const { Layout, Pattern } = vm.runInNewContext(
	`${["model", "pattern", "layout"].map(source).join("")}; ({ Layout, Pattern })`);

let seed = Number(process.env.SEED ?? 1);

function below(limit) {
	seed = (seed * 48271 + 1) % 0x7fffffff;
	return seed % limit;
}

const pick = items => items[below(items.length)];
const some = (most, make) => Array.from({ length: below(most + 1) }, make);

function randomPattern(depth) {
	const atom = () => depth && !below(3) ? `(${pick(["", "?:"])}${randomPattern(depth - 1)})` :
		pick(["a", "B", "_", ".", "\\w", "\\d", "[ab]", "[^a\\]]", "\\(", "\\x61"]);
	const term = () => below(8) ? atom() + pick(["", "", "*", "+", "?", "+?", "{2}", "{1,}", "{0,2}"]) :
		pick(["^", "$", "\\b"]);

	return [0, ...some(1, Number)].map(() => some(3, term).join("")).join("|");
}

test("a pattern matches what the language's own regular expression does", () => {
	for (let round = 0; round < 1000; round++) {
		const text = randomPattern(2);
		const pattern = new Pattern(text);

		for (const name of some(10, () => some(6, () => pick([..."abAB_1(]"])).join("")))
			assert.equal(pattern.test(name), RegExp(text, "i").test(name), `${text} on ${name}`);
	}
	for (const text of ["(a)\\1", "a(?=b)", "(?<!a)b", "((a{99}){99}){99}", "(){999999999}"])
		assert.throws(() => new Pattern(text), /not supported|too large/);
});

test("no two parts of a graph overlap, and only an arc of a cycle runs backward", () => {
	for (let round = 0; round < 300; round++) {
		const acyclic = round % 2;
		const arcs = [0, ...some(20, Number)].map(() => {
			const [from, other] = [below(8), below(8)];

			return { from, to: acyclic ? from + 1 + other : other };
		});
		const layout = new Layout(arcs);
		const slots = layout.columns.flat();

		for (const slot of slots) {
			assert.ok(slot.y > slot.height / 2 && slot.y + slot.height / 2 < layout.height);
			assert.ok(slots.every(other => other === slot || other.column !== slot.column ||
				Math.abs(other.y - slot.y) > (other.height + slot.height) / 2));
		}
		for (const route of layout.routes) {
			assert.ok(route.slots.every((slot, i) => slot.column === route.slots[0].column + i));
			assert.ok(!(acyclic && route.backward));
		}
	}
});
