"""The command line. Heavy libraries are imported inside the commands, to keep start-up short."""
