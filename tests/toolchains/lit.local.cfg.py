"""These tests read modules that real toolchains built, from --param corpus=FOLDER."""

import shlex

if "corpus" not in lit_config.params:
    lit_config.fatal("pass --param corpus=FOLDER, or run ./dev test-toolchains")
config.substitutions.append(("%{corpus}", shlex.quote(lit_config.params["corpus"])))
