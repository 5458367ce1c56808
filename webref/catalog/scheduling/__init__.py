"""Latencies, from the scheduling models."""
