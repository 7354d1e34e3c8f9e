import shutil

if shutil.which("clang-14"):
    config.available_features.add("clang-14")
