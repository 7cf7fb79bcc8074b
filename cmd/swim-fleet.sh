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

# take_batch FILE: reads on in the input, which is descriptor 6, until FILE has 16 MB of stored
# pages. Those need no request, so any worker may have them. Jobs are set aside in $folder/round,
# and so are the last pages: then there is no FILE. Other records are passed on.
take_batch() {
	perl -e '
		my ($folder, $file) = @ARGV;
		sub fail { die "swim-fleet: cannot keep the round in $folder: $!\n" }
		# Workers take turns, and each leaves in `rest` what it has read too far.
		open(my $rest, "+>>", "$folder/rest") or fail;
		flock($rest, 2) && seek($rest, 0, 0) or fail;
		my $text = join "", <$rest>;
		open(my $round, ">>", "$folder/round") && open(my $batch, "+>", $file) or fail;
		my $more = 1;
		while ($more) {
			my $known = length $text;
			$more = sysread(STDIN, $text, 1 << 16, $known) // fail;
			last if $more && tell($batch) > 16e6;
			$text .= "\n" if !$more;
			next if index($text, "\n", $known) < 0;
			for (split /^/, substr($text, 0, rindex($text, "\n") + 1, "")) {
				s/^\xEF\xBB\xBF//;
				next if /^\s*(#|$)/;
				print("\035$_"), next if /^(?!(job|host|page)\t)[a-z]+\t\S/;
				print {/^page\t/ ? $batch : $round} $_;
			}
		}
		if (!$more) {
			seek($batch, 0, 0) && unlink $file or fail;
			print $round $_ while <$batch>;
		}
		truncate($rest, 0) && print($rest $text) && close($batch) && close($round) &&
			close($rest) or fail' "$folder" "$1" <&6
}

# deal COUNT: splits the round into share.1 to share.COUNT, giving the busiest host name left to
# the smallest share.
deal() {
	perl -e '
		my ($folder, $count) = @ARGV;
		sub fail { die "swim-fleet: cannot write in $folder: $!\n" }
		sub host {
			my $url = /^(?:job|host|page)\t[^\t]*\t([^\t]*)/ ? $1 : $_;
			(lc($url) =~ m{^\s*(?:\w+://)?(?:[^/?#]*@)?(\[.*?\]|[^:/?#\s]*)})[0];
		}
		my (%jobs, %share_of);
		$jobs{host()} += !/^host\t/ while <STDIN>;
		my @shares = map +{number => $_, jobs => 0}, 1 .. $count;
		for my $host (sort { $jobs{$b} <=> $jobs{$a} } grep $jobs{$_}, keys %jobs) {
			($share_of{$host}) = sort { $a->{jobs} <=> $b->{jobs} } @shares;
			$share_of{$host}{jobs} += $jobs{$host};
		}
		@shares = grep $_->{jobs}, @shares;
		open($_->{file}, ">", "$folder/share.$_->{number}") or fail for @shares;
		seek STDIN, 0, 0;
		while (<STDIN>) {
			my $share = $share_of{host()} or next;
			print {$share->{file}} $_;
		}
		close $_->{file} or fail for @shares' "$folder" "$1" <"$folder/round"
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
# by RS. A torn line and a group without its page are left behind. If nothing comes back within
# the lease, it kills the process group that parallel has made for this worker, ssh and all.
pack() {
	perl -e '
		my ($folder, $share, $lease) = (@ARGV, 0);
		my (%found, %closed, $back);
		# Bare URLs have no lease, and 240 is the default of swim-next.
		open(my $round, "<", "$folder/round") or die "$!\n";
		while (<$round>) {
			$lease ||= 240 if /^(host|job)\t/;
			$lease = $1 if /^host\t-\t[^\t]*\t(?:[^\t]*&)?lease=([\d.]+)/;
		}
		sub note { open(my $file, ">", shift) or die "$!\n"; print $file @_ }
		use Time::HiRes "alarm";
		$SIG{ALRM} = sub {
			warn "given up, since nothing came back within --lease ($lease s)\n";
			note "$folder/hung";
			kill KILL => 0;
		};
		$| = 1;
		alarm $lease;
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
			my $left = alarm 0;
			print "\035", $kind eq "page" ? delete $found{$id} : "", $_, "\n";
			alarm($kind =~ /^(page|job)$/ ? $lease : $left);
			$closed{$id} = 1 if $kind eq "page" && $id ne "-";
			note "$folder/answered" if $kind =~ /^(page|job)$/ && !$back++;
		}
		note "$share.back", $back + 0, "\n"' "$folder" "$1"
}

unpack() {
	perl -pe 'BEGIN { $| = 1 } substr($_, 0, rindex($_, "\035") + 1, ""); tr/\036/\n/'
}

# run_share WORKER: sends $share there, and sets `back` to the number of jobs that came back.
# Descriptor 4 reads the lifeline.
run_share() {
	set -- "$1" "sh -c '$ON_WORKER' - $(wc -l <"$share")"
	# A cut-off swim-fetch starts nothing after 30 seconds, and ssh gives it up after 40.
	(command_line && { cat "$share" - <&4 2>/dev/null & echo $! >"$share.sender"; }) | {
		eval "$ssh" -T -o BatchMode=yes -o ConnectTimeout=10 -o ServerAliveInterval=10 -- '"$@"'
		echo $? >"$share.status"
	} | pack "$share"
	kill -9 "$(cat "$share.sender")" 2>/dev/null

	read -r status <"$share.status" && read -r back <"$share.back" || exit
	sent=$(grep -acv '^host	' "$share")
	if [ "$back" -lt "$sent" ]; then
		echo "jobs that did not come back: $((sent - back)) of $sent (exit status $status)" >&2
		: >"$folder/missing"
	elif [ "$status" -ne 0 ]; then
		echo "exit status $status" >&2
		: >"$folder/failed"
	fi
}

# run_batches WORKER: sends it one batch after another, for as long as it answers.
run_batches() {
	until [ -e "$folder/stopped" ]; do
		[ -e "$share" ] || take_batch "$share" || exit
		[ -e "$share" ] && run_share "$1" && rm "$share" "$share".* && [ "$back" -gt 0 ] || return 0
	done
}

# on_workers --share|--batches: has parallel run this script so, for each of $folder/workers.
on_workers() {
	(
		# Signals are for swim-fleet alone, so that what the workers hand back gets home.
		trap '' INT TERM
		exec 5>&-
		{
			setsid -w parallel --plain -j 0 --line-buffer --tagstring 'swim-fleet: {}:' \
				'sh "$FLEET_SELF"' "$1" '{#} {}' :::: "$folder/workers" || : >"$folder/failed"
		} | unpack
	) &
	# A signal cuts the first wait short.
	wait $! || wait
}

# Runs the round on the workers in $folder/workers, and leaves there those that got no share.
run_round() {
	rm -f "$folder"/share.* "$folder/reached"
	deal "$(wc -l <"$folder/workers")" || exit 1
	[ ! -e "$folder/share.1" ] || on_workers --share
	number=0
	while read -r worker; do
		number=$((number + 1))
		[ -e "$folder/share.$number" ] || printf '%s\n' "$worker"
	done <"$folder/workers" >"$folder/idle"
	mv "$folder/idle" "$folder/workers"
}

# Once a worker has hung, swim-next has given its leases up, so nothing more may start.
may_go_on() {
	[ ! -e "$folder/stopped" ] && [ ! -e "$folder/hung" ]
}

# A worker that was reached may have sent a request just before it died. A second of rest makes up
# for that, unless a host is slower still.
rest_hosts() {
	[ -e "$folder/reached" ] || return 0
	! grep -aEiq '^host	.*(crawl-delay|[	&](slow=|rate=0?\.))' "$folder/round" && sleep 1
}

if [ "${1-}" = --share ] || [ "${1-}" = --batches ]; then
	folder=$FLEET_FOLDER ssh=$FLEET_SSH command=$FLEET_COMMAND share=$FLEET_FOLDER/share.$2
	if [ "$1" = --batches ]; then run_batches "$3"; elif [ -e "$share" ]; then run_share "$3"; fi
	exit 0
fi

workers='' ssh=ssh command='swim-fetch | swim-extract' operands=0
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
parallel=$(command -v parallel) || die "GNU parallel is not installed"
# Asking takes a tenth of a second, so that is left for a wrapper.
grep -qs 'GNU parallel' "$parallel" || parallel --version 2>&1 </dev/null | grep -q 'GNU parallel' ||
	die "$parallel is not GNU parallel; install the package named parallel"

folder=$(mktemp -d) || exit 1
trap 'rm -rf "$folder"' EXIT
trap 'exit 75' INT TERM HUP
# Shuffled, so that no host goes to the same dead worker round after round.
printf '%s\n' "$workers" | shuf >"$folder/workers" || exit 1
exec 6<&0
{ take_batch "$folder/share.1" || : >"$folder/failed"; } | unpack
[ ! -e "$folder/failed" ] || exit 1
[ -e "$folder/share.1" ] || grep -aqv '^host	' "$folder/round" || exit 0

# Only this process can write to the lifeline, so however it ends, the workers stop.
mkfifo "$folder/lifeline" || exit 1
# shellcheck disable=SC2094 # both ends are wanted
exec 5<>"$folder/lifeline" 4<"$folder/lifeline"
trap ': >"$folder/stopped"; exec 5>&-' INT TERM HUP

# On its command line, parallel would rewrite any {} in these.
export FLEET_SELF="$0" FLEET_FOLDER="$folder" FLEET_SSH="$ssh" FLEET_COMMAND="$command"
export PARALLEL_SHELL=/bin/sh

[ ! -e "$folder/share.1" ] || on_workers --batches
! may_go_on || run_round
# A round with no answer would end the caller's loop, so the idle workers get their turn.
while may_go_on && [ ! -e "$folder/answered" ] && [ -e "$folder/share.1" ] &&
	[ -s "$folder/workers" ] && rest_hosts; do
	rm -f "$folder/missing" "$folder/failed"
	run_round
done

may_go_on || exit 75
[ -e "$folder/answered" ] || die "no worker sent anything back"
[ ! -e "$folder/missing" ] || exit 75
[ ! -e "$folder/failed" ]
