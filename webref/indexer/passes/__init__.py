"""One module for each pass of indexing. `indexer/plan.py` puts their jobs in order."""
