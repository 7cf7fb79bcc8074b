# printed COMMAND...: its output, and a last line if it fails, so that no comparison can pass.
printed() {
	"$@" || echo "exit status $?"
}

# text HTML [OPTION...]: its text, with | between lines.
text() {
	printed swim-text --html "${@:2}" <<<"$1" | paste -sd'|'
}
