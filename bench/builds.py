"""Build a folder of sources with and without kerf: cold, after edits, and unchanged."""

import sys
from dataclasses import dataclass
from pathlib import Path

from .measure import Command, Runner, Usage

JOBS = 2
# A plain run, and then kerf's. They follow each other, because the machine's speed drifts.
Pair = tuple[Usage, Usage]


@dataclass(frozen=True)
class Edit:
    """Replaces the first of the texts with the second, that with the third, and so on."""

    file: str
    texts: list[str]


@dataclass(frozen=True)
class Project:
    runner: Runner
    folder: Path
    compiler: Command
    sources: list[str]

    def prefix(self, *launcher: str) -> Command:
        # Each command has the same folder and variables, as it has under a build tool.
        return ["env", "-C", self.folder, *self.runner.with_cache, *launcher]

    def command(self, source: str) -> Command:
        dependencies = ["-MD", "-MT", f"{source}.o", "-MF", f"{source}.d"]
        return [*self.compiler, *dependencies, "-o", f"{source}.o", "-c", source]

    def build(self, *launcher: str) -> Usage:
        """Compiles all the sources, from an empty cache and with no paused process."""
        self.runner.empty_cache()
        (self.folder / "sources").write_text("".join(f"{name}\n" for name in self.sources))
        each = ["xargs", "--arg-file=sources", f"-P{JOBS}", "-I{}"]
        return self.runner.once(self.prefix(*each, *launcher, *map(str, self.command("{}"))))

    @property
    def rounds(self) -> int:
        return min(self.runner.repeats, 3)

    def cold(self) -> list[Pair]:
        return [(self.build(), self.build("kerf")) for _ in range(self.rounds)]

    def compile(self, *launcher: str) -> Usage:
        """Compiles the first source."""
        self.object.unlink(missing_ok=True)
        return self.runner.once([*self.prefix(*launcher), *self.command(self.sources[0])])

    @property
    def object(self) -> Path:
        return self.folder / f"{self.sources[0]}.o"

    def front_end_share(self) -> float:
        """The share of the first source's CPU time that its two front ends take to write its IR."""
        flags = ["-emit-llvm", "-Xclang", "-disable-llvm-passes", "-c", self.sources[0]]
        # The two take turns, so that the plain compile shares its core for most of its time.
        each = ["sh", "-ec", 'for side in device host; do "$@" --offload-$side-only; done', "sh"]
        whole, sides = self.runner.cpu_on_one_core(
            [*self.prefix(), *self.command(self.sources[0])],
            [*self.prefix(*each), *self.compiler, *flags, "-o", "front-end.bc"],
        )
        return sides / whole

    def after_each(self, edit: Edit) -> list[Pair]:
        """Compiles the first source after each step of the edit, and checks what kerf made."""
        file, runs = self.folder / edit.file, []
        objects = [self.object.read_bytes()]
        for old, new in zip(edit.texts, edit.texts[1:], strict=False):
            file.write_text(file.read_text().replace(old, new, 1))
            runs.append((self.compile(), self.compile("kerf")))
            if self.object.read_bytes() in objects:
                sys.exit(f"bench: '{new}' in {edit.file} did not change the object")
            objects.append(self.object.read_bytes())
        self.compile("KERF_NO_CACHE=1", "kerf")
        if self.object.read_bytes() != objects[-1]:
            sys.exit(f"bench: after edits of {edit.file}, the cache changed the object")
        return runs

    def unchanged(self) -> list[Pair]:
        """Repeats the first source's command, which kerf must have run last."""
        expected = self.object.read_bytes()
        runs = [(self.compile(), self.compile("kerf")) for _ in range(self.rounds)]
        if self.object.read_bytes() != expected:
            sys.exit(f"bench: an unchanged {self.sources[0]} gave another object")
        return runs
