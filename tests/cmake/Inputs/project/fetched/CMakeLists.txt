project(fetched NONE)
add_library(own OBJECT ../host.cpp ../gpu.hip)
set_target_properties(own PROPERTIES RULE_LAUNCH_COMPILE "" HIP_COMPILER_LAUNCHER site)
