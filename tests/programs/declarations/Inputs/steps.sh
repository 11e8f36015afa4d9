# shellcheck shell=bash
# Sourced by the tests of linking, in their own folder.
inputs=$(dirname "${BASH_SOURCE[0]}")

# part OUTPUT TYPE FLAGS...
part() { belay-cc -O1 -w -DTYPE="$2" "$inputs/part.c" -o "$1" "${@:3}"; }
library() { part "lib$1.so" "$2" -shared -fPIC -Wl,-rpath,"$PWD" -L. "${@:3}"; }
program() { part program "$1" -DUSES=main -Wl,-rpath,"$PWD" -L. -Wl,--no-as-needed "${@:2}"; }

# conflicts COUNT COMMAND...: the command has that many findings, all of them conflicts.
conflicts() {
  local status=0
  "${@:2}" 2>output || status=$?
  cat output
  [[ $(grep -c 'error: .*\[belay:decl-conflict\]' output) == "$1" && $(grep -c ' error: ' output) == "$1" ]] &&
    ((status == ($1 == 0 ? 0 : 23)))
}
