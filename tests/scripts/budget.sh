#!/usr/bin/env bash
# A large pair stays within memory= on a processor, with the same answer as under an ample budget.
source "$(dirname "$0")/common.sh"
[[ $CFLAGS != *sanitize* ]] || skip "a sanitizer has memory of its own"
[[ -x /usr/bin/time ]] || skip "GNU time is missing"

# peak PLUGIN ARGUMENTS...: prints KiB, and leaves the hit in `got`.
peak() {
    /usr/bin/time -o used -f %M alnplug align -t 1 --paired --format tsv --gpu-plugin "$@" >got 2>stderr
    cat used
}

# keeps PLUGIN MEGABYTES TARGETS QUERIES OPTIONS...: the command's own memory is that of a run whose
# band leaves nothing to compute.
keeps() {
    local own taken
    own=$(peak cpu --mode extend --band 1 --score-only "$3" "$4")
    peak cpu:memory=8G "${@:3}" >/dev/null
    mv got want
    taken=$(peak "$1:memory=$2M" "${@:3}")
    echo "$*: $((taken - own)) KiB"
    same want got
    ((taken - own < $2 * 1024)) || fail "$* took $taken KiB, of which $own are the command's"
}

simulate genome 1000000 0 0 1 >locus.fa
{ echo '>cdna' && grep -v '>' locus.fa | tr -d '\n' | cut -c 1001-1300,400001-400300,900001-900400; } >cdna.fa
head -c 100000 locus.fa >start.fa
head -c 400 cdna.fa >exon.fa
simulate genome 3000 0 0 2 >gene.fa
simulate genome 70000 0 0 3 >other.fa

for files in 'locus.fa cdna.fa' 'cdna.fa locus.fa'; do
    read -ra pair <<<"$files"
    keeps cpu 8 "${pair[@]}" --mode global
    keeps cpu 8 "${pair[@]}" --mode global --gap-open2 32 --gap-extend2 0
    [[ $(tail -n 1 got | cut -f 4) -eq $((1000 - 4 * 32)) ]] || fail "$files gave $(tail -n 1 got | cut -c -200)"
done
keeps cpu 8 locus.fa cdna.fa --mode local --gap-open2 32 --gap-extend2 0
keeps cpu 4 locus.fa gene.fa --mode global --score-only
keeps cpu 16 start.fa other.fa --mode global
keeps ref 4 start.fa exon.fa --mode global
keeps ref 4 exon.fa start.fa --mode global
simulate genome 3000000 0 0 5 >longer.fa
keeps ref 2 longer.fa locus.fa --mode extend --band 5 --score-only

taken=$(peak cpu --mode global locus.fa cdna.fa)
((taken < 100000)) || fail "the default budget took $taken KiB"

# cpu cuts this pair into tiers of 5,000 rows, and into stripes from the query's end. Whatever their width,
# one of the paths crosses a corner.
head -c 12000 locus.fa >tall.fa
for width in 256 512 1024 2048; do
    echo ">$width" && tail -n +2 tall.fa | tr -d '\n' | cut -c $((2501 + width))-$((5000 + width))
done >corners.fa
for plugin in ref cpu:memory=1M,threads=31; do
    alnplug align --gpu-plugin $plugin --mode global --format tsv tall.fa corners.fa >"${plugin%:*}.tsv" 2>stderr
done
same ref.tsv cpu.tsv

# An extension that soon drops takes about as long with a long query as with a short one.
simulate genome 30000 0 0 4 >unrelated.fa
head -c 1100 unrelated.fa >brief.fa
for plugin in cpu ref; do
    seconds=()
    for query in brief.fa unrelated.fa; do
        /usr/bin/time -o used -f %U alnplug align --paired --gpu-plugin $plugin:memory=4M --mode extend --zdrop 50 locus.fa $query >got 2>stderr
        seconds+=("$(tr -d . <used)")
    done
    ((10#${seconds[1]} < 5 * (10#${seconds[0]} + 10))) || fail "z-drop on $plugin took ${seconds[*]} hundredths of a second"
done
