"""Queries from the generator, each from a seed of its own."""

from random import Random

from differential.generator.queries import QueryGenerator
from differential.generator.values import TABLE
from differential.suite import Suite

SEEDS = 340

SUITE = Suite(scripts=[QueryGenerator(Random(seed)).query() for seed in range(SEEDS)], tables=[TABLE])
