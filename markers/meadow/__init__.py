"""The mat of The Two Bears: a meadow around a clearing."""
