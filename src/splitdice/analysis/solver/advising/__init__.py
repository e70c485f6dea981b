"""Advice on a decision in hand."""
