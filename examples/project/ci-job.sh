#!/bin/sh
# A job for any CI service. It leaves its reports in reports/, and fails on findings that are not in the baseline.
set -eu
CC=belay-cc CXX=belay-c++ CFLAGS=--belay-coverage CXXFLAGS=--belay-coverage \
  cmake -B checked -DCMAKE_DISABLE_FIND_PACKAGE_Belay=ON
cmake --build checked
rm -rf reports
BELAY_OPTIONS="results='$PWD/reports/results':exit_code=0" ctest --test-dir checked

set -- reports/results
if [ -e belay-baseline.json ]; then set -- "$@" --baseline belay-baseline.json; fi
belay coverage reports/results -o reports/coverage.info
# A report exits 23 if it has findings. The last one decides.
for format in json sarif html; do belay report "$@" -o "reports/belay.$format" || [ $? = 23 ]; done
belay report "$@"
