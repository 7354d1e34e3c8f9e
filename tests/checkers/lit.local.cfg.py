"""The checkers here run a kerf that does the damage in $FAULT. `%{enter}` sets it up."""

checker = "not %{python} %{support}/split_check.py"
config.substitutions[:0] = [
    (
        "%{enter}",
        "rm -rf %t && split-file %s %t && cd %t && cp %S/Inputs/program.ll ."
        " && cp %S/Inputs/faulty-kerf kerf && cp kerf ld.lld",
    ),
    ("%{faulty-split}", f"{checker} split ./kerf"),
    ("%{faulty-compile}", f"{checker} compile ./kerf"),
    ("%{faulty-parts}", "not %{python} %{support}/link_check.py %t"),
]
