# Writes each kind of file that kerf stores, for program.ll, into the current folder.
# A release's files were made by this script too.
set -eu
export KERF_CACHE_DIR=cache KERF_JOBS=2

kerf split program.ll --parts 3 -S -o parts
kerf split program.ll --by kernel -S -o images

opt program.ll -o program.bc
link=("$(kerf tools)/ld.lld" -shared -plugin-opt=mcpu=gfx90a program.bc -o program.out)
KERF_EXPLAIN=1 KERF_OPTIMIZE=whole KERF_STATS=stats-whole.json "${link[@]}"
KERF_EXPLAIN=1 KERF_OPTIMIZE=groups KERF_STATS=stats-parts.json "${link[@]}"
KERF_OPTIMIZE=groups KERF_STATS=stats-hit.json "${link[@]}"
rm program.bc program.out

kerf report program.ll --parts 3 --strategy search --stats stats-parts.json -o report-parts.json
kerf report program.ll --by kernel --stats stats-whole.json -o report-images.json
