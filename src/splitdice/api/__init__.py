"""The public Python API. Import it from `splitdice`, not from here."""
