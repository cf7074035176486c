// SPDX-License-Identifier: GPL-2.0
// The table of waits. A row selects its samples, and leads to its longest wait.

const WAITS_AT_ONCE = 100;

/**
 * "held by b/12", "read pipe", "woken by c/13" as "held by b/12 → woken by c/13".
 * @param {WaitRow} wait
 */
function makeChainCell({ chain, deadlock }) {
	const cell = make("td", chain.filter((_, i) => i % 2 === 0).join(" → "));

	cell.title = chain.join(", ");
	if (deadlock)
		cell.append(" ", make("strong.alarm", "deadlock"));
	return cell;
}

/**
 * By id. A row that is idle by itself is not if, for most of its time, it holds others up.
 * @param {Model} model
 */
function reasonsOfWaits({ data, activities, pieces }) {
	const busy = new Float64Array(data.waits.length + 1);
	const reasons = new Uint8Array(busy.length);

	for (let piece = 0; piece < pieces.activity.length; piece++) {
		const activity = pieces.activity[piece];

		if (activities.reason[activity] === IDLE)
			continue;
		busy[activities.wait[activity]] += pieces.count[piece];
		reasons[activities.wait[activity]] = activities.reason[activity];
	}
	for (const { id, reason, samples } of data.waits)
		if (reason !== IDLE || 2 * busy[id] <= samples)
			reasons[id] = reason;
	return reasons;
}

class WaitTable {
	/**
	 * @param {Model} model
	 * @param {Address} address
	 * @param {(moment: Moment) => void} goTo
	 */
	constructor(model, address, goTo) {
		this.model = model;
		this.address = address;
		this.goTo = goTo;
		this.frame = element("#waits", HTMLElement);
		this.body = element("#waits tbody", HTMLElement);
		this.more = element("#more-waits", HTMLElement);
		this.reasons = reasonsOfWaits(model);
		this.limit = WAITS_AT_ONCE;
		/** @type {Map<WaitRow, HTMLElement>} Each is made once, and so keeps the focus. */
		this.rows = new Map();
		this.samples = new Float64Array(model.data.waits.length + 1);
		this.more.onclick = () => {
			this.limit += WAITS_AT_ONCE;
			this.fill();
		};

		// It keeps the height that it has in the default view, so that what is below stays put.
		for (const { id, samples } of model.data.waits)
			this.samples[id] = REASONS[this.reasons[id]].id === address.defaults.hidden ? 0 : samples;
		this.fill();
		this.frame.style.minHeight = `${this.frame.offsetHeight}px`;
	}

	/** @param {WaitRow} wait */
	longestOf({ id }) {
		const { activities, pieces, spells, threads } = this.model;
		let longest = { length: -1, thread: threads[0], position: 0 };

		for (const thread of threads) {
			for (let piece = thread.first; piece < thread.end; piece++) {
				const length = spells.length[pieces.spell[piece]] || pieces.count[piece];

				if (activities.wait[pieces.activity[piece]] === id &&
				    length > longest.length)
					longest = { length, thread, position: pieces.from[piece] };
			}
		}
		return longest;
	}

	/** @param {WaitRow} wait */
	makeRow(wait) {
		const choose = () => this.address.toggleScope(`wait-${wait.id}`);
		const longest = makeButton("button.link", wait.longest, () => this.goTo(this.longestOf(wait)));
		const reason = this.reasons[wait.id];
		const mark = reason === IDLE ? " (idle)" : wait.reason === IDLE ? " (holds others up)" : "";
		const row = make(reason === IDLE ? "tr.idle" : "tr",
			make("td", wait.threads),
			make("td.number", wait.share),
			make("td", makeSwatch(reason), makeButton("button.plain", wait.what, choose),
			     mark, " ", make("code", wait.site)),
			makeChainCell(wait),
			make("td.number.time"),
			make("td.number.spare", wait.count.toLocaleString("en")),
			make("td.number.spare", wait.typical),
			make("td.number", longest));

		longest.title = "Show this wait on the timeline";
		row.onclick = choose;
		this.rows.set(wait, row);
		return row;
	}

	fill() {
		const { waits, hz } = this.model.data;
		const present = waits.filter(wait => this.samples[wait.id]);
		const rows = present.slice(0, this.limit).map(wait => {
			const row = this.rows.get(wait) ?? this.makeRow(wait);
			const chosen = this.address.view.scope === `wait-${wait.id}`;

			row.querySelector(".time")?.replaceChildren(durationText(this.samples[wait.id] / hz));
			row.querySelector("button")?.setAttribute("aria-pressed", String(chosen));
			return row;
		});

		if (rows.length !== this.body.children.length ||
		    rows.some((row, i) => row !== this.body.children[i]))
			this.body.replaceChildren(...rows);
		this.more.hidden = present.length <= this.limit;
		this.more.textContent = `Show more of ${counted(present.length, "row")}`;
		element("#no-waits", HTMLElement).hidden = present.length > 0;
	}

	/** @param {Totals} totals */
	update(totals) {
		this.samples = totals.waits;
		this.fill();
	}
}
