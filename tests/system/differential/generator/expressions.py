"""Random well-typed expressions, on which forager and Hive must agree.

    Generator(Random(7), {"i": "int", "t.name": "string"}).expression("boolean", depth=3)

Types are the names in TYPES. A "decimal" has at most 20 digits before its point and 18 after it, and a "wide decimal"
is any other. "inexact" gives a DOUBLE whose last digits may differ from Hive's, so nothing may be computed from it.
"""

import hashlib
import re
from functools import cache

from differential.generator.signatures import GROUPS, SIGNATURES
from differential.generator.values import CONSTANTS, LITERALS, MADE_OF

TYPES = tuple(type for type in SIGNATURES if type != "inexact")

_PLACEHOLDER = re.compile(r"<<([^|]+?)>>(?!>)")
_MASK = 2**64 - 1
_LITERAL_PERCENT = 35
_EARLY_LEAF_PERCENT = 30


@cache
def _key(text):
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest())


def _mix(seed, text):
    mixed = (seed ^ _key(text)) * 0x9E3779B97F4A7C15 & _MASK
    return (mixed ^ mixed >> 32) * 0xD6E8FEB86659FD93 & _MASK


def _pick(seed, options):
    """Draws a lot for each option, so that adding or removing one changes only the picks that it wins."""
    return max(options, key=lambda option: _mix(seed, option))


def _happens(seed, event, percent):
    return (_mix(seed, event) >> 32) % 100 < percent


class Generator:
    def __init__(self, random, columns):
        """`columns` maps each name, as an expression would have it, to its type. There must be one at least."""
        self._random = random
        self._columns = columns

    def expression(self, type, depth):
        """Calls nest at most `depth` deep. The result can be any operator's operand, and always reads a column."""
        return self._varying(self._random.getrandbits(64), type, depth)

    def literal(self, type):
        """Of a type in LITERALS."""
        return _pick(self._random.getrandbits(64), LITERALS[type])

    def _varying(self, seed, type, depth):
        if depth == 0 and type != "inexact":
            return self._column(seed, type)
        parts = _PLACEHOLDER.split(_pick(seed, SIGNATURES[type]))
        operands = [str(at) for at in range(1, len(parts), 2) if parts[at] not in CONSTANTS]
        # Hive's optimiser changes the types of what it folds, so one operand of each call must vary.
        varying = _pick(_mix(seed, "varying"), operands)
        for at in range(1, len(parts), 2):
            parts[at] = self._operand(_mix(seed, f"operand {at}"), parts[at], max(depth - 1, 0), str(at) == varying)
        return "".join(parts)

    def _operand(self, seed, wanted, depth, must_vary):
        if wanted in CONSTANTS:
            return _pick(seed, CONSTANTS[wanted])
        must_vary = must_vary or wanted.startswith("varying ")
        wanted = wanted.removeprefix("varying ")
        type = _pick(seed, GROUPS.get(wanted, [wanted]))
        if not must_vary and type in LITERALS and _happens(seed, "literal", _LITERAL_PERCENT):
            return _pick(seed, LITERALS[type])
        return self._varying(seed, type, 0 if _happens(seed, "leaf", _EARLY_LEAF_PERCENT) else depth)

    def _column(self, seed, type):
        """Or, if there is none of the type, one of two literals as some other column decides."""
        if names := [name for name, its in self._columns.items() if its == type]:
            return _pick(seed, names)
        base, template = MADE_OF.get(type, (type, "{}"))
        a, b = (_pick(_mix(seed, side), LITERALS[base]) for side in "ab")
        return template.format(f"if({_pick(seed, self._columns)} IS NULL, {a}, {b})")
