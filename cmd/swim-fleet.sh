#!/bin/sh
# swim-fleet: deals a round's hosts to workers, and merges what they send home.
# GNU parallel runs a share for each worker; the filters are in Perl, which it needs anyway.
# shellcheck disable=SC2016 # the quoted programs expand their own variables
set -u

help() {
	cat <<-'END'
		usage: swim-fleet -S WORKERS [OPTION...] [COMMAND]
		Runs a round through COMMAND (default 'swim-fetch | swim-extract') on other machines.

		  -S, --workers LIST          their ssh destinations, separated by commas
		      --ssh CMD               reach them with this command (default ssh)
		  -h, --help                  show this help
		  -V, --version               show the version

		See swim-fleet(1), and swim(7) for an overview.
	END
}

die() {
	echo "swim-fleet: $1" >&2
	exit "${2:-1}"
}

die_usage() {
	die "$1; see swim-fleet --help" 2
}

# deal COUNT: splits the round into share.1 to share.COUNT, giving the busiest host name left to
# the smallest share. Records that are not about a host are passed on.
deal() {
	perl -e '
		my ($folder, $count) = @ARGV;
		my (%lines, %jobs);
		while (<STDIN>) {
			s/^\xEF\xBB\xBF//;
			next if /^\s*(#|$)/;
			my ($kind, $url) = /^(job|host|page)\t[^\t]*\t([^\t]*)/ ? ($1, $2) : ("url", $_);
			print, next if $kind eq "url" && /^[a-z]+\t\S/;
			my ($host) = lc($url) =~ m{^\s*(?:\w+://)?(?:[^/?#]*@)?(\[.*?\]|[^:/?#\s]*)};
			$lines{$host} .= s/\n?\z/\n/r;
			$jobs{$host} += $kind ne "host";
		}
		my @shares = map +{number => $_, jobs => 0, lines => ""}, 1 .. $count;
		for my $host (sort { $jobs{$b} <=> $jobs{$a} } keys %jobs) {
			my ($least) = sort { $a->{jobs} <=> $b->{jobs} } @shares;
			$least->{jobs} += $jobs{$host};
			$least->{lines} .= $lines{$host};
		}
		for (grep $_->{jobs}, @shares) {
			my $file;
			open($file, ">", "$folder/share.$_->{number}") && print($file $_->{lines}) &&
				close($file) or die "swim-fleet: cannot write in $folder: $!\n";
		}' "$folder" "$1"
}

# What a worker runs, given the length of its share. Its input is the command, then the share, and
# stays open for as long as swim-fleet and the connection live, so the end of it is the sign to
# stop. The blank line shows that the worker was reached. This passes through the worker's login
# shell, which may be csh or fish, so it is one line with no quote or ! that those would act on.
ON_WORKER='echo; read -r command; share=$(head -n "$1"); exec 3<&0; { cat <&3; kill 0; } >/dev/null 2>&1 &'
ON_WORKER=$ON_WORKER' printf "%s\n" "$share" | sh -c "$(printf %b "$command")" 3<&-'

# The command as one line, which printf %b turns back.
command_line() {
	perl -e 'print $ARGV[0] =~ s/([\\\s])/sprintf "\\0%03o", ord $1/ager, "\n"' -- "$command"
}

# Packs each whole group into one line, which parallel never splits: GS, then its records joined
# by RS. A torn line and a group without its page are left behind.
pack() {
	perl -e '
		my ($folder, $share) = @ARGV;
		my (%found, %closed, $back);
		sub note { open(my $file, ">", shift) or die "$!\n"; print $file @_ }
		$| = 1;
		while (<STDIN>) {
			note "$folder/reached" if $. == 1;
			next unless chomp && /\S/;
			s/([\035\036])/sprintf "\\x%02X", ord $1/ge;
			my ($kind, $id) = /^(\w+)\t([^\t]*)/ ? ($1, $2) : ();
			if ($kind =~ /^(page|host)$/ && !/\t\.\r?$/) {
				warn "$kind record is cut short\n";
				next;
			}
			if ($kind =~ /^(link|item)$/ && !$closed{$id}) {
				$found{$id} .= "$_\036";
				next;
			}
			print "\035", $kind eq "page" ? delete $found{$id} : "", $_, "\n";
			$closed{$id} = 1 if $kind eq "page" && $id ne "-";
			note "$folder/answered" if $kind =~ /^(page|job)$/ && !$back++;
		}
		note "$share.back", $back + 0, "\n"' "$folder" "$1"
}

unpack() {
	perl -pe 'BEGIN { $| = 1 } substr($_, 0, rindex($_, "\035") + 1, ""); tr/\036/\n/'
}

# run_share NUMBER WORKER: one of parallel's jobs. Descriptor 4 reads the lifeline.
run_share() {
	share=$folder/share.$1
	[ -e "$share" ] || return 0
	set -- "$2" "sh -c '$ON_WORKER' - $(wc -l <"$share")"
	# A cut-off swim-fetch starts nothing after 30 seconds, and ssh gives it up after 40.
	(command_line && { cat "$share" - <&4 2>/dev/null & }) | {
		eval "$ssh" -T -o BatchMode=yes -o ConnectTimeout=10 -o ServerAliveInterval=10 -- '"$@"'
		echo $? >"$share.status"
	} | pack "$share"

	read -r status <"$share.status" && read -r back <"$share.back" || return
	sent=$(grep -acv '^host	' "$share")
	if [ "$back" -lt "$sent" ]; then
		echo "jobs that did not come back: $((sent - back)) of $sent (exit status $status)" >&2
		: >"$folder/missing"
	elif [ "$status" -ne 0 ]; then
		echo "exit status $status" >&2
	else
		return 0
	fi
	return 1
}

# Runs the round on the workers in $folder/workers, and leaves there those that got no share.
run_round() {
	rm -f "$folder"/share.* "$folder/reached" "$folder/missing" "$folder/failed"
	count=$(wc -l <"$folder/workers")
	deal "$count" <"$folder/round" || exit 1
	[ -e "$folder/share.1" ] || exit 0
	(
		# Signals are for swim-fleet alone, so that what the workers hand back gets home.
		trap '' INT TERM
		exec 5>&-
		{
			setsid -w parallel --plain -j "$count" --line-buffer --tagstring 'swim-fleet: {}:' \
				'sh "$FLEET_SELF" --share {#} {}' :::: "$folder/workers" || : >"$folder/failed"
		} | unpack
	) &
	# A signal cuts the first wait short.
	wait $! || wait
	number=0
	while read -r worker; do
		number=$((number + 1))
		[ -e "$folder/share.$number" ] || printf '%s\n' "$worker"
	done <"$folder/workers" >"$folder/idle"
	mv "$folder/idle" "$folder/workers"
}

# A worker that was reached may have sent a request just before it died. A second of rest makes up
# for that, unless a host is slower still.
rest_hosts() {
	[ -e "$folder/reached" ] || return 0
	! grep -aEiq '^host	.*(crawl-delay|[	&](slow=|rate=0?\.))' "$folder/round" && sleep 1
}

if [ "${1-}" = --share ]; then
	folder=$FLEET_FOLDER ssh=$FLEET_SSH command=$FLEET_COMMAND
	run_share "$2" "$3"
	exit
fi

workers='' ssh=ssh command='swim-fetch | swim-extract' operands=0 stopped=''
while [ $# -gt 0 ]; do
	case $1 in
	-h | --help) help && exit || exit 1 ;;
	-V | --version) echo 'swim-fleet @VERSION@' && exit || exit 1 ;;
	-S | --workers | --ssh)
		[ $# -gt 1 ] || die_usage "$1 needs a value"
		if [ "$1" = --ssh ]; then ssh=$2; else workers=$workers,$2; fi
		shift
		;;
	-S*) workers=$workers,${1#-S} ;;
	--workers=*) workers=$workers,${1#*=} ;;
	--ssh=*) ssh=${1#*=} ;;
	-?*) die_usage "unknown option $1" ;;
	*) command=$1 operands=$((operands + 1)) ;;
	esac
	shift
done
[ "$operands" -le 1 ] || die_usage "the command must be one argument, so quote it"
workers=$(printf '%s\n' "$workers" | tr -s ', \t\r' '\n' | grep .) ||
	die_usage "name the workers with -S"
command -v parallel >/dev/null || die "GNU parallel is not installed"

folder=$(mktemp -d) || exit 1
trap 'rm -rf "$folder"' EXIT
trap 'exit 75' INT TERM HUP
# Shuffled, so that no host goes to the same dead worker round after round.
printf '%s\n' "$workers" | shuf >"$folder/workers" && cat >"$folder/round" || exit 1

# Only this process can write to the lifeline, so however it ends, the workers stop.
mkfifo "$folder/lifeline" || exit 1
# shellcheck disable=SC2094 # both ends are wanted
exec 5<>"$folder/lifeline" 4<"$folder/lifeline"
trap 'stopped=1; exec 5>&-' INT TERM HUP

# On its command line, parallel would rewrite any {} in these.
export FLEET_SELF="$0" FLEET_FOLDER="$folder" FLEET_SSH="$ssh" FLEET_COMMAND="$command"
export PARALLEL_SHELL=/bin/sh

# A round with no answer would end the caller's loop, so the idle workers get their turn.
run_round
while [ -z "$stopped" ] && [ ! -e "$folder/answered" ] && [ -s "$folder/workers" ] && rest_hosts; do
	run_round
done

[ -z "$stopped" ] || exit 75
[ -e "$folder/answered" ] || die "no worker sent anything back"
[ ! -e "$folder/missing" ] || exit 75
[ ! -e "$folder/failed" ]
