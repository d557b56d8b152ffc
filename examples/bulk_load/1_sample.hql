-- Prints four keys that cut a CSV file of people into five equal parts.
--
--   forager -f 1_sample.hql --hivevar people=/tmp/people --hivevar rate=2061
--
-- people  the folder that holds the CSV files
-- rate    one row in this many is sampled. rows / 97 / 5 gives about 97 rows for each part.

DROP TABLE IF EXISTS store_people;
CREATE EXTERNAL TABLE store_people (
  name STRING, sex STRING, nation STRING, idcard STRING, b_date STRING, phone STRING, email STRING, addr STRING)
ROW FORMAT DELIMITED FIELDS TERMINATED BY ','
LOCATION '${hivevar:people}';

DROP TABLE IF EXISTS sample_table;
CREATE TABLE sample_table (idcard STRING) STORED AS TEXTFILE;
INSERT INTO TABLE sample_table SELECT sample(${hivevar:rate}, idcard) FROM store_people;

SELECT max(idcard) AS splitkey
FROM (SELECT idcard, ntile(5) OVER (ORDER BY idcard) AS part FROM sample_table) parts
GROUP BY part
ORDER BY splitkey
LIMIT 4;
