#!/bin/sh
# Runs the tests under Belay, and fails if there are findings.
set -eu
CC=belay-cc CXX=belay-c++ meson setup checked
rm -rf checked/results
BELAY_OPTIONS="results='$PWD/checked/results':exit_code=0" meson test -C checked
belay report checked/results
