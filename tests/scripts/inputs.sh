#!/usr/bin/env bash
# alnplug align: files as people save them, bad files and wrong calls.
source "$(dirname "$0")/common.sh"

cp "$ALNPLUG_SOURCE/examples/data/viruses.fa" t.fa
head -n 80 "$ALNPLUG_SOURCE/examples/data/reads.fq" >q.fq
export ALNPLUG_PLUGIN=ref
! has_plugin cpu || ALNPLUG_PLUGIN=cpu
alnplug align t.fa q.fq >clean.sam

crlf() { sed 's/$/\r/' "$1"; }
marked() { printf '\xef\xbb\xbf' && cat "$1"; }
blank_lines() { echo && sed -E '/^(@SRR|>)/i\ ' "$1" && echo; }
trailing_spaces() { sed 's/$/ \t/' "$1"; }
wrapped() { sed -E '/^(@SRR|>)/!s/(.{25})/\1\n/g' "$1"; }
no_last_newline() { head -c -1 "$1"; }
lower_case() { sed -E '/^[ACGTN]+$/y/ACGTN/acgtn/' "$1"; }
long_comments() { sed -E "/^(@SRR|>)/s/\$/ $(printf 'x%.0s' {1..5000})/" "$1"; }
gzip_members() { head -c 1000 "$1" | gzip && tail -c +1001 "$1" | gzip; }
for form in crlf marked blank_lines trailing_spaces wrapped no_last_newline lower_case long_comments gzip_members; do
    alnplug align <($form t.fa) <($form q.fq) >"$form.sam"
    same clean.sam "$form.sam"
done

# The same for PAF and matrix files.
alnplug align --format paf t.fa q.fq >clean.paf
printf '  A C G T\nA 2 -3 -1 -3\nC -3 2 -3 -1\nG -1 -3 2 -3\nT -3 -1 -3 2\n' >clean.matrix
for flag in --candidates=clean.paf --matrix=clean.matrix; do
    alnplug align --format tsv "$flag" t.fa q.fq >clean.tsv
    [[ $(wc -l <clean.tsv) -gt 3 ]] || fail "$flag gives too few hits to compare"
    for form in crlf marked blank_lines trailing_spaces no_last_newline gzip_members; do
        alnplug align --format tsv "${flag%=*}" <($form "${flag#*=}") t.fa q.fq | cmp - clean.tsv
    done
done

bad() {
    printf '%b' "$2" >bad.txt
    refuses 1 "bad.txt, $1" alnplug align t.fa bad.txt -o out.sam
    [[ -z $(find . -name 'out.sam*') ]] || fail "a failed run left a file"
}
bad "line 1: this is neither FASTA nor FASTQ" 'ACGT\n'
bad "line 1: this is SAM" '@HD\tVN:1.6\n@SQ\tSN:t\tLN:9\n'
bad "line 2, record 1 (a): the file ends before the record's '+' line" '@a\nACGT\n'
bad "line 4, record 1 (a): the file ends before the record has a quality" '@a\nACGT\n+\nIII'
bad "line 4, record 1 (a): the record has 4 bases but 5 qualities" '@a\nACGT\n+\nIIIII\n'
bad "line 5, record 1 (a): the record has 4 bases but 3 qualities" '@a\nACGT\n+\nIII\n@b\nA\n+\nI\n'
bad "line 3, record 1 (a): the '+' line names another record" '@a\nACGT\n+b\nIIII\n'
bad "line 3, record 1 (a): another header comes before" '@a\nACGT\n@b\nA\n+\nI\n'
bad "line 4, record 1 (a): the qualities have a space in column 2" '@a\nACGT\n+\nI II\n'
bad "line 5, record 1 (a): expected a header that begins with '@'" '@a\nA\n+\nI\nb\nA\n'
bad "line 4, record 2 (b): the sequence has '7' in column 3" '>a\nA\n>b\nAC7\n'
bad "line 2, record 1 (p): 'L' in column 3 is no nucleotide code; for proteins, give a matrix" '>p\nMKLV\n'
bad "line 1, record 1 (a): the header holds a carriage return" '>a\rACGT\r'
bad "record 1 (@a): in SAM a query needs an ASCII name" '>@a\nACGT\n'

printf '>%0300d\nACGT\n' 1 >long_name.fa
refuses 1 "at most 254 characters" alnplug align t.fa long_name.fa
[[ $(alnplug align --format tsv --min-score 1 t.fa long_name.fa | tail -n 1 | cut -f 1) == "$(printf '%0300d' 1)" ]]
cat t.fa t.fa >twice.fa
refuses 1 "twice.fa, record 3" alnplug align twice.fa q.fq
gzip <q.fq | head -c -9 >cut.gz
refuses 1 "cut short" alnplug align t.fa cut.gz
refuses 1 "cannot read absent.fq: No such file" alnplug align t.fa absent.fq
refuses 1 "Is a directory" alnplug align . q.fq
refuses 1 "/dev/null holds no target" alnplug align /dev/null q.fq
refuses 1 "t.fa has only 2 records" alnplug align --paired t.fa q.fq
refuses 1 "t.fa has only 2" alnplug align --paired q.fq t.fa
refuses 1 "--quality needs FASTQ" alnplug align --quality 9:1:1 q.fq t.fa
refuses 1 "No space left" alnplug align t.fa q.fq -o /dev/full
refuses 1 "No space left" alnplug align t.fa q.fq --format bam -o /dev/full
refuses 1 "No space left" bash -c 'alnplug align t.fa q.fq --format bam >/dev/full'
refuses 1 "cannot write to absent/out.sam" alnplug align t.fa q.fq -o absent/out.sam
refuses 1 "Broken pipe" bash -o pipefail -c '{ sleep 0.3; cat q.fq; } | alnplug align t.fa - | true'
refuses 1 "no plugin is named 'absent'" alnplug align --gpu-plugin absent t.fa q.fq
refuses 1 "unknown option 'speed'" alnplug align --gpu-plugin ref:speed=9 t.fa q.fq
{ echo '>huge' && head -c 17000000 /dev/zero | tr '\0' A; } >huge.fa
refuses 1 "huge.fa, record 1 (huge): 17000000 x 10140 symbols is past the limit" alnplug align t.fa huge.fa
alnplug align t.fa <(cat q.fq && echo '@cut') --format bam >cut.bam 2>stderr && fail "a cut record passes"
samtools quickcheck cut.bam 2>stderr && fail "a failed run leaves a BAM file that looks whole"

candidate() {
    tr ' ' '\t' <<<"$2" >c.paf
    refuses 1 "c.paf, line 1: $1" alnplug align --candidates c.paf <(printf '>t\nACGTACGT') <(printf '>q\nACGT')
}
candidate "PAF has at least 12 columns" "q 4 0 4 + t 8 0 4"
candidate "no target is named u" "q 4 0 4 + u 8 0 4 4 4 60"
candidate "no query is named r" "r 4 0 4 + t 8 0 4 4 4 60"
candidate "the target t has length 8, not 9" "q 4 0 4 + t 9 0 4 4 4 60"
candidate "the query q has length 4, not 5" "q 5 0 4 + t 8 0 4 4 4 60"
candidate "6 to 9 is not a part of t" "q 4 0 4 + t 8 6 9 4 4 60"
candidate "column 8, 'x', is not" "q 4 0 4 + t 8 x 4 4 4 60"

tr '\n' '\r' <clean.paf >old_mac.paf
refuses 1 "old_mac.paf, line 1: the line holds a carriage return" alnplug align --candidates old_mac.paf t.fa q.fq
tr '\n' '\r' <clean.matrix >old_mac.matrix
refuses 1 "old_mac.matrix, line 1: the line holds a carriage return" alnplug align --matrix old_mac.matrix t.fa q.fq

# -o treats its file as a shell would.
mkdir links && ln -s ../linked.sam links/dangling.sam && ln -s loop.sam loop.sam
alnplug align t.fa q.fq -o links/dangling.sam
[[ -L links/dangling.sam ]]
same clean.sam linked.sam
refuses 1 "Too many levels" alnplug align t.fa q.fq -o loop.sam
alnplug align t.fa q.fq -o /dev/stdout >merged.txt 2>&1
grep -v '^alnplug: ' merged.txt >merged.sam
same clean.sam merged.sam

# warns TEXT ARGUMENTS...: once.
warns() {
    alnplug align "${@:2}" >stdout 2>stderr
    [[ $(grep -c "warning: .*$1" stderr) -eq 1 ]] || fail "${*:2} did not warn once of $1, but: $(cat stderr)"
}
warns 'Phred.*64' --quality 9:1:1 t.fa <(sed '4~4s/./h/g' q.fq)
[[ $(alnplug align --quality 9:1:1 t.fa q.fq 2>&1 >/dev/null) != *warning* ]]
warns 'SAM' t.fa <(sed '1~4s/^@S/@a@/' q.fq)
for character in ',' '(' '[' "\\" '{'; do warns 'SAM' <(printf '>a%s\nACGT\n>b%s\nACGT\n' "$character" "$character") q.fq; done

matrix() {
    printf '%b' "$2" >m.txt
    refuses 1 "m.txt, $1" alnplug align --matrix m.txt t.fa q.fq
}
matrix "line 2: the row has 1 scores for 2 columns" 'A B\nA 1\n'
matrix "line 2: '1.5' is not a whole score" 'A B\nA 1.5 1\n'
matrix "line 2: the file ends without a row for B" 'A B\nA 1 1\n'
matrix "line 1: the letter A has two columns" 'A a\n'

wrong() {
    local text=$1
    shift
    refuses 2 "$text" alnplug align "$@" t.fa q.fq
}
wrong "Unknown option --fast" --fast
wrong "expected TARGETS QUERIES" extra.fa
wrong "'128' is not a whole number from 0 to 127" -A 128
wrong "-O: '6x' is not" -O 6,6x
wrong "'best' is not local" --mode best
wrong "--score-only writes TSV" --score-only --format sam
wrong "--score-only writes TSV" --score-only -o out.paf
wrong "go with --mode extend" --zdrop 9
wrong "--matrix replaces" --matrix BLOSUM62 -A 2
wrong "would overwrite the input q.fq" -o q.fq
wrong "a search needs targets of one length" --band 5
# shellcheck disable=SC2094 # the point of the test
refuses 2 "would overwrite" alnplug align t.fa - -o q.fq <q.fq
refuses 2 "only one file can be standard input" alnplug align - -
refuses 2 "unknown command 'map'" alnplug map

# A large plain file is parsed by several threads. It gives what the same bytes give through a pipe:
# with qualities that look like headers, with blank or wrapped lines that defeat the guess of where a
# record begins, with records longer than a thread's range, and with a late error.
awk 'BEGIN { srand(1); for (i = 0; i < 30000; i++) { s = q = ""
    for (k = int(rand() * 120); k > 0; k--) { s = s substr("ACGT", 1 + int(rand() * 4), 1); q = q substr("@+I", 1 + int(rand() * 3), 1) }
    printf "@r%d %0130d\n%s\n+\n%s\n", i, 0, s, q } }' >large.fq
sed '70001~4s/^@/\n@/' large.fq >blank.fq
sed -E '60002~2s/^(.{30})(.)/\1\n\2/' large.fq >wrapped.fq
awk 'NR % 4 == 1 { print ">" NR, $2 } NR % 4 == 2 && (NR < 9000 || NR > 90000) { print }' large.fq >large.fa
{ cat large.fa && echo '>long' && head -c 5000000 /dev/zero | tr '\0' N | fold -w 70 && printf '\n>last\nACGT'; } >long.fa
sed '100002s/$/!/' large.fq >late.fq
sed '100005s/^@/r/' large.fq >headless.fq
head -c -9 large.fq >short.fq
printf '>t\nACGTAC\n' >tiny.fa
for file in large.fq blank.fq wrapped.fq long.fa late.fq headless.fq short.fq; do
    for from in "$file" -; do
        # shellcheck disable=SC2094 # both only read it
        if [[ $file == @(late|headless|short).fq ]]; then
            refuses 1 ', line ' alnplug align -t 4 --min-score 5 tiny.fa "$from" <"$file"
            sed "s/^alnplug: [^,]*,//" stderr >"from$from.sam"
        else
            alnplug align -t 4 --min-score 5 tiny.fa "$from" <"$file" >"from$from.sam" 2>stderr
        fi
    done
    same "from$file.sam" from-.sam
done
grep -q 'line 119999, record 30000\|line 120000, record 30000' fromshort.fq.sam
grep -q "line 100002, record 25001 (r25000): the sequence has '!'" fromlate.fq.sam
alnplug align --gpu-plugin ref -t 4 --paired --band 0 large.fq wrapped.fq -o parallel.sam 2>/dev/null
alnplug align --gpu-plugin ref -t 1 --paired --band 0 large.fq large.fq -o serial.sam 2>/dev/null
same parallel.sam serial.sam
# Its ranges differ from the queries'. A file is read twice for SAM, and a pipe is kept.
sed '1~4s/ 0*//' large.fq | cat - <(sed '1~4s/^@/@x/' large.fq) >twice.fq
cat large.fq large.fq >queries.fq
for format in sam paf; do
    paired() { alnplug align --gpu-plugin cpu --paired --format "$format" "$@" 2>/dev/null; }
    paired -t 1 twice.fq queries.fq >serial
    paired -t 4 twice.fq queries.fq >parallel
    same serial parallel
    paired -t 4 <(cat twice.fq) queries.fq >parallel
    same serial parallel
    refuses 1 "large.fq has only 30000 records, and queries.fq has more" alnplug align -t 4 --paired --format "$format" large.fq queries.fq
    refuses 1 "large.fq has only 30000 records, and twice.fq has more" alnplug align -t 4 --paired --format "$format" twice.fq large.fq
done

if has_plugin cuda; then
    # The device is lost in the middle of the run.
    STAND_IN_FAIL=LaunchKernel:2 alnplug align --gpu-plugin cuda t.fa q.fq >replayed.sam 2>stderr
    same clean.sam replayed.sam
    [[ $(grep -c 'warning: the cuda plugin failed' stderr) -eq 1 ]]
    STAND_IN_FAIL=LaunchKernel:2 refuses 1 "cuLaunchKernel: a planted fault" alnplug align --gpu-plugin cuda --no-fallback t.fa q.fq
    if ! /sbin/ldconfig -p | grep libcuda.so.1 >/dev/null; then
        LD_LIBRARY_PATH='' refuses 1 "no NVIDIA driver" alnplug align --gpu-plugin cuda t.fa q.fq
    fi
fi

# Unaligned BAM gives what its FASTQ gives, from a file or a pipe.
samtools import -0 q.fq -o q.bam
alnplug align t.fa q.fq >text.sam
alnplug align t.fa q.bam >binary.sam
same text.sam binary.sam
samtools view -u q.bam | alnplug align t.fa - >binary.sam
same text.sam binary.sam
# bam_of NAME,FLAGS,BASES,QUALITIES...
bam_of() { printf '%s\n' "$@" | awk -F , -v OFS='\t' 'BEGIN { print "@HD", "VN:1.6" } { print $1, $2, "*", 0, 0, "*", "*", 0, 0, $3, $4 }' | samtools view -b; }
as_read() { bam_of "$@" | alnplug align --min-score 99 t.fa - | grep -v '^@' | cut -f 1,10,11; }
gives $'none * *\nr/1 AACR ABCD\nr/2 YGTT DCBA' as_read 'none,4,*,*' r,77,AACR,ABCD r,157,AACR,ABCD
gives $'none * *\nr ACGT *' as_read 'none,4,*,*' 'r,4,ACGT,*'
refuses 1 "record 2 (b): some records have qualities" alnplug align t.fa <(bam_of a,4,AC,II 'b,4,AC,*')
refuses 1 "record 1 (a): the sequence has '=' in column 2" alnplug align t.fa <(bam_of a,4,A=,II)
refuses 1 "is aligned" alnplug align t.fa <(printf '@SQ\tSN:t\tLN:9\nr\t0\tt\t1\t9\t2M\t*\t0\t0\tAC\tII\n' | samtools view -b)
refuses 1 "end marker is missing" alnplug align t.fa <(head -c -28 q.bam)
refuses 1 "cut short or damaged" alnplug align t.fa <(head -c -40 q.bam)
# The look for BAM must not swallow a damaged first block.
{ head -c 18 q.bam && printf '\377' && tail -c +20 q.bam; } >damaged.gz
refuses 1 "cut short or damaged" alnplug align t.fa damaged.gz
