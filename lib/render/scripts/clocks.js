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

	// Other threads work in real time too, so inspect.js asks about them. The end of some work cannot
	// be seen, and it is given a fixed time. Other work ends when its promise settles.
	let unseenWork = false, pending = 0, promised = false;
	const wrap = (owner, name, after) => {
		const {value} = Object.getOwnPropertyDescriptor(owner ?? {}, name) ?? {};
		if (typeof value !== 'function' || name === 'constructor')
			return;
		owner[name] = new Proxy(value, {
			apply: (...call) => after(apply(...call)),
			construct: (...call) => after(construct(...call)),
		});
	};
	const unseen = result => (unseenWork = true, result);
	const BuiltInPromise = Promise;
	const follow = result => {
		if (result?.[Symbol.toStringTag]?.endsWith?.('AsyncIterator'))
			result.next = new Proxy(result.next, {apply: (...call) => follow(apply(...call))});
		if (!(result instanceof BuiltInPromise))
			return result;
		pending++;
		return result.finally(() => (pending--, promised = true));
	};
	for (const name of ['Worker', 'SharedWorker', 'CompressionStream', 'DecompressionStream'])
		wrap(window, name, unseen);
	for (const [kind, name] of [['Worker', 'postMessage'], ['IDBFactory', 'open'], ['IDBDatabase', 'transaction'],
		['LockManager', 'request'], ['HTMLCanvasElement', 'toBlob'], ['FileReader', 'readAsText'],
		['FileReader', 'readAsDataURL'], ['FileReader', 'readAsArrayBuffer']])
		wrap(window[kind]?.prototype, name, unseen);
	for (const name of ['compile', 'compileStreaming', 'instantiate', 'instantiateStreaming'])
		wrap(WebAssembly, name, follow);
	wrap(window, 'createImageBitmap', follow);
	wrap(HTMLImageElement.prototype, 'decode', follow);
	wrap(IDBFactory.prototype, 'databases', follow);
	wrap(window.Notification, 'requestPermission', follow);
	for (const kind of ['StorageManager', 'FileSystemDirectoryHandle', 'FileSystemFileHandle', 'Blob',
		'FileSystemWritableFileStream', 'CacheStorage', 'Cache', 'CookieStore', 'SubtleCrypto', 'Permissions',
		'StorageBucketManager', 'StorageBucket', 'Navigator', 'NavigatorUAData', 'MediaDevices', 'MediaCapabilities',
		'CredentialsContainer', 'OffscreenCanvas', 'OfflineAudioContext']) {
		const methods = window[kind]?.prototype ?? {};
		for (const name of Reflect.ownKeys(methods))
			wrap(methods, name, follow);
	}
	// A view transition holds back its change of the page until frames have been drawn.
	wrap(Document.prototype, 'startViewTransition', transition => (transition.skipTransition(), transition));

	// The answer is to cancel the event. Nothing else passes between the two worlds.
	const answer = (name, isSo) => addEventListener(name, question => isSo() && question.preventDefault());
	answer('swim-unseen-work', () => unseenWork);
	answer('swim-promised-work', () => promised || pending);
	addEventListener('swim-promised-work', () => promised = false);
	addEventListener('swim-unseen-work', () => unseenWork = false);

	// Once the page is taken, it must not write to the storage that the next page gets.
	let taken = false;
	addEventListener('swim-taken', () => taken = true);
	for (const name of ['beforeunload', 'pagehide', 'pageswap', 'unload', 'visibilitychange', 'freeze'])
		addEventListener(name, event => taken && event.stopImmediatePropagation(), true);

	// The tab's history holds the pages of other jobs, so it is hidden, and going back is disabled.
	Object.defineProperty(History.prototype, 'length', {get: () => 1});
	History.prototype.back = History.prototype.go = () => {};
}
