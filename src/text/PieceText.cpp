#include "text/PieceText.h"

#include "support/Words.h"

using namespace llvm;

namespace kerf {

PieceText::PieceText(const TextModule &module, const DebugNodes &debugNodes, Options options,
                     GlobalSpeller spellGlobal)
    : module(module), debugNodes(debugNodes), options(options), spellGlobal(spellGlobal) {
  if (options.hasAllDebugInfo)
    reachAll(debugNodes.units);
  else if (options.describesConstants)
    reachAll(debugNodes.constants.lookup(DebugNodes::fileLevel));
}

void PieceText::reachAll(ArrayRef<uint32_t> reached) {
  for (uint32_t node : reached)
    nodes.numberOf(node);
}

/// A linker picks a struct's name by the order of its inputs. A numbered type keeps its number,
/// since `%3` may as well be a value.
std::string PieceText::spellType(uint32_t type) {
  size_t number = types.numberOf(type);
  StringRef spelling = module.types[type].spelling;
  bool isRenamed =
      options.renamesTypes && !module.hasNamedValues && !isNumbered({Token::Kind::Local, spelling});
  return isRenamed ? "%t" + utostr(number) : spelling.str();
}

void PieceText::copy(StringRef stretch, std::string &out, bool isInMetadata) {
  const char *copied = stretch.begin();
  for (const Reference &reference : module.referencesIn(stretch)) {
    const char *start = module.text.begin() + reference.offset;
    out.append(copied, start);
    copied = start + reference.length;
    if (reference.isGlobal())
      out += spellGlobal(reference, isInMetadata);
    else if (reference.kind == Reference::Kind::Type)
      out += spellType(reference.target);
    else if (reference.kind == Reference::Kind::Attributes)
      (out += '#') += utostr(attributes.numberOf(reference.target));
    else if (reference.kind == Reference::Kind::Node)
      (out += '!') += utostr(nodes.numberOf(reference.target));
  }
  out.append(copied, stretch.end());
}

/// Returns the unit's text without its lists, and without the closing parenthesis.
std::string PieceText::startUnit(uint32_t unit) {
  SmallVector<Token, 32> tokens = tokenize(module.nodes[unit]);
  std::string text = "!" + utostr(nodes.numberOf(unit)) + " = distinct !DICompileUnit(";
  ListSeparator separator;
  for (Tokens field : splitAtCommas(inside(lastItem(tokens)))) {
    if (!field.empty() && !hasWord("enums retainedTypes globals imports macros", field[0].text)) {
      text += StringRef(separator);
      copy(textOf(field), text, /*isInMetadata=*/true);
    }
  }
  return text;
}

bool PieceText::writeNodes() {
  size_t first = writtenNodes;
  for (; writtenNodes < nodes.places.size(); ++writtenNodes) {
    uint32_t node = nodes.places[writtenNodes];
    if (auto unit = debugNodes.unitPlaces.find(node); unit != debugNodes.unitPlaces.end()) {
      std::string &text = units[unit->second];
      if (!options.hasAllDebugInfo) {
        text = startUnit(node);
        continue;
      }
    }
    if (auto found = debugNodes.variablePlaces.find(node);
        found != debugNodes.variablePlaces.end()) {
      variables.push_back(found->second);
      nodes.numberOf(debugNodes.variables[found->second].unit);
    }
    if (auto found = debugNodes.constants.find(node); found != debugNodes.constants.end())
      reachAll(found->second);
    nodeText += "!" + utostr(writtenNodes) + " = ";
    copy(module.nodes[node], nodeText, /*isInMetadata=*/true);
    nodeText += '\n';
  }
  return writtenNodes > first;
}

/// A unit's variables are known only once all other nodes are, so the units are written last.
std::string PieceText::finishMetadata() {
  auto spell = [&](uint32_t node) { return "!" + utostr(nodes.numberOf(node)); };
  llvm::sort(variables);
  DenseMap<uint32_t, std::vector<std::string>> variablesByUnit;
  for (uint32_t place : variables)
    variablesByUnit[debugNodes.variables[place].unit].push_back(
        spell(debugNodes.variables[place].node));

  std::vector<std::string> listed;
  for (const auto &[place, text] : units) {
    listed.push_back(spell(debugNodes.units[place]));
    const std::vector<std::string> &own = variablesByUnit[debugNodes.units[place]];
    if (!options.hasAllDebugInfo)
      nodeText += text + (own.empty() ? ")\n" : ", globals: !{" + join(own, ", ") + "})\n");
  }
  if (!listed.empty())
    nodeText += unitListSpelling.str() + " = !{" + join(listed, ", ") + "}\n";
  return std::move(nodeText);
}

std::string PieceText::finishTypes() {
  std::string text;
  for (size_t next = 0; next < types.places.size();) {
    uint32_t type = types.places[next++];
    text += spellType(type) + " = type ";
    copy(module.types[type].body, text);
    text += '\n';
  }
  return text;
}

std::string PieceText::finishAttributes() const {
  std::string text;
  for (auto [number, group] : enumerate(attributes.places))
    text += "attributes #" + utostr(number) + " = " + module.attributeGroups[group].str() + '\n';
  return text;
}

} // namespace kerf
