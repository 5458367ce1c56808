"""What an editor asks about a file that its user has open."""
