enter = "rm -rf %t && mkdir %t && cd %t && cp %S/Inputs/*.ll ."
config.substitutions.insert(0, ("%{enter}", enter))
