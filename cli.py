"""Run the command line from a checkout: python cli.py --help"""

from zsnlu.__main__ import run

if __name__ == "__main__":
    raise SystemExit(run())
