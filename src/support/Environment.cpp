#include "support/Environment.h"

#include <unistd.h>

using namespace llvm;

namespace kerf {

StringRef variable(const Twine &name) { return ::getenv(name.str().c_str()); }

std::vector<std::string> variablesStartingWith(ArrayRef<StringRef> prefixes) {
  std::vector<std::string> variables;
  for (char **entry = environ; *entry; ++entry)
    if (any_of(prefixes, [&](StringRef prefix) { return StringRef(*entry).starts_with(prefix); }))
      variables.emplace_back(*entry);
  return variables;
}

std::string withFirstFolder(StringRef name, StringRef folder) {
  return (folder + (variable(name).empty() ? "" : ":") + variable(name)).str();
}

void setVariable(const Twine &name, const Twine &value) {
  ::setenv(name.str().c_str(), value.str().c_str(), /*overwrite=*/1);
}

} // namespace kerf
