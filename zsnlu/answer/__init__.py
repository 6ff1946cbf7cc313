"""From the best program to a turn of conversation: the answer, its evidence and its wording."""
