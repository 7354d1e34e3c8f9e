"""These tests offload OpenMP with the runtime in --param openmp=FOLDER."""

params = lit_config.params
config.unsupported = not ("openmp" in params and {"hip", "conda-19"} <= config.available_features)
config.suffixes = [".py"]
config.excludes = ["Inputs", "lit.local.cfg.py"]
config.environment |= {
    "KERF_PAUSE_SECONDS": "300",
    "OPENMP_RUNTIME": params.get("openmp", ""),
    "ROCM_DEVICE_LIBS": params.get("device-libs", ""),
}
