# full-disk.sh KIB FILE COMMAND...: with no room for a file over KIB, COMMAND must say just that it cannot write FILE.
set -u
room=$1 file=$2
shift 2
said=$(ulimit -f "$room" && "$@" 2>&1)
status=$?
echo "$said"
[[ $status == 2 && $said == "warptidy: error: cannot write '$file': "* && $said != *$'\n'* ]]
