"""What the tests of SequenceFile, RCFile, ORC and Parquet share."""

import bz2
import gzip
import io
import struct
import zlib

import pyarrow as pa

CODECS = "org.apache.hadoop.io.compress"
TEXT_CELLS = "ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.columnar.ColumnarSerDe' STORED AS RCFILE"
BINARY_CELLS = "ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.columnar.LazyBinaryColumnarSerDe' STORED AS RCFILE"
BARS = "ROW FORMAT DELIMITED FIELDS TERMINATED BY '|'"
FORMATS = {
    "sequencefile": "STORED AS SEQUENCEFILE",
    "rcfile": "STORED AS RCFILE",
    "rcfile_text": TEXT_CELLS,
    "orc": "STORED AS ORC",
    "parquet": "STORED AS PARQUET",
}


def create(folder, columns, clauses, name=None):
    """The statement for an external table over `folder`, which it is named after."""
    storage, _, properties = clauses.partition("TBLPROPERTIES")
    properties = properties and f"TBLPROPERTIES {properties}"
    return f"CREATE EXTERNAL TABLE {name or folder.name} ({columns}) {storage} LOCATION '{folder}' {properties};"


def text_table(folder, columns, lines):
    folder.mkdir()
    (folder / "rows").write_bytes("".join(f"{line}\n" for line in lines).encode(errors="surrogateescape"))
    return create(folder, columns, BARS)


def data_files(folder):
    return sorted(path for path in folder.iterdir() if path.name[0] not in "._")


def compress_with(codec, kind="BLOCK"):
    """Hadoop's settings for a codec's class, or for none."""
    return f"""SET hive.exec.compress.output={bool(codec)};
        SET mapreduce.output.fileoutputformat.compress.codec={CODECS}.{codec or "DefaultCodec"};
        SET mapreduce.output.fileoutputformat.compress.type={kind};"""


def assert_says(message, *phrases):
    assert all(phrase in message for phrase in phrases), message


def _unzstd(stored):
    return pa.CompressedInputStream(pa.BufferReader(stored), "zstd").read()


_PACK = {
    "DefaultCodec": zlib.compress,
    "GzipCodec": gzip.compress,
    "ZStandardCodec": lambda plain: pa.compress(plain, "zstd", asbytes=True),
}
_UNPACK = {
    "DefaultCodec": zlib.decompress,
    "GzipCodec": gzip.decompress,
    "BZip2Codec": bz2.decompress,
    "ZStandardCodec": _unzstd,
}


def _vint(value):
    size = (value.bit_length() + 7) // 8
    return bytes([value]) if value <= 127 else bytes([0x90 - size]) + value.to_bytes(size)


def _sized(data):
    return _vint(len(data)) + data


class _Reader(io.BytesIO):
    def vint(self):
        first = self.read(1)[0]
        return first if first <= 127 else int.from_bytes(self.read(0x90 - first))

    def sized(self):
        return self.read(self.vint())

    def int32(self):
        return int.from_bytes(self.read(4), signed=True)


def _recode_row_group(file, columns, unpack, pack):
    file.read(8)
    key = _Reader(unpack(file.read(file.int32())))
    new_key, cells = _vint(key.vint()), b""
    for _ in range(columns):
        column = pack(unpack(file.read(key.vint())))
        new_key += _vint(len(column)) + _vint(key.vint()) + _sized(key.sized())
        cells += column
    stored_key = pack(new_key)
    return struct.pack(">iii", len(new_key) + len(cells), len(new_key), len(stored_key)) + stored_key + cells


def recode(path, codec):
    """Changes the codec of an RCFile or a SequenceFile of blocks with Python's libraries, for those that Hive lacks."""
    data = path.read_bytes()
    file, is_rc = _Reader(data), data.startswith(b"RCF")
    out = file.read(data.index(CODECS.encode()) - 1) + _sized(f"{CODECS}.{codec}".encode())
    unpack, pack = _UNPACK[file.sized().decode().rpartition(".")[2]], _PACK[codec]
    start = file.tell()
    metadata = {file.sized(): file.sized() for _ in range(file.int32())}
    marker = b"\xff" * 4 + file.read(16)
    out += data[start : file.tell()]
    while file.tell() < len(data):
        if data.startswith(marker, file.tell()):
            out += file.read(len(marker))
        elif is_rc:
            out += _recode_row_group(file, int(metadata[b"hive.io.rcfile.column.number"]), unpack, pack)
        else:
            out += _vint(file.vint()) + b"".join(_sized(pack(unpack(file.sized()))) for _ in range(4))
    path.write_bytes(out)
    path.with_name(f".{path.name}.crc").unlink(missing_ok=True)
