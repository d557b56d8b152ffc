"""The shapes of documents that the `mongodb` suite moves. The same arguments always give the same bytes."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import bson
import pyarrow as pa

from testbed import install, people

type Document = dict[str, Any]

_NAMES = people.NAMES.to_pylist()
_STREETS = people.STREETS.to_pylist()
_WIDE_FIELDS = 200
_SPARSE_FIELDS = 500
_SPARSE_PRESENT = 10
_DEEP_LEVELS = 12


@dataclass(frozen=True)
class DocumentShape:
    """Documents with a random ObjectId, and the fields of `schema`."""

    name: str
    make: Callable[[random.Random], Document]
    schema: Any

    def dump(self, count: int) -> Path:
        """A cached file of that many. Do not change it."""

        def write(folder: Path) -> None:
            chance = random.Random(7)
            documents = ({"_id": bson.ObjectId(chance.randbytes(12)), **self.make(chance)} for _ in range(count))
            with (folder / "documents.bson").open("wb") as file:
                file.writelines(map(bson.encode, documents))

        return install.cached(f"{self.name}-{count}", Path(__file__).read_bytes(), write) / "documents.bson"

    def hive_columns(self, id_type: str) -> str:
        return ", ".join([f"`_id` {id_type}", *(f"`{field.name}` {_hive(field.type)}" for field in self.schema)])

    def clickhouse_columns(self) -> str:
        return ", ".join(["_id FixedString(12)", *map(_clickhouse_field, self.schema)])


# Hive's and ClickHouse's names.
_PRIMITIVES = {
    pa.string(): ("STRING", "String"),
    pa.int32(): ("INT", "Int32"),
    pa.int64(): ("BIGINT", "Int64"),
    pa.float64(): ("DOUBLE", "Float64"),
    pa.timestamp("ms"): ("TIMESTAMP", "DateTime64(3)"),
}


def _hive(kind: Any) -> str:
    if pa.types.is_struct(kind):
        return f"STRUCT<{','.join(f'`{field.name}`:{_hive(field.type)}' for field in kind)}>"
    return f"ARRAY<{_hive(kind.value_type)}>" if pa.types.is_list(kind) else _PRIMITIVES[kind][0]


def _clickhouse(kind: Any) -> str:
    if pa.types.is_struct(kind):
        return f"Tuple({', '.join(map(_clickhouse_field, kind))})"
    return f"Array({_clickhouse(kind.value_type)})" if pa.types.is_list(kind) else _PRIMITIVES[kind][1]


def _clickhouse_field(field: Any) -> str:
    """Only the fields that may be missing are Nullable, which costs ClickHouse time."""
    return f"{field.name} " + (f"Nullable({_clickhouse(field.type)})" if field.metadata else _clickhouse(field.type))


def _order(chance: random.Random) -> Document:
    def item() -> Document:
        sku = f"{chance.getrandbits(32):08x}"
        return {"sku": sku, "count": chance.randint(1, 9), "price": chance.randrange(10**5) / 100}

    customer = bson.Int64(chance.randrange(10**7))
    return {
        "status": chance.choice(["new", "paid", "sent", "done"]),
        "total": chance.randrange(10**6) / 100,
        "placed": datetime(2024, 1, 1) + timedelta(seconds=chance.randrange(10**7)),
        "customer": {"id": customer, "name": chance.choice(_NAMES), "street": chance.choice(_STREETS)},
        "items": [item() for _ in range(chance.randint(1, 5))],
    }


def _value(chance: random.Random, number: int) -> int | str:
    return chance.getrandbits(20) if number % 2 else f"{chance.getrandbits(24):06x}"


def _numbered(count: int, *, may_be_missing: bool = False) -> Any:
    mark = {"may be": "missing"} if may_be_missing else None
    return pa.schema(pa.field(f"f{n}", pa.int32() if n % 2 else pa.string(), metadata=mark) for n in range(count))


def _wide(chance: random.Random) -> Document:
    return {f"f{n}": _value(chance, n) for n in range(_WIDE_FIELDS)}


def _sparse(chance: random.Random) -> Document:
    return {f"f{n}": _value(chance, n) for n in chance.sample(range(_SPARSE_FIELDS), _SPARSE_PRESENT)}


def _deep(chance: random.Random, levels: int = _DEEP_LEVELS) -> Document:
    return {"f0": _value(chance, 0), "f1": _value(chance, 1), **({"down": _deep(chance, levels - 1)} if levels else {})}


def _deep_fields(levels: int = _DEEP_LEVELS) -> list[Any]:
    return [*_numbered(2), *([("down", pa.struct(_deep_fields(levels - 1)))] if levels else [])]


_ORDER_FIELDS = {
    "status": pa.string(),
    "total": pa.float64(),
    "placed": pa.timestamp("ms"),
    "customer": pa.struct({"id": pa.int64(), "name": pa.string(), "street": pa.string()}),
    "items": pa.list_(pa.struct({"sku": pa.string(), "count": pa.int32(), "price": pa.float64()})),
}

ORDERS = DocumentShape("orders", _order, pa.schema(_ORDER_FIELDS))
WIDE = DocumentShape("wide", _wide, _numbered(_WIDE_FIELDS))
SPARSE = DocumentShape("sparse", _sparse, _numbered(_SPARSE_FIELDS, may_be_missing=True))
DEEP = DocumentShape("deep", _deep, pa.schema(_deep_fields()))
