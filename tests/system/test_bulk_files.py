"""The HFiles of a bulk load, judged by HBase's own reader, loader and region servers."""

import random

import pytest
from bulk_loads import LOAD, loads_fixture, numbered  # noqa: F401

from testbed.judge import Family


def binary_rows(codecs):
    """Keys from 0x00 to the longest of 0xFF, with every length of a hash's tail; some values empty or NULL."""
    rng = random.Random(1)
    keys = {b"\0", b"\0\0", b"\x7f", b"\x80", b"\xff", b"\xff\xff", b"\xff" * 32767}
    keys |= {rng.randbytes(rng.randint(1, 11)) for _ in range(1500)}
    values = {key: [rng.choice([None, b"", rng.randbytes(40), b"x" * 300]) for _ in codecs[1:]] for key in sorted(keys)}
    values[b"\x80"] = [rng.randbytes(400_000) + bytes(400_000)] * len(codecs[1:])
    rows = [(key, b"always", *others) for key, others in values.items()]
    return rng.sample(rows, len(rows))


def test_every_codec_gives_the_cells_of_javas_puts(loads, cluster, judge, table, unique):
    codecs = cluster.codecs
    rows = binary_rows(codecs)
    reference = unique()
    judge.create(reference, *codecs)
    judge.put(
        reference,
        [
            (key, f"{c}:v", value)
            for key, *values in rows
            for c, value in zip(codecs, values, strict=True)
            if value is not None
        ],
    )
    judge.create(table, *(Family(codec, codec, block_size=2048) for codec in codecs), splits=[b"\0\0", b"\x80"])
    columns = ", ".join(f"{name} BINARY" for name in ["k", *(f"c_{codec}" for codec in codecs)])
    loads.run(loads.script(rows, columns, ",".join([":key#b", *(f"{codec}:v#b" for codec in codecs)])))

    for path in judge.store_files(table)[1]:
        file = judge.inspect(path)
        assert (file.version, file.checksum, file.bloom, file.compression) == (3, "CRC32C", "ROW", path.split("/")[-2])
        assert file.blocks["DATA"] > 10
    expected = judge.rows(reference)
    assert len(expected) == len(rows)
    for after_compaction in (False, True):
        if after_compaction:
            judge.major_compact(table)
        assert list(judge.rows(table).items()) == list(expected.items())
        assert list(judge.rows(table, reverse=True).items()) == list(reversed(expected.items()))
        assert judge.get(table, [*expected, b"\0\0\0\0\0"]) == expected


def test_one_huge_cell(loads, judge, table):
    value = random.Random(2).randbytes(6 << 20) + bytes(9 << 20)
    judge.create(table, Family(compression="SNAPPY"))
    rows = [("a", b"before"), ("b", value), ("c", b"after")]
    loads.run(loads.script(rows, "k STRING, v BINARY", ":key,f:v#b"), "--memory", "128MB")
    assert judge.get(table, "abc") == {key.encode(): {b"f:v": value} for key, value in rows}


def test_small_blocks_make_an_index_of_three_levels(loads, judge, table):
    rows, cells = numbered(12_000)
    judge.create(table, Family(block_size=1024, bloom="NONE"))
    loads.run("SET hfile.index.block.max.size=512;" + loads.script(rows))
    [[path]] = judge.store_files(table)
    file = judge.inspect(path)
    assert (file.index_levels, file.bloom, file.rows) == (3, "NONE", 12_000)
    assert judge.rows(table, reverse=True) == cells
    judge.split(table, "002500")
    assert judge.get(table, list(cells)[::30]) == {key: cells[key] for key in list(cells)[::30]}


def generate(folder):
    return f"SET hive.hbase.generatehfiles=true; SET hfile.family.path={folder}/f;"


def test_generated_files_suit_hbases_loader(loads, judge, hdfs, hdfs_dir, table):
    rows, cells = numbered(1000)
    folder = f"{hdfs_dir}-hfiles"
    judge.create(table, Family(compression="GZ"), splits=["000500"])
    script = (
        generate(folder) + loads.source(rows) + loads.target() + "INSERT OVERWRITE TABLE target SELECT * FROM source"
    )
    assert "hbase completebulkload" in loads.run(script).stderr
    assert judge.rows(table) == {}
    assert (hdfs.names(folder), len(hdfs.names(f"{folder}/f"))) == (["f"], 2)

    assert "already holds files" in loads.fails(script)
    judge.split(table, "000700")
    judge.load(table, folder)
    assert judge.rows(table) == cells


def test_gets_pass_a_bloom_filter_of_several_chunks(loads, cluster, judge, table):
    rows, cells = numbered(220_000)
    judge.create(table)
    loads.run(loads.script(rows), "--threads", "1")
    keys = [f"{key:06}".encode() for key in (*range(0, 220_000, 997), *range(109_300, 109_310), 219_999)]
    assert judge.get(table, keys) == {key: cells[key] for key in keys}
    # A server that cannot read a filter only says so in its log, and does without.
    assert not any("Error reading bloom" in cluster.processes.log(name).read_text() for name in cluster.region_servers)


@pytest.mark.parametrize(
    "settings, cause",
    [
        ("SET hive.hbase.generatehfiles=true;", "needs hfile.family.path"),
        ("SET hive.hbase.generatehfiles=true; SET hfile.family.path=/tmp/hfiles;", "name of a mapped family"),
    ],
)
def test_the_family_path_is_checked(loads, settings, cause):
    assert cause in loads.fails(settings + loads.script([("a", "b")]))


def test_zstd_in_the_wrong_framing_is_refused_with_the_cure(loads, judge, table):
    judge.create(table, Family(compression="ZSTD"))
    message = loads.fails("SET forager.hbase.zstd.framing=stream;" + loads.script([("a", "b")]))
    assert "forager.hbase.zstd.framing" in message
    assert f"no row was loaded into {table}" in message
    assert judge.rows(table) == {}


def test_staging_is_local_where_hbase_is(loads, judge, table, tmp_path):
    judge.create(table)
    local = f"SET hbase.rootdir=file://{tmp_path}/hbase; SET forager.bulk.staging.dir={tmp_path}/staging;"
    loads.run(loads.source([("a", "b")]) + loads.target() + local + LOAD)
    assert judge.rows(table) == {b"a": {b"f:v": b"b"}}
    assert list((tmp_path / "staging").iterdir()) == []
