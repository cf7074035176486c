// SPDX-License-Identifier: GPL-2.0
// The boxes, fields and buttons. Each changes the view, and is set from nothing else.

/** @type {{id: string, key: keyof View, resetsZoom?: boolean}[]} */
const SWITCHES = [
	{ id: "#regexp", key: "regexp" },
	{ id: "#hide-still", key: "hideStill" },
	{ id: "#critical", key: "critical", resetsZoom: true },
	{ id: "#reverse", key: "reverse", resetsZoom: true },
	{ id: "#by-thread", key: "byThread", resetsZoom: true },
];

class Controls {
	/**
	 * @param {Model} model
	 * @param {Address} address
	 */
	constructor(model, address) {
		const states = new Set(model.activities.state.slice(1));

		this.model = model;
		this.address = address;
		this.query = element("#search", HTMLInputElement);
		this.state = element("#state", HTMLSelectElement);
		this.state.append(...STATES.filter((_, i) => states.has(i)).map(name => new Option(name)));
		this.reasons = [...new Set(model.activities.reason.slice(1))].sort((a, b) => a - b)
			.map(reason => this.addReason(reason));
		this.listen();
	}

	/**
	 * The legend is also the filter by reason.
	 * @param {number} reason
	 */
	addReason(reason) {
		const { id, name } = REASONS[reason];
		const box = Object.assign(document.createElement("input"), { type: "checkbox", id });
		const label = make("label", box, ` ${name}`);

		box.setAttribute("autocomplete", "off");
		box.onchange = () => this.address.change(
			{ hidden: changeList(this.address.view.hidden, [id], !box.checked) });
		label.style.background = `var(--${id})`;
		element("#reasons", HTMLElement).append(label);
		return box;
	}

	listen() {
		const { address, query, state } = this;
		/** @type {(id: string, action: () => void) => void} */
		const onClick = (id, action) => element(id, HTMLElement).addEventListener("click", action);

		for (const { id, key, resetsZoom } of SWITCHES) {
			const box = element(id, HTMLInputElement);

			box.onchange = () => address.change({ [key]: box.checked, ...resetsZoom && { zoom: "" } });
		}
		query.oninput = () => address.change({ search: query.value }, "typing");
		state.onchange = () => address.change({ state: state.value });
		onClick("#unzoom", () => address.change({ zoom: "" }));
		onClick("#magnify", () => address.change({ left: address.view.from, right: address.view.to }));
		onClick("#whole", () => address.change(address.defaultsOf(["left", "right"])));
		onClick("#clear", () => address.change(address.defaults));
		document.addEventListener("keydown", event => {
			if (event.key === "Escape") {
				event.preventDefault();
				address.stepBack();
			} else if (event.key === "/" && event.target !== query) {
				event.preventDefault();
				query.focus();
			}
		});
	}

	/**
	 * One for each thing that narrows the samples. A click takes it away.
	 * @param {Filter} filter
	 */
	makeChips(filter) {
		const { address, address: { view } } = this;
		/** @type {[(keyof View)[], string][]} */
		const chips = [
			[["scope"], filter.title],
			[["from", "to"], this.model.spanText(view)],
			[["state"], view.state],
			[["hidden"], `without ${splitList(view.hidden).join(", ")}`],
			[["hideStill"], "threads that ran"],
		];
		/** @type {View} */
		const plain = { ...address.defaults, hidden: "" };

		return chips.filter(([keys, text]) => text && keys.some(key => view[key] !== plain[key]))
			.map(([keys, text]) => Object.assign(
				makeButton("button.chip", text,
					   () => address.change(Object.fromEntries(keys.map(key => [key, plain[key]])))),
				{ title: `Remove: ${text}` }));
	}

	/**
	 * @param {Filter} filter
	 * @param {Totals} totals
	 */
	update(filter, totals) {
		const { address, address: { view } } = this;
		const chips = this.makeChips(filter);
		const { error, active } = filter.search;

		for (const { id, key } of SWITCHES)
			element(id, HTMLInputElement).checked = Boolean(view[key]);
		for (const box of this.reasons)
			box.checked = !splitList(view.hidden).includes(box.id);
		if (this.query.value !== view.search)
			this.query.value = view.search;
		this.state.value = STATES.includes(view.state) ? view.state : "";
		element("#matched", HTMLElement).textContent = active ? totals.describeFound() : error;
		element("#selection", HTMLElement).replaceChildren(...chips.length ? chips : ["All samples"]);
		element("#unzoom", HTMLButtonElement).disabled = !view.zoom;
		element("#magnify", HTMLButtonElement).disabled = !address.isChanged(["from", "to"]);
		element("#whole", HTMLButtonElement).disabled = !address.isChanged(["left", "right"]);
	}
}
