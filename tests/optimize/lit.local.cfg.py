# Compiles with a cache of the test's own, and prints the statistics.
command = "env KERF_CACHE_DIR=%t/cache kerf compile --optimize parts --mcpu gfx90a -O3 --stats -"
config.substitutions.insert(0, ("%{optimize}", command))
