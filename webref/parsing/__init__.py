"""TableGen text to tokens and parse trees."""
