// Runs in each document before the page's own scripts. Tabs run on virtual time, which jumps from
// one timer to the next and otherwise stands still. This repairs what that would break.
realTime => {
	const {setTimeout, clearTimeout, Date: BuiltInDate} = window;
	const {apply, construct} = Reflect;
	const dateNow = BuiltInDate.now, performanceNow = performance.now.bind(performance);

	// The clock of a tab that is used again has run ahead. And a loop that waits for the clock
	// would never end, so reading it often enough moves it on.
	const drift = dateNow() - realTime;
	let reads = 0;
	const spent = () => Math.floor(++reads / 1000);
	BuiltInDate.now = () => dateNow() - drift + spent();
	performance.now = () => performanceNow() + spent();
	window.Date = BuiltInDate.prototype.constructor = new Proxy(BuiltInDate, {
		construct: (target, args, kind) => construct(target, args.length ? args : [target.now()], kind),
	});

	// Frames and idle periods come in real time, so their callbacks become timers.
	window.requestAnimationFrame = callback => setTimeout(() => callback(performance.now()), 16);
	window.requestIdleCallback = callback => setTimeout(() => {
		const end = performance.now() + 50;
		callback({didTimeout: false, timeRemaining: () => Math.max(end - performance.now(), 0)});
	}, 50);
	window.cancelAnimationFrame = window.cancelIdleCallback = id => clearTimeout(id);

	// Other threads work in real time too. inspect.js asks whether any was given work.
	let threadsBusy = false;
	const watch = (owner, name) => {
		if (!owner?.[name])
			return;
		owner[name] = new Proxy(owner[name], {
			apply: (...call) => (threadsBusy = true, apply(...call)),
			construct: (...call) => (threadsBusy = true, construct(...call)),
		});
	};
	watch(Worker.prototype, 'postMessage');
	watch(window, 'Worker');
	watch(IDBFactory.prototype, 'open');
	watch(IDBDatabase.prototype, 'transaction');
	for (const name of ['compile', 'compileStreaming', 'instantiate', 'instantiateStreaming'])
		watch(WebAssembly, name);
	addEventListener('swim-threads', question => {
		if (threadsBusy)
			question.preventDefault();
		threadsBusy = false;
	});

	// The tab's history holds the pages of other jobs, so going back is disabled.
	History.prototype.back = History.prototype.go = () => {};
}
