#!/bin/bash
# exits.sh STATUS COMMAND...: succeeds if the command ends with that status, a number or a signal's name (SIGFPE).
wanted=$1
shift
[[ $wanted == SIG* ]] && wanted=$((128 + $(kill -l "$wanted")))
ulimit -c 0
# The shell's own notice of a fatal signal is kept out of the command's output.
exec 3>&2 2>/dev/null
"$@" 2>&3 3>&-
seen=$?
((seen == wanted)) && exit 0
echo "expected exit status $wanted, got $seen: $*" >&3
exit 1
