"""What the pages say about instruction selection."""
