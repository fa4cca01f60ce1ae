#!/usr/bin/env bash
# The Snakemake example gives the records of one run.
source "$(dirname "$0")/common.sh"
for tool in snakemake alnplug-minimap2; do command -v $tool >/dev/null || skip "$tool is missing"; done
export XDG_CACHE_HOME=$scratch

data=$ALNPLUG_SOURCE/examples/data
workflow() {
    snakemake -q -s "$ALNPLUG_SOURCE/examples/workflow/Snakefile" --cores 2 --resources gpus=1 \
        --config "reference=$data/viruses.fa" plugin=ref preset=map-ont shards=3 "$@"
}

gzip -c "$data/reads.fq" >'my reads.fq.gz'
workflow 'reads=my reads.fq.gz' output=all.bam
minimap2 -ax map-ont "$data/viruses.fa" "$data/reads.fq" | samtools view | sort >one.sam
[[ $(samtools view -c -F 4 all.bam) -ge 10 ]] || fail "hardly any read is mapped"
samtools view all.bam | sort | cmp - one.sam

head -n 7 "$data/reads.fq" >cut.fq
refuses 1 "line 7: the reads are not FASTQ" workflow reads=cut.fq output=cut.bam
[[ ! -e cut.bam ]] || fail "a failed workflow leaves its output"
refuses 1 "name a file with --config reads=FILE" snakemake -s "$ALNPLUG_SOURCE/examples/workflow/Snakefile" \
    --cores 1 --config "reference=$data/viruses.fa"
