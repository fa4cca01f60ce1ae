#!/usr/bin/env bash
# The Check suites of tests/suites/.
source "$(dirname "$0")/common.sh"
cd "$ALNPLUG_BUILD_DIR"
[[ -x tests/units ]] || skip "Check or parasail is missing"
tests/units
