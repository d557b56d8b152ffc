"""Statements and dumps for the tests of BSON and MongoDB."""

import json

import bson
from bson.binary import UuidRepresentation
from bson.codec_options import CodecOptions

HANDLER = "STORED BY 'com.mongodb.hadoop.hive.MongoStorageHandler'"
SERDE = "ROW FORMAT SERDE 'com.mongodb.hadoop.hive.BSONSerDe'"
FORMATS = """STORED AS INPUTFORMAT 'com.mongodb.hadoop.mapred.BSONFileInputFormat'
    OUTPUTFORMAT 'com.mongodb.hadoop.hive.output.HiveBSONFileOutputFormat'"""
OPTIONS = CodecOptions(uuid_representation=UuidRepresentation.STANDARD)


def encode(documents):
    return b"".join(bson.encode(document, codec_options=OPTIONS) for document in documents)


def _pairs(properties):
    def quoted(value):
        text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"

    return ", ".join(f"'{name}' = {quoted(value)}" for name, value in properties.items())


def _mapping(mapping):
    return f"WITH SERDEPROPERTIES ({_pairs({'mongo.columns.mapping': mapping})})" if mapping else ""


def dump_table(columns, location, mapping=None, properties=None, name="t"):
    more = f"TBLPROPERTIES ({_pairs(properties)})" if properties else ""
    return (
        f"CREATE EXTERNAL TABLE {name} ({columns}) {SERDE} {_mapping(mapping)} {FORMATS} LOCATION '{location}' {more};"
    )


def live_table(columns, uri, mapping=None, properties=None, name="t", kind="EXTERNAL"):
    more = _pairs({"mongo.uri": uri, **(properties or {})})
    return f"CREATE {kind} TABLE {name} ({columns}) {HANDLER} {_mapping(mapping)} TBLPROPERTIES ({more});"
