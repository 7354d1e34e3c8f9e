import shutil
import subprocess

# In these tests `llvm-split` is LLVM's, and the drop-in is %{tools}/llvm-split.
for name in ["llvm-split", "llvm-split-22"]:
    tool = shutil.which(name, path=config.environment["PATH"])
    if tool and "split-by-category" in subprocess.check_output([tool, "--help"], text=True):
        config.available_features.add("llvm-split-by-category")
        config.substitutions.append(("%{llvm-split-by-category}", name))
        break
