import os
import random

import pytest

PLUGINS = os.environ.get("ALNPLUG_TEST_PLUGINS", "ref cpu").split()


@pytest.fixture
def rng():
    return random.Random(1)


def sequence(rng, length, letters="ACGT"):
    return "".join(rng.choices(letters, k=length))


def edited(rng, text, rate=0.1, letters="ACGT"):
    def edit(letter):
        return rng.choice(
            ["", letter + sequence(rng, rng.randint(1, 4), letters), rng.choice(letters)]
        )

    return "".join(edit(letter) if rng.random() < rate else letter for letter in text)


def related_pairs(rng, count, letters="ACGT"):
    targets = [sequence(rng, rng.randint(20, 120), letters) for _ in range(count)]
    queries = [edited(rng, t[rng.randint(0, 9) :], 0.1, letters) + letters[0] for t in targets]
    return queries, targets
