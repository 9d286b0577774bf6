"""tidy.py CLANG_TIDY BUILD JOBS: checks each source of a CMake build once, and so every header."""

import json
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


def main() -> int:
    clang_tidy, build, jobs = sys.argv[1:]
    commands = json.loads(Path(build, "compile_commands.json").read_text())
    # clang-tidy would check a file again for each scalar type that it is compiled for.
    sources = {entry["file"]: entry for entry in commands}
    # Of the files that the build writes, only those that join several sources hold code of ours.
    ours = {
        file: entry
        for file, entry in sources.items()
        if not file.startswith(build) or "/Unity/" in file
    }

    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "compile_commands.json").write_text(json.dumps(list(ours.values())))

        def is_clean(source: str) -> bool:
            command = [clang_tidy, "--quiet", "--config-file=.clang-tidy", "-p", folder, source]
            checked = subprocess.run(command, capture_output=True, text=True, check=False)
            if checked.returncode != 0:
                print(checked.stdout or checked.stderr, flush=True)
            return checked.returncode == 0

        with ThreadPoolExecutor(int(jobs)) as pool:
            clean = list(pool.map(is_clean, ours))

    print(f"clang-tidy: {sum(clean)} of {len(clean)} sources are clean")
    return 0 if clean and all(clean) else 1


if __name__ == "__main__":
    sys.exit(main())
