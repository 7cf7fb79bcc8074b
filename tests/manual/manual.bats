#!/usr/bin/env bats
# The README, the manual and the sample project say what the programs do.
load ../helpers
set -o pipefail

# on_sample_site SCRIPT: runs it with the sample site in place of https://example.org.
on_sample_site() {
	[ -n "$1" ]
	[ "$EUID" -ne 0 ] || export SWIM_BROWSER=$ROOT/tests/tools/root-browser
	# shellcheck disable=SC2016 # SITE is set by serve
	"$ROOT/man/examples/serve" bash -c 'sh -ec "${1//https:\/\/example.org/$SITE}"' - "$1" </dev/null
}

@test "each program answers --help and --version, and its page has each of its options" {
	for program in "$BUILD"/bin/*; do
		name=${program##*/}
		printed=$("$name" --version)
		has "$printed" "$name 0."
		pages=("$ROOT/man/$name.1" "$ROOT/man/swim.7")
		[[ $name != swim && $name != swim-seed ]] || pages+=("$ROOT"/man/swim{,-seed,-next,-fetch,-render,-extract}.1)
		[ "$name" != swim-render ] || pages+=("$ROOT/man/swim-fetch.1")
		[ "$name" != swim-learn ] || pages+=("$ROOT"/man/swim-{fetch,render}.1)
		text=$(mandoc -T ascii -O width=999 "${pages[@]}" | sed $'s/.\b//g')
		options=$("$name" --help | sed -nE 's/^ +(-., )?(--[a-z-]+).*/\2/p')
		has "$options" --help
		for option in $options; do
			grep -qwe "$option" <<<"$text" || same "$name.1" "a page with $option"
		done
		run -2 "$name" --hel
	done
}

@test "swim-records(5) has each key of META" {
	keys=$(grep '^KEY' "$ROOT/lib/record/keys.def" | cut -d'"' -f2)
	has "$keys" depth
	for key in $keys; do
		grep -E '^\.It Cm' "$ROOT/man/swim-records.5" | grep -qwe "$key" || same "$key" "a documented key"
	done
}

@test "swim(7) has each SWIM_ variable that a program reads or sets" {
	variables=$(grep -rhE '"SWIM_[A-Z_]+' "$ROOT/cmd" "$ROOT/lib" | grep -oE 'SWIM_[A-Z_]+' | grep -vx SWIM_VERSION | sort -u)
	has "$variables" SWIM_DB
	sed -n '/^\.Sh ENVIRONMENT/,/^\.Sh EXIT/p' "$ROOT/man/swim.7" >section
	for variable in $variables; do
		grep -qw "Ev $variable" section || same "$variable" "a documented variable"
	done
}

@test "a letter has one meaning across the toolkit" {
	letters=$(for program in "$BUILD"/bin/*; do "$program" --help; done | grep -oE '^  -., --[a-z-]+' | sort -u)
	has "$letters" "-d, --db"
	same "$(cut -d, -f1 <<<"$letters" | uniq -d)" ""
}

@test "the examples of each page work" {
	needs_browser
	for page in "$ROOT"/man/*.1 "$ROOT"/man/swim-db.5; do
		[[ $page != */swim-fleet.1 ]] || continue # fleet.bats has the workers for these
		echo "$page"
		mkdir "${page##*/}"
		(cd "${page##*/}" && on_sample_site "$(examples "$page")" >output)
	done
}

@test "the recipes of swim(7) do their jobs" {
	needs_browser
	# The one step that needs a person. tests/render/frameworks has Playwright save such a file.
	local log_in='SWIM_PASSWORD=sesame swim-login -c browser.jar https://example.org/login username=ann
		grep -w session browser.jar | jq -R "split(\"\t\") |
			{cookies: [{name: .[5], value: .[6], domain: \"127.0.0.1\", path: .[2]}]}" >state.json'
	on_sample_site "$log_in; $(examples "$ROOT/man/swim.7")" >output
	same "$(grep -c '"bytes"' output)" 16
	printed=$(swim-ls --run stream --state 'done' | wc -l)
	same "$printed" 10
	same "$(wc -l <quotes.csv) $(head -1 quotes.csv | cut -d, -f1-4)" "31 text,tags,author,born"
	has "$(<quotes.csv)" 'Crème'
	printed=$(swim-export --run app items | jq -r .text | sort -u | wc -l)
	same "$(wc -l <api.jsonl) $printed" "30 30"
	printed=$(swim-cat --run members)
	has "$printed" 'Signed in as'
	same "$(wc -l <more.csv) $(jq -r .text behind.jsonl | sort -u | wc -l)" "31 30"
	has "$(<output)" '/api/quotes?page=1, with status 200'
	printed=$(swim-cat --run account | grep -c 'rendered=1.*Signed in as')
	same "$printed" 3
	has "$(<report.html)" '<svg'
	printed=$(swim-ls -d links.db --match style.css -o status)
	same "$printed" 200
	printed=$(swim-ls -d site.db --state 'done' | wc -l)
	same "$(zcat site.warc.gz | grep -ac '^WARC-Type: response')" "$printed"
	has "$(cat copy/*/author/heron.html)" Heron
	printed=$(swim-ls -d rounds.db --state 'done' | wc -l)
	same "$printed" 16
	has "$(cat manual/*/author/heron.md)" Heron
	same "$(jq -r .title corpus.jsonl | grep -c '^Quotations')" 10
}

@test "the README's examples work" {
	# shellcheck disable=SC2016 # these are Markdown's backticks
	on_sample_site "$(sed -n '/^```sh$/,/^```$/ { /^```/ !p }' "$ROOT/README.md")" >output
	printed=$(swim-ls --state 'done' | wc -l)
	same "$printed $(wc -l <quotes.csv)" "16 31"
}

@test "the sample project crawls to CSV, and resumes three kinds of handler" {
	cp -R "$ROOT/man/examples" .
	make -C examples crawl
	same "$(wc -l <examples/quotes.csv) $(wc -l <examples/authors.csv)" "31 7"
	printed=$(make -C examples status)
	has "$printed" "done        16"
	make -C examples report.html
	has "$(<examples/report.html)" '16 pages'
	run -0 make -C examples resume-test
	same "$(grep -c ^pending <<<"$output") $(grep -c ^done <<<"$output")" "3 3"
	has "$output" '"text":"Quotations, page 1"'
	has "$output" '"quotes":"3"'
	has "$output" 'kept across the kill'
}

@test "the three stream extractors undo escapes alike" {
	record page x http://a.test/ - - - 200 text/html - '<title>a\tb \\n é\n\\\\c</title>' . >pages
	for filter in 'mawk -f stream.awk' 'gawk -f stream.awk' 'python3 stream.py' 'perl stream.pl'; do
		rm -f swim.db
		swim-seed http://a.test/
		sed "s/\tx\t/\t$(id_of http://a.test/)\t/" pages | (cd "$ROOT/man/examples" && $filter) | swim-mark
		printed=$(swim-export items | jq -r .title)
		same "$printed" 'a b \n é \\c'
	done
}
