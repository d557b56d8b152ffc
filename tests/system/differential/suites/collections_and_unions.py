"""The functions of arrays, maps, structs and unions."""

from differential.generator.values import TABLE
from differential.suite import Suite, Table, each, rows

NESTED = Table(
    "nested",
    "u UNIONTYPE<INT,STRING,DOUBLE>, rs ARRAY<STRUCT<k:INT,name:STRING>>, ds ARRAY<DOUBLE>, aa ARRAY<ARRAY<INT>>",
    rows(
        "0,7|2:b,1:汉,2:a,\\N:z|1.5,NaN,-Infinity,0.0,-0.0,\\N|2:1,1:2:3,1:2",
        "1,汉字|1:x|-0.0|1",
        "2,1.5|||",
        "1,|3:c,3:c,0:\\N|NaN|\\N,0",
        "0,\\N|\\N|\\N|\\N",
    ),
)

SUITE = Suite(
    {
        TABLE: each("""
            array(); array(NULL); array(NULL, i); map(); map('a', NULL); map('b', i, 'a', j, 'b', t); map(1, s, 1L, n)
            struct(NULL); struct(1.50, m, c, dt, ts, b)
            named_struct('Ab', i, 'c', array(r)); array(c, c); array(a, NULL)
            size(a); size(z); size(p); size(NULL); size(array())
            size(map()); a[j]; a[t]; a[-1]; a[NULL]; z[1]; p['汉']; p[7]
            index(a, 1); index(p, 'k'); map(1L, s)[1]; map(1.5, s)[1.5]
            map(2, a, 1, NULL)[j]; array(r, NULL).y; array(p)[0]['j']
            map_keys(p); map_values(p); map_keys(map()); map_values(map('a', a))
            array_contains(a, 7); array_contains(a, j); array_contains(z, '')
            array_contains(z, '汉'); array_contains(z, n)
            array_contains(array(e, 1D), e); array_contains(array(d), 0D)
            array_contains(array(m), m); array_contains(array(dt), dt)
            array_contains(array(a), array(7, 7)); array_contains(array(r), named_struct('x', 7, 'y', '7'))
            sort_array(array(d, e, f)); sort_array(array(s, n, v)); sort_array(array(m, w))
            sort_array(array(ts, dt)); sort_array(array(b, true, false))
            sort_array(array()); sort_array(array(c, NULL, c))
            sort_array(array(map('k', i), map('j', j), map('k', 1, 'j', 2)))
            sort_array(array(struct(i, s), struct(j, n)))
            create_union(0, i); create_union(1, i, s); create_union(if(b, 0, 2), a, d, r)
            extract_union(create_union(if(b, 0, 1), i, s)); extract_union(create_union(if(b, 0, 1), i, s), 1)
            extract_union(array(create_union(1, i, s))); extract_union(map('k', create_union(0, i, s)))
            extract_union(struct(j, create_union(1, i, create_union(0, s)))); logged_in_user(); substr(version(), 1, 6)
        """),
        NESTED: each("""
            u; extract_union(u); extract_union(u, 0); extract_union(u, 1); extract_union(u, 2); extract_union(u).tag_1
            sort_array(ds); sort_array(aa); sort_array(rs); array_contains(ds, 0D); array_contains(ds, double('NaN'))
            sort_array_by(rs, 'name'); sort_array_by(rs, 'k', 'name')
            sort_array_by(rs, 'k', 'name', ' DESC'); sort_array_by(rs, 'name', 'ASC')
        """),
    },
    # Hive sorts the column itself, for all the expressions of a query, so these have queries of their own.
    [
        "SELECT sort_array(a), sort_array(z) FROM mixed",
        *(f"SELECT sort_array_by(rs, {keys}) FROM nested" for keys in ["'k'", "'K', 'desc'"]),
    ],
)
