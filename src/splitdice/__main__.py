"""Where the `splitdice` process begins."""

import gc


def run() -> None:
    # Searching imports for garbage, at the start and at the exit, is a fifth of a short command's
    # time in benchmarks/startup.py.
    gc.set_threshold(50_000)
    from splitdice.cli.main import main

    try:
        main(prog_name="splitdice")
    finally:
        gc.freeze()


if __name__ == "__main__":
    run()
