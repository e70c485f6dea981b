"""Install splitdice in this checkout and run it. With no arguments, it serves the table."""

import os
import subprocess
import sys

from environment import prepare, program

if __name__ == "__main__":
    prepare()
    command = [program("splitdice"), *(sys.argv[1:] or ["serve"])]
    if os.name == "nt":
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)
