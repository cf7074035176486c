// SPDX-License-Identifier: GPL-2.0
// Builds the parts of the page, and brings each up to date when the view changes.

/** @type {(keyof View)[]} */
const FILTER_KEYS = ["scope", "hidden", "state", "hideStill", "search", "regexp"];
/** @type {(keyof View)[]} */
const TOTALS_KEYS = [...FILTER_KEYS, "from", "to", "critical"];

class Page {
	/** @param {Model} model */
	constructor(model) {
		const goTo = (/** @type {Moment} */ moment) => this.timeline.goTo(moment);

		this.model = model;
		this.tree = new RowTree(model);
		this.address = new Address(model, () => this.update());
		/** The view that `filter` and `totals` are of. */
		this.view = this.address.view;
		this.filter = new Filter(model, this.tree, this.view);
		this.totals = new Totals(this.filter, this.view);

		this.controls = new Controls(model, this.address);
		this.graph = new Graph(model, this.address);
		this.waits = new WaitTable(model, this.address, goTo);
		this.timeline = new Timeline(this.tree, this.address, this.filter);
		this.details = new Details(model, this.address, goTo);
		this.flame = new Flame(this.address, this.filter, this.totals);

		matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.update());
		// After Back, a browser may fill the fields in by itself.
		addEventListener("pageshow", () => this.update());
		this.update();
		this.revealPick();
	}

	revealPick() {
		const { picked } = this.address;

		if (picked)
			this.timeline.pane.reveal(this.timeline.rowOf(picked.thread));
	}

	update() {
		const { view } = this.address;
		const changed = (/** @type {(keyof View)[]} */ keys) => keys.some(key => view[key] !== this.view[key]);
		const pickChanged = changed(["pick"]);

		if (changed(FILTER_KEYS))
			this.filter = new Filter(this.model, this.tree, view);
		if (changed(TOTALS_KEYS))
			this.totals = new Totals(this.filter, view);
		this.view = view;

		readTheme();
		this.controls.update(this.filter, this.totals);
		this.graph.update();
		this.waits.update(this.totals);
		this.timeline.update(this.filter);
		this.details.update();
		this.flame.update(this.filter, this.totals);
		showLines(this.flame.zoomed);
		if (pickChanged)
			this.revealPick();
	}
}

async function main() {
	/** @type {Data} */
	const data = JSON.parse(element("#data", HTMLElement).textContent ?? "");

	showVerdict(data);
	new Page(new Model(data, await unpackTables(data)));
	element("main", HTMLElement).ariaBusy = "false";
}

main();
