"""Each of these tests is a Python program, which `%{run}` starts in a new folder."""

from pathlib import Path

config.environment["PYTHONPATH"] = str(Path(config.test_source_root) / "support")
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"
config.substitutions.insert(0, ("%{run}", "rm -rf %t && mkdir %t && cd %t && %{python} %s"))
if (Path(lit_config.params["llvm"]).resolve() / "clang-offload-bundler").exists():
    config.available_features.add("hip-driver")
