"""The tests that keep each release working."""
