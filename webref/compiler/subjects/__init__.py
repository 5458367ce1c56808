"""What is compiled: the instances of each intrinsic and of each IR instruction."""
