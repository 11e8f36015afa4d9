#!/usr/bin/env bash
# golden.sh TEST SCRATCH: renders each .json part of TEST, and compares the reports with its last part, `expected`.
# With UPDATE=1 in the environment it rewrites that part instead.
set -euo pipefail
test=$(realpath "$1")
rm -rf "$2" && split-file "$test" "$2" && cd "$2"
for record in *.json; do belay internal-render <"$record" | tail -n +2; done | sed '$d' >actual
if [[ -n ${UPDATE:-} ]]; then
  sed -i '/^#--- expected$/q' "$test" && cat actual >>"$test"
else
  diff -u expected actual
fi
