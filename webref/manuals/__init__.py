"""Gets and reads the vendors' manuals that `webref index --manual` names. webref ships none of their text."""
