# shellcheck shell=bash
# bash completion for swim's programs. What they take is read from their --help.
_swim() {
	local word=$2 previous=$3 choices=
	if [[ $word == -* ]]; then
		choices=$("$1" --help | sed -nE 's/^ +(-., )?(--[a-z-]+).*/\2/p')
	elif [[ $previous =~ ^--[a-z-]+$ ]]; then
		choices=$("$1" --help | sed -nE "s/^ +(-., )?$previous ([a-z]+\|[a-z|]+).*/\2/p" | tr '|' ' ')
	elif [[ $previous == *swim-export ]]; then
		choices='items pages links'
	fi
	mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

# This file is installed under each program's name.
complete -o default -F _swim "${BASH_SOURCE[0]##*/}"
