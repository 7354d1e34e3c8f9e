// This file gives a piece its metadata without copying any.
//
// The bitcode writer emits whatever nodes it can reach, so a piece can share the input's nodes. Two
// things stand in the way, and both are edited in place and put back afterwards:
//
// - A compile unit lists all its types, imports and variables, so one kernel would drag in the
//   debug info of all. The lists are emptied, and each piece lists the variables that it reaches.
// - A few nodes name a global of the input: `!callees`, a template argument, a debug record. They
//   are pointed at the piece's global, or at nothing if the piece lacks it.
//
// An image gets as declarations the classes that are only scopes, or in signatures: a kernel that
// names one typedef of a host's class would otherwise have all the types of that class's members.
//
// Finding these takes one walk over the nodes that will be written.

#include "ir/PieceMetadata.h"

#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DebugProgramInstruction.h"

using namespace llvm;

namespace kerf {

constexpr StringLiteral unitListName = "llvm.dbg.cu";

namespace {

/// A copy of a type would need copies of all the nodes that refer to it, so the type itself is
/// changed. LLVM does that too, when it completes a declaration (`buildODRType`).
struct TypeEditor : DIType {
  static void set(DIType &type, unsigned line, DIFlags flags) {
    (type.*&TypeEditor::mutate)(type.getTag(), line, type.getAlignInBits(),
                                type.getNumExtraInhabitants(), flags);
  }
};

} // namespace

ModuleMetadata::ModuleMetadata(Workspace &workspace, DebugInfo debugInfo)
    : workspace(workspace), debugInfo(debugInfo) {
  indexNamedMetadata();
  if (NamedMDNode *list = workspace.module().getNamedMetadata(unitListName))
    for (MDNode *unit : list->operands())
      if (places.try_emplace(unit, units.size()).second)
        units.push_back(cast<DICompileUnit>(unit));
  if (debugInfo == DebugInfo::Used)
    takeUnitLists();
}

void ModuleMetadata::indexNamedMetadata() {
  for (const NamedMDNode &list : workspace.module().named_metadata()) {
    if (list.getName() == unitListName)
      continue;
    // Even an empty list can have a meaning, so each list starts with an entry that has no node.
    commonEntries.push_back(entries.size());
    entries.push_back({&list, nullptr});
    for (unsigned position : seq(list.getNumOperands())) {
      MDNode *node = list.getOperand(position);
      SymbolId subject = noSymbol;
      if (&list != workspace.module().getModuleFlagsMetadata())
        forEachGlobal(*node, [&](GlobalValue &global) {
          if (subject == noSymbol)
            subject = workspace.symbolOf(global);
        });
      if (subject == noSymbol)
        commonEntries.push_back(entries.size());
      else
        entriesAbout[subject].push_back(entries.size());
      entries.push_back({&list, node});
    }
  }
}

void ModuleMetadata::takeUnitLists() {
  DenseSet<const MDNode *> attached;
  for (const GlobalVariable &variable : workspace.module().globals()) {
    SmallVector<DIGlobalVariableExpression *, 1> expressions;
    variable.getDebugInfo(expressions);
    attached.insert_range(expressions);
  }

  for (auto [place, unit] : enumerate(units)) {
    for (DIGlobalVariableExpression *expression : unit->getGlobalVariables()) {
      if (!places.try_emplace(expression, variables.size()).second)
        continue;
      variables.push_back({static_cast<unsigned>(place), expression});
      auto *scope = dyn_cast_or_null<DILocalScope>(expression->getVariable()->getScope());
      if (attached.contains(expression))
        continue;
      constants[scope ? scope->getSubprogram() : nullptr].push_back(expression);
    }
    unit->replaceGlobalVariables(nullptr);
    for (auto [number, list] : enumerate(unit->operands()))
      if (isa_and_nonnull<MDTuple>(list))
        unit->replaceOperandWith(number, nullptr);
  }
}

PieceMetadata::~PieceMetadata() {
  for (Operand operand : originalOperands)
    operand.node->replaceOperandWith(operand.number, operand.original);
  for (Record saved : originalRecords) {
    saved.record->setRawLocation(saved.location);
    if (saved.address)
      saved.record->setAddress(saved.address);
  }
  for (auto [type, line, flags] : declared)
    TypeEditor::set(*type, line, static_cast<DINode::DIFlags>(flags));
  for (unsigned variable : variables)
    input.units[input.variables[variable].unit]->replaceGlobalVariables(nullptr);
  input.visited.clear();
}

void PieceMetadata::addBody(const Body &body, bool borrowed) {
  bodies.push_back(&body);
  if (borrowed)
    for (DbgVariableRecord *record : body.globalRecords)
      originalRecords.push_back({record, record->getRawLocation(),
                                 record->isDbgAssign() ? record->getAddress() : nullptr});
}

void PieceMetadata::retarget(MDNode &node, unsigned operand, Constant *ours) {
  originalOperands.push_back({&node, operand, node.getOperand(operand)});
  node.replaceOperandWith(operand, ours ? ConstantAsMetadata::get(ours) : nullptr);
}

void PieceMetadata::retarget(DbgVariableRecord &record) {
  Value *address = record.isDbgAssign() ? record.getAddress() : nullptr;
  auto ours = [&](Value &value) -> Value * {
    Constant *mapped = map.constantIfPresent(cast<Constant>(value));
    return mapped ? mapped : PoisonValue::get(value.getType());
  };
  for (auto [number, value] : enumerate(to_vector(record.location_ops())))
    if (mayContainGlobal(*value))
      record.replaceVariableLocationOp(number, ours(*value));
  if (address && mayContainGlobal(*address))
    record.setAddress(ours(*address));
}

/// Returns the operand's constant if that contains a global, and otherwise null.
static Constant *globalConstantIn(const MDOperand &operand) {
  auto *constant = mdconst::dyn_extract_or_null<Constant>(operand);
  bool found = false;
  if (constant && mayContainGlobal(*constant))
    forEachGlobal(*constant, [&](GlobalValue &) { found = true; });
  return found ? constant : nullptr;
}

/// Starts the walk at a node that the piece uses directly. A list such as `!callees` is meaningless
/// with a hole in it, so the piece declares every global that such a list names.
void PieceMetadata::addRoot(MDNode &node) {
  if (!isa<MDTuple>(node)) {
    reach(node);
    return;
  }
  if (!input.visited.insert(&node).second)
    return;
  for (auto [number, operand] : enumerate(node.operands())) {
    if (Constant *constant = globalConstantIn(operand))
      retarget(node, number, &map.constant(*constant));
    else if (auto *child = dyn_cast_or_null<MDNode>(operand))
      reach(*child);
  }
}

void PieceMetadata::reach(MDNode &node) {
  if (input.visited.insert(&node).second)
    work.push_back(&node);
}

void PieceMetadata::replace(MDNode &node, const Metadata *old, Metadata *ours) {
  for (auto [number, operand] : enumerate(node.operands())) {
    if (old && operand == old) {
      originalOperands.push_back({&node, static_cast<unsigned>(number), operand});
      node.replaceOperandWith(number, ours);
    }
  }
}

/// The size stays, since the optimizer checks a variable's fragments against it. A template's
/// arguments stay if they are not in its name, as under `-gsimple-template-names`.
void PieceMetadata::declare(DICompositeType &type) {
  declared.push_back({&type, type.getLine(), type.getFlags()});
  TypeEditor::set(type, /*line=*/0,
                  DINode::FlagFwdDecl | (type.getFlags() & DINode::FlagEnumClass));
  replace(type, type.getRawElements(), nullptr);
  if (type.getName().contains('<'))
    replace(type, type.getRawTemplateParams(), nullptr);
  if (type.getRawVTableHolder() != type.getRawScope())
    replace(type, type.getRawVTableHolder(), nullptr);
}

void PieceMetadata::requireType(DIType *type) {
  for (SmallVector<DIType *> types = {type}; !types.empty();) {
    DIType *next = types.pop_back_val();
    if (!next || !requiredTypes.insert(next).second)
      continue;
    if (auto *derived = dyn_cast<DIDerivedType>(next)) {
      types.push_back(derived->getBaseType());
    } else if (auto *composite = dyn_cast<DICompositeType>(next)) {
      types.push_back(composite->getBaseType());
      for (DINode *element : composite->getElements())
        types.push_back(dyn_cast_or_null<DIDerivedType>(element));
      if (undecided.contains(composite))
        work.push_back(composite);
    }
  }
}

/// A class is declared only when nothing else is left to visit, since a variable may yet need it.
void PieceMetadata::visitAll() {
  for (size_t decided = 0; !work.empty() || decided < undecided.size();) {
    if (work.empty()) {
      if (DICompositeType *type = undecided[decided++]; requiredTypes.insert(type).second) {
        declare(*type);
        visit(*type);
      }
      continue;
    }
    MDNode *node = work.back();
    work.pop_back();
    if (definesOnlyVariablesTypes) {
      if (auto *variable = dyn_cast<DIVariable>(node))
        requireType(variable->getType());
      // Only a distinct node can be edited.
      auto *type = dyn_cast<DICompositeType>(node);
      if (type && type->isDistinct() && !type->isForwardDecl() && !type->getName().empty() &&
          type->getTag() != dwarf::DW_TAG_enumeration_type && !requiredTypes.contains(type)) {
        undecided.insert(type);
        continue;
      }
    }
    visit(*node);
  }
}

void PieceMetadata::visit(MDNode &node) {
  for (auto [number, operand] : enumerate(node.operands())) {
    if (!operand || isa<MDString>(operand))
      continue;
    if (auto *child = dyn_cast<MDNode>(operand)) {
      reach(*child);
    } else if (Constant *constant = globalConstantIn(operand)) {
      // A node that loses a constant becomes distinct for good. That is made to happen in every
      // piece, or the bytes of this one would depend on which pieces the thread built before.
      retarget(node, number, nullptr);
      if (Constant *ours = map.constantIfPresent(*constant))
        node.replaceOperandWith(number, ConstantAsMetadata::get(ours));
    }
  }

  if (isa<DISubprogram>(node)) {
    if (auto local = input.constants.find(&node); local != input.constants.end())
      for (MDNode *constant : local->second)
        reach(*constant);
  } else if (isa<DICompileUnit, DIGlobalVariableExpression>(node)) {
    auto place = input.places.find(&node);
    if (place == input.places.end())
      return;
    if (isa<DICompileUnit>(node)) {
      units.push_back(place->second);
    } else {
      variables.push_back(place->second);
      reach(*input.units[input.variables[place->second].unit]);
    }
  }
}

void PieceMetadata::addNamedMetadata(const PieceLayout &contents) {
  std::vector<unsigned> places = input.commonEntries;
  for (Member member : contents.members) {
    // An entry about a function belongs only in a piece that has the function's body.
    const GlobalValue &global = input.workspace.global(member.symbol);
    bool definedElsewhere = isa<Function>(global) && !member.isDefined() && !global.isDeclaration();
    if (auto found = input.entriesAbout.find(member.symbol);
        found != input.entriesAbout.end() && !definedElsewhere)
      append_range(places, found->second);
  }
  sortUnique(places);

  NamedMDNode *ours = nullptr;
  for (unsigned place : places) {
    auto [list, node] = input.entries[place];
    if (!node) {
      bool omitted = is_contained(contents.omittedMetadata, list->getName());
      ours = omitted ? nullptr : part.getOrInsertNamedMetadata(list->getName());
    } else if (ours) {
      ours->addOperand(node);
      addRoot(*node);
    }
  }
}

void PieceMetadata::listUnits() {
  llvm::sort(units);
  for (unsigned unit : units)
    part.getOrInsertNamedMetadata(unitListName)->addOperand(input.units[unit]);

  llvm::sort(variables);
  for (ArrayRef<unsigned> rest = variables; !rest.empty();) {
    unsigned unit = input.variables[rest.front()].unit;
    SmallVector<Metadata *> list;
    for (; !rest.empty() && input.variables[rest.front()].unit == unit; rest = rest.drop_front())
      list.push_back(input.variables[rest.front()].expression);
    input.units[unit]->replaceGlobalVariables(MDTuple::get(part.getContext(), list));
  }
}

void PieceMetadata::finish(const PieceLayout &contents) {
  definesOnlyVariablesTypes = contents.definesOnlyVariablesTypes;
  addNamedMetadata(contents);
  for (const Body *body : bodies)
    for (MDNode *node : body->metadata)
      addRoot(*node);
  // An attachment can add a declaration to the piece, and this loop must see that declaration's
  // attachments too.
  SmallVector<std::pair<unsigned, MDNode *>> attachments;
  for (GlobalObject &object : concat<GlobalObject>(part.globals(), part.functions())) {
    attachments.clear();
    object.getAllMetadata(attachments);
    for (auto [kind, node] : attachments)
      addRoot(*node);
  }
  if (input.debugInfo == DebugInfo::Full)
    for (DICompileUnit *unit : input.units)
      reach(*unit);
  if (contents.describesConstants)
    for (MDNode *constant : input.constants.lookup(nullptr))
      reach(*constant);

  visitAll();
  for (const Body *body : bodies)
    for (DbgVariableRecord *record : body->globalRecords)
      retarget(*record);
  listUnits();
}

} // namespace kerf
