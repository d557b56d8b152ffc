"""clickhouse.py DUMP COLUMNS OUT: a .bson file to Parquet, by ClickHouse."""

import sys

import chdb

if __name__ == "__main__":
    dump, columns, out = sys.argv[1:]
    chdb.query(
        f"INSERT INTO FUNCTION file('{out}', Parquet) SELECT * FROM file('{dump}', BSONEachRow, '{columns}')"
        " SETTINGS output_format_parquet_compression_method = 'snappy', engine_file_truncate_on_insert = 1"
    )
