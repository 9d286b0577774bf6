"""Fails if a header of rowfold/detail includes one from a folder that it may not use."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

DETAIL = Path(__file__).resolve().parent.parent / "include/rowfold/detail"
# A folder may include itself and those before it. Those on top may not include each other.
LAYERS = ["core", "backend", "parallel", "matrix", "epilogue", "kernels", "plan", "api"]
LAYERS += ["multigrid"]
ON_TOP = ["spgemm", "io", "trilinos"]
INCLUDE = re.compile(r'^#include [<"](?:rowfold/detail/(\w+)/|(\.\./))', re.MULTILINE)


def breaches() -> Iterator[str]:
    for header in sorted(DETAIL.rglob("*.hpp")):
        own = header.relative_to(DETAIL).parts[0]
        if own not in LAYERS + ON_TOP:
            yield f"{header}: it lies in no layer"
            continue
        allowed = [*LAYERS, own] if own in ON_TOP else LAYERS[: LAYERS.index(own) + 1]
        for layer, relative in INCLUDE.findall(header.read_text(encoding="utf-8")):
            if layer not in allowed:
                yield f"{header}: {own}/ may not include {layer or relative}"


if __name__ == "__main__":
    sys.exit("\n".join(breaches()) or None)
