# Writes the stats of each kind of command, and their reports, for program.ll, into the current
# folder. Inputs/2cdc100 was made by this script too.
set -eu
export KERF_CACHE_DIR=cache KERF_JOBS=2 KERF_EXPLAIN=1

opt program.ll -o program.bc
link=("$(kerf tools)/ld.lld" -shared -plugin-opt=mcpu=gfx90a program.bc -o program.out)
mkdir build
KERF_ENGINE=native KERF_STATS=build/native.json "${link[@]}"
KERF_ENGINE=portable KERF_STATS=build/portable.json "${link[@]}"
kerf compile program.ll --mcpu gfx90a -o program.out --stats build/compile.json
rm -r program.bc program.out cache

kerf report build -o build.json
for stats in build/*.json; do
  kerf report --stats "$stats" -o "report-${stats#build/}"
done
