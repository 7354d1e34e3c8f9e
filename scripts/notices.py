#!/usr/bin/env python3
"""Copy the licence texts of the packages that some installed files belong to.

usage: notices.py FOLDER FILE...

Each package of conda's or Debian's gets a folder in FOLDER, and a paragraph in FOLDER/INDEX that
names its files. If a file has no package, or a package no text, this names it and writes nothing.
"""

import json
import re
import shutil
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any


class MissingNotice(Exception):
    pass


@dataclass(frozen=True)
class Package:
    name: str
    description: str
    # Each text's path in the package's folder of notices, and its path on this machine.
    texts: tuple[tuple[Path, Path], ...]


@cache
def conda_records(prefix: Path) -> dict[Path, Any]:
    """The metadata of the package that installed each file of an environment."""
    records = [json.loads(path.read_text()) for path in sorted(prefix.glob("conda-meta/*.json"))]
    return {prefix / name: record for record in records for name in record["files"]}


def conda_texts(prefix: Path, record: Any) -> dict[Path, Path]:
    # Most packages' texts are not installed, but stay in the folder that they were unpacked to.
    folder = Path(record["link"]["source"], "info/licenses")
    texts = {path.relative_to(folder): path for path in folder.rglob("*") if path.is_file()}
    if "GCC-exception" in record["license"]:
        # GCC's packages have at most the exception, and not the GPL that it amends. The linker's
        # package, which the compiler needs, has that.
        exception = prefix / "share/licenses/gcc-libs/RUNTIME.LIBRARY.EXCEPTION"
        linker = find_conda_record(prefix, "ld_impl_")
        gpl = Path(linker["link"]["source"], "info/licenses/COPYING3")
        texts |= {Path(path.name): path for path in (exception, gpl)}
    if not texts:
        raise MissingNotice(f"{record['name']} has no licence text in {folder}")
    return texts


def find_conda_record(prefix: Path, start: str) -> Any:
    for record in conda_records(prefix).values():
        if record["name"].startswith(start):
            return record
    raise MissingNotice(f"no package {start}* is installed in {prefix}")


def conda_package(prefix: Path, file: Path) -> Package:
    record = conda_records(prefix).get(file)
    if not record:
        raise MissingNotice(f"no package of {prefix} installed it")
    texts = conda_texts(prefix, record)
    # A package may install further notices, such as those of the code that LLVM took from others.
    for name in record["files"]:
        if re.fullmatch(r"(LICEN[CS]ES?|COPYING|COPYRIGHT)(\.\w+)?", Path(name).name):
            texts[Path(name)] = prefix / name
    description = f"{record['version']} ({record['license']})"
    return Package(record["name"], description, tuple(sorted(texts.items())))


def dpkg_query(*arguments: str) -> str:
    if not shutil.which("dpkg-query"):
        return ""
    return subprocess.run(["dpkg-query", *arguments], capture_output=True, text=True).stdout


def debian_package(file: Path) -> Package:
    # dpkg knows some files of /usr/lib by their older place in /lib.
    listing = dpkg_query("--search", str(file), str(file).removeprefix("/usr"))
    owner = re.search(r"^([\w.+-]+)(:\w+)?[:,] ", listing, re.MULTILINE)
    if not owner:
        raise MissingNotice("no package of conda's or Debian's installed it")
    name = owner[1]
    texts = [Path("/usr/share/doc", name, "copyright")]
    if texts[0].is_file():
        # Debian keeps one copy of each common licence, which the copyright files refer to.
        common = re.findall(r"/usr/share/common-licenses/[\w.+-]*\w", texts[0].read_text())
        texts += map(Path, sorted(set(common)))
    version = dpkg_query("--show", "--showformat=${Version}", name + (owner[2] or ""))
    return Package(name, version, tuple((Path(path.name), path) for path in texts))


def package_of(file: Path) -> Package:
    prefix = next((folder for folder in file.parents if (folder / "conda-meta").is_dir()), None)
    package = conda_package(prefix, file) if prefix else debian_package(file)
    for _, path in package.texts:
        if not path.is_file() or not path.stat().st_size:
            raise MissingNotice(f"{package.name} lacks {path}")
    return package


def main(folder: Path, files: list[Path]) -> None:
    packages: dict[Package, set[str]] = defaultdict(set)
    problems = []
    for file in files:
        try:
            packages[package_of(file.resolve())].add(file.name)
        except MissingNotice as problem:
            problems.append(f"error: no notice for {file}: {problem}")
    if problems:
        sys.exit("\n".join(problems))

    index = []
    for package in sorted(packages, key=lambda package: package.name):
        for name, source in package.texts:
            copy = folder / package.name / name
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, copy)
        names = "".join(f"  {name}\n" for name in sorted(packages[package]))
        index.append(f"{package.name} {package.description}\n{names}")
    (folder / "INDEX").write_text("\n".join(index))


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), [Path(name) for name in sys.argv[2:]])
