"""The pages of C intrinsics, and the links to them from other pages."""
