enter = "rm -rf %t && mkdir %t && cd %t && cp %S/Inputs/*.ll ."
config.substitutions.insert(0, ("%{enter}", enter))
# These programs are tiny, and would otherwise be one piece.
config.environment["KERF_BUCKET_SIZE"] = "1"
