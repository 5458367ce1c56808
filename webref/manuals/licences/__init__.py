"""The standard wording of the licences that ask for a copy of themselves beside the licensed text."""

from importlib.resources import files


def licence_text(identifier: str) -> str:
    """Empty for any other licence."""
    named = (file for file in files(__package__).iterdir() if file.name == f"{identifier}.txt")
    return next((file.read_text(encoding="utf-8") for file in named), "")
