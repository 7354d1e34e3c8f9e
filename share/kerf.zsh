#compdef kerf
# Commands and flags come from --help, so they are those of the kerf in use.

local -a choices
if ((CURRENT == 2)); then
  choices=(${(f)"$($words[1] --help | sed -n 's/^  \([a-z]*\)  *\(.*\)/\1:\2/p')"})
  _describe command choices
elif [[ $PREFIX == -* ]]; then
  choices=(${(f)"$($words[1] $words[2] --help 2>/dev/null |
    sed -n 's/^  \(-[-[:alnum:]]*\).* - \(.*\)/\1:\2/p')"})
  _describe flag choices
else
  case $words[CURRENT-1] in
  cache) compadd stats clear ;;
  doctor) _command_names -e ;;
  --by)
    compadd kernel source attribute=
    [[ $words[2] == split ]] || compadd unit group
    ;;
  --debug-info) compadd used full ;;
  --optimize) compadd none whole groups ;;
  --strategy) compadd best search ;;
  *) _files ;;
  esac
fi
