#!/usr/bin/env bash
# The Snakemake example gives the records of one run.
source "$(dirname "$0")/common.sh"
for tool in snakemake alnplug-minimap2 alnplug-bwa; do command -v $tool >/dev/null || skip "$tool is missing"; done
export XDG_CACHE_HOME=$scratch

data=$ALNPLUG_SOURCE/examples/data
workflow() {
    snakemake -q -s "$ALNPLUG_SOURCE/examples/workflow/Snakefile" --cores 2 --resources gpus=1 \
        --config "reference=$data/viruses.fa" plugin=ref preset=map-ont shards=3 "$@"
}

gzip -c "$data/reads.fq" >'my reads.fq.gz'
workflow 'reads=my reads.fq.gz' output=all.bam
"$(stock minimap2)" -ax map-ont "$data/viruses.fa" "$data/reads.fq" | samtools view | sort >one.sam
[[ $(samtools view -c -F 4 all.bam) -ge 10 ]] || fail "hardly any read is mapped"
samtools view all.bam | sort | cmp - one.sam

head -n 7 "$data/reads.fq" >cut.fq
refuses 1 "line 7: the reads are not FASTQ" workflow reads=cut.fq output=cut.bam
[[ ! -e cut.bam ]] || fail "a failed workflow leaves its output"
refuses 1 "name a file with --config reads=FILE" snakemake -s "$ALNPLUG_SOURCE/examples/workflow/Snakefile" \
    --cores 1 --config "reference=$data/viruses.fa"

# Under the aligners' own names, it runs on the installed links.
[[ $CFLAGS != *sanitize* ]] || exit 0
simulate paired 30000 100 0.01 1 <"$data/viruses.fa" >pairs.fq
for mate in 1 2; do awk -v mate=$mate 'int((NR - 1) / 4) % 2 + 1 == mate' pairs.fq >$mate.fq; done
"$(stock bwa)" index -p viruses "$data/viruses.fa" 2>/dev/null
"$(stock bwa)" mem viruses 1.fq 2.fq 2>/dev/null | samtools view | sort >mem.sam
use_installed_links
workflow aligner=minimap2 "reads=$data/reads.fq" output=linked.bam 2>stderr
samtools view linked.bam | sort | cmp - one.sam
grep -q 'alnplug-minimap2: ref ran' stderr
workflow aligner=bwa reads=1.fq mates=2.fq output=mem.bam 2>stderr
samtools view mem.bam | sort | cmp - mem.sam
grep -q 'alnplug-bwa: ref ran' stderr
