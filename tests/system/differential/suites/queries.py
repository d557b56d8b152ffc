"""Each construct of a query."""

from differential.source import SRC
from differential.suite import Suite, Table, lines, rows

SALES = Table(
    "sales",
    "id INT, shop STRING, item STRING, n INT, price DECIMAL(6,2), day DATE, tags ARRAY<STRING>, extra MAP<STRING,INT>",
    rows(
        "1|北京|tea|3|2.50|2024-01-01|hot,green|a:1,b:2",
        "2|北京|tea|1|2.50|2024-01-02|hot|a:3",
        "3|北京|rice|\\N|9.99|2024-01-02||",
        "4|oslo|tea|7|3.00|2024-01-05|\\N|\\N",
        "5|oslo|\\N|2|\\N|\\N|x,\\N,x|z:\\N",
        "6|\\N|rice|2|0.01|2024-01-03|,é|é:0",
        "7||salt|-2147483648|9999.99|2024-01-03|hot|b:5",
        "8|oslo|tea|7|3.00|2024-01-05|green|a:1",
    ),
)
SHOPS = Table("shops", "shop STRING, size INT", rows("北京|3", "oslo|7", "oslo|2", "rome|\\N", "\\N|1"))
NOTHING = Table("nothing", "shop STRING, size INT", "")

JOINS = [
    *(
        f"SELECT s.id, p.size FROM sales s {join} JOIN {other} p ON {on}"
        for join in ["", "LEFT", "RIGHT OUTER", "FULL"]
        for other, on in [
            ("shops", "s.shop = p.shop AND p.size > 2 AND s.id < 8"),
            ("shops", "s.shop <=> p.shop"),
            ("shops", "s.n < p.size OR s.shop = p.shop"),
            ("nothing", "s.shop = p.shop"),
        ]
    ),
    *(
        f"SELECT s.id, p.size FROM sales s {join} JOIN shops p ON s.shop = p.shop WHERE {where}"
        for join in ["", "LEFT", "RIGHT", "FULL"]
        for where in ["s.shop = 'oslo'", "p.shop IN ('rome', '北京')", "p.shop IS NULL", "nvl(s.shop, 'x') > 'p'"]
    ),
    *lines("""
        SELECT id FROM sales s LEFT SEMI JOIN shops p ON s.shop = p.shop AND p.size < s.n WHERE s.shop <> 'rome'
        SELECT count(*) FROM sales CROSS JOIN shops
        SELECT id, size FROM sales s, shops p WHERE s.n = p.size
        SELECT * FROM (SELECT id, shop FROM sales) s JOIN shops p USING (shop)
        SELECT * FROM (SELECT id, shop FROM sales) s LEFT JOIN shops p USING (shop)
        SELECT * FROM (SELECT id, shop FROM sales) s RIGHT JOIN shops p USING (shop)
        SELECT /*+ MAPJOIN(p) */ s.id, x.id FROM sales s JOIN shops p ON s.n = p.size JOIN src x ON x.t = p.size
        SELECT s.id, x.id FROM sales s JOIN src x ON s.n = x.n
        SELECT s.id, x.id FROM sales s JOIN src x ON s.n = x.m
        SELECT x.id, y.id FROM src x JOIN src y ON x.c = y.v
    """),
]

GROUPS = lines("""
    SELECT shop, item, count(*), sum(n), grouping__id FROM sales GROUP BY shop, item WITH ROLLUP
    SELECT shop, item, sum(price), grouping(shop), grouping(item, shop) FROM sales GROUP BY shop, item WITH CUBE
    SELECT shop, n + 1, count(DISTINCT item), max(day), grouping__id FROM sales GROUP BY CUBE(shop, n + 1)
    SELECT shop, count(*) FROM sales GROUP BY ROLLUP(shop) HAVING grouping__id = 1 OR shop = 'oslo'
    SELECT shop, item, day, count(*) FROM sales GROUP BY shop, item, day GROUPING SETS ((shop, day), item, (), item)
    SELECT shop, item, count(*) FROM sales GROUP BY shop, item GROUPING SETS ((item))
    SELECT shop, count(*) FROM nothing GROUP BY shop WITH ROLLUP
    SELECT shop, count(*) FROM nothing GROUP BY shop
    SELECT * FROM (SELECT shop, count(*) c FROM sales GROUP BY shop WITH ROLLUP) x WHERE shop IS NULL
    SELECT * FROM (SELECT shop, count(*) c FROM sales GROUP BY shop) x WHERE shop > '' AND c > 1
    SELECT 'all', count(*) FROM sales GROUP BY 'all'
    SELECT 1, count(*) FROM sales GROUP BY 1
    SELECT shop, sum(n) total FROM sales GROUP BY shop HAVING total > 2 AND min(id) < 5
    SELECT shop FROM sales GROUP BY shop ORDER BY sum(n) DESC, shop
    SELECT tags, count(*) FROM sales GROUP BY tags
    SELECT DISTINCT shop, item FROM sales
    SELECT DISTINCT * FROM shops
    SELECT shop, count(*) FROM sales GROUP BY shop LIMIT 2
    SET hive.groupby.position.alias=true; SELECT upper(shop), item, count(*) FROM sales GROUP BY 1, 2 ORDER BY 3, 1, 2
    SET hive.groupby.orderby.position.alias=true; SELECT shop, count(*) FROM sales GROUP BY 1 ORDER BY 1 DESC
""")

WINDOWS = [
    *(
        f"SELECT id, count(n) OVER w, sum(price) OVER w, min(item) OVER w, avg(id) OVER w FROM sales WINDOW w AS ({w})"
        for w in lines("""
            PARTITION BY shop
            PARTITION BY shop ORDER BY day
            ORDER BY n DESC
            ORDER BY id ROWS BETWEEN 1 PRECEDING AND 2 FOLLOWING
            ORDER BY id ROWS BETWEEN 3 PRECEDING AND 1 PRECEDING
            ORDER BY id ROWS BETWEEN 1 FOLLOWING AND UNBOUNDED FOLLOWING
            ORDER BY id DESC ROWS 2 PRECEDING
            ORDER BY id RANGE BETWEEN 2 PRECEDING AND 1 FOLLOWING
            ORDER BY price DESC RANGE BETWEEN 1 PRECEDING AND CURRENT ROW
            ORDER BY day RANGE BETWEEN 1 PRECEDING AND 1 FOLLOWING
            ORDER BY shop, item RANGE BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING
            DISTRIBUTE BY item SORT BY id
        """)
    ),
    *lines("""
        SELECT id, rank() OVER w, dense_rank() OVER w, percent_rank() OVER w, cume_dist() OVER w FROM sales WINDOW w AS (PARTITION BY item ORDER BY n)
        SELECT id, rank() OVER (ORDER BY n DESC NULLS FIRST), rank() OVER (ORDER BY n NULLS LAST) FROM sales
        SELECT id, ntile(3) OVER w, ntile(20) OVER w FROM sales WINDOW w AS (ORDER BY id)
        SELECT id, lag(shop, 2) OVER w, lead(n, 3) OVER w, lead(id, 1, 0) OVER w FROM sales WINDOW w AS (ORDER BY id)
        SELECT id, first_value(n) OVER w, first_value(n, true) OVER w, last_value(item) OVER w, last_value(item, true) OVER w FROM sales WINDOW w AS (PARTITION BY shop ORDER BY id DESC)
        SELECT id, last_value(id) OVER (PARTITION BY shop ORDER BY id ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING) FROM sales
        SELECT id, count(DISTINCT item) OVER (PARTITION BY shop), sum(DISTINCT n) OVER (PARTITION BY shop) FROM sales
        SELECT id, collect_list(item) OVER w, collect_set(item) OVER w, max(struct(n, id)) OVER w FROM sales WINDOW w AS (PARTITION BY shop ORDER BY id DESC)
        SELECT id, count(*) OVER (ORDER BY ts RANGE BETWEEN 1 PRECEDING AND CURRENT ROW) FROM src
        SELECT shop, sum(n), rank() OVER (ORDER BY sum(n) DESC), sum(count(*)) OVER () FROM sales GROUP BY shop
        SELECT * FROM (SELECT id, shop, row_number() OVER (PARTITION BY shop ORDER BY id DESC) r FROM sales) x WHERE r = 1 AND shop > '' AND id < 8
        SELECT DISTINCT shop, count(*) OVER (PARTITION BY shop) FROM sales
        SELECT shop, rank() OVER (ORDER BY size) FROM nothing
    """),
]

SUBQUERIES = lines("""
    SELECT id FROM sales WHERE n IN (SELECT size FROM shops)
    SELECT id FROM sales WHERE n NOT IN (SELECT size FROM shops)
    SELECT id FROM sales WHERE n NOT IN (SELECT size FROM shops WHERE size > 2)
    SELECT id FROM sales WHERE n NOT IN (SELECT size FROM nothing)
    SELECT id FROM sales s WHERE n IN (SELECT size FROM shops p WHERE p.shop = s.shop)
    SELECT id FROM sales s WHERE n NOT IN (SELECT size FROM shops p WHERE p.shop = s.shop)
    SELECT id FROM sales s WHERE EXISTS (SELECT 1 FROM shops p WHERE p.shop = s.shop AND p.size > s.n)
    SELECT id FROM sales s WHERE NOT EXISTS (SELECT * FROM shops WHERE size = n)
    SELECT id FROM sales WHERE EXISTS (SELECT 1 FROM nothing) OR id IN (SELECT size FROM shops)
    SELECT id FROM sales WHERE n > (SELECT avg(size) FROM shops)
    SELECT id FROM sales s WHERE n = (SELECT max(size) FROM shops p WHERE p.shop = s.shop)
    SELECT id FROM sales s WHERE (SELECT count(*) FROM shops p WHERE p.shop = s.shop) = 0
    SELECT id, (SELECT size FROM nothing), (SELECT min(shop) FROM shops), n IN (SELECT size FROM shops) FROM sales
    SELECT id, (SELECT sum(size) FROM shops p WHERE p.shop = s.shop) FROM sales s
    SELECT shop, count(*) FROM sales GROUP BY shop HAVING count(*) IN (SELECT size FROM shops WHERE size > 1)
    SELECT shop FROM sales s GROUP BY shop HAVING EXISTS (SELECT 1 FROM shops p WHERE p.shop = s.shop)
    SELECT id FROM sales WHERE shop IN (SELECT shop FROM shops WHERE size IN (SELECT t FROM src))
    SELECT id FROM sales WHERE n IN (SELECT n FROM src)
    SELECT id FROM sales WHERE shop IN (SELECT shop FROM shops GROUP BY shop HAVING count(*) > 1)
    SELECT id FROM sales WHERE id IN (SELECT size FROM shops ORDER BY size DESC LIMIT 2)
    WITH a AS (SELECT * FROM shops WHERE size > 1), b AS (SELECT shop FROM a) SELECT * FROM a JOIN b ON a.shop = b.shop
    WITH shops AS (SELECT 1 size) SELECT id FROM sales WHERE id IN (SELECT size FROM shops)
""")

SETS = [
    *(
        f"SELECT shop FROM sales {operator} SELECT shop FROM shops"
        for operator in ["UNION", "UNION ALL", "INTERSECT", "INTERSECT ALL", "EXCEPT", "EXCEPT ALL", "MINUS DISTINCT"]
    ),
    *lines("""
        SELECT 1 UNION ALL SELECT 2 INTERSECT SELECT 2
        SELECT id FROM sales EXCEPT SELECT size FROM shops EXCEPT SELECT 4 UNION SELECT 1
        SELECT count(*) FROM (SELECT shop, n FROM sales INTERSECT SELECT shop, size FROM shops) x
        SELECT * FROM (SELECT n FROM sales EXCEPT ALL SELECT size FROM shops) x WHERE n > 1
        SELECT n x FROM sales UNION SELECT price FROM sales ORDER BY x DESC LIMIT 4
        SELECT NULL, 'a' UNION ALL SELECT 1, NULL
    """),
]

TABLE_FUNCTIONS = lines("""
    SELECT explode(tags) FROM sales
    SELECT explode(extra) AS (k, v) FROM sales
    SELECT posexplode(tags) FROM sales WHERE id > 4
    SELECT explode(tags) tag FROM sales ORDER BY tag DESC LIMIT 3
    SELECT explode(collect_set(shop)) FROM sales
    SELECT inline(array(struct(id, shop), struct(n, item))) FROM sales
    SELECT stack(2, id + 0, upper(shop), n + 0, lower(item)) FROM sales
    SELECT stack(3, 1, 'a', 2, NULL, 3, 'é') AS (x, y)
    SELECT id, tag FROM sales LATERAL VIEW explode(tags) t AS tag
    SELECT id, t.* FROM sales LATERAL VIEW OUTER explode(tags) t
    SELECT id, k, v FROM sales LATERAL VIEW OUTER explode(extra) t AS k, v WHERE id > 1 AND nvl(v, 9) > 1
    SELECT id, t.pos, t.val, e.key FROM sales LATERAL VIEW OUTER posexplode(tags) t LATERAL VIEW explode(extra) e
    SELECT id FROM sales LATERAL VIEW explode(tags) t AS tag
    SELECT count(*) FROM sales LATERAL VIEW OUTER explode(split(item, 'e')) t AS part
    SELECT id, x FROM src LATERAL VIEW explode(array(a, a)) o AS list LATERAL VIEW explode(list) i AS x
    SELECT id, x.y FROM src LATERAL VIEW explode(array(r)) t AS x
    SELECT tag, size FROM (SELECT * FROM sales LATERAL VIEW explode(tags) t AS tag) s JOIN shops p ON s.shop = p.shop
    SELECT shop, collect_list(tag) FROM sales LATERAL VIEW explode(tags) t AS tag GROUP BY shop
    SELECT * FROM nothing LATERAL VIEW OUTER explode(array(size)) t
""")

KEEP_SORTS = "SET hive.remove.orderby.in.subquery=false;"

ORDERS = lines(f"""
    SELECT id FROM sales ORDER BY shop, n DESC, id
    SELECT id FROM sales ORDER BY shop DESC NULLS FIRST, n NULLS LAST, id
    SELECT id FROM sales ORDER BY tags, id
    SELECT id FROM sales ORDER BY struct(item, n) DESC, id
    SELECT id, -id x FROM sales ORDER BY x LIMIT 2, 3
    SELECT id FROM sales ORDER BY id LIMIT 3 OFFSET 6
    SELECT id FROM sales LIMIT 0
    SELECT id FROM src ORDER BY d, id
    SELECT id FROM src ORDER BY c DESC, id
    {KEEP_SORTS} SELECT collect_list(id) FROM (SELECT id FROM sales SORT BY id DESC) x
    SELECT collect_list(id) FROM (SELECT id FROM sales CLUSTER BY id) x
    {KEEP_SORTS} SELECT n, collect_list(id) FROM (SELECT * FROM sales DISTRIBUTE BY n SORT BY n, id DESC) x GROUP BY n
    SELECT id FROM sales DISTRIBUTE BY rand()
""")

SAMPLES = lines("""
    SELECT id FROM sales TABLESAMPLE (BUCKET 1 OUT OF 2 ON id) s
    SELECT id FROM sales TABLESAMPLE (BUCKET 2 OUT OF 3 ON shop, n)
    SELECT s.id FROM sales TABLESAMPLE (3 ROWS) s WHERE id > 1
    SELECT count(*) FROM sales TABLESAMPLE (100 PERCENT)
    SELECT count(*) FROM sales TABLESAMPLE (1M)
""")

OTHERS = lines("""
    SET hive.support.quoted.identifiers=none; SELECT `(tags|extra|id)?+.+` FROM sales
    SET hive.support.quoted.identifiers=none; SELECT s.`I.*`, `.ize` FROM sales s JOIN shops p ON s.n = p.size
    SELECT * FROM TABLE(VALUES (1, 'a'), (2, NULL)) AS v (x, y)
    SELECT struct(*), array(p.*) FROM (SELECT id, n FROM sales) p
    SET hive.cli.print.header=true; SELECT *, s.id, n, s.n AS m, n + 1 FROM (SELECT id, n FROM sales) s WHERE id = 1
    SET hive.cli.print.header=true; SET hive.resultset.use.unique.column.names=false; SELECT * FROM shops
    FROM sales SELECT shop, max(id) WHERE n > 1 GROUP BY shop
    SELECT TRANSFORM(id, shop, tags, extra, price, day) USING 'cat' FROM sales
    SELECT TRANSFORM(*) USING 'cat' AS a STRING, b INT, c STRING FROM shops
    SELECT TRANSFORM(id, c, b, ts, r) USING 'tr a-z A-Z' AS (id, c, b, ts, r) FROM src
    SELECT TRANSFORM(concat(shop, '\\t', id)) USING 'cut -f 2' AS id FROM sales WHERE shop > '' ORDER BY id DESC
    SELECT TRANSFORM(id, tags) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' USING 'cat' AS (x INT, y ARRAY<STRING>) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' FROM sales WHERE id < 3
    FROM (FROM sales MAP item USING 'cat' AS k CLUSTER BY k) m REDUCE k USING 'uniq -c' AS line
    SELECT TRANSFORM(size) USING 'cat' AS x FROM nothing
""")

NAMES = lines("""
    SELECT substr(day, 9) day, count(*) FROM sales GROUP BY substr(day, 9) ORDER BY substr(day, 9) DESC
    SELECT -id id FROM sales ORDER BY -id LIMIT 2
    SELECT item, sum(n) n FROM sales GROUP BY item HAVING n > 2 AND max(n) < 7
    SELECT nvl(n, 0) n, count(*) FROM sales GROUP BY nvl(n, 0) HAVING n < 2
    SELECT -n n, count(*) FROM sales WHERE n > 0 GROUP BY n HAVING n > 2
    SET hive.cli.print.header=true; SELECT cast(id AS STRING), int(s.n), cast(day AS STRING), day FROM sales s LIMIT 1
    SET hive.cli.print.header=true; SELECT *, size + 1 FROM shops LIMIT 1
    WITH a AS (SELECT size FROM shops), shops AS (SELECT 99 size) SELECT * FROM a
""")

VIEWS = [
    """CREATE TABLE grows (a INT); INSERT INTO grows VALUES (1);
    CREATE VIEW frozen AS SELECT * FROM grows UNION ALL SELECT a + size FROM grows JOIN shops ON a = size;
    ALTER TABLE grows ADD COLUMNS (size INT); SELECT * FROM frozen; DROP VIEW frozen; DROP TABLE grows""",
    """SET hive.support.quoted.identifiers=none; CREATE VIEW chosen AS SELECT `(size)?+.+` FROM shops;
    SET hive.support.quoted.identifiers=column; SELECT * FROM chosen; DROP VIEW chosen""",
]

INSERTS = [
    """CREATE TABLE three (id INT) PARTITIONED BY (p STRING, q INT);
    FROM sales INSERT OVERWRITE TABLE three PARTITION (p, q) SELECT id, item, size(tags) WHERE id > 3
    INSERT OVERWRITE TABLE three PARTITION (p = 'tea', q = 9) SELECT id WHERE id < 3;
    SELECT * FROM three; SELECT id FROM three WHERE p <> 'tea'; SELECT id FROM three WHERE p IS NULL;
    SELECT id FROM three WHERE p = '__HIVE_DEFAULT_PARTITION__'; DROP TABLE three""",
    """CREATE TABLE one (id INT, shop STRING); CREATE TABLE two (c BIGINT, tag STRING) PARTITIONED BY (p STRING);
    INSERT INTO one (shop, id) VALUES ('a', 1), (NULL, 2);
    FROM (SELECT * FROM sales WHERE id > 1) s
    INSERT INTO one SELECT id, shop WHERE n > 2
    INSERT OVERWRITE TABLE two PARTITION (p = 'x') SELECT count(*), tag LATERAL VIEW explode(tags) t AS tag GROUP BY tag
    INSERT OVERWRITE TABLE two PARTITION (p = 'y') SELECT id, item ORDER BY id DESC LIMIT 2;
    FROM one INSERT OVERWRITE TABLE one SELECT id + 100, shop INSERT INTO two PARTITION (p = 'z') SELECT id, shop;
    SELECT * FROM one; SELECT * FROM two; DROP TABLE one; DROP TABLE two""",
]

SUITE = Suite(
    scripts=JOINS
    + GROUPS
    + WINDOWS
    + SUBQUERIES
    + SETS
    + TABLE_FUNCTIONS
    + ORDERS
    + SAMPLES
    + OTHERS
    + NAMES
    + VIEWS
    + INSERTS,
    tables=[SRC, SALES, SHOPS, NOTHING],
)
