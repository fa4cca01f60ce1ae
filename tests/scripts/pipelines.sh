#!/usr/bin/env bash
# With the installed links first on the PATH, calls written for bwa and minimap2 run on alnplug.
source "$(dirname "$0")/common.sh"
[[ $CFLAGS != *sanitize* ]] || skip "a sanitized library needs a sanitized host"
for tool in alnplug-bwa alnplug-minimap2; do command -v $tool >/dev/null || skip "$tool is not built"; done
bwa=$(stock bwa) minimap2=$(stock minimap2)
use_installed_links
export ALNPLUG_PLUGIN=ref

simulate genome 20000 0 0 1 >ref.fa
simulate paired 60000 100 0.01 2 <ref.fa >pairs.fq
for mate in 1 2; do awk -v mate=$mate 'int((NR - 1) / 4) % 2 + 1 == mate' pairs.fq >$mate.fq; done

# nf-core's probes of the version.
version_of() { "$1" 2>&1 | sed -n 's/^Version: //p' || true; }
[[ $(version_of bwa) == 0.7.* && $(version_of bwa) == "$(version_of "$bwa")" ]]
gives "$("$minimap2" --version)" minimap2 --version

"$bwa" index -p theirs ref.fa 2>/dev/null
bwa index ref.fa 2>/dev/null
for part in amb ann bwt pac sa; do cmp "theirs.$part" "ref.fa.$part"; done
for mate in 1 2; do
    bwa aln ref.fa $mate.fq >$mate.sai 2>/dev/null
    "$bwa" aln ref.fa $mate.fq 2>/dev/null | cmp - $mate.sai
done

# agree ALIGNER ARGUMENTS...
agree() {
    "${!1}" "${@:2}" >expected 2>/dev/null
    "$@" >got 2>stderr || fail "$*: $(cat stderr)"
    same expected got
}
agree bwa samse ref.fa 1.sai 1.fq
agree bwa sampe ref.fa 1.sai 2.sai 1.fq 2.fq
agree bwa bwasw ref.fa 1.fq
agree bwa fastmap ref.fa 1.fq
refuses 1 'unrecognized command' bwa nosuch
agree bwa mem -t 2.0 -K 10000000000 ref.fa '<cat 1.fq' 2.fq
grep -q "^@PG.ID:bwa.PN:bwa.VN:$(version_of bwa).CL:bwa mem" got
grep -q ': ref ran' stderr
refuses 1 'the command exited with 3' bwa mem ref.fa '<cat 1.fq; exit 3'
agree minimap2 -a -t1 ref.fa 1.fq
grep -q ': ref ran' stderr

# bwa-meth converts its reads in a command, and carries each one's bases in a comment.
cat >convert <<'END'
awk 'NR % 4 == 1 { name = $0 } NR % 4 == 2 { print name " YS:Z:" $0 "\tYC:Z:CT"; gsub("C", "T") } NR % 4 != 1' pairs.fq
END
sed '/^>/!y/C/T/' ref.fa >ref.c2t
bwa index ref.c2t 2>/dev/null
agree bwa mem -T 40 -B 2 -L 10 -CM -U 100 -p -R '@RG\tID:a\tSM:a' -t 2 ref.c2t '<sh convert'

"$bwa" mem ref.fa 1.fq 2.fq 2>/dev/null | samtools sort | samtools view >expected
bwa mem ref.fa 1.fq 2.fq 2>/dev/null | samtools sort -o sorted.bam
samtools view sorted.bam >got
same expected got

# `bwa shm -d` drops every index, so this waits for a machine that has none.
[[ ! -e /dev/shm/bwactl ]] || exit 0
"$bwa" mem ref.fa 1.fq >expected 2>/dev/null
trap 'bwa shm -d; rm -rf "$scratch"' EXIT
bwa shm ref.fa 2>/dev/null
rm ref.fa.*
bwa mem ref.fa 1.fq >got 2>stderr
same expected got
