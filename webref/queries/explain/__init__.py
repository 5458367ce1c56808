"""The annotated listing of a reader's own assembly or object file."""
