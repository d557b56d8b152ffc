"""The functions of plain text."""

from differential.source import SRC
from differential.suite import Suite, Table, lines, rows

WORDS = Table(
    "words",
    "s STRING, t STRING, n INT",
    rows(
        "www.apache.org|.|2",
        "a::b:::c|::|-2",
        "aaaa|aa|-1",
        "汉字é x汉|汉|3",
        "a😀b😀c|b|4",
        "😀|😀x|1",
        "  two  WORDS o'neil-smith\u00a0x\u3000y  | |-3",
        "Straße ŉ ǆ ǅ ﬁ ᾳ ᾈ İı ẞ ა 𐐨|ß|0",
        "ΟΔΟΣ ΣΑΣ. Σ ΑΣ1 ΑΣ.Α Α'Σ|Σ|7",
        "Ashcraft|Tymczak|2147483647",
        "Pfister|H-w 1 b|-2147483647",
        "b|a,,b,汉|5",
        "|,|1",
        "abc||2",
        "abc|\\N|\\N",
        "\\N|a|1",
    ),
)

PLAIN = lines(r"""
    substr(s, n)
    substr(s, 2, n)
    substr(s, -3, 2)
    substr(s, 3, 1)
    hex(substring(cast(s AS BINARY), n, 3))
    length(s)
    char_length(s)
    character_length(cast(t AS CHAR(5)))
    octet_length(s)
    length(cast(s AS BINARY))
    ascii(s)
    trim(s)
    ltrim(s)
    rtrim(s)
    reverse(s)
    lpad(s, 9, t)
    rpad(s, 9, t)
    lpad(s, 2, t)
    rpad(s, 2, '-')
    lpad(s, 0, '-')
    repeat(t, n % 4)
    concat('[', space(n % 5), ']')
    upper(s)
    lower(s)
    ucase(t)
    lcase(t)
    initcap(s)
    soundex(s)
    soundex(t)
    levenshtein(s, t)
    levenshtein('kitten', 'sitting')
    levenshtein(rpad(s, 64, 'ab'), lpad(t, 70, 'bca'))
    levenshtein(rpad(s, 65, 'ab'), lpad(t, 70, 'bca'))
    instr(s, t)
    instr(s, '')
    locate(t, s)
    locate(t, s, n)
    locate('', s, n)
    locate('c', s, 7)
    find_in_set(s, t)
    find_in_set('汉', t)
    find_in_set('a,', t)
    field(s, t, 'abc', NULL, s)
    field(n, 2L, '2', 1, 2)
    elt(n, s, t, 5)
    elt('2', 1.50, 2.50)
    replace(s, t, '<>')
    replace(t, 'a', '')
    replace(cast(n AS STRING), '', '-')
    replace('', '', '-')
    translate(s, t, 'X')
    translate(s, 'aa汉😀.é', '1字23')
    translate(s, '', t)
    substring_index(s, t, n)
    substring_index(s, t, 2)
    substring_index(s, '.', -1)
    substring_index(s, 'a', 0)
    concat_ws(t, s, NULL, array(s, t), array(), 'z')
    concat_ws('-', array(), s)
    s LIKE t
    s LIKE concat('%', t, '%')
    s LIKE 'a%a'
    s LIKE '%'
    s LIKE 'a%b%c'
    s LIKE 'aa%aaa'
    s LIKE '_'
    s LIKE 'a_b_c'
    s LIKE '%汉'
    likeany(s, 'a%', '%g')
    likeany(s, 'a%', t)
    likeany(s, 'a%', NULL)
    likeall(s, 'a%', '%c')
    likeall(s, '_%', concat('%', t, '%'))
    str_to_map(s)
    str_to_map(s, '[. ]', 'a')
    str_to_map(replace(t, '😀', ''), ',', '')
    str_to_map('b:1,a:2:3,,b:4,c,d:,,')
    str_to_map('k=1&j=汉', '&', if(n > 1, '=', t))
""")

TYPED = lines(r"""
    upper(c)
    lower(v)
    upper(cast('ßß' AS VARCHAR(4)))
    upper(i)
    upper(b)
    lower(ts)
    concat(c, c)
    concat(c, v)
    concat(v, c)
    concat(c, s)
    concat(c, NULL)
    concat(cast(s AS CHAR(200)), cast(s AS CHAR(100)), v)
    concat(v, cast(s AS VARCHAR(65535)))
    concat(b, dt, ts, f, w)
    hex(concat(cast(s AS BINARY), unhex('ff')))
    concat(cast(s AS BINARY), s)
    c || v || 'x'
    concat_ws(c, v, c, array(c, c))
    trim(c)
    reverse(c)
    reverse(m)
    substr(c, 2)
    substr(v, t, 2)
    substr(dt, 1, 7)
    substr(m, -2)
    lpad(c, 6, v)
    rpad(d, 8, 0)
    repeat(c, 2)
    initcap(v)
    instr(c, ' ')
    instr(l, 2)
    locate(7, i, '1')
    ascii(i)
    hex(chr(i))
    hex(chr(l))
    hex(chr(t))
    hex(chr(d))
    hex(chr(m))
    hex(chr(n))
    hex(concat(chr(233), chr(321), chr(32833), chr(65601), chr(-0.5), chr(65.9)))
    field(c, 'ab', cast('ab' AS CHAR(9)))
    field(m, 7, 12.5, 7.000BD)
    field(d, f, 7D)
    field(l, 7L, 9223372036854775807)
    field(t, 7Y, t)
    array(upper(c), lower(c))
    printf('%s|', concat(c, c))
    upper(c) = 'AB '
    cast(upper(c) AS CHAR(6))
    mask(upper(c))
    field(dt, DATE '1970-01-01')
    elt(id, c, b, dt, m)
    c LIKE 'ab'
    c LIKE 'ab_%'
    i LIKE '%7'
    replace(i, 7, 8)
    translate(c, 'a ', 'b_')
    substring_index(v, 'b', t)
""")

MASKS = [
    *[
        f"{function}({value}{options})"
        for value in ["s", "v", "t", "i", "l", "dt", "'Ab1-汉é😀Z9'"]
        for function, options in [
            ("mask", ""),
            ("mask", ", 'U', -1, 35, '*', 9, -1, 0, 2000"),
            ("mask_first_n", ""),
            ("mask_first_n", ", 7, '', NULL, '汉', '*', 0"),
            ("mask_last_n", ", 2"),
            ("mask_last_n", ", -1"),
            ("mask_show_first_n", ", 1"),
            ("mask_show_last_n", ", '3', 'U', 'l', 'd', 'o', 10, 40, 12, -1"),
            ("mask_hash", ""),
        ]
    ],
    *[f"mask({value})" for value in ["c", "m", "d", "b", "ts", "cast(i AS SMALLINT)"]],
    "mask(c, 'X', 'x', 'n', '*')",
    "mask(s, n)",
    "mask_hash(c)",
    "mask_last_n(c, 3)",
]

PROSE = Table(
    "prose",
    "s STRING",
    rows(
        "Hello there! How are you? I'm fine, Mr. Smith. it is 3.14 o'clock",
        'He said "Stop." Then (at 1,000.5 ft.) he left. "Why?" she asked... No.2 e.g. this.That',
        "ok-then a--b foo_bar $5 10% #1 .5 a1b2 1a 1.a x@y.com http://a.b/c?d=e",
        "汉字很好。真的吗？カタカナーひらがなabc！한국어 ½ Ⅳ",
        "e\u0301te\u0301. E\u0301h 😀 a\u200db नमस्ते। दो",
        "  . ! ",
        "Apples etc., and pears. Nice. 😀",
        "",
        "\\N",
    ),
)

SCRIPTS = [
    "CREATE TABLE shouted AS SELECT upper(c) u, array(lower(c), c) a FROM src;"
    " SELECT * FROM shouted; DROP TABLE shouted",
    "SELECT s FROM words WHERE s LIKE ANY ('a%a', '%g') OR s LIKE ALL ('%b%', 'a_c')",
    "SELECT k, v FROM words LATERAL VIEW explode(str_to_map(s, '[. ]', ':')) e AS k, v",
]

SUITE = Suite({WORDS: PLAIN, SRC: TYPED + MASKS, PROSE: ["sentences(s)", "sentences(s, 'zh', 'CN')"]}, SCRIPTS)
