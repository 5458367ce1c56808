"""How pages refer to an argument. An ordinal needs no word on where the counting starts."""


def ordinal(position: int) -> str:
    """Of a position that counts from 0."""
    number = position + 1
    suffix = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{suffix}"


def argument_called(position: int, name: str = "") -> str:
    """The subject of a sentence."""
    return f"The {ordinal(position)} argument" + (f", {name}," if name else "")
