"""Made-up people as CSV, about 110 bytes each. Their ID numbers are unique and in no order."""

from itertools import product
from pathlib import Path

import pyarrow.compute as pc

from testbed import generate
from testbed.generate import Batch, Column, choices, join, remainder

COLUMNS = ("name", "sex", "nation", "idcard", "b_date", "phone", "email", "addr")
KEY = "idcard"

_GIVEN = "伟芳娜敏静丽强磊军洋勇艳杰娟涛明超秀霞平刚桂英华玉兰"
_CITIES = ("北京市", "上海市", "江苏省南京市", "浙江省杭州市", "四川省成都市", "广东省深圳市", "湖北省武汉市")
_ROADS = ("人民路", "中山路", "解放路", "建设路", "和平路", "长江路")

NAMES = choices(map("".join, product("王李张刘陈杨黄赵吴周徐孙马朱胡郭何高林罗", _GIVEN, _GIVEN)))
STREETS = choices(map("".join, product(_CITIES, _ROADS)))
_SEXES = choices("男女")
_NATIONS = choices(["汉族"] * 9 + ["回族", "满族", "壮族"])
_BIRTHDAYS = choices(f"{y}{m:02}{d:02}" for y, m, d in product(range(1950, 2010), range(1, 13), range(1, 29)))
_SERIALS = choices(f"{number:04}" for number in range(10_000))
_DOMAINS = choices(["qq.com", "163.com", "126.com", "sina.com", "example.org"])


def people(batch: Batch) -> Column:
    identity = batch.distinct(len(_BIRTHDAYS) * len(_SERIALS))  # Enough for 200 million.
    born = _BIRTHDAYS.take(remainder(identity, len(_BIRTHDAYS)))
    return join(
        batch.pick(NAMES),
        batch.pick(_SEXES),
        batch.pick(_NATIONS),
        join(batch.integers(110_000, 659_000), born, _SERIALS.take(pc.divide(identity, len(_BIRTHDAYS)))),
        born,
        batch.integers(13 * 10**9, 20 * 10**9),
        join(batch.hex(9), "@", batch.pick(_DOMAINS)),
        join(batch.pick(STREETS), batch.integers(1, 1000), "号"),
        by=",",
    )


def csv(rows: int) -> Path:
    """A cached file of that many people, alone in its folder."""
    return generate.cached(people, rows)
