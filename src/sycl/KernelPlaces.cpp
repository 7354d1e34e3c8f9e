#include "sycl/KernelPlaces.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace kerf::sycl {

bool movePlacesToFooter(std::string &header, std::string &footer) {
  constexpr StringLiteral opening = "Number() {\n#ifndef NDEBUG\n    return ";
  std::vector<std::string> names, definitions;
  std::string edited;
  StringRef rest = header;
  for (size_t at = 0; (at = rest.find(opening)) != StringRef::npos;) {
    StringRef before = rest.take_front(at);
    edited += rest.take_front(at + opening.size());
    rest = rest.substr(at + opening.size());
    StringRef number = rest.take_while(isDigit);
    if ((!before.ends_with(" getLine") && !before.ends_with(" getColumn")) || number.empty())
      continue;
    edited += names.emplace_back(placeStart.str() + utostr(names.size()));
    definitions.push_back(names.back() + " = " + number.str());
    rest = rest.substr(number.size());
  }
  // The declarations go before the comment on the first line.
  if (names.empty() || !header.starts_with("//"))
    return false;
  header = "extern const unsigned " + join(names, ", ") + "; " + edited + rest.str();
  footer += "\ninline constexpr unsigned " + join(definitions, ", ") + ";\n";
  return true;
}

} // namespace kerf::sycl
