#!/usr/bin/env bash
# The conformance suite on the cuda plugin, with its kernels on the warp emulator.
source "$(dirname "$0")/common.sh"
has_plugin cuda || skip "the cuda plugin is not built"

alnplug plugins | grep 'Warp emulator' >/dev/null
alnplug check cuda --effort "$(brief 0 1)"
alnplug check cuda:arithmetic=32 --effort "$(brief 0 1)" --seed 2 --only local,global,extend
alnplug check cuda:arithmetic=half --effort "$(brief 0 1)" --seed 3 \
    --only local,global,semiglobal,extend,free-ends,two-piece,matrix,score-limits,gap-limits
# Only a card with many warps spreads one pair's traceback over them.
STAND_IN_MULTIPROCESSORS=16 alnplug check cuda --effort "$(brief 0 1)" --seed 4 --only wide-paths

# Machines that the kernels do not suit. 209 is a lack of code for the card, and 222 PTX that is too new.
start=(alnplug bench --gpu-plugin cuda --pairs 1)
STAND_IN_VERSION=0 refuses 1 "is the toolkit's stub" "${start[@]}"
STAND_IN_VERSION=11040 refuses 1 'is for CUDA 11.4, and 12.0 is needed' "${start[@]}"
STAND_IN_FAIL=ModuleLoadData:1,209 STAND_IN_CAPABILITY=70 refuses 1 'they need 7.5, so use the opencl plugin' "${start[@]}"
grep -q 'of compute capability 7.0' stderr
STAND_IN_FAIL=ModuleLoadData:1,209 refuses 1 'configure with --with-cuda-arch=all' "${start[@]}"
STAND_IN_FAIL=ModuleLoadData:1,222 STAND_IN_VERSION=12000 refuses 1 'whose driver is for CUDA 12.0' "${start[@]}"
grep -q 'built with CUDA 12.0 \|update the driver' stderr
