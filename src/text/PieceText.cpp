#include "text/PieceText.h"

#include "support/Words.h"

using namespace llvm;

namespace kerf {

PieceText::PieceText(const TextModule &module, const DebugNodes &debugNodes, Options options,
                     GlobalSpeller spellGlobal)
    : module(module), debugNodes(debugNodes), options(options), spellGlobal(spellGlobal) {
  if (options.hasUnitLists())
    reachAll(debugNodes.units);
  // A variable's function may have been optimized away too, and then no other piece has it.
  if (options.describesConstants && options.isForKey)
    reachAll(debugNodes.allConstants);
  else if (options.describesConstants && !options.hasAllDebugInfo)
    reachAll(debugNodes.constants.lookup(DebugNodes::fileLevel));
  if (options.sharedTypes && options.sharedTypes->unit && options.definesSharedTypes()) {
    reachAll(*options.sharedTypes->unit);
    reachAll(options.sharedTypes->types);
  }
}

void PieceText::reachAll(ArrayRef<uint32_t> reached) {
  for (uint32_t node : reached)
    nodes.numberOf(node);
}

void PieceText::describe(const TextGlobal &variable) { reachAll(debugNodesOf(module, variable)); }

/// A linker picks a struct's name by the order of its inputs. A numbered type keeps its number,
/// since `%3` may as well be a value.
std::string PieceText::spellType(uint32_t type) {
  size_t number = types.numberOf(type);
  StringRef spelling = module.types[type].spelling;
  bool isRenamed =
      options.isForKey && !module.hasNamedValues && !isNumbered({Token::Kind::Local, spelling});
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

std::string PieceText::copyFields(uint32_t node, function_ref<bool(StringRef)> keeps) {
  SmallVector<Token, 32> tokens = tokenize(module.nodes[node]);
  std::string text;
  ListSeparator separator;
  for (Tokens field : splitAtCommas(inside(lastItem(tokens)))) {
    if (!field.empty() && keeps(field[0].text)) {
      text += StringRef(separator);
      copy(textOf(field), text, /*isInMetadata=*/true);
    }
  }
  return text;
}

/// Returns the unit's text without the lists that the piece lacks or adds to, and without the
/// closing parenthesis.
std::string PieceText::startUnit(uint32_t unit) {
  std::string text = "!" + utostr(nodes.numberOf(unit)) + " = distinct !DICompileUnit(";
  text += copyFields(unit, [&](StringRef name) {
    // A debugger looks for a macro only in the unit of the code where it has stopped.
    if (name == "macros")
      return options.hasAllDebugInfo || options.isForKey;
    if (name == "globals")
      return options.hasAllDebugInfo;
    return hasWord("enums imports", name) ? options.hasUnitLists() : name != "retainedTypes";
  });

  std::vector<std::string> retained;
  if (auto list = followField(module, unit, "retainedTypes"); list && options.hasUnitLists())
    for (const Reference &entry : module.referencesIn(module.nodes[*list]))
      if (entry.kind == Reference::Kind::Node)
        retained.push_back("!" + utostr(nodes.numberOf(entry.target)));
  if (options.sharedTypes && options.sharedTypes->unit == unit && options.definesSharedTypes())
    for (uint32_t type : options.sharedTypes->types)
      retained.push_back("!" + utostr(nodes.numberOf(type)));
  return retained.empty() ? text : text + ", retainedTypes: !{" + join(retained, ", ") + "}";
}

/// See `PieceMetadata::declare` for what stays.
std::string PieceText::declareType(uint32_t type) {
  bool isNamedInFull = module.field(type, "name").contains('<');
  std::string fields = copyFields(type, [&](StringRef name) {
    return hasWord("tag name scope file baseType size align identifier", name) ||
           (name == "templateParams" && !isNamedInFull);
  });
  bool isEnumClass = module.field(type, "flags").contains("DIFlagEnumClass");
  return "!DICompositeType(" + fields + ", flags: DIFlagFwdDecl" +
         (isEnumClass ? " | DIFlagEnumClass)" : ")");
}

void PieceText::writeNode(uint32_t node) {
  nodeText += "!" + utostr(writtenNodes) + " = ";
  size_t start = nodeText.size();
  if (options.sharedTypes && !options.definesSharedTypes() &&
      options.sharedTypes->all.contains(node))
    nodeText += declareType(node);
  else
    copy(module.nodes[node], nodeText, /*isInMetadata=*/true);
  if (options.checksums && module.isNodeOfKind(node, "!DIFile")) {
    StringRef digits = module.field(node, "checksum").trim('"');
    if (std::optional<std::string> placeholder = options.checksums->hideChecksum(digits))
      nodeText.replace(start + (digits.data() - module.nodes[node].data()), digits.size(),
                       *placeholder);
  }
  nodeText += '\n';
}

bool PieceText::writeNodes() {
  size_t first = writtenNodes;
  for (; writtenNodes < nodes.places.size(); ++writtenNodes) {
    uint32_t node = nodes.places[writtenNodes];
    if (auto unit = debugNodes.unitPlaces.find(node); unit != debugNodes.unitPlaces.end()) {
      units[unit->second] = startUnit(node);
      continue;
    }
    if (auto found = debugNodes.variablePlaces.find(node);
        found != debugNodes.variablePlaces.end()) {
      variables.push_back(found->second);
      nodes.numberOf(debugNodes.variables[found->second].unit);
    }
    if (auto found = debugNodes.constants.find(node); found != debugNodes.constants.end())
      reachAll(found->second);
    writeNode(node);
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
    bool addsList = !own.empty() && !options.hasAllDebugInfo;
    nodeText += text + (addsList ? ", globals: !{" + join(own, ", ") + "})\n" : ")\n");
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
