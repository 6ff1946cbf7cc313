"""The `zsnlu` command. It imports nothing until it can catch Ctrl-C."""


def run() -> int:
    try:
        from zsnlu.cli.main import main

        return main()
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    raise SystemExit(run())
