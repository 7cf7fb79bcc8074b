#!/usr/bin/env perl
# A stream extractor: follows each double-quoted href, and makes an item of each title.
#   while swim-next | swim-fetch | ./stream.pl | swim-mark --fail-empty; do :; done
use strict;
use warnings;

my %plain = (t => "\t", n => "\n", r => "\r", "\\" => "\\");

sub unescape {
	my ($field) = @_;
	return $field eq "-" ? "" : $field =~ s/\\([tnr\\])|\\x([0-9A-Fa-f]{2})/$1 ? $plain{$1} : chr hex $2/ger;
}

sub escape {
	my ($text) = @_;
	return $text =~ s/([^ -\[\]-~]|^-$)/sprintf "\\x%02X", ord $1/ger;
}

while (my $line = <STDIN>) {
	my ($kind, $id, $status, $field) = (split /\t/, $line)[0, 1, 6, 9];
	if ($kind eq "page" && defined $field && $status == 200) {
		my $body = unescape($field);
		print "link\t$id\t", escape(s/&amp;/&/gr), "\n" for $body =~ /href="([^"]+)"/g;
		print "item\t$id\tpage\t-\t", escape("title=" . $1 =~ s/\s+/ /agr), "\n"
			if $body =~ /<title>([^<]*)/;
	}
	# The page goes last: it tells swim-mark that its links and items are complete.
	print $line;
}
