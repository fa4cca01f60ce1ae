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

# A card without fast DPX gets half precision, and so neither DPX nor 32 bits.
for capability in 75 89 110; do
    for unwanted in sweep16 score_wide; do
        STAND_IN_CAPABILITY=$capability STAND_IN_UNWANTED=$unwanted alnplug bench --gpu-plugin cuda --pairs 40 >/dev/null
    done
done
STAND_IN_UNWANTED=half alnplug bench --gpu-plugin cuda --pairs 40 >/dev/null

# Lopsided pairs, each way round and in one batch, stay within the budget. Alone, they go to cpu.
simulate genome 60000 0 0 1 >long.fa
simulate genome 90 0 0 2 >short.fa
simulate genome 300000 0 0 3 >longer.fa
cat long.fa short.fa >first.fa
cat short.fa long.fa >second.fa
global=(alnplug align --paired --mode global --format tsv)
"${global[@]}" --gpu-plugin ref first.fa second.fa >want 2>stderr
"${global[@]}" --gpu-plugin cuda:memory=4M --timing first.fa second.fa >got 2>stderr
same want got
grep -qE 'at most [0-3]\.[0-9] MiB' stderr || fail "$(cat stderr)"
"${global[@]}" --gpu-plugin ref longer.fa short.fa >want 2>stderr
STAND_IN_UNWANTED=score "${global[@]}" --gpu-plugin cuda longer.fa short.fa >got 2>stderr
same want got
grep -q 'so cpu does that: a few lopsided pairs' stderr

# A job that cannot do with so little goes to cpu. With no fall-back, it takes the least that it can.
simulate genome 600 0 0 4 >wider.fa
cat short.fa wider.fa short.fa >queries.fa
cat long.fa <(head -c 150000 longer.fa) <(echo) wider.fa >targets.fa
"${global[@]}" --gpu-plugin ref targets.fa queries.fa >want 2>stderr
"${global[@]}" --gpu-plugin cuda:memory=2M --timing targets.fa queries.fa >got 2>stderr
same want got
grep -qE 'so cpu does that: 600 x 14[0-9]{4} symbols need more of the device than memory= allows' stderr || fail "$(cat stderr)"
grep -qE 'at most [01]\.[0-9] MiB' stderr || fail "$(cat stderr)"
"${global[@]}" --gpu-plugin cuda:memory=2M --no-fallback targets.fa queries.fa >got 2>stderr
same want got

# Machines that the kernels do not suit. 209 is a lack of code for the card, and 222 PTX that is too new.
start=(alnplug bench --gpu-plugin cuda --pairs 1)
STAND_IN_VERSION=0 refuses 1 "is the toolkit's stub" "${start[@]}"
STAND_IN_VERSION=11040 refuses 1 'is for CUDA 11.4, and 12.0 is needed' "${start[@]}"
STAND_IN_FAIL=ModuleLoadData:1,209 STAND_IN_CAPABILITY=70 refuses 1 'they need 7.5, so use the opencl plugin' "${start[@]}"
grep -q 'of compute capability 7.0' stderr
STAND_IN_FAIL=ModuleLoadData:1,209 refuses 1 'configure with --with-cuda-arch=all' "${start[@]}"
STAND_IN_FAIL=ModuleLoadData:1,222 STAND_IN_VERSION=12000 refuses 1 'whose driver is for CUDA 12.0' "${start[@]}"
grep -q 'built with CUDA 12.0 \|update the driver' stderr
