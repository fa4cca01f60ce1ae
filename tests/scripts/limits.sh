#!/usr/bin/env bash
# Input past a limit is refused at once, in little memory, and more reads take no more memory.
source "$(dirname "$0")/common.sh"
[[ $CFLAGS != *sanitize* ]] || skip "a sanitizer needs more address space than the cap"
[[ -x /usr/bin/time ]] || skip "GNU time is missing"

# capped MEGABYTES ARGUMENTS...: within that much data, and 20 seconds.
capped() (
    ulimit -d $(($1 * 1024))
    exec timeout 20 alnplug align --gpu-plugin cpu -t 2 "${@:2}"
)
bases() { echo ">$1" && head -c "$2" /dev/zero | tr '\0' A && echo; }

bases small 20 >small.fa
bases query $((2 ** 24 + 1)) >query.fa
bases cells 5000000 >cells.fa
bases traced 600000 >traced.fa
bases range 20000 >range.fa
refuses 1 "record 1 (query): 16777217 x 20 symbols is past the limit" capped 500 small.fa query.fa
refuses 1 "past the limit of 2^44 cells" capped 500 --score-only cells.fa cells.fa
refuses 1 "past the limit of 2^38 cells for a CIGAR" capped 500 traced.fa traced.fa
refuses 1 "could reach a score of 2^29" capped 500 --mode global -E 32767 range.fa range.fa
refuses 2 "--top" capped 500 --top 65537 small.fa small.fa
line=$(bases line $((2 ** 16)) | tail -n 1)
refuses 1 "20 x 1073741824 symbols is past the limit" capped 3500 <(echo '>target' && head -n $((2 ** 14)) <(yes "$line" || true)) small.fa

# Input that has no end.
refuses 1 "this is not text" capped 500 small.fa /dev/zero
refuses 1 "out of memory" capped 500 -o out.sam small.fa <(echo '>endless' && { tr '\0' A </dev/zero || true; })
refuses 1 "out of memory" capped 500 -o out.sam <(yes $'>t\nACGTACGTACGTACGTACGTACGTACGTACGT' || true) small.fa
[[ -z $(find . -name 'out.sam*') ]]

awk 'BEGIN { srand(1); for (i = 0; i < 5000; i++) { s = ""
    for (k = 0; k < 60; k++) s = s substr("ACGT", 1 + int(rand() * 4), 1)
    printf "@r%d\n%s\n+\n%s\n", i, s, s } }' >unit.fq
for _ in {1..60}; do cat unit.fq; done >few.fq
for _ in {1..10}; do cat few.fq; done >many.fq

# scales ARGUMENTS...: READS among them stands for each file in turn. The threads share one arena. An arena
# each would keep each thread's own peak, and the sum of those takes millions of reads to settle.
scales() {
    local file seconds=() memory=()
    for file in few.fq many.fq; do
        MALLOC_ARENA_MAX=1 /usr/bin/time -o used -f '%U %M' alnplug align --gpu-plugin cpu -t 2 "${@//READS/$file}" >/dev/null 2>stderr
        seconds+=("$(cut -d ' ' -f 1 used | tr -d .)") memory+=("$(cut -d ' ' -f 2 used)")
    done
    echo "$*: ${seconds[*]} hundredths of a second, ${memory[*]} KiB"
    ((memory[1] < memory[0] * 3 / 2)) || fail "$* took ${memory[*]} KiB"
    ((10#${seconds[1]} < 20 * (10#${seconds[0]} + 2))) || fail "$* took ${seconds[*]} hundredths of a second"
}
scales --min-score 1 small.fa READS
scales --paired --format paf READS READS

# Many hits take about as long as one. The later targets score higher, so each moves the ranking.
awk 'BEGIN { srand(2); for (i = 0; i < 200000; i++) { s = substr("ACGTTGCAAGCTTCGAGGATCCTAGCATGC", 1, 5 + i / 8000)
    for (k = 0; k < 10; k++) s = s substr("ACGT", 1 + int(rand() * 4), 1)
    printf ">t%d\n%s\n", i, s } }' >targets.fa
printf '>q\nACGTTGCAAGCTTCGAGGATCCTAGCATGC\n' >one.fa
for plugin in cpu ref; do
    seconds=()
    for top in 1 65536; do
        /usr/bin/time -o used -f %U alnplug align --gpu-plugin $plugin -t 1 --min-score 1 --score-only --top $top targets.fa one.fa >"$plugin.tsv" 2>stderr
        seconds+=("$(tr -d . <used)")
    done
    echo "--top on $plugin: ${seconds[*]} hundredths of a second"
    ((10#${seconds[1]} < 5 * (10#${seconds[0]} + 5))) || fail "--top on $plugin took ${seconds[*]} hundredths of a second"
done
same ref.tsv cpu.tsv
