"""Sorts amplicon reads by barcode, and trims the barcode and the primer.

usage: python barcodes.py PRIMER BARCODE... <reads.txt

The input has a read on each line. The output has its barcode, or "none", and the trimmed read.
"""

import sys

import alnplug
import numpy as np

BARCODE_REACH = 30  # bases at a read's beginning
MOST_BARCODE_EDITS = 2
MOST_PRIMER_EDITS = 4


def main(primer: str, barcodes: list[str], reads: list[str]) -> None:
    # The whole query is aligned, anywhere in the read, and the score is minus the edits.
    finder = alnplug.Aligner(
        mode="semiglobal", match=0, mismatch=1, gap_open=0, gap_extend=1, iupac=True
    )
    distances = -finder.scores(barcodes, [read[:BARCODE_REACH] for read in reads])
    least = distances.min(axis=0)
    is_clear = (least <= MOST_BARCODE_EDITS) & ((distances == least).sum(axis=0) == 1)
    names = np.where(is_clear, np.array(barcodes)[distances.argmin(axis=0)], "none")

    primers = finder.align_pairs([primer] * len(reads), reads)
    ends = np.where(primers.score >= -MOST_PRIMER_EDITS, primers.target_end, 0)
    for name, read, end in zip(names, reads, ends):
        print(name, read[end:], sep="\t")


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(sys.argv[1], sys.argv[2:], sys.stdin.read().split())
