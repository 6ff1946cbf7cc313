"""Run the command line from a checkout: python cli.py --help"""

from zsnlu.cli.main import main

if __name__ == "__main__":
    raise SystemExit(main())
