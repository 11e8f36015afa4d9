# Runs the stages of a test or lint command, and adds up their results.
# shellcheck shell=bash

passed=0 failed=0 failed_stages=()

# total LOG PATTERN: the sum of the numbers that the Perl pattern matches in the log.
total() {
  local number sum=0
  while read -r number; do sum=$((sum + number)); done < <(grep -aoP "$2" "$1")
  echo $sum
}

# stage NAME COMMAND...: counts the tests that GoogleTest, lit or `summarize` reports, or else the command as one.
stage() {
  local name=$1 started=$SECONDS status=0 log good bad
  shift
  echo "== $name"
  log=$(mktemp)
  "$@" 2>&1 | tee "$log" || status=$?
  good=$(total "$log" '^\[  PASSED  \] \K\d+|^  Passed *: *\K\d+|^\d+(?= passed, \d+ failed$)')
  bad=$(total "$log" '^ *\d+(?= FAILED TEST)|^  (Failed|Unresolved|Timed Out) *: *\K\d+|^\d+ passed, \K\d+(?= failed$)')
  rm "$log"
  if ((status == 0 && good == 0)); then good=1; fi
  if ((status != 0 && bad == 0)); then bad=1; fi
  if ((bad != 0)); then failed_stages+=("$name"); fi
  passed=$((passed + good)) failed=$((failed + bad))
  echo "== $name took $((SECONDS - started)) s"
}

summarize() {
  if ((failed != 0)); then echo "Failures in: ${failed_stages[*]}"; fi
  echo "$passed passed, $failed failed"
  ((failed == 0))
}
