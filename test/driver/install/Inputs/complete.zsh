# complete.zsh SCRIPT WORD...: prints what the script hands to zsh for the last word.
words=(warptidy "${@:2}")
CURRENT=$#words PREFIX=$words[-1]
compset() { false }
_describe() { print -l -- ${${(P)2}%%:*} }
script=$1
() { source $script }
