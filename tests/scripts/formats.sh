#!/usr/bin/env bash
# The OBF's FASTQ conformance files, and two FASTA files.
source "$(dirname "$0")/common.sh"
[[ -n ${ALNPLUG_TEST_DATA-} ]] || skip "ALNPLUG_TEST_DATA is not set"
formats=$ALNPLUG_TEST_DATA/formats
export ALNPLUG_PLUGIN=ref
printf '>t\nACGT\n' >t.fa

count() { alnplug align t.fa "$formats/$1" | samtools view | awk '{ bases += $10 == "*" ? 0 : length($10) } END { print NR, bases }'; }
while read -r file records bases; do
    gives "$records $bases" count "$file"
done <<END
example.fastq 3 75
example_dos.fastq 3 75
example.fastq.bgz 3 75
tricky.fastq 4 144
wrapping_original_sanger.fastq 3 410
zero_length.fastq 5 280
misc_dna_original_sanger.fastq 4 153
misc_rna_original_sanger.fastq 4 153
sanger_full_range_original_sanger.fastq 2 188
f002.fasta 3 1517
dups.fasta 5 24
END

for file in "$formats"/error_*; do
    refuses 1 "$file, line" alnplug align t.fa "$file"
    grep -q ', record [0-9]' stderr
done
head -c -28 "$formats/example.fastq.bgz" >cut.bgz
refuses 1 "its end marker is missing" alnplug align t.fa cut.bgz
