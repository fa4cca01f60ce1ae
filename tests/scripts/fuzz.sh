#!/usr/bin/env bash
# Fuzzes the parsers, and the checking of batches and indexes, under ASan and UBSan: a short seeded run, or with
# ALNPLUG_FUZZ_SECONDS so long for each, a processor to each. A failing input is printed in base 64.
source "$(dirname "$0")/common.sh"
export G_SLICE=always-malloc
compile=(clang -std=c11 -gline-tables-only -O1 '-fsanitize=fuzzer,address,undefined' -fno-sanitize-recover=all)
echo 'int LLVMFuzzerTestOneInput(void) { return 0; }' | "${compile[@]}" -x c - -o probe || skip "clang with libFuzzer is missing"

root=$ALNPLUG_SOURCE
compile+=(-D_GNU_SOURCE -include "$ALNPLUG_BUILD_DIR/config.h" -I"$root"/{include,plugin,host})
read -ra libraries < <(pkg-config --cflags --libs glib-2.0 htslib libisal)
"${compile[@]}" "$root"/tests/fuzz/files.c "$root"/host/io/{program,output,input,gunzip,decoder,source,lines,reads,reader,bam,candidates,matrix}.c \
    "${libraries[@]}" -{L,Wl\,-rpath\,}"$ALNPLUG_BUILD_DIR/lib/.libs" -lalnplug -o files
"${compile[@]}" "$root"/tests/fuzz/options.c "$root"/plugin/runtime/{options,message}.c -o options
"${compile[@]}" "$root"/tests/fuzz/batch.c "$root"/plugin/ops/{{pairwise,ksw2,bwa_align}/spec,dna_pair,pairwise/{job,scheme}}.c \
    "$root"/plugin/runtime/{alphabet,message,pool,registry,request,sized,task}.c -o batch
mapfile -t ref < <(find "$root"/plugin/ops -name '*.c' \( -path '*/ref/*' -o -name '*ref*.c' -o -name spec.c -o -name index.c \))
"${compile[@]}" -ffp-contract=off -I"$root" "$root"/tests/fuzz/indexes.c "$root"/host/check/small_{index,minimizers}.c "${ref[@]}" \
    "$root"/plugin/{runtime,ref}/*.c "$root"/plugin/ops/{dna_pair,pairwise/{job,scheme}}.c "${libraries[@]}" -o indexes

mkdir {reads,paf,matrix,options,batch,indexes}.seeds
printf '>a b\r\nACGT\nac\n\n>c\nN' >reads.seeds/fasta
printf '@a\nAC\nGT\n+a\n@I\n+I\n@b\n\n+\n\n' | tee reads.seeds/fastq | gzip >reads.seeds/gzip
printf 'a\t8\t0\t8\t-\tb\t4\t1\t3\t2\t2\t60\ttp:A:P\n' >paf.seeds/one
printf '# small\n A R X\nA 4 -1 0\nR -1 5 -1\nX 0 -1 -1\n' >matrix.seeds/small
printf 'threads=2,memory=64M,device=0+1,isa=avx2' >options.seeds/all
for kind in 0 1 2 3 4 5 6; do
    { printf '%s' "$kind" && head -c 900 /dev/zero; } >"batch.seeds/$kind"
done

length=(-runs=20000 -seed=1)
[[ -z ${ALNPLUG_FUZZ_SECONDS-} ]] || length=("-max_total_time=$ALNPLUG_FUZZ_SECONDS")
targets=(indexes reads paf matrix options batch)
for target in "${targets[@]}"; do
    program=files
    [[ ! -x $target ]] || program=$target
    while [[ $(jobs -pr | wc -l) -ge $(nproc) ]]; do sleep 0.2; done
    # In a long run bash may forget a child's status, so a file keeps it.
    FUZZ_TARGET=$target "./$program" "${length[@]}" "$target.seeds" 2>"$target.log" && touch "$target.passed" &
done
wait
failed=()
for target in "${targets[@]}"; do
    if [[ -e $target.passed ]]; then
        echo "$target: $(grep -a DONE "$target.log")"
    else
        tail -n 40 "$target.log"
        failed+=("$target")
    fi
done
[[ ${#failed[@]} -eq 0 ]] || fail "the fuzzer broke: ${failed[*]}"
