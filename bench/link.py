"""Benchmarks of the device link: the lld drop-in beside lld, and `kerf compile` beside llc."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from .drop_in import (
    COLD,
    COLUMNS,
    INTERNALIZE,
    LINK_FLAGS,
    UNCHANGED,
    Link,
    Linkers,
    add_row,
    fastest,
)
from .measure import Command, Runner
from .modules import (
    assemble,
    collectives,
    corpus,
    edit_first_kernel,
    function,
    function_table,
    toolchain,
)
from .report import Section, Target
from .simulate import critical_path_seconds
from .split import NEAR_LINEAR

NEWEST, WITHOUT_SYMBOLS = "conda-22", "conda-19"
PARTITIONS = (1, 2, 8)
MOST_ROUNDS = 3
EDIT = '  call void asm sideeffect "s_nop 1", ""()\n'
EDITED, PATH, SECOND = "one kernel edited", "critical path", "a second program"
# These map the edits of bench/corpus/app/build.sh to their archives.
SOURCE_EDITS = {"a line changed": "line", "a new kernel": "kernel", "a lambda put first": "lambda"}
TABLE_FUNCTIONS, FEW_COLLECTIVES, MANY_COLLECTIVES = 300, 300, 3_000
LLC = ["llc", "-O3", "-mcpu=gfx90a", "-relocation-model=pic", "-filetype=obj", "-o", "out.o"]
METHOD = (
    "The drop-in, with no variable set, beside conda-forge's `ld.lld` 22 at the best of 1, 2 and 8 "
    "partitions, on the bitcode that the driver would give them. The edit adds an instruction to "
    "one kernel. A cold cache knows only the toolchain's fingerprint. Each link is the fastest of "
    "three rounds, or of fewer with `--repeats`. CPU time includes the programs that kerf "
    "starts; peak memory is the largest process's. The critical path is not a run: it is the cold "
    "link's serial phases, plus the longest chain of its measured tasks."
)

Inputs = dict[str, Command]
"""The inputs of each link, in the order in which kerf's cache sees them."""


def with_edit(linkers: Linkers, source: Path, *others: Path) -> Inputs:
    plain, edited = linkers.runner.scratch / "plain.bc", linkers.runner.scratch / "edited.bc"
    # Both go through text, so that the edit is the only difference.
    edit_first_kernel(linkers.toolchain / "clang", source, plain, "")
    edit_first_kernel(linkers.toolchain / "clang", source, edited, EDIT)
    return {COLD: [plain, *others], EDITED: [edited, *others], UNCHANGED: [edited, *others]}


def from_corpus(module: str) -> Callable[[Linkers], Inputs]:
    def make(linkers: Linkers) -> Inputs:
        return with_edit(linkers, *sorted(corpus(module).with_suffix(".inputs").glob("*.bc")))

    return make


def generated(generate: Callable[[int], Iterator[str]], count: int) -> Callable[[Linkers], Inputs]:
    def make(linkers: Linkers) -> Inputs:
        output = linkers.runner.scratch / "generated.bc"
        return with_edit(linkers, assemble(generate(count), output, linkers.toolchain / "clang"))

    return make


def edited_in_source(module: str) -> Callable[[Linkers], Inputs]:
    def inputs(program: str, library: str) -> Command:
        folder = corpus(module).with_suffix(".inputs")
        return [folder / f"{program}.bc", "--whole-archive", folder / f"{library}.a"]

    def make(_: Linkers) -> Inputs:
        edits = {state: inputs("blast", library) for state, library in SOURCE_EDITS.items()}
        return {COLD: inputs("blast", "mesh"), **edits, SECOND: inputs("shear", "mesh")}

    return make


@dataclass(frozen=True)
class Case:
    name: str
    make_inputs: Callable[[Linkers], Inputs]
    floors: dict[str, float]
    """These are speeds over lld at its best."""
    flags: str = INTERNALIZE
    partitions: tuple[int, ...] = PARTITIONS


PRIM = Case("hip-prim", from_corpus("hip-prim"), {COLD: 1.1, EDITED: 12, PATH: 8, UNCHANGED: 100})
CALLS = Case(
    "hip-calls", from_corpus("hip-calls"), {COLD: 1.1, EDITED: 8, PATH: 5, UNCHANGED: 100}, flags=""
)
TABLE = Case(
    f"A table of {TABLE_FUNCTIONS} functions",
    generated(function_table, TABLE_FUNCTIONS),
    {COLD: 1.4, EDITED: 8, PATH: 6},
)


def race(linkers: Linkers, section: Section, case: Case) -> Link:
    """Returns kerf's cold link."""
    flags = f"{LINK_FLAGS} {case.flags} -o out".split()
    commands: Inputs = {s: [*flags, *files] for s, files in case.make_inputs(linkers).items()}
    theirs: list[tuple[int, Link]] = []
    ours: list[dict[str, Link]] = []
    for _ in range(min(linkers.runner.repeats, MOST_ROUNDS)):
        theirs += [(count, linkers.lld(commands[COLD], count)) for count in case.partitions]
        ours.append({state: linkers.kerf(command, state) for state, command in commands.items()})
    partitions, best = min(theirs, key=lambda run: run[1].usage.wall_seconds)
    add_row(section, case.name, f"lld, `--lto-partitions={partitions}`", best.usage, "")

    def speed(what: str, seconds: float) -> str:
        ratio = best.usage.wall_seconds / seconds
        if floor := case.floors.get(what):
            label = f"{case.name}, {what}: speed over lld's best"
            section.targets.append(Target(label, ratio, "at least", floor))
        return f"{ratio:.2f}x" if ratio < 10 else f"{ratio:.1f}x"

    for state in commands:
        link = fastest(each[state] for each in ours)
        tasks = len(link.stats["units"])
        what = f"kerf, {state}" + (f" ({link.stats['misses']} of {tasks} tasks run)" * bool(tasks))
        add_row(section, "", what, link.usage, speed(state, link.usage.wall_seconds))
    path = min(critical_path_seconds(each[COLD].stats) for each in ours)
    section.rows.append(["", f"kerf's {PATH}", f"{path:.2f} s", "", "", speed(PATH, path)])
    return fastest(each[COLD] for each in ours)


def race_all(
    runner: Runner, title: str, method: str, cases: Iterable[Case], llvm: str = NEWEST
) -> tuple[Section, list[Link]]:
    section = Section(title, method, [*COLUMNS, "Speed-up"])
    linkers = Linkers(runner, toolchain(llvm))
    # This link takes the fingerprint.
    tiny = assemble([function("kernel")], runner.scratch / "tiny.bc", linkers.toolchain / "clang")
    linkers.kerf([*LINK_FLAGS.split(), tiny, "-o", "out"], COLD)
    return section, [race(linkers, section, case) for case in cases]


def device_link(runner: Runner) -> Section:
    return race_all(runner, "Device link", METHOD, [PRIM, CALLS, TABLE])[0]


def without_resource_symbols(runner: Runner) -> Section:
    method = "The same, with clang and lld 19, which have no resource symbols."
    cases = [
        replace(PRIM, make_inputs=from_corpus("hip-prim-19"), floors={}),
        replace(CALLS, make_inputs=from_corpus("hip-calls-19"), floors={}),
        replace(TABLE, floors={}),
    ]
    return race_all(runner, "Device link with LLVM 19", method, cases, WITHOUT_SYMBOLS)[0]


def source_edits(runner: Runner) -> Section:
    method = (
        "As for the device link, but the library is edited in its source. The second program links "
        "the same library, and takes lld about as long as the first."
    )
    edits = dict.fromkeys(SOURCE_EDITS, 8.0)
    cases = [Case(name, edited_in_source(name), edits) for name in ("hip-app", "hip-app-g")]
    return race_all(runner, "Device link after edits of the source", method, cases)[0]


def growing_table(runner: Runner) -> Section:
    method = (
        "As for the device link. Eight kernels reach every function through one table. Each "
        "function uses LDS, and calls one of 16 shared callees. lld runs at one partition, since "
        "each further one would get all the functions."
    )
    cases = [
        Case(f"{count:,} functions", generated(collectives, count), {}, partitions=(1,))
        for count in (FEW_COLLECTIVES, MANY_COLLECTIVES)
    ]
    section, (few, many) = race_all(runner, "A growing table", method, cases)
    for what, ratio in [
        ("wall time", many.usage.wall_seconds / few.usage.wall_seconds),
        ("CPU time", many.usage.cpu_seconds / few.usage.cpu_seconds),
        ("peak memory", many.usage.peak_bytes / few.usage.peak_bytes),
    ]:
        label = f"A table of {MANY_COLLECTIVES:,} functions over a tenth of them: {what}"
        section.targets.append(Target(label, ratio, "at most", NEAR_LINEAR))
    return section


def beside_llc(runner: Runner) -> Section:
    method = "`kerf compile`, with no cache, beside the `llc` of kerf's own LLVM."
    section = Section("Compiling bitcode", method, COLUMNS)
    module = assemble(function_table(TABLE_FUNCTIONS), runner.scratch / "table.bc")
    flags = ["--mcpu", "gfx90a", "-O3", "--no-cache", "-o", "out"]
    theirs, ours = runner.compare([*LLC, module], ["kerf", "compile", module, *flags])
    add_row(section, TABLE.name, "llc", theirs)
    add_row(section, "", "`kerf compile`", ours)
    speedup = theirs.wall_seconds / ours.wall_seconds
    section.targets.append(Target(f"{TABLE.name}: speed over llc's", speedup, "at least", 1.4))
    return section
