"""Where the `splitdice` process begins."""

import gc


def run() -> None:
    # Imports make no garbage, and searching them for some is a tenth of a short command's time.
    gc.set_threshold(50_000)
    from splitdice.cli.main import main

    try:
        main(prog_name="splitdice")
    finally:
        gc.freeze()


if __name__ == "__main__":
    run()
