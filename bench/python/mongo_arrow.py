"""mongo_arrow.py URI DATABASE.COLLECTION SCHEMA OUT: a collection to Parquet, by PyMongoArrow with its processes on.

SCHEMA is a file with the Arrow schema of the fields other than _id.
"""

import sys
from pathlib import Path
from typing import Any

import bson
import pyarrow as pa
import pyarrow.parquet as pq
from pymongo import MongoClient
from pymongoarrow.api import Schema, find_arrow_all

if __name__ == "__main__":
    uri, namespace, schema_file, out = sys.argv[1:]
    database, name = namespace.split(".")
    fields = pa.ipc.read_schema(pa.py_buffer(Path(schema_file).read_bytes()))
    schema = Schema({"_id": bson.ObjectId, **{field.name: field.type for field in fields}})
    client: MongoClient[Any] = MongoClient(uri)
    pq.write_table(find_arrow_all(client[database][name], {}, schema=schema, parallelism="processes"), out)
