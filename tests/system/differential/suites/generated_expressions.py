"""Expressions from the generator, each from a seed of its own."""

from random import Random

from differential.generator.expressions import TYPES, Generator
from differential.generator.values import COLUMNS, TABLE
from differential.suite import Suite

SEEDS = 5400

# Most functions give one of these, so they come up more often.
WANTED = [*TYPES, *["boolean", "string"] * 5, *["int"] * 3, "double", "bigint", "wide decimal", "inexact"]


def expression(seed):
    random = Random(seed)
    return Generator(random, COLUMNS).expression(random.choice(WANTED), random.choice([1, 2, 2, 3, 3]))


SUITE = Suite(
    {TABLE: list(dict.fromkeys(map(expression, range(SEEDS))))},
    inexact=r": (exp|ln|log|log2|log10|sin|cos|tan|asin|acos|atan|cbrt|pow|power)\(",
)
