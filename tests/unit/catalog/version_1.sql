-- A catalog of format version 1, which every later release must open. Never edit this file: add one for a new version.
PRAGMA application_id = 1179797330;
PRAGMA user_version = 1;
CREATE TABLE databases (name TEXT PRIMARY KEY, location BLOB NOT NULL);
CREATE TABLE tables (
  id INTEGER PRIMARY KEY, db TEXT NOT NULL, name TEXT NOT NULL, definition BLOB NOT NULL, UNIQUE (db, name));
CREATE TABLE partitions (table_id INTEGER NOT NULL, spec BLOB NOT NULL, storage BLOB NOT NULL, UNIQUE (table_id, spec));

INSERT INTO databases VALUES ('shop', CAST('hdfs://nn/shop' AS BLOB));
INSERT INTO tables VALUES (1, 'shop', 'orders', CAST(
  '1:1,'
  || '1:2,2:id,7:varchar,1:0,1:0,1:8,1:0,1:0,3:key,'
  || '4:cost,6:struct,1:0,1:0,1:0,1:1,7:decimal,2:10,1:2,1:0,1:0,1:0,1:1,3:net,0:,'
  || '1:1,3:day,4:date,1:0,1:0,1:0,1:0,1:0,0:,'
  || '7:file:/o,2:In,3:Out,5:SerDe,1:1,11:field.delim,1:,,'
  || '1:1,1:4,1:1,2:id,1:1,2:id,1:1,'
  || '7:Handler,1:1,7:comment,3:all,' AS BLOB));
INSERT INTO partitions VALUES (1, CAST('1:1,10:2024-02-29,' AS BLOB), CAST('9:file:/o/p,2:In,3:Out,0:,1:0,' AS BLOB));
