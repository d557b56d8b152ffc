-- Creates an HBase table with five regions and bulk-loads the people into it.
--
--   forager -f 2_load.hql --hivevar table=people --hivevar splitkeys=KEY,KEY,KEY,KEY
--
-- table      the name of the HBase table
-- splitkeys  the keys that 1_sample.hql printed

-- With no column mapping, the first column is the row key and the others are cells of the family f.
DROP TABLE IF EXISTS hbase_people;
CREATE TABLE hbase_people (
  key STRING, name STRING, sex STRING, nation STRING, b_date BIGINT, phone STRING, email STRING, addr STRING)
STORED BY 'org.apache.hadoop.hive.hbase.HBaseStorageHandler'
TBLPROPERTIES (
  'hbase.table.name' = '${hivevar:table}',
  'hbase.table.splitkey' = '${hivevar:splitkeys}',
  'COMPRESSION' = 'SNAPPY');

INSERT INTO TABLE hbase_people
SELECT /*+USE_BULKLOAD*/ idcard, name, sex, nation, b_date, phone, email, addr FROM store_people;
