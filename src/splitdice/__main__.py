"""Where the `splitdice` process begins."""

import errno
import gc
import os
import sys


def run() -> None:
    # Searching imports for garbage, at the start and at the exit, is a fifth of a short command's
    # time in benchmarks/startup.py.
    gc.set_threshold(300_000)
    # Our matrices are small, and starting threads for them is a third of NumPy's load.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from splitdice.cli.main import main

    try:
        try:
            main(prog_name="splitdice")
        finally:
            gc.freeze()
            if sys.stdout:
                sys.stdout.flush()
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        # Python flushes once more as it exits, and would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        print(f"The output could not be written: {error.strerror}.", file=sys.stderr)
        sys.exit(2)


if __name__ == "__main__":
    run()
