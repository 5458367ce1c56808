"""The search folder of a snapshot: how it is written, checked and read. The only Whoosh."""
