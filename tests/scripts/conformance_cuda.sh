#!/usr/bin/env bash
# The conformance suite on the cuda plugin, with its kernels on the warp emulator.
source "$(dirname "$0")/common.sh"
has_plugin cuda || skip "the cuda plugin is not built"

alnplug plugins | grep 'Warp emulator' >/dev/null
alnplug check cuda --effort "$(brief 0 1)"
alnplug check cuda:arithmetic=32 --effort "$(brief 0 1)" --seed 2 --only local,global,extend
