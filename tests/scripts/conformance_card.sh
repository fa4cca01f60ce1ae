#!/usr/bin/env bash
# The conformance suite on a real NVIDIA card, if this machine has one.
source "$(dirname "$0")/common.sh"
LD_LIBRARY_PATH=${LD_LIBRARY_PATH#*:} # without the stand-in driver

alnplug bench --gpu-plugin cuda --pairs 1 >/dev/null 2>stderr ||
    if grep -qE 'cannot start|no plugin is named' stderr; then skip "$(cat stderr)"; fi
alnplug check cuda
