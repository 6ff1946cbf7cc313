"""What only the owner sees: the data as it was read, the misses in the log, and corrections."""
