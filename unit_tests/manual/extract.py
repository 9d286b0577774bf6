"""extract.py FOLDER PAGE...: turns the C++ of each Markdown page into a test of the fixture Manual.

Pages that use Tpetra or MueLu go to FOLDER/tpetra_pages.inc or muelu_pages.inc, and the others to
FOLDER/pages.inc.
Each test ends with the macro AFTER_<PAGE>, which checks what the page has computed. A whole program
is not extracted, but must be one of examples/.
"""

import re
import sys
from pathlib import Path

BLOCK = re.compile(r"^ *```(cpp|c\+\+|diff) *\n(.*?)^ *```", re.MULTILINE | re.DOTALL)
INCLUDE = re.compile(r"^ *#include.*", re.MULTILINE)
EXAMPLES = Path(__file__).resolve().parents[2] / "examples"


def after_the_change(diff: str) -> str:
    return "".join("\n" if line[0] == "-" else line[1:] for line in diff.splitlines(keepends=True))


def test_of(page: Path) -> str:
    """Each block opens a scope within the last, so it sees the earlier names and may reuse them."""
    text = page.read_text(encoding="utf-8")
    blocks = []
    for block in BLOCK.finditer(text):
        code = after_the_change(block[2]) if block[1] == "diff" else block[2]
        if "int main(" in code:
            if not any(code in file.read_text(encoding="utf-8") for file in EXAMPLES.glob("*.cpp")):
                sys.exit(f"{page} shows a program that is not in examples/")
            continue
        line = text.count("\n", 0, block.start(2)) + 1
        blocks.append(f'{{\n#line {line} "{page}"\n{code}')
    if not blocks:
        return ""
    name = page.stem.title().replace("-", "")
    body = "".join(blocks) + f"AFTER_{page.stem.upper().replace('-', '_')}\n" + "}" * len(blocks)
    return "\n".join([*INCLUDE.findall(body), f"TEST_F(Manual, {name})", INCLUDE.sub("", body), ""])


def write_if_changed(path: Path, tests: list[str]) -> None:
    text = "".join(tests)
    if not text:
        sys.exit(f"no page has code for {path.name}")
    if not path.exists() or path.read_text(encoding="utf-8") != text:
        path.write_text(text, encoding="utf-8")


def main() -> None:
    folder, *pages = map(Path, sys.argv[1:])
    tests = [test_of(page) for page in pages]
    for package in ("muelu", "tpetra"):
        own = [test for test in tests if f"<rowfold/{package}.hpp>" in test]
        write_if_changed(folder / f"{package}_pages.inc", own)
        tests = [test for test in tests if test not in own]
    write_if_changed(folder / "pages.inc", tests)


if __name__ == "__main__":
    main()
