#!/usr/bin/env bats
# Outcomes, tries, waiting, and queueing again.
load ../helpers
set -o pipefail

A=http://a.test

@test "each status has its outcome" {
	for outcome in 200:done 204:done 304:done 400:failed 403:failed 404:failed 408:pending 429:pending \
		500:pending 503:pending 0,timeout:pending 0,dns:pending 0,too-large:failed 0,robots:skipped; do
		IFS=,: read -r code error _ <<<"$outcome"
		swim-seed --run "$outcome" $A/
		lease --run "$outcome" | answer "$code" "error=$error" | swim-mark
		same "${outcome%:*}:$(listed --run "$outcome" -o state)" "$outcome"
	done
}

@test "a passing fault gets three tries, with backoff, and each response is stored" {
	serve
	page / /flaky /down
	reply /flaky status=500 times=1
	page /flaky
	reply /down status=502 body=sorry
	swim "$SITE/"
	same "$(listed -o state,status,tries)" "done:200:1 done:200:2 failed:502:3"
	same "$(sqlite3 swim.db "SELECT group_concat(status) FROM responses WHERE url LIKE '%flaky'")" 500,200
	printed=$(swim-cat --body "$SITE/down")
	same "$printed" sorry
	awk '$3 == "/down" { at[++n] = $1 } END { exit !(at[2] - at[1] >= 1 && at[3] - at[2] >= 2) }' "$SERVER/log"
}

@test "tries come from the option, the environment or a link" {
	swim-seed --run option --tries 1 $A/
	SWIM_TRIES=1 swim-seed --run environment $A/
	record link - $A/ - - tries=1 | swim-seed --run link --tries 9
	for name in option environment link; do
		lease --run $name | answer 500 | swim-mark
		same "$(listed --run $name -o state,reason)" failed:http-500
	done
}

@test "--retry-on chooses the statuses" {
	for case in all:404:pending all:200:done 403,420-429:403:pending 403:500:failed none:503:failed; do
		IFS=: read -r list code state <<<"$case"
		swim-seed --run "$case" --retry-on "$list" $A/
		lease --run "$case" | answer "$code" | swim-mark
		same "$(listed --run "$case" -o state)" "$state"
	done
}

@test "a host that rests for a day holds up no other, and rests across restarts" {
	serve
	reply '127.0.0.2*' tree=30
	for form in 86400 "$(LC_ALL=C date -ud tomorrow '+%a, %d %b %Y %T GMT')"; do
		rm -f swim.db*
		: >"$SERVER/log"
		reply '127.0.0.1*' status=429 "header=Retry-After: $form"
		run -75 swim --per-host 1 "$SITE"/{1,2,3} "$OTHER/"
		has "$output" "3 URLs of $SITE wait until $(date -ud tomorrow +%Y-)"
		counted 'done' 30
		run -75 swim "$SITE/4"
		same "$(requests 127.0.0.1)" /1
	done
	printed=$(swim-status)
	has "$printed" "4 URLs of $SITE wait until"
}

@test "--wait stays for work that is far off" {
	swim-seed $A/ http://b.test/
	lease | grep $A | answer 429 retry-after=3600 | swim-mark
	visit http://b.test/
	run -75 swim-next
	start swim-next --wait >jobs.tsv
	sleep 0.3
	swim-seed http://c.test/
	finish
	same "$status $(cut -f3 jobs.tsv)" "0 http://c.test/"
}

@test "swim-redo queues by state, status, pattern, age or URL" {
	swim-seed -d ../start.db --tries 1 --give-up 0 $A/{200,204,404,500}
	for code in 200 204 404 500; do lease -d ../start.db | grep /$code | answer $code; done | swim-mark -d ../start.db
	redone() {
		cp ../start.db swim.db
		swim-redo "$@" 2>/dev/null
		lease | cut -f3 | sed "s|$A/||" | paste -sd' '
	}
	same "$(redone)" "404 500"
	same "$(redone --state 'done')" "200 204"
	same "$(redone --status 5xx,204)" "204 500"
	same "$(redone --match '4$')" "204 404"
	same "$(redone --older-than 1h)" ""
	same "$(redone --older-than 0)" "200 204 404 500"
	same "$(redone $A/200)" 200
	has "$(lease)" "try=1"
}

@test "a passing fault does not take the place of a stored page" {
	swim-seed --tries 1 --give-up 0 $A/
	visit $A/ http://elsewhere.test/
	swim-redo $A/
	lease | answer 503 | swim-mark
	printed=$(swim-cat | cut -f7)
	same "$printed $(sqlite3 swim.db 'SELECT count(*) FROM links')" "200 1"
	same "$(listed $A/ -o state,status)" failed:503
}

@test "Retry-After rests the whole host, though a filter drops the host records" {
	swim-seed $A/1 $A/2
	lease -n 1 | answer 429 retry-after=3600 | swim-mark
	run -75 swim-next
}

@test "swim-redo leaves alone a job that a live pipeline holds" {
	swim-seed $A/
	start bash -c 'swim-next | sleep 60 | swim-mark'
	eventually counted running 1
	swim-redo $A/
	counted running 1
}
