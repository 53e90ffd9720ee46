"""Trying a deployment from outside, one layer at a time."""
