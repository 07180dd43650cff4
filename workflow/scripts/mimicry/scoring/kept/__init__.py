"""Replies and scores that are kept from an earlier run, and stand in for its models."""
