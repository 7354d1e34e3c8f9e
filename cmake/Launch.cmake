# Puts kerf among the launchers of targets. A command of CMake's is
#
#   RULE_LAUNCH_COMPILE  <LANG>_COMPILER_LAUNCHER  compiler ...
#   RULE_LAUNCH_LINK     <LANG>_LINKER_LAUNCHER    compiler ...
#
# ccache and its like take the next word for the compiler, so kerf goes right before the first of
# them, and decides for each command which of the two is to act. Without one, kerf goes last.
# A project may set a launcher at any time, so all this is done once it has been read.

cmake_policy(PUSH)
cmake_policy(VERSION 3.21...3.25)

# Returns whether PROGRAM is a script that names one of CACHES. If it is, the user is told, once.
function(_kerf_hides_cache result program caches)
  set(${result} FALSE PARENT_SCOPE)
  set(path "${program}")
  if(NOT IS_ABSOLUTE "${path}")
    set(path path-NOTFOUND)
    find_program(path NAMES "${program}" NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH NO_CACHE
                 PATHS ENV PATH)
  endif()
  if(NOT path OR NOT EXISTS "${path}" OR IS_DIRECTORY "${path}")
    return()
  endif()
  file(READ "${path}" start LIMIT 2 HEX)
  if(NOT start STREQUAL "2321") # "#!"
    return()
  endif()
  file(STRINGS "${path}" lines REGEX "^[^#]*(${caches})")
  if(lines STREQUAL "")
    return()
  endif()
  set(${result} TRUE PARENT_SCOPE)
  get_property(told GLOBAL PROPERTY _KERF_SCRIPTS)
  if(NOT path IN_LIST told)
    set_property(GLOBAL APPEND PROPERTY _KERF_SCRIPTS "${path}")
    message(WARNING "kerf cannot come between the compiler and the cache that ${path} starts. "
                    "For kerf to serve its compiles, put kerf before that cache in the script, or "
                    "name the script in KERF_WRAPPERS.")
  endif()
endfunction()

# Splits LAUNCHER where kerf belongs, into `before` and `after`, and drops any kerf that it has.
# `before` is empty or ends in SEPARATOR, which is ";" for a list and " " for a shell's command.
function(_kerf_split_launcher rest separator)
  set(caches "ccache|sccache|buildcache|distcc|icecc")
  set(word_pattern "[^;]")
  if(separator STREQUAL " ")
    set(word_pattern [=["[^"]*"|'[^']*'|\\.|[^ ]]=])
  endif()
  # The words in `command` may be one program's, such as `sh script`, and are then not parted.
  foreach(part before command after)
    set(${part} "")
  endforeach()
  while(rest MATCHES "^${separator}*((${word_pattern})+)(.*)$")
    set(word "${CMAKE_MATCH_1}")
    set(rest "${CMAKE_MATCH_3}")
    string(REGEX REPLACE "^[\"'](.*)[\"']$" "\\1" program "${word}")
    if(program MATCHES "^[A-Za-z_0-9]+=|^&&$" AND after STREQUAL "")
      string(APPEND before "${command}${word}${separator}")
      set(command "")
    elseif(program MATCHES "^([^=]*/)?kerf$")
      continue()
    elseif(NOT after STREQUAL "")
      string(APPEND after "${separator}${word}")
    elseif(program MATCHES "(^|/)(${caches})$" OR
           (program MATCHES "^\\$<" AND "${word}${rest}" MATCHES "${caches}"))
      set(after "${word}")
    else()
      string(APPEND command "${word}${separator}")
      _kerf_hides_cache(hides "${program}" "${caches}")
      if(hides)
        string(REGEX REPLACE ".$" "" after "${command}")
        set(command "")
      endif()
    endif()
  endwhile()
  set(before "${before}${command}" PARENT_SCOPE)
  set(after "${after}" PARENT_SCOPE)
endfunction()

# Puts KERF before the commands of TARGET that have the launchers RULE and <LANG>_<KIND>_LAUNCHER.
function(_kerf_serve_commands target kerf rule kind)
  # The value may be inherited from a directory, or be global.
  get_property(launcher TARGET ${target} PROPERTY ${rule})
  _kerf_split_launcher("${launcher}" " ")
  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  # A rule also stands before CMake's own commands, so it is used only where nothing else will do:
  # before its cache, and for HIP's links, which have no launcher of their own.
  set(in_rule FALSE)
  if(NOT after STREQUAL "" OR (kind STREQUAL "LINKER" AND "HIP" IN_LIST languages))
    set(in_rule TRUE)
    string(APPEND before "\"${kerf}\" ${after}")
  endif()
  if(in_rule OR NOT "${launcher}" STREQUAL "")
    string(STRIP "${before}" before)
    set_property(TARGET ${target} PROPERTY ${rule} "${before}")
  endif()

  list(FILTER languages INCLUDE REGEX "^(C|CXX|CUDA|HIP)$")
  foreach(language IN LISTS languages)
    # With a checker, CMake itself comes after the rule, and starts the language's launcher.
    set(checkers "")
    if(kind STREQUAL "COMPILER")
      foreach(checker CLANG_TIDY CPPCHECK CPPLINT INCLUDE_WHAT_YOU_USE)
        get_property(value TARGET ${target} PROPERTY ${language}_${checker})
        string(APPEND checkers "${value}")
      endforeach()
    endif()
    get_property(launcher TARGET ${target} PROPERTY ${language}_${kind}_LAUNCHER)
    _kerf_split_launcher("${launcher}" ";")
    if(NOT in_rule OR NOT checkers STREQUAL "")
      string(APPEND before "${kerf};")
    endif()
    string(REGEX REPLACE ";$" "" launcher "${before}${after}")
    set_property(TARGET ${target} PROPERTY ${language}_${kind}_LAUNCHER "${launcher}")
  endforeach()
endfunction()

function(_kerf_serve_directory directory)
  get_property(targets DIRECTORY "${directory}" PROPERTY BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_property(type TARGET ${target} PROPERTY TYPE)
    get_property(kerf TARGET ${target} PROPERTY _KERF_PROGRAM)
    if(NOT kerf)
      get_property(kerf GLOBAL PROPERTY _KERF_PROGRAM)
    endif()
    if(kerf AND type MATCHES "^(EXECUTABLE|SHARED|MODULE|STATIC|OBJECT)")
      _kerf_serve_commands(${target} "${kerf}" RULE_LAUNCH_COMPILE COMPILER)
    endif()
    # The link rule of a static library would stand before ar and ranlib.
    if(kerf AND type MATCHES "^(EXECUTABLE|SHARED|MODULE)")
      _kerf_serve_commands(${target} "${kerf}" RULE_LAUNCH_LINK LINKER)
    endif()
  endforeach()
  get_property(children DIRECTORY "${directory}" PROPERTY SUBDIRECTORIES)
  foreach(child IN LISTS children)
    _kerf_serve_directory("${child}")
  endforeach()
endfunction()

# The project's own deferred calls may add targets and launchers, so this lets them go first. It
# does so only PATIENCE times, since one of them may want to be the last as well.
function(_kerf_serve_project patience)
  cmake_language(DEFER GET_CALL_IDS waiting)
  if(waiting AND patience GREATER 0)
    math(EXPR patience "${patience} - 1")
    cmake_language(EVAL CODE "cmake_language(DEFER CALL _kerf_serve_project ${patience})")
  else()
    _kerf_serve_directory("${CMAKE_SOURCE_DIR}")
  endif()
endfunction()

# _kerf_serve(KERF GLOBAL) or _kerf_serve(KERF TARGET NAME) has the program KERF serve all targets,
# or that one.
function(_kerf_serve kerf)
  cmake_path(NORMAL_PATH kerf)
  set_property(${ARGN} PROPERTY _KERF_PROGRAM "${kerf}")
  get_property(is_deferred GLOBAL PROPERTY _KERF_IS_DEFERRED)
  if(NOT is_deferred)
    set_property(GLOBAL PROPERTY _KERF_IS_DEFERRED TRUE)
    cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL _kerf_serve_project 8)
  endif()
endfunction()

cmake_policy(POP)
