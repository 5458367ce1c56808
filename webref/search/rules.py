"""The limits, word lists and patterns of search, which the export hands to its scripts as data.

Every public name here is exported, so a pattern may use only what Python and JavaScript read alike:
no inline flags, and no escape of a character that needs none.
"""

import re

# The query language

MAX_LENGTH = 4_000
MAX_TERMS = 400
MAX_EXCLUDED = 50
MAX_PATTERNS = 10  # regexes and wildcards

SOURCE_FIELDS = ("full", "refs", "defs")
FILTER_FIELDS = ("path", "kind", "target", "cpu")
KIND_SYNONYMS = {"instruction": "opcode", "mnemonic": "opcode", "cpu": "processor", "gpu": "processor"}

# Ignoring case with a flag would also take the long s for an s.
_FIELD = "|".join("".join(f"[{c}{c.upper()}]" for c in name) for name in SOURCE_FIELDS + FILTER_FIELDS)
TERM = re.compile(
    r'(?P<minus>-(?=(?!\d)[\w"“/$!]))?'  # -1, -> and --flag are text
    rf"(?:(?P<field>{_FIELD}):(?!:)(?:\s+(?!-?(?:{_FIELD}):))?)?"
    r'(?:["“”„](?P<quoted>(?:\\"|[^"“”])+)["“”](?!\S)'
    r"|/(?P<regex>(?![*\s])(?:\\.|[^/\\])+)/(?!\S)"  # nor is a comment a regex
    r"|(?P<plain>\S+))"
)
BARE_FIELD = re.compile(f"^(?:{_FIELD}):$")
WILDCARD = re.compile(r"^(?=.*\*)(?=.*\w)[\w.*]+$")
NAME = re.compile(r"^[\w.@:-]+$")
COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")
ODD_SPACE = re.compile(r"[\n-\r\x1c-\x1f\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]")

# Places in the source, as compilers, debuggers and GitHub write them

MOST_PLACES = 8
PROJECT_ROOT = re.compile(
    r"^(?:.*?/)??((?:llvm|clang|mlir|lld|lldb|libclc|flang)/(?:lib|include|test|tools|utils|docs)/.*)$"
)
FILE_AND_LINE = re.compile(
    r"(?<![^\s\"'`(<\[,:])(?P<path>[^\s\"'`()<>\[\],:#]+\.[A-Za-z]\w*)(?::|\(|#L|\"?,? line )"
    r"(?P<line>[0-9]{1,9})(?:-L?(?P<last>[0-9]{1,9}))?(?!\w)"
)
FILE_URL = re.compile(
    r"github(?:usercontent)?\.com/[^/\s]+/[^/\s]+/(?:(?:blob|blame|raw)/)?(?:refs/\w+/)?"
    r"(?P<revision>(?:release/)?[^/\s]+)/(?P<path>[^\s?#)>]+\.\w+)(?:\?[^\s#]*)?"
    r"(?:#L(?P<line>[0-9]{1,9})(?:C[0-9]+)?(?:-L(?P<last>[0-9]{1,9}))?)?"
)

# Words

WORD = re.compile(r"[^\W_]+")
ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|e|(?<!s)s)$")
FILLERS = frozenset({"a", "an", "the", "of", "to", "in", "for", "is", "and", "with", "by", "on", "from"})
WRAPPING = " \t\r\n\"'`“”‘’,;:.()"  # what gets copied along with a name

# Ranking

MAX_ALTERNATIVES = 32  # ways to choose one term of each OR
MAX_PATTERN_ROWS = 20_000  # names that one wildcard or regex finds
MAX_WORDS = 16  # more are no name, though they can be a pasted line
MAX_EXPANSION = 40  # name parts that one unfinished or mistyped word stands for; the commonest win
MAX_CONTAINING = 300
MOST_COMPARED = 60  # rows of a tier that are put in a finer order
MOST_READ = 2_000  # descriptions that are read to find a quoted phrase
SHORTEST_PIECE = 4  # letters that find variants by their start, or any name by its middle
SLIP_LENGTHS = (3, 8)  # the shortest words that may have one slip, and two
PROSE_CHARACTERS = 600  # of a description; what follows is detail that would only add noise
NO_NAME = re.compile(r"[$!<>{}=]")  # text with these is code, not the parts of a name
HEX_BYTES = re.compile(r"^(?=.*\d)(?=.{5})\W*(?:(?:0x)?(?:[0-9a-f]{2})+(?:[\s,\]]+|$))+(?:gfx\w+)?$", re.I)

# Results

ROWS_ON_A_PAGE = 50  # files, or the entries of one kind
OF_THE_BEST_KIND = 8
OF_OTHER_KINDS = 4
DESCRIPTION_CHARACTERS = 240
