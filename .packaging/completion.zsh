#compdef swim
# zsh completion for swim's programs. What they take is read from their --help.
local -a help choices
help=(${(f)"$(_call_program help $words[1] --help)"})

if [[ $PREFIX == -* ]]; then
	choices=($(print -rl -- $help | sed -nE 's/^ +(-., )?(--[a-z-]+).*/\2/p'))
elif [[ $words[CURRENT-1] == --[a-z-]## ]]; then
	choices=($(print -rl -- $help | sed -nE "s/^ +(-., )?$words[CURRENT-1] ([a-z]+\|[a-z|]+).*/\2/p" | tr '|' ' '))
elif [[ $words[CURRENT-1] == *swim-export ]]; then
	choices=(items pages links)
fi

if (( $#choices )); then compadd -- $choices; else _files; fi
