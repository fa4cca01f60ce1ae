"""Smith-Waterman alignment of many pairs, on a GPU or a CPU, with the same answers on each.

>>> import alnplug
>>> print(alnplug.Aligner().align("TGGATTACAGATTACAGG", "CCTGGATTACAAGATTACAGGCC").cigar)
8M1D10M
"""

from ._aligner import Aligner
from ._hit import Hit
from ._hits import Hits, SearchHits

__all__ = ["Aligner", "Hit", "Hits", "SearchHits"]
