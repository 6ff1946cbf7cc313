"""From a mapped question to a program: rules propose, and a linear model chooses."""
