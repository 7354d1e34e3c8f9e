# Compiles the sample program with a cache of the test's own, and prints the statistics.
command = "env KERF_CACHE_DIR=%t/cache kerf compile --mcpu gfx90a --stats -"
config.substitutions.insert(0, ("%{compile}", command))
# These programs are tiny, and would otherwise be one piece.
config.environment["KERF_BUCKET_SIZE"] = "1"
