"""Built-in games as the first release wrote them, which is what its drafts began as."""

from pathlib import Path

FORMAT_1 = {
    path.stem: path.read_text("utf-8")
    for path in sorted(Path(__file__).with_name("format-1").glob("*.toml"))
}
