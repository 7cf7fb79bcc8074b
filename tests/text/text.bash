# printed COMMAND...: its output, and a last line if it fails, so that no comparison can pass.
printed() {
	"$@" || echo "exit status $?"
}
