"""Where the `splitdice` process begins."""

from splitdice.cli.main import main


def run() -> None:
    main(prog_name="splitdice")


if __name__ == "__main__":
    run()
