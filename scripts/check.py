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


def check_scripts() -> int:
    """ESLint, tsc and Prettier, at their locked versions."""
    print("== npm run check", flush=True)
    npm = shutil.which("npm")
    if not npm:
        print("The checks of the pages' scripts need Node.js 20 or later, with npm, on PATH.")
        return 1
    install = [npm, "ci", "--no-audit", "--no-fund", "--ignore-scripts", "--loglevel=error"]
    check = [npm, "run", "--silent", "check"]
    return subprocess.call(install, cwd=ROOT) or subprocess.call(check, cwd=ROOT)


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
    # Containers often set this, and then each process that a test starts compiles all it imports.
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    failed = ["npm run check"] if check_scripts() else []
    for name, *arguments in checks:
        print(f"== {name}", *arguments, flush=True)
        if subprocess.call([program(name), *arguments], cwd=ROOT, env=environment):
            failed.append(name)
    if failed:
        print("Failed:", ", ".join(failed))
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
