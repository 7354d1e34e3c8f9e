"""The benchmark of CUDA with clang: a file of 30 kernels that use CUB's block algorithms."""

import os

from .builds import Edit, Project
from .measure import Runner
from .modules import toolchain
from .rebuild import COLUMNS, add_row
from .report import Section

KERNELS = 30
# This kernel sorts, and so is one of the largest.
EDITED = 14
EDITS = Edit("kernels.cu", [f"{7000 + step}" for step in range(4)])
METHOD = (
    f"conda-forge's clang 22 at `-O3` for sm_80, with CUDA 12.8. The file has {KERNELS} kernels, "
    "which reduce, scan or sort with CUB. The two commands take turns, for a median of three "
    "runs. A cold build starts from an empty cache and with no paused process."
)
HEADER = "#include <cub/cub.cuh>\n"
KERNEL = """
__global__ void kernel{number}(const {type} *in, {type} *out) {{
  using Block = cub::{algorithm}<{type}, {shape}>;
  __shared__ Block::TempStorage storage;
  {type} items[{items}];
  cub::LoadDirectBlocked(threadIdx.x, in + blockIdx.x * {threads} * {items}, items);
  for ({type} &item : items)
    item = item * item + {addend};
  {call};
  cub::StoreDirectBlocked(threadIdx.x, out, items);
}}
void launch{number}({type} *data) {{ kernel{number}<<<64, {threads}>>>(data, data); }}
"""
CALLS = {
    "BlockReduce": "items[0] = Block(storage).Sum(items)",
    "BlockScan": "Block(storage).InclusiveSum(items, items)",
    "BlockRadixSort": "Block(storage).Sort(items)",
}


def write_kernel(number: int) -> str:
    algorithm = list(CALLS)[number % len(CALLS)]
    threads, items = 64 << number // 9 % 2, 4 + number // 9 * 2
    return KERNEL.format(
        number=number,
        type=["int", "float", "double"][number // 3 % 3],
        algorithm=algorithm,
        call=CALLS[algorithm],
        shape=f"{threads}, {items}" if algorithm == "BlockRadixSort" else threads,
        threads=threads,
        items=items,
        addend=EDITS.texts[0] if number == EDITED else number + 1,
    )


def one_file(runner: Runner) -> Section:
    folder = runner.scratch / "cuda"
    folder.mkdir()
    (folder / EDITS.file).write_text(HEADER + "".join(map(write_kernel, range(KERNELS))))
    flags = "--no-default-config --target=x86_64-linux-gnu -std=c++17 -O3 --offload-arch=sm_80"
    toolkit = f"--cuda-path={os.environ['CUDA_PATH']}"
    compiler = toolchain("conda-22") / "clang++"
    project = Project(runner, folder, [compiler, *flags.split(), toolkit], [EDITS.file])

    section = Section("CUDA", METHOD, COLUMNS[:-1])
    add_row(section, "CUDA, cold", project.cold(), 1.3)
    add_row(section, f"CUDA, one of {KERNELS} kernels edited", project.after_each(EDITS), 2)
    return section
