# complete.bash SCRIPT WORD...: prints what bash offers for the last word.
source "$1"
COMP_WORDS=(warptidy "${@:2}")
COMP_CWORD=$(($# - 1))
_warptidy warptidy "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
printf '%s\n' "${COMPREPLY[@]}"
