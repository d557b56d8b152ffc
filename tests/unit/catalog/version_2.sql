-- A catalog of format version 2, which every later release must open. Never edit this file: add one for a new version.
PRAGMA application_id = 1179797330;
PRAGMA user_version = 2;
CREATE TABLE databases (name TEXT PRIMARY KEY, location BLOB NOT NULL, details BLOB NOT NULL DEFAULT x'');
CREATE TABLE tables (
  id INTEGER PRIMARY KEY, db TEXT NOT NULL, name TEXT NOT NULL, definition BLOB NOT NULL, UNIQUE (db, name));
CREATE TABLE partitions (table_id INTEGER NOT NULL, spec BLOB NOT NULL, storage BLOB NOT NULL, UNIQUE (table_id, spec));
CREATE TABLE pending_move (move BLOB NOT NULL);

INSERT INTO databases VALUES ('shop', x'', CAST('5:goods,3:ann,1:1,1:1,1:k,1:v,' AS BLOB));
INSERT INTO tables VALUES (1, 'shop', 'v', CAST(
  '1:0,1:1,1:n,3:int,1:0,1:0,1:0,1:0,1:0,0:,1:0,0:,0:,0:,0:,1:0,1:0,0:,1:0,'
  || '1:1,8:select 1,7:default,1:1,3:_c0,1:0,' AS BLOB));
INSERT INTO pending_move VALUES (CAST('4:shop,1:a,1:1,1:1,7:file:/a,4:shop,1:b,1:1,1:2,7:file:/b,' AS BLOB));
