"""Text as bytes, digests and ciphers, and the methods of Java that scripts call."""

from differential.source import SRC
from differential.suite import Suite, Table, lines, rows

CODES = Table(
    "codes",
    "s STRING",
    rows(
        *["5rGJ5a2X", "YQ==YQ==", "YQ", "Y", "YWI", "a-_b +/\u00e9c", "FfA", "+1-f", "0g", "", "\\N"],
        *["a+b%20c%E6%B1%89", "%", "a%4", "%zz", "%-1", "%+1x", "%E6%B1", "%ff%41%F0%9F%98", "%ED%A0%80", "~*.é😀 /"],
    ),
)

DECODER = "'java.net.URLDecoder', 'decode'"
ENCODER = "'java.net.URLEncoder', 'encode'"

OF_CODES = lines(f"""
    hex(unbase64(s))
    hex(unhex(s))
    hex(reflect({DECODER}, s))
    hex(java_method({DECODER}, s, 'utf-8'))
    hex(reflect({DECODER}, s, 'ISO-8859-1'))
    reflect({DECODER}, '%BA%BA%D7%D6a', 'GBK')
    reflect({ENCODER}, s)
    reflect({ENCODER}, s, 'GBK')
    reflect({ENCODER}, s, 'UTF-16')
    java_method({ENCODER}, s, 'US-ASCII')
""")

KEY = "'1234567890123456'"

OF_TYPES = [
    *[f"{function}({value})" for function in ("md5", "sha", "sha1", "crc32") for value in ("s", "c", "unhex(n)")],
    *[f"sha2(s, {bits})" for bits in (0, 1, 224, 256, 384, 512, 100, "cast(NULL AS INT)")],
    *[f"hex({value})" for value in ("t", "i", "l", "c", "m", "d", "dt")],
    *[
        f"decode(encode(s, '{charset}'), '{charset}') || hex(encode(s, '{charset}'))"
        for charset in ("UTF-8", "utf8", "UTF-16", "UTF-16BE", "UTF-16LE", "GBK", "GB18030")
    ],
    *lines(f"""
        sha2(cast(s AS BINARY), 256)
        base64(cast(s AS BINARY))
        base64(cast(repeat(s, 20) AS BINARY))
        hex(encode('😀é', if(b, 'UTF-16LE', 'UTF-8')))
        hex(encode(c, 'ISO8859_1'))
        decode(unhex('FFFE3DD800DE'), 'UTF-16')
        decode(unhex('E980'), 'windows-1252')
        hex(aes_encrypt(s, {KEY}))
        hex(aes_encrypt(c, rpad(n, 8 * id, 'k')))
        hex(aes_encrypt(cast(repeat(s, 16) AS BINARY), unhex(md5('k'))))
        hex(aes_encrypt(s, 'short'))
        hex(aes_decrypt(aes_encrypt(s, {KEY}), {KEY}))
        hex(aes_decrypt(aes_encrypt(s, {KEY}), if(b, {KEY}, '6543210987654321')))
        hex(aes_decrypt(if(b, cast(s AS BINARY), aes_encrypt(s, {KEY})), {KEY}))
        hex(aes_decrypt(unhex(''), {KEY}))
        uuid() RLIKE '^[0-9a-f]{{8}}-[0-9a-f]{{4}}-4[0-9a-f]{{3}}-[89ab][0-9a-f]{{3}}-[0-9a-f]{{12}}$'
        length(reflect('java.util.UUID', 'randomUUID'))
    """),
]

SUITE = Suite({CODES: OF_CODES, SRC: OF_TYPES})
