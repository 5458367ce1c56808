"""Characters that cannot be seen, and can make text read as something that it is not."""

import re

# Unicode's format controls, the bidirectional ones among them; its line and paragraph separators; and its
# other default-ignorable characters, except the variation selectors of emoji. page.js has the same set.
INVISIBLE = re.compile(
    r"[\xad\u034f\u0600-\u0605\u061c\u06dd\u070f\u0890\u0891\u08e2\u115f\u1160\u17b4\u17b5\u180b-\u180f"
    r"\u200b-\u200f\u2028-\u202e\u2060-\u206f\u3164\ufeff\uffa0\ufff0-\ufffb\U000110bd\U000110cd"
    r"\U00013430-\U0001343f\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff]"
)


def escape_of(found: re.Match[str]) -> str:
    r"""Such as `\u202e`."""
    return ascii(found[0])[1:-1]
