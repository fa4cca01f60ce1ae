#!/usr/bin/env bash
# The conformance suite on the opencl plugin: on a GPU if there is one, and else on PoCL.
source "$(dirname "$0")/common.sh"
has_plugin opencl || skip "the opencl plugin is not built, or OpenCL has no driver"

alnplug check opencl --effort 1
refuses 1 "there is no OpenCL device 99" alnplug bench --gpu-plugin opencl:device=99

# With no card, auto passes over CUDA and over OpenCL on a processor.
if has_plugin cpu && ! alnplug bench --gpu-plugin opencl:type=gpu --pairs 1 >/dev/null 2>&1; then
    STAND_IN_FAIL=Init:1 alnplug bench --pairs 1 >/dev/null 2>stderr
    grep -q 'the opencl plugin cannot start: OpenCL has no GPU' stderr
    grep -q 'using the cpu plugin' stderr
fi

# PoCL's largest buffer is then 256 MiB, so this index is in two parts.
command -v alnplug-minimap2 >/dev/null && ! is_brief && [[ $(uname -m) == x86_64 ]] || exit 0
simulate genome 8000000 0 0 1 >genome.fa
simulate long 20000 2000 0.02 2 <genome.fa >reads.fq
POCL_MEMORY_LIMIT=1 alnplug-minimap2 --gpu-plugin opencl --gpu-always --gpu-verify --no-fallback -c -w1 -k19 genome.fa reads.fq >got 2>stderr
grep -q 'opencl chained 100.0%' stderr
ran_share 100
