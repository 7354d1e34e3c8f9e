"""These tests read modules that real toolchains built, from --param corpus=FOLDER."""

import shlex
import shutil
import socket

if "corpus" not in lit_config.params:
    lit_config.fatal("pass --param corpus=FOLDER, or run ./dev test-toolchains")
config.substitutions.append(("%{corpus}", shlex.quote(lit_config.params["corpus"])))

# Slurm listens on the address of the host's name, and must not be reachable from outside.
if shutil.which("srun") and socket.gethostbyname(socket.gethostname()).startswith("127."):
    config.available_features.add("slurm")

if oldest_cmake := lit_config.params.get("oldest-cmake"):
    config.available_features.add("oldest-cmake")
    config.substitutions.append(("%{oldest-cmake}", shlex.quote(oldest_cmake)))
if shutil.which("sccache"):
    config.available_features.add("sccache")
if nginx := shutil.which("nginx") or shutil.which("/usr/sbin/nginx"):
    config.available_features.add("nginx")
    config.substitutions.append(("%{nginx}", shlex.quote(nginx)))

if device_libs := lit_config.params.get("device-libs"):
    config.available_features.add("hip")
    hip = (
        "clang++ --no-default-config --target=x86_64-linux-gnu -O3 --offload-arch=gfx90a "
        "--rocm-path=/usr -L/usr/lib/x86_64-linux-gnu -lamdhip64 -Qunused-arguments "
    )
    libraries = shlex.quote(f"--rocm-device-lib-path={device_libs}")
    config.substitutions.append(("%{hip}", hip + libraries))
    config.substitutions.append(("%{hip-paths}", f"--rocm-path=/usr {libraries}"))

if cuda := lit_config.params.get("cuda"):
    config.available_features.add("cuda-toolkit")
    flags = "--no-default-config --target=x86_64-linux-gnu -std=c++17 -O3"
    path = shlex.quote(f"--cuda-path={cuda}")
    config.substitutions.append(("%{cuda-flags}", f"{flags} {path} -Wno-unknown-cuda-version"))
    config.substitutions.append(("%{cuda}", shlex.quote(cuda)))

# Each of --param toolchains=NAME=FOLDER,... is a feature, and %{NAME} is its folder.
if toolchains := lit_config.params.get("toolchains"):
    config.substitutions.append(("%{toolchains}", shlex.quote(toolchains)))
    for name, _, folder in (entry.partition("=") for entry in toolchains.split(",")):
        config.available_features.add(name)
        config.substitutions.append((f"%{{{name}}}", shlex.quote(folder)))
