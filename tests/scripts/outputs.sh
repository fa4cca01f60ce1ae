#!/usr/bin/env bash
# alnplug align: each option and format, on pairs small enough to work out on paper.
source "$(dirname "$0")/common.sh"

cat >t.fa <<END
>one first target
GGGGACGTACCATGCAATCG
GATTACAGGCTTCCCC
>two
TTTTACGTACCATGCAATCGAAAA
END
cat >q.fq <<END
@forward
CCACGTACCATGCAATCGGATTACAGGCTT
+
ABCDEFGHIJKLMNOPQRSTUVWXYZabcd
@reverse comment
aagccuguaauccgauugcauggnacguAAA
+
ABCDEFGHIJKLMNOPQRSTUVWXYZabcde
@nowhere
AAAA
+
IIII
END
rows() { alnplug align --gpu-plugin ref "$@" | { grep -v '^[#@]' || true; }; }
pair() {
    printf '>t\n%s\n' "$1" >a.fa
    printf '>q\n%s\n' "$2" >b.fa
    shift 2
    rows --paired --format tsv "$@" a.fa b.fa | cut -f 4-
}

gives "forward 0 one 5 255 2S28M * 0 0 CCACGTACCATGCAATCGGATTACAGGCTT ABCDEFGHIJKLMNOPQRSTUVWXYZabcd NM:i:0 AS:i:28
reverse 16 one 5 255 3S28M * 0 0 TTTACGTNCCATGCAATCGGATTACAGGCTT edcbaZYXWVUTSRQPONMLKJIHGFEDCBA NM:i:1 AS:i:26
nowhere 4 * 0 0 * * 0 0 AAAA IIII" rows t.fa q.fq
grep -q '3 queries, 2 hits, 1 without a hit' stderr
gives "#query target strand score query_begin query_end target_begin target_end cigar
forward one + 28 2 30 4 32 28M
reverse one - 26 3 31 4 32 28M" alnplug align --gpu-plugin ref --format tsv t.fa q.fq
gives "forward one + 28 2 30 4 32 28=
reverse one - 26 3 31 4 32 4=1X23=" rows --format tsv --eqx t.fa q.fq
gives "forward one + 28 * 30 * 32 *
reverse one - 26 * 31 * 32 *" rows --score-only t.fa - <q.fq
gives "forward one + 28 2 30 4 32 28M" rows --format tsv --forward-only t.fa q.fq
gives "forward 30 2 30 + one 36 4 32 28 28 255 NM:i:0 AS:i:28 tp:A:P cg:Z:28M
forward 30 2 18 + two 24 4 20 16 16 255 NM:i:0 AS:i:16 tp:A:S cg:Z:16M
reverse 31 0 28 - one 36 4 32 27 28 255 NM:i:1 AS:i:26 tp:A:P cg:Z:28M
reverse 31 12 31 - two 24 1 20 18 19 255 NM:i:1 AS:i:17 tp:A:S cg:Z:19M" rows --format paf --top 9 --min-score 16 t.fa q.fq
gives "0 256 16 272 4" paste -s <(rows --top 2 --min-score 16 t.fa q.fq | cut -f 2)
gives "> q (+) against t: score 3, 14 of 16 identical

target          0 ACGTACCATGCAATCG 16
                  ||||| ||||.|||||
query           0 ACGTA-CATGGAATCG 15" rows --paired --mode global --format view \
    <(printf '>t\nACGTACCATGCAATCG') <(printf '>q\nACGTACATGGAATCG')

# Scoring and modes.
gives "-5 0 4 0 7 2M3D2M" pair ACTTTGA ACGA --mode global
gives "-1 0 4 0 7 2M3D2M" pair ACTTTGA ACGA --mode global -O2,30 -E 1,30
gives "-116 0 7 0 4 2M3I2M" pair ACGA ACTTTGA --mode global -O 2,30 -E1,30
gives "0 0 4 0 7 2M3D2M" pair ACTTTGA ACGA --mode global --gap-open2 4 --gap-extend2 0
gives "11 0 4 0 4 4M" pair ACGT ANGT --mode global -A 3 --n-score 2
gives "3 0 3 2 5 3M" pair TTACGTT ACG --mode semiglobal
gives "3 2 5 0 3 3M" pair ACGTT GGACG --mode global --free-ends query-begin,target-end
gives "-16 0 4 0 4 4M" pair ACGT CGTA --mode global --band 0
gives "0 0 0 0 0 *" pair AAAA CCCC
gives "" pair AAAA CCCC --min-score 1
gives "14 0 4 0 4 4M" pair ACGTAA ACGTCA --mode extend --initial-score 10
gives "11 0 6 0 6 6M" pair ACGTAA ACGTCA --mode extend --initial-score 10 --end-bonus 4
tail=$(printf 'GT%.0s' {1..32})
gives "52 0 72 0 72 72M" pair "ACGTAAAA$tail" "ACGTCCCC$tail" --mode extend
gives "4 0 4 0 4 4M" pair "ACGTAAAA$tail" "ACGTCCCC$tail" --mode extend --zdrop 5
gives "NM:i:0 AS:i:4 zd:i:1" cut -f 12- <(rows --paired --mode extend --zdrop 5 a.fa b.fa)
gives "q t + 2 0 4 0 4 4M" rows --paired --mode global --format tsv --quality 10:1:1 \
    <(printf '>t\nACGT') <(printf '@q\nAAGT\n+\nI#II')
# In NM, case does not count and U is T. N and R equal nothing, unless they are amino acids.
thrice() { printf '>%s\n%s' "$1" "$2$2$2"; }
edits() { rows --paired --mode global "${@:3}" <(thrice t "$1") <(thrice q "$2") | cut -f 6,12; }
gives "51M NM:i:9" edits acgtACGUuNRACGTAT ACGTacgTTNRACGTCu
gives "51M NM:i:9" edits acgtACGUuNNACGTAT ACGTACGTTNNACGTCT
gives "51M NM:i:3" edits acgtACGTtNRACGTAT ACGTacgTTNRACGTCt --matrix blosum62
gives "24 0 4 0 4 4M" pair WLEF wieF --matrix blosum62
gives "32 0 6 0 6 6M" pair WNQLSW WBZJXW --matrix blosum62 # 11 + 4 + 4 + 3 - 1 + 11, as in BLAST+
printf '# a comment\r\n   A  B\r\nB -3 7 \r\n\r\nA  2 -1' >m.txt
gives "5 0 4 0 4 4M" pair ABBA ABAZ --mode global --matrix m.txt

# A hit that uses no base of one side is unmapped.
gives "q 4 *" cut -f 1-3 <(rows --paired --mode global <(printf '>t\nACGT') <(printf '>q\n'))

# Candidates: coordinates are those of the whole target.
printf 'reverse\t31\t0\t20\t-\tone\t36\t10\t30\t0\t0\t60\nforward\t30\t0\t9\t+\ttwo\t24\t6\t9\t0\t0\t1\n' >c.paf
printf 'forward\t30\t0\t9\t+\tone\t36\t8\t12\t0\t0\t1\nnowhere\t4\t0\t0\t*\t*\t0\t0\t0\t0\t0\t0\n' >>c.paf
gives "forward one + 8 4 12 6 14 8M
forward two + 7 2 9 4 11 7M
reverse one - 23 8 31 9 32 23M" rows --format tsv --candidates c.paf --padding 2 t.fa q.fq
gives "forward one + 28 2 30 4 32 28M
reverse one - 26 3 31 4 32 28M" rows --format tsv --candidates c.paf --top 1 t.fa q.fq

gives "q two + 0 0 0 0 0 *" rows --format tsv --padding 0 --candidates <(tr ' ' '\t' <<<'q 2 0 2 + two 24 20 24 0 0 1') \
    t.fa <(printf '>q\nCC')

# The ending of -o sets the format, and BAM holds what SAM does.
for format in sam bam paf tsv; do
    alnplug align --gpu-plugin ref -o "out.$format" t.fa q.fq
done
alnplug align --gpu-plugin ref --format paf t.fa q.fq >again
same out.paf again
alnplug align --gpu-plugin ref --format tsv t.fa q.fq >again
same out.tsv again
samtools quickcheck out.bam
samtools view -h out.bam >again
same out.sam again

# Hooks change no record.
for plugin in $ALNPLUG_TEST_PLUGINS; do
    alnplug align --gpu-plugin "$plugin" --timing --sync t.fa q.fq >hooked.sam 2>stderr
    same out.sam hooked.sam
    grep -q 'sync: batch 1, part 1, score: ok' stderr
    grep -q 'timing: score' stderr
done

# Progress shows on a terminal, and only there.
slow='{ cat q.fq; sleep 3; } | alnplug align --gpu-plugin ref t.fa - -o slow.sam'
script -qec "$slow" /dev/null | grep 'queries done in' >/dev/null
[[ $(bash -c "$slow" 2>&1) != *'queries done in'* ]]

gives 1 grep -c '^tiny$' <(ALNPLUG_PATH=$ALNPLUG_PATH:$ALNPLUG_PATH alnplug plugins)
alnplug plugins | grep 'features  local global.* alnplug.ksw2 alnplug.bwa alnplug.timing' >/dev/null
alnplug bench --gpu-plugin ref --workload mixed --pairs 50 --json |
    grep -E '"device": ".+"kernel_gcups": [0-9.]+, "end_to_end_gcups": [0-9.]+, "pairs_per_second".*"checked": 50, "wrong": 0}$'
FAULT=score refuses 1 "differ from ref's" alnplug bench --gpu-plugin faulty --length 64 --pairs 9
FAULT=declines refuses 1 "refused job" alnplug bench --gpu-plugin faulty --pairs 9
