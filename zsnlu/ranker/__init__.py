"""The upper stage: from spans to KB entries."""
