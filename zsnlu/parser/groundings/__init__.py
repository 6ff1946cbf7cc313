"""The conditions that runs of words may mean. They overlap freely."""
