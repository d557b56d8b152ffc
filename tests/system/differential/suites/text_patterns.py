"""Java's regular expressions: each pattern, from a column, on each of a few texts."""

from differential.source import SRC
from differential.suite import Suite, Table, lines, rows

_PATTERNS = r"""
    .  .+  (?s).  (?d).+  ^  $  (?m)^  (?m)$  (?md)^  (?md)$  (?d)$  \Z  \z  \A.  .$  \R  \R\n  ^*a  \b  \B  (?U)\b
    \b\w+\b  \w+  \W  \d+  \D+  \s  \S+  \h  \H+  \v  \V+  (?U)\w+  (?U)\d  (?U)\s  (?U)[\W]  (?U)[^\S]
    (?i)k  (?i)é  (?iu)é  (?iu)k  (?iu)s  (?iu)σ  (?iu)ß  (?iu)I  (?i)[a-c]  (?i)[^a-z]  (?iu)[à-þ]  (?iu)[^a-z]
    (?i)\p{Lower}  (?i)\p{Lu}  (?i:a)b  (?i)a(?-i)B  a(?i)b|C  (a(?i)b)c  (?i)[Z-a]  (?i)\x41
    \Qa.b\E  \Q.\E+  \Q[a]  [\Q^]-\E]  \Q\\E  a\Q\E+  \\Q  \.  \-  \é  \_  ]  }  a{2}{3}  {2}a
    \u6c49  [\u4e00-\u9fa5]+  \x41  \x{6c49}  \0101  \0400  \cJ  \t  \e  \ud83d\ude00  [\ud83c\udc00-\ud83d\udfff]
    [\ud800\udc00-\udbff\udfff\ud800-\udfff]  [^\u0000-\uFFFF]  [^\x00-\x7f]  [\x{10000}-\x{10FFFF}]
    []a]  [^]a]  [a-]  [-a]  [a\-z]  [\w-.]  [+--]  [a^]  [a&b]  [[:alpha:]]  [a||b]  [~~]  [\v-\r]  [.$*]
    [a-c[x-z]]  [a-z&&[^aeiou]]  [a-z&&b-d]  [\w&&[^\d]&&[^_]]  [^a[b]]  [^a-z&&[^1]]  [^[a]]  [[^a][^b]]  [&&a]
    [a-z&&[^b]c]  [\p{L}&&[^\p{IsLatin}]]  [a-[b]]  [^\P{L}]  [\P{Alpha}&&\S]  \b[a-z&&[^a]]$
    \p{Lower}  \p{Upper}  \p{ASCII}+  \p{Alpha}+  \p{Digit}  \p{Alnum}+  \p{Punct}  \p{Graph}+  \p{Print}+
    \p{Blank}  \p{Cntrl}  \p{XDigit}  \p{Space}  \P{Alpha}+  (?U)\p{Alpha}+  (?U)\p{Punct}  (?U)\p{Print}+
    \pL+  \p{Lu}  \p{IsL}+  \pP  \p{Sc}  \p{So}  \p{C}  \p{Z}  \p{LC}+  \p{LD}+  \p{L1}+  \p{all}  \p{gc=Nd}
    \p{IsHan}+  \p{IsLatin}+  \p{script=greek}  \p{sc=Hani}  \p{IsCommon}+  \p{InCJKUnifiedIdeographs}
    \p{InCJK_Symbols_and_Punctuation}  \p{InGreek}  \p{blk=Latin-1Supplement}  \P{InBasicLatin}  \p{InEmoticons}
    \p{IsAlphabetic}+  \p{IsAlpha}+  \p{IsDigit}  \p{IsPunct}  \p{IsPunctuation}  \p{IsWhite_Space}  \p{IsHex_Digit}
    \p{IsIdeographic}  \p{IsUppercase}  \p{javaLowerCase}+  \p{javaUpperCase}  \p{javaWhitespace}  \p{javaDigit}
    \p{javaLetterOrDigit}+  \p{javaMirrored}  \p{javaSpaceChar}  \p{javaJavaIdentifierStart}\p{javaJavaIdentifierPart}*
    (.)\1  (?<x>.)\k<x>  (?i)(a)\1  (a)\11  (?<=a)b  (?<!a)b  (?<=a{1,3}|汉).  (?=b)  a(?!b)  (?>a+)b  a++  a+?  a*
    a??b  a{1,2}  a{2,}+  a|  |a  (a|ab)(c|bcd)?  (a*)*b  (a+){2}+  (?<=\G..)  \G\w  (?<=\d)(?=(\d{3})+\b)  ()
"""
_SPACED = [r"(?x) a  b # comment", r"(?x)[a b]\ ", r"(?x)a {1, 2} ?", r"(?x:a b) ", r"\p{InBasic Latin}+", " "]

PATTERNS = Table("patterns", "p STRING", rows(*_PATTERNS.split(), *_SPACED), "DELIMITED")

TEXTS = [
    r"aaab Abc aBC aA a1 kK xyz_1234567",
    r"a\r\nb\rc\n\nd\u0085e\u2028f\013\t\r\n",
    r"a\n",
    r"a.b [a] ^-]\\Q {+,}&|~:$ 0",
    r"汉字、éÉ ßſK ıİ σςΣ ३１\u00a0€\u3000e\u0301x _\u0301y",
    "",
]

# Java would cut this text's emoji in two with the patterns that can match nothing, or half of it.
EMOJI = r"if(p RLIKE 'ud8|uFFFF|10000|x7f|Emot|So|^[.]$', regexp_replace('a😀b', p, '<$0>'), '')"

CALLS = lines(r"""
    regexp_replace(s, '(?<first>.)(.)?', '${first}\\$$2\\\\')
    regexp_replace(s, '(l)', '$10$01')
    regexp_replace(s, '', '-')
    regexp_replace(s, 'l', NULL)
    regexp_replace(c, ' |$', '_')
    regexp_replace(l, 2, 0)
    regexp_extract(s, '(x)|(l+)', 1)
    regexp_extract(s, '.(.)', 0)
    regexp_extract(s, '(.)(.)', id % 3)
    regexp_extract(s, 'no', 5)
    regexp_extract(s, 'l', 0)
    split(s, ' ')
    split(s, '\\|')
    split(s, '|')
    split(s, '^')
    split(s, '(?=l)')
    split(dt, '-')
    split(s, v)
    c RLIKE 'b$'
    s RLIKE v
    regexp_extract(cast(unhex('61FF62E6B163') AS STRING), '^a.b[^x](.)$', 1)
    cast(unhex('61FF') AS STRING) RLIKE '\\uFFFD'
""")

SUITE = Suite(
    {
        PATTERNS: [
            *[f"array(regexp_replace('{text}', p, '<$0>'))" for text in TEXTS],
            EMOJI,
            "split('aab a1,汉b', p)",
        ],
        SRC: CALLS,
    }
)
