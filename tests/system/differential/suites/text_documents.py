"""Values out of JSON, URLs and XML."""

from differential.suite import Suite, Table, lines, rows

_MANY_KEYS = ",".join(f'"k{n % 30}":{n}' for n in range(40))

_JSON = r"""
    {"a":1,"b":"two","c":[1,2,3],"d":{"e":{"f":null,"g":true}}}
    {"a":[{"b":1},{"b":[2,[3]]},{"b":null},4,[{"b":5}],{"b":{"c":6}}],"c":[[1,2],[3],[],null]}
    {"a":[{"b":"only"}],"c":[null],"b":[]}
    { "a" : { "z" : 1 , "y" : [ ] , "z" : { } } , "b":1, "b" : 2 } trailing
    {"a":[1.0,1.50,1e2,-0,-0.0,1E-7,12345678901234567890123,1e400,-1e400,0.1e1,123456789.123],"b":-0,"c":1e400}
    {"a":["\u6c49\ud83d\ude00\ud83d","\"\\\/\b\f\n\r\t\u001f\u007f\q\汉"],"\u0062":"x\"y\\z\u00e9"}
    {"a b":1,"a-b:c_":2,"汉":3,"a汉":4,"a":5,"0":6,"":7,"A":8}
    [{"a":1},{"a":[2,3]},[4,5],"six",null]
    [[[1,2]],[[3]]]
    [7]
    []
    {}
    "text"
    12
    null
    {"a":1,}
    {"a":01}
    {"a":1.}
    {"a":+1}
    {"a":NaN}
    {"a":1,"b":tru}
    {"a":1,"b":"\u12"}
    {"a":1,"b":"open
    {'a':1}
    {a:1}
    {"a":1 "b":2}
    {"a":[1,2}
    \N
"""
JSON = Table("docs", "j STRING", rows(*lines(_JSON), f'{{"a":{{{_MANY_KEYS}}}}}', ' {"a":["\t"]}', ""), "DELIMITED")

_PATHS = """
    $ $.a $.b $.c $.A $.d.e $.d.e.f $.d.e.g $.a.b $.a.b.c $.a.b[0] $.a.b[*] $.a.b[2][0] $.a[0] $.a[1].b $.a[*] $.a[*].b
    $.a[9] $.c[0] $.c[*] $.c[*][*] $.c[*][0] $.c[1][*] $.c[0][1] $.b[*] $[0] $[*] $[*].a $[1].a[0] $.[0] $[*][*]
    $[0][0][1] $[2].[0] $. $..a $.a. $.* $.汉 $.a汉 $.a-b:c_ $.0 $.c[-1] $.c[x][1] $.c[ $[x] $a a $.c[01]
"""
PATHS = [*_PATHS.split(), "$.a b", ""]

_URLS = """
    http://user:pw@example.com:8080/a/b.php?k1=v1&k2=&k=汉%20&k1=again&a.b=1&k[]=2#ref?x#y
    HTTPS://Example.COM
    http://example.com?k=1/2
    http://example.com#k=1
    http://example.com:/?
    http://example.com:port/
    http://example.com:-1/
    http://example.com:-2/
    http://example.com:99999999999/
    http://a@b@c/d
    http://[::1]:80/x
    http://[::1%eth0]/x
    http://[nope]/x
    http://[::1]x/
    http://例子.中国/路径/../a b?xk=1&k
    http:///path
    http:////path
    http:path?k=1
    http:
    url:ftp://host/file
    file:///tmp/x
    file:/tmp/x
    mailto:a@b.c?subject=x?k=1#r
    mailto:
    jar:http://host/a.jar!/b?k=1#r
    jar:http://host/a.jar
    hdfs://host/path
    example.com/path?k=1
    //example.com/a:b
    \\N
"""
URLS = Table("urls", "u STRING", rows(*lines(_URLS), "  http://padded/x  ", "http://a\tb/", ""), "DELIMITED")

PARTS = ["HOST", "PATH", "QUERY", "REF", "PROTOCOL", "FILE", "AUTHORITY", "USERINFO", "host"]

XML = Table(
    "pages",
    "x STRING",
    rows(
        '<a><b id="1" class="x">10</b><b id="2">2.5</b><c>汉 &amp; &#233;</c></a>',
        '<?xml version="1.0" encoding="GBK"?><a> <b>-70000.9</b> <!--note--><?go far?><b><![CDATA[<1>]]></b></a>',
        '<a xmlns="u" xmlns:p="v"><p:b p:id="7" z="">1e3</p:b><c>x<d>y</d>z</c></a>',
        "<a><b> 99999999999999999999 </b><b>.1</b></a>",
        "<a/>",
    ),
    "DELIMITED",
)

NODES = ["a/b/text()", "//@id", "//b/@*", "a/b", "//node()", "//b[@id>1]/text()|//c/text()", "//b[last()]/text()", ""]
VALUES = ["a/b", "a/b[2]", "sum(a/b)", "count(//*)", "a/c", "1 div 3", "1 div 0", "a/b=10", "local-name(a/*)", "no"]
KINDS = ["string", "boolean", "short", "int", "long", "float", "double", "number"]

SCRIPTS = [
    "SELECT json_tuple(j, 'a', 'b', 'c', '汉', 'a', '', 'd.e') FROM docs",
    "SELECT length(j), t.* FROM docs LATERAL VIEW json_tuple(j, 'b', cast(NULL AS STRING)) t",
    "SELECT e, g FROM docs LATERAL VIEW json_tuple(j, 'd') x AS d LATERAL VIEW json_tuple(d, 'e') y AS e"
    " LATERAL VIEW json_tuple(e, 'g') z AS g",
    f"SELECT parse_url_tuple(u, {', '.join(map(repr, PARTS))}, 'QUERY:k', 'QUERY:k.', 'QUERY:') FROM urls",
    "SELECT u, h, k FROM urls LATERAL VIEW OUTER parse_url_tuple(u, 'HOST', 'QUERY:k1') t AS h, k",
]

SUITE = Suite(
    {
        JSON: [
            *[f"get_json_object(j, '{path}')" for path in PATHS],
            "get_json_object(j, concat('$.', if(length(j) % 2 = 0, 'a', 'b')))",
            "get_json_object(get_json_object(j, '$.d'), '$.e.g')",
            "get_json_object(j, NULL)",
        ],
        URLS: [
            *[f"parse_url(u, '{part}')" for part in PARTS],
            *[f"parse_url(u, 'QUERY', '{key}')" for key in ["k", "k1", "k2", "a.b", "k.", r"k\\[\\]", ""]],
            "parse_url(u, 'HOST', 'k')",
        ],
        XML: [
            *[f"xpath(x, '{path}')" for path in NODES],
            *[f"xpath_{kind}(x, '{path}')" for kind in KINDS for path in VALUES],
            "xpath_string(x, concat('a/b[', length(x) % 2 + 1, ']'))",
            "xpath_string('', 'a')",
            "xpath_string(NULL, 'a')",
        ],
    },
    SCRIPTS,
)
