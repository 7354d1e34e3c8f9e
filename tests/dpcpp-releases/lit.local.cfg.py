"""These tests take --param folders=DPC++-FOLDER,..."""

import shlex

if "folders" not in lit_config.params:
    lit_config.fatal("pass --param folders=FOLDER,..., or run ./dev test-releases")
config.substitutions.append(("%{releases}", shlex.join(lit_config.params["folders"].split(","))))
