# shellcheck shell=bash
# Completion for kerf. Commands and flags come from --help, so they are those of the kerf in use.

_kerf() {
  local word=$2 previous=$3 choices
  if ((COMP_CWORD == 1)); then
    choices=$("$1" --help | sed -n 's/^  \([a-z]*\) .*/\1/p')
  elif [[ $word == -* ]]; then
    choices=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null | sed -n 's/^  \(-[-[:alnum:]]*\).*/\1/p')
  else
    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}
    case $previous in
    cache) choices="stats clear" ;;
    doctor)
      mapfile -t COMPREPLY < <(compgen -c -- "$word")
      return
      ;;
    --by)
      choices="kernel source attribute="
      [[ ${COMP_WORDS[1]} == split ]] || choices+=" unit group"
      ;;
    --debug-info) choices="used full" ;;
    --optimize) choices="none whole groups" ;;
    --strategy) choices="best search" ;;
    *) return ;;
    esac
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _kerf kerf
