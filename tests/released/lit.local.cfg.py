# Inputs/0.1.0 was written by commit f9f2c76, through Inputs/write.sh, and must never change. Its
# cache keeps only a few entries, and none of a whole link, which name their machine's libraries.
# Inputs/2cdc100 was written by that commit, through Inputs/write-stats.sh, and is as fixed.
enter = "rm -rf %t && cp -r %S/Inputs/0.1.0 %t && cd %t && cp %S/Inputs/program.ll ."
config.substitutions.insert(0, ("%{enter}", enter))
