"""Failures as people paste them."""
