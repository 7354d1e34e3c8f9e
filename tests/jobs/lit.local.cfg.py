import shutil

if shutil.which("make"):
    config.available_features.add("make")

config.substitutions[:0] = [
    ("%{enter}", "rm -rf %t && mkdir %t && cd %t && cp %S/Inputs/* ."),
    ("%{compile}", "kerf compile --mcpu gfx90a --no-cache"),
]
# These programs are tiny, and would otherwise be one piece.
config.environment["KERF_BUCKET_SIZE"] = "1"
