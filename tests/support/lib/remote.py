"""A remote cache on loopback, the format of its entries, and machines that use it."""

import ctypes
import hashlib
import itertools
import json
import os
import re
import struct
import subprocess
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

HEADER = b"kerf-remote 1\n"
CONTENTS, METADATA = 5, 9
"""These are fields of an ActionResult."""
OUT, ERR, DEPENDENCIES, QUESTIONS, COST, STATE, VALUES = range(7)
"""These are fields of a record."""
CC = ["clang++", "--no-default-config", "--target=x86_64-linux-gnu", "--offload-arch=gfx90a"]
CC += ["-O1", "-nogpuinc", "-nogpulib", "-c"]
numbers = itertools.count()


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def field(number, contents):
    return varint(number << 3 | 2) + varint(len(contents)) + contents


def contents_of(message):
    """The `stdout_raw` that must start the message, and the rest."""
    assert message[0] == CONTENTS << 3 | 2
    end = next(at for at in range(1, 11) if message[at] < 128) + 1
    size = sum((byte & 127) << 7 * at for at, byte in enumerate(message[1:end]))
    assert end + size <= len(message)
    return message[end : end + size], message[end + size :]


def pack(fields):
    return b"".join(struct.pack("<Q", len(field)) + field for field in fields)


def unpack(packed):
    fields = []
    while packed:
        end = 8 + struct.unpack_from("<Q", packed)[0]
        fields.append(packed[8:end])
        packed = packed[end:]
    return fields


def zstd_frame(data=b"", zero_blocks=0):
    """A frame of the data as it is, and then of blocks of 128 KiB of zeros."""
    most = 1 << 17
    chunks = [data[at : at + most] for at in range(0, len(data), most)]
    blocks = [(len(chunk) << 3).to_bytes(3, "little") + chunk for chunk in chunks]
    blocks += [(most << 3 | 2).to_bytes(3, "little") + b"\0"] * zero_blocks
    return b"\x28\xb5\x2f\xfd\x00\x38" + b"".join(blocks) + b"\1\0\0"


def seal(digest, size, frame):
    rest = struct.pack("<Q", size) + frame
    return field(CONTENTS, HEADER + hashlib.sha256(digest.encode() + rest).digest() + rest)


def wrap(digest, record):
    return seal(digest, len(pack(record)), zstd_frame(pack(record)))


def unwrap(digest, parcel):
    contents = contents_of(parcel)[0]
    assert contents.startswith(HEADER)
    checksum, rest = contents[len(HEADER) :][:32], contents[len(HEADER) + 32 :]
    assert checksum == hashlib.sha256(digest.encode() + rest).digest()
    packed = ctypes.create_string_buffer(struct.unpack_from("<Q", rest)[0])
    room, size = ctypes.c_size_t(len(packed)), ctypes.c_size_t(len(rest) - 8)
    assert ctypes.CDLL("libzstd.so.1").ZSTD_decompress(packed, room, rest[8:], size) == len(packed)
    return unpack(packed.raw)


class Request(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def answer(self, status, body=b"", **headers):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)
        return True

    def serve(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        named = re.fullmatch(r"(?:/\w+)?/ac/([0-9a-f]{64})(?:\?.*)?", self.path)
        self.digest = named and named[1]
        self.server.requests.append((self.command, self.digest, self.headers["Authorization"]))
        if self.server.fault(self):
            return
        if not named:
            self.answer(400)
        elif self.command == "PUT":
            assert not contents_of(self.body)[1]
            self.server.entries[self.digest] = self.body + field(METADATA, field(1, b"worker"))
            self.answer(200)
        elif self.digest in self.server.entries:
            self.answer(200, self.server.entries[self.digest])
        else:
            self.answer(404, b"Not found")

    do_GET = do_PUT = serve


class Server(ThreadingHTTPServer):
    """Keeps to bazel-remote's documentation: /ac/ takes only an ActionResult, which comes back
    with more fields. `fault` sees each request first, and returns true if it has dealt with it."""

    request_queue_size = 128

    def __init__(self, fault=lambda _: False, entries=()):
        super().__init__(("127.0.0.1", 0), Request)
        self.fault, self.entries, self.requests = fault, dict(entries), []
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(3600,), daemon=True).start()

    def handle_error(self, *_):
        """kerf hangs up on many faults."""

    def take(self, method=None):
        """The digests that were requested since the last call."""
        requests, self.requests = self.requests, []
        return [digest for command, digest, _ in requests if method in (None, command)]


@dataclass
class Outcome:
    output: bytes
    counters: dict
    messages: str
    peak_bytes: int

    @property
    def notes(self):
        return re.findall(r"^kerf.*: note: (.*)", self.messages, re.M)

    def __getitem__(self, counter):
        return self.counters.get(counter, 0)

    def __repr__(self):
        return f"{self.counters}\n{self.messages}"


class Machine:
    """A cache folder that has no entry yet. Keywords are variables, without their KERF_."""

    def __init__(self, url, **settings):
        self.home = Path(f"machine{next(numbers)}").resolve()
        self.home.mkdir()
        self.cache = self.home / "cache"
        # Hashing the toolchain again would be most of a test's time.
        (self.cache / "v1").mkdir(parents=True)
        Path("fingerprints").mkdir(exist_ok=True)
        (self.cache / "v1/fingerprints").symlink_to(Path("fingerprints").resolve())
        settings = {"remote": url, "cache_dir": self.cache, "bucket_size": 1, **settings}
        self.variables = {k: v for k, v in os.environ.items() if not k.lower().endswith("_proxy")}
        self.variables |= {f"KERF_{name.upper()}": str(value) for name, value in settings.items()}

    def run(self, *command, folder=".", output="out"):
        """Runs a command that must succeed, and write `output`."""
        stats = self.home / f"stats{next(numbers)}.json"
        variables = {**self.variables, "KERF_STATS": str(stats)}
        with subprocess.Popen(command, cwd=folder, env=variables, stderr=subprocess.PIPE) as child:
            messages = child.stderr.read().decode(errors="replace")
            _, child.returncode, used = os.wait4(child.pid, 0)
        assert child.returncode == 0, messages
        counters = json.loads(stats.read_text()).get("counters", {}) if stats.exists() else {}
        made = Path(folder, output)
        outcome = Outcome(made.read_bytes(), counters, messages, used.ru_maxrss << 10)
        made.unlink()
        return outcome

    def compile(self, module):
        output = self.home / f"out{next(numbers)}"
        return self.run("kerf", "compile", "--mcpu=gfx90a", module, "-o", output, output=output)


def write_module(path, kernels=1, seed=0):
    body = "(ptr %p) {{\n  store volatile i32 {}, ptr %p\n  ret void\n}}\n"
    text = (f"define amdgpu_kernel void @k{n}" + body.format(seed + n) for n in range(kernels))
    Path(path).write_text('target triple = "amdgcn-amd-amdhsa"\n' + "".join(text))
    return path


def write_source(folder):
    """Writes a.hip, with three kernels, and the header that has the first one's VALUE."""
    Path(folder).mkdir(exist_ok=True)
    Path(folder, "value.h").write_text("#define VALUE 1\n")
    Path(folder, "a.hip").write_text("""#include "value.h"
struct dim3 { unsigned x, y, z; };
extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);
__attribute__((global)) void first(int *p) { *p = VALUE; }
__attribute__((global)) void second(int *p) { *p = 200; }
__attribute__((global)) void third(int *p) { *p = 300; }
""")
