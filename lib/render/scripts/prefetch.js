// Runs in each document under --capture. A router prefetches what a link needs once the link is in
// view, and a replay needs that for every link. So an observer that is given several links at once
// hears that all are in view. A single link is more likely the end of an endless list.
window.IntersectionObserver = class extends IntersectionObserver {
	#callback;
	#links = [];

	constructor(callback, options) {
		super(callback, options);
		this.#callback = callback;
	}

	observe(target) {
		super.observe(target);
		if (target instanceof HTMLAnchorElement && this.#links.push(target) === 1)
			setTimeout(() => this.#reveal(this.#links.splice(0)));
	}

	#reveal(links) {
		const entryOf = target => {
			const box = target.getBoundingClientRect();
			return {target, isIntersecting: true, intersectionRatio: 1, boundingClientRect: box, intersectionRect: box};
		};
		if (links.length > 1)
			this.#callback(links.map(entryOf), this);
	}
};
