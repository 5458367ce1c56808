"""The pages of options, passes and pipelines."""
