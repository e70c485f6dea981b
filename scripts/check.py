"""Install what the checks need and run every one. Any arguments go to pytest."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from environment import ROOT, prepare, program, uv


def find_or_install_chromium() -> None:
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    if os.environ.get("SPLITDICE_CHROMIUM") or any(map(shutil.which, names)):
        return
    if subprocess.call([program("playwright"), "install", "chromium"]):
        print("Chromium could not be installed. Put it on PATH to run the browser tests.")


def install_script_checks() -> str | None:
    """ESLint, tsc and Prettier, at their locked versions. The npm that runs them."""
    if not (npm := shutil.which("npm")):
        print("The checks of the pages' scripts need Node.js 20 or later, with npm, on PATH.")
        return None
    install = [npm, "ci", "--no-audit", "--no-fund", "--ignore-scripts", "--loglevel=error"]
    return None if subprocess.call(install, cwd=ROOT) else npm


def lint(command: list[str]) -> subprocess.CompletedProcess[bytes]:
    """Linters run beside the tests, so what they print is held until those end."""
    return subprocess.run(
        command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False
    )


def main() -> int:
    prepare("dev")
    find_or_install_chromium()
    # The test of the built wheel needs uv, wherever it came from.
    os.environ["UV"] = uv()
    # Containers often set this, and then each process that a test starts compiles all it imports.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    linters = {
        "ruff check": [program("ruff"), "check"],
        "ruff format": [program("ruff"), "format", "--check"],
        "mypy": [program("mypy")],
        "lint-imports": [program("lint-imports")],
    }
    failed = []
    if npm := install_script_checks():
        linters["npm run check"] = [npm, "run", "--silent", "check"]
    else:
        failed.append("npm ci")
    tests = ["--quiet", "--numprocesses=auto", "--dist=worksteal", "-rs", *sys.argv[1:]]
    with ThreadPoolExecutor(1) as beside:
        results = beside.map(lint, linters.values())
        print("== pytest", flush=True)
        if subprocess.call([program("pytest"), *tests], cwd=ROOT):
            failed.append("pytest")
        for name, result in zip(linters, results, strict=True):
            print(f"== {name}\n{result.stdout.decode(errors='replace')}", end="", flush=True)
            if result.returncode:
                failed.append(name)
    if failed:
        print("Failed:", ", ".join(failed))
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
