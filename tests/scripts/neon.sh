#!/usr/bin/env bash
# The NEON code, cross-compiled and run under qemu-user: the cpu plugin against ref, and the GPU
# plugins' packer against the scalar rule.
source "$(dirname "$0")/common.sh"
cross=aarch64-linux-gnu-gcc
command -v $cross qemu-aarch64 >tools || true
[[ $(wc -l <tools) -eq 2 ]] || skip "gcc-aarch64-linux-gnu or qemu-user is missing"
[[ $CFLAGS != *sanitize* ]] || skip "it does not use this build"

cd "$ALNPLUG_SOURCE"
flags=(-std=c11 -O2 -Wall -Wextra -Wconversion -Werror -D_GNU_SOURCE '-DPACKAGE_VERSION="0"' -DISA=neon
    -I. -Iinclude -Iplugin -Ihost -pthread)
for plugin in cpu ref; do
    mapfile -t own < <(find plugin/ops -name '*.c' \( -path "*/$plugin/*" -o -name "$plugin*" -o -name "*_$plugin.c" \))
    $cross "${flags[@]}" -shared -fPIC -fvisibility=hidden plugin/{runtime,"$plugin"}/*.c plugin/ops/*/spec.c \
        plugin/ops/{dna_pair,{bwa_seed,minimap2_chain}/index,pairwise/{job,scheme}}.c "${own[@]}" -o "$scratch/$plugin.so"
done
$cross "${flags[@]}" tests/cross/compare.c host/lib/*.c plugin/device/pack*.c plugin/runtime/{alphabet,pool,sized,message}.c \
    -o "$scratch/compare"
qemu-aarch64 -L /usr/aarch64-linux-gnu "$scratch/compare" "$scratch/cpu.so:isa=neon" "$scratch/ref.so"
