"""SYCL compiles, with and without kerf before the compiler."""

import sys

from .builds import Pair, Project
from .measure import Runner
from .modules import dpcpp
from .rebuild import COLUMNS, add_row
from .report import Section

KERNELS = 4
METHOD = (
    f"`kerf icpx -fsycl -O2 -c` beside `icpx`, of DPC++ 2025.3.2, on a source of {KERNELS} kernels "
    "that includes `sycl.hpp`. The two commands take turns, for a median of three runs, or of two "
    "edits that add a line. CPU time includes paused processes and their forks."
)
KERNEL = """
void smooth{0}(sycl::queue &q, float *p, int n) {{
  q.parallel_for<class Smooth{0}>(sycl::range<1>(n), [=](sycl::id<1> i) {{
    float sum = 0.{0}25f;
    for (int j = 0; j < n; ++j)
      sum += sycl::sqrt(sycl::fabs(p[j] - p[i]));
    p[i] = sum;
  }});
}}
"""


def after_edits(runner: Runner) -> Section:
    folder = runner.scratch / "sycl-compile"
    folder.mkdir(exist_ok=True)
    source = folder / "smooth.cpp"
    source.write_text("#include <sycl/sycl.hpp>\n" + "".join(map(KERNEL.format, range(KERNELS))))
    project = Project(runner, folder, [dpcpp() / "bin/icpx", "-fsycl", "-O2"], [source.name])

    def both() -> Pair:
        """The source shows no compile's id, so the two objects must have the same bytes."""
        plain, expected = project.compile(), project.object.read_bytes()
        served = project.compile("kerf")
        if project.object.read_bytes() != expected:
            sys.exit("bench: kerf has changed a SYCL object")
        return plain, served

    def after(addition: str) -> Pair:
        source.write_text(source.read_text().replace("p[i] = sum;", f"{addition}p[i] = sum;", 1))
        return both()

    runner.empty_cache()
    cold = both()
    within = [after("sum *= 3; ") for _ in range(project.rounds)]
    moved = [after("sum *= 5;\n    ") for _ in range(min(project.rounds, 2))]
    section = Section("SYCL compiles", METHOD, [name.replace("clang", "icpx") for name in COLUMNS])
    add_row(section, "A SYCL kernel's body edited", within, 3, 5)
    add_row(section, "A line added to it, which moves the other kernels", moved, 3, 5)
    add_row(section, "An unchanged SYCL compile", project.unchanged())
    add_row(section, "A cold SYCL compile (one run)", [cold])
    return section
