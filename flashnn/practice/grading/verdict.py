"""What grading concludes."""

from enum import IntEnum
from typing import NamedTuple


class Verdict(IntEnum):
    WRONG = 0
    UNSURE = 1  # the learner is asked
    RIGHT = 2


class Judgement(NamedTuple):
    verdict: Verdict
    remark: str = ""  # a sentence for the learner
    spelling: str = ""  # the expected text, where its difference from the typed one is of help


RIGHT, WRONG = Judgement(Verdict.RIGHT), Judgement(Verdict.WRONG)
