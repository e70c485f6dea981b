"""Install what the checks need and run every one. Any arguments go to pytest."""

import os
import shutil
import subprocess
import sys

from environment import ROOT, prepare, program, uv


def find_or_install_chromium() -> None:
    if os.environ.get("SPLITDICE_CHROMIUM") or any(
        map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
    ):
        return
    if subprocess.call([program("playwright"), "install", "chromium"]):
        print("Chromium could not be installed. Put it on PATH to run the browser tests.")


def main() -> int:
    prepare("dev")
    find_or_install_chromium()
    checks = [
        ["ruff", "check"],
        ["ruff", "format", "--check"],
        ["mypy"],
        ["lint-imports"],
        ["pytest", "--quiet", "--numprocesses=auto", "--dist=worksteal", "-rs", *sys.argv[1:]],
    ]
    # The test of the built wheel needs uv, wherever it came from.
    environment = {**os.environ, "UV": uv()}
    failed = []
    for name, *arguments in checks:
        print(f"== {name}", *arguments, flush=True)
        if subprocess.call([program(name), *arguments], cwd=ROOT, env=environment):
            failed.append(name)
    if failed:
        print("Failed:", ", ".join(failed))
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
