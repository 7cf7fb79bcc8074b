// Turns the script of --eval into an expression whose value is what to await. It throws if the
// script has a syntax error, and runs none of it.
source => {
	const parses = text => {
		try {
			return Function(text);
		} catch {
			return false;
		}
	};
	const expression = `(${source.replace(/;\s*$/, '')}\n)`;
	const isFunction = /^\s*(async\s*)?(function\s*\(|(\([^()]*\)|\w+)\s*=>)/.test(source);
	if (isFunction && parses(expression))
		return `${expression}()`;
	(async () => {}).constructor(source);
	// A static block forbids just what needs a function around it: await and return.
	return parses(`class A { static {${source}\n} }`) ? `{${source}\n}` : `(async () => {${source}\n})()`;
}
