"""Benchmarks of the sycl-post-link drop-in, beside Intel's tool."""

from collections.abc import Sequence
from dataclasses import dataclass

from .measure import Runner
from .modules import corpus, dpcpp
from .report import USAGE_COLUMNS, Section, Target, usage_cells

# What `icpx -fsycl -O2` passes, less the split mode and the paths.
DRIVER_FLAGS = (
    "-O2 -device-globals -properties -spec-const=native -emit-only-kernels-as-entry-points "
    "-emit-param-info -symbols -emit-exported-symbols -emit-imported-symbols -split-esimd "
    "-lower-esimd"
)


@dataclass(frozen=True)
class Case:
    module: str
    mode: str
    speedup: float | None
    """None where Intel's tool takes too long to be run at all."""
    slow: bool = False
    """Intel's tool is run only once."""
    less_output: float | None = None
    less_memory: float | None = None


CASES = [
    Case("sycl-2k", "auto", 2),
    Case("sycl-2k", "kernel", 8, slow=True),
    Case("sycl-2k-g", "auto", 8, slow=True),
    Case("sycl-200-g", "kernel", 25, slow=True, less_output=8, less_memory=3),
    Case("sycl-2k-g", "kernel", None),
]


def post_link(runner: Runner, cases: Sequence[Case] = CASES) -> Section:
    method = "`kerf sycl` beside the `sycl-post-link` of DPC++ 2025.3.2, with the driver's flags."
    section = Section("SYCL post-link", method, ["Module", "Split", "Tool", *USAGE_COLUMNS])
    toolchain = dpcpp()
    for case in cases:
        arguments = [*DRIVER_FLAGS.split(), f"--device-lib-dir={toolchain / 'lib'}"]
        arguments += [f"-split={case.mode}", "-o", "app.table", str(corpus(case.module))]
        kerf = ["kerf", "sycl", *arguments]
        intel = [str(toolchain / "bin/compiler/sycl-post-link"), *arguments]
        alternate = case.speedup is not None and not case.slow
        ours, *others = runner.compare(kerf, intel) if alternate else runner.compare(kerf)
        section.rows.append([case.module, f"`{case.mode}`", "kerf", *usage_cells(ours)])
        if case.speedup is None:
            continue
        (theirs,) = others or [runner.once(intel)]
        section.rows.append(
            ["", "", "Intel (one run)" if case.slow else "Intel", *usage_cells(theirs)]
        )
        for name, ratio, bound in [
            ("speed over Intel's", theirs.wall_seconds / ours.wall_seconds, case.speedup),
            (
                "Intel's output over kerf's",
                theirs.output_bytes / ours.output_bytes,
                case.less_output,
            ),
            ("Intel's memory over kerf's", theirs.peak_bytes / ours.peak_bytes, case.less_memory),
        ]:
            if bound:
                label = f"{case.module}, `-split={case.mode}`: {name}"
                section.targets.append(Target(label, ratio, "at least", bound))
    return section
