"""Options and passes, as the C++ registers them and as tests ask for them."""
