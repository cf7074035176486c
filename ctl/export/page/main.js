// SPDX-License-Identifier: GPL-2.0
// Ties the controls to the two panes.

/**
 * What is no regular expression, such as "f(int", still matches as text.
 * @param {string} query
 * @returns {(text: string) => boolean}
 */
function searchFor(query) {
	try {
		const pattern = new RegExp(query);

		return text => text.includes(query) || pattern.test(text);
	} catch {
		return text => text.includes(query);
	}
}

/** The legend, which is also the filter by state. */
function addStateBoxes() {
	return STATES.map(({ name, user, kernel }) => {
		const label = document.createElement("label");
		const box = document.createElement("input");

		Object.assign(box, { type: "checkbox", checked: true, id: name });
		label.style.background = `linear-gradient(90deg, ${kernel} 22px, ${user} 22px)`;
		label.append(box, ` ${name}`);
		element("#states", HTMLElement).append(label);
		return box;
	});
}

class Page {
	/** @param {Data} data */
	constructor(data) {
		this.model = new Model(data);
		this.flame = new Flame(this.model);
		this.timeline = new Timeline(this.model, () => this.update());
		this.stateBoxes = addStateBoxes();
		this.query = element("#search", HTMLInputElement);

		document.title = data.summary.split("\n", 1)[0];
		element("#summary", HTMLElement).textContent = data.summary;
		this.listen();
		this.update();
	}

	listen() {
		const unzoom = () => this.flame.zoom(this.flame.root);

		for (const box of document.querySelectorAll("[type=checkbox]"))
			box.addEventListener("change", () => this.update());
		this.query.addEventListener("input", () => this.search());
		element("#unzoom", HTMLElement).onclick = unzoom;
		element("#magnify", HTMLElement).onclick = () => this.timeline.magnify();
		element("#clear", HTMLElement).onclick = () => this.timeline.clear();
		document.addEventListener("keydown", event => {
			if (event.key === "Escape") {
				unzoom();
			} else if (event.key === "/" && event.target !== this.query) {
				event.preventDefault();
				this.query.focus();
			}
		});
	}

	update() {
		const { model, timeline } = this;
		const checked = (/** @type {string} */ id) => element(id, HTMLInputElement).checked;
		const hideStill = checked("#hide-still");
		const threads = timeline.thread ? [timeline.thread] :
			model.threads.filter(thread => !hideStill || model.ran(thread));
		const states = this.stateBoxes.map(box => box.checked);

		this.flame.show(model.entries(threads, timeline.range, states),
				{ reverse: checked("#reverse"), byThread: checked("#by-thread") });
		element("#selection", HTMLElement).textContent = timeline.describeSelection();
		this.search();
	}

	search() {
		const { flame, model } = this;
		const query = this.query.value;
		const output = element("#matched", HTMLElement);

		flame.matches = query ? model.texts.map(searchFor(query)) : [];
		flame.pane.redraw();
		output.textContent = "";
		if (query) {
			const samples = model.matchingSamples(flame.root.entries, flame.matches);

			output.textContent = `${samples.toLocaleString("en")} samples, ` +
				percent(samples, flame.root.samples);
		}
	}
}

new Page(JSON.parse(element("#data", HTMLElement).textContent ?? ""));
