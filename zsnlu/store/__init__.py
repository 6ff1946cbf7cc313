"""Where a program finds its facts."""
