// SPDX-License-Identifier: GPL-2.0
// The wait-for graph as a picture. A click on a node or an arc narrows the rest of the page.

const MAX_ARCS = 16;
const MIN_ARC_SHARE = 0.005; // Of the heaviest.
const MIN_GRAPH_SCALE = 0.8;
const ARROW_LENGTH = 11;

/**
 * The heaviest arcs, and those by which they reach a root.
 * @param {Data} data
 */
function chooseArcs({ arcs, nodes }) {
	const sorted = arcs.toSorted((a, b) => b.samples - a.samples);
	const chosen = new Set(sorted.slice(0, MAX_ARCS)
		.filter(arc => arc.samples >= sorted[0].samples * MIN_ARC_SHARE));
	const wanted = new Set(Object.keys(nodes).map(Number)
		.filter(id => nodes[id].root || nodes[id].deadlock).slice(0, MAX_ARCS));

	for (const node of wanted) {
		const arc = sorted.find(a => a.to === node);

		if (arc && chosen.size < 2 * MAX_ARCS) {
			chosen.add(arc);
			wanted.add(arc.from);
		}
	}
	return sorted.filter(arc => chosen.has(arc));
}

/**
 * The line of an arc, and the tip of its arrow with the way that it points.
 * @param {Route} route
 */
function traceRoute({ arc, slots, backward }) {
	const [first, label] = slots;
	const last = slots[slots.length - 1];
	const start = first.x + first.width;
	const curve = (/** @type {number[]} */ [x1, y1], /** @type {number[]} */ [x2, y2]) =>
		`C${(x1 + x2) / 2},${y1} ${(x1 + x2) / 2},${y2} ${x2},${y2}`;

	if (arc.from === arc.to) {
		const [end, y] = [start + ARROW_LENGTH, first.y + 16];

		return {
			line: `M${start},${first.y}${curve([start, first.y], [label.x, label.y])}` +
				`h${label.width - 16}a13,13 0 0 1 0,26H${label.x + 12}` +
				curve([label.x + 12, label.y + 26], [end, y]),
			tip: { x: start, y, way: -1 },
		};
	}
	// A backward arc keeps clear of a forward one between the same nodes.
	const offset = backward ? 14 : 0;
	let point = [start + (backward ? ARROW_LENGTH : 0), first.y + offset];
	let line = `M${point}`;

	for (const slot of slots.slice(1, -1)) {
		line += `${curve(point, [slot.x, slot.y])}h${slot.width - ARROW_LENGTH}`;
		point = [slot.x + slot.width - ARROW_LENGTH, slot.y];
	}
	line += curve(point, [last.x - (backward ? 0 : ARROW_LENGTH), last.y + offset]);
	return {
		line,
		tip: backward ? { x: start, y: first.y + offset, way: -1 } :
			{ x: last.x, y: last.y, way: 1 },
	};
}

/**
 * @param {string} text
 * @param {Slot} slot
 * @param {number} down From the middle of the slot.
 * @param {string} style
 */
function makeSlotText(text, slot, down, style) {
	return makeSvg("text", { x: slot.x + slot.width / 2, y: slot.y + down, class: style },
		       shorten(text, Math.floor(slot.width / (style === "name" ? 8 : CHAR_WIDTH)) - 1));
}

class Graph {
	/**
	 * @param {Model} model
	 * @param {Address} address
	 */
	constructor(model, address) {
		const { data } = model;
		const arcs = chooseArcs(data);
		const left = data.arcs.length - arcs.length;

		this.data = data;
		this.address = address;
		/** @type {Map<string, SVGElement>} By scope. */
		this.parts = new Map();
		element("#graph-note", HTMLElement).textContent = !arcs.length ?
			"No wait that is in the way of work has a known holder, peer or waker." :
			(data.calm ? "These are all waits for work. " : "") +
			"An arrow is as wide as all the waiting that passes along it" +
			`${data.estimated ? ", as estimated from a subset of the samples" : ""}. ` +
			`Click to narrow the rest.${left ? ` Not drawn: ${counted(left, "lighter arrow")}.` : ""}`;
		if (arcs.length)
			this.draw(new Layout(arcs), arcs[0].samples);
	}

	/**
	 * @param {Layout} layout
	 * @param {number} heaviest
	 */
	draw({ nodes, routes, width, height }, heaviest) {
		const picture = makeSvg("svg", { viewBox: `0 0 ${width} ${height}` },
			...routes.map(route => this.makeArc(route, heaviest)),
			...[...nodes].map(([id, slot]) => this.makeNode(id, slot)));

		picture.style.maxWidth = `${width}px`;
		picture.style.minWidth = `${Math.min(width * MIN_GRAPH_SCALE, Math.max(width / 2, 700))}px`;
		element("#graph", HTMLElement).append(picture);
	}

	/**
	 * @param {string} scope
	 * @param {string} style
	 * @param {string} title
	 * @param {SVGElement[]} children
	 */
	makePart(scope, style, title, children) {
		const part = makeSvg("g", { class: style, tabindex: 0, role: "button" },
				     makeSvg("title", {}, title), ...children);

		part.onclick = () => this.address.toggleScope(scope);
		part.onkeydown = event => {
			if (event.key !== "Enter" && event.key !== " ")
				return;
			event.preventDefault();
			this.address.toggleScope(scope);
		};
		this.parts.set(scope, part);
		return part;
	}

	/**
	 * @param {Route} route
	 * @param {number} heaviest
	 */
	makeArc(route, heaviest) {
		const { arc, slots: [, label] } = route;
		const { nodes, hz } = this.data;
		const { line, tip } = traceRoute(route);
		const thickness = 1 + 7 * arc.samples / heaviest;
		const wing = 3.5 + thickness / 2;
		const time = durationText(arc.samples / hz);
		const title = `${nodes[arc.from].label}: ${arc.what}, ${arc.relation} ` +
			`${nodes[arc.to].label}; ${time} of waiting`;

		return this.makePart(`arc-${arc.id}`, "arc", title, [
			makeSvg("rect", { x: label.x, y: label.y - label.height / 2, width: label.width,
					  height: label.height }),
			makeSvg("path", { class: "line", d: line, "stroke-width": thickness }),
			makeSvg("path", { class: "tip", d: `M${tip.x},${tip.y}` +
				`l${-tip.way * ARROW_LENGTH},${-wing}v${2 * wing}z` }),
			makeSlotText(arc.what, label, -12, "what"),
			makeSlotText(`${time}, ${arc.relation}`, label, 13, "aside"),
		]);
	}

	/**
	 * @param {number} id
	 * @param {Slot} slot
	 */
	makeNode(id, slot) {
		const { label, doing, site, threads, root, deadlock } = this.data.nodes[id];
		const mark = deadlock ? "deadlock" : root ? "root" : "";
		const lines = [label, doing, site].filter(Boolean);
		const top = slot.y - slot.height / 2;

		return this.makePart(`node-${id}`, `node ${mark}`, [...lines, mark].join("\n").trim(), [
			makeSvg("rect", { x: slot.x, y: top, width: slot.width, height: slot.height,
					  rx: threads ? 5 : slot.height / 2 }),
			...lines.map((text, i) => makeSlotText(
				text, slot, (i - (lines.length - 1) / 2) * 14, i ? "aside" : "name")),
			...mark ? [
				makeSvg("rect", { class: "badge", x: slot.x + 10, y: top - 9, rx: 7,
						  width: mark.length * 7 + 14, height: 14 }),
				makeSvg("text", { class: "badge", x: slot.x + 17 + mark.length * 3.5,
						  y: top - 2 }, mark),
			] : [],
		]);
	}

	update() {
		for (const [scope, part] of this.parts)
			part.setAttribute("aria-pressed", String(scope === this.address.view.scope));
	}
}
