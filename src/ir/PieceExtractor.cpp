// Builds a piece without cloning any code.
//
// The piece is a new module in the workspace's context, with new globals. Each function's blocks
// are moved into it from the input, and the few operands that name a global are pointed at the
// piece's:
//
//   input: define @k { call @f }         piece: define @k { call @f' }   declare @f'
//
// When the piece has been written, the operands are restored and the blocks go back. So a piece
// costs little more than writing it, and a function in a thousand pieces is still read only once.

#include "ir/PieceExtractor.h"

#include "support/Threads.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

#include <algorithm>

using namespace llvm;

namespace kerf {

static void moveBody(Function &from, Function &to) {
  to.stealArgumentListFrom(from);
  to.splice(to.end(), &from);
}

PieceExtractor::PieceExtractor(Workspace &workspace, ModuleMetadata &metadata, const Index &index,
                               const Layout &layout, const PieceLayout &contents)
    : workspace(workspace), index(index), layout(layout), contents(contents),
      piece("", workspace.module().getContext()), map(piece), metadata(metadata, piece, map) {}

PieceExtractor::~PieceExtractor() {
  for (auto [use, value] : originalOperands)
    use->set(value);
  for (Loan loan : loans)
    moveBody(*loan.borrower, *loan.lender);
}

GlobalValue &PieceExtractor::createDefinition(const GlobalValue &input) {
  if (auto *alias = dyn_cast<GlobalAlias>(&input)) {
    auto *ours = GlobalAlias::create(input.getValueType(), input.getAddressSpace(),
                                     input.getLinkage(), input.getName(), &piece);
    ours->copyAttributesFrom(alias);
    return *ours;
  }
  if (auto *ifunc = dyn_cast<GlobalIFunc>(&input)) {
    auto *ours = GlobalIFunc::create(input.getValueType(), input.getAddressSpace(),
                                     input.getLinkage(), input.getName(), nullptr, &piece);
    ours->copyAttributesFrom(ifunc);
    return *ours;
  }
  GlobalObject &ours = createEmptyObject(cast<GlobalObject>(input), piece);
  ours.setLinkage(input.getLinkage());
  return ours;
}

static void makePrivateCopy(const GlobalValue &input, GlobalValue &copy) {
  if (input.hasLocalLinkage())
    return;
  // Callers must compile as they did. AMDGPU sees through an internal alias but not a private one,
  // and allocates registers across a call only to an exact definition, which `nobuiltin` is not.
  copy.setLinkage(isa<GlobalAlias>(copy) ? GlobalValue::PrivateLinkage
                                         : GlobalValue::InternalLinkage);
  if (auto *function = dyn_cast<Function>(&copy); function && !input.isDefinitionExact()) {
    function->removeFnAttr(Attribute::Builtin);
    function->addFnAttr(Attribute::NoBuiltin);
  }
}

void PieceExtractor::joinComdat(const GlobalValue &input, GlobalValue &ours) {
  auto *object = dyn_cast<GlobalObject>(&ours);
  const Comdat *comdat = input.getComdat();
  if (!object || !comdat)
    return;
  StringRef name = comdat->getName();
  if (GlobalValue *key = workspace.module().getNamedValue(name))
    if (auto renamed = layout.promoted.find(workspace.symbolOf(*key));
        renamed != layout.promoted.end())
      name = renamed->second;
  object->setComdat(piece.getOrInsertComdat(name));
  object->getComdat()->setSelectionKind(comdat->getSelectionKind());
}

void PieceExtractor::link(Member member, GlobalValue &ours) {
  if (member.form == Form::KnownValue || member.form == Form::KnownSize)
    ours.setLinkage(GlobalValue::AvailableExternallyLinkage);
  if (auto named = layout.givenNames.find(member.symbol); named != layout.givenNames.end())
    ours.setName(named->second);
  if (auto promoted = layout.promoted.find(member.symbol); promoted != layout.promoted.end()) {
    ours.setName(promoted->second);
    if (ours.hasLocalLinkage())
      ours.setLinkage(GlobalValue::ExternalLinkage);
    ours.setVisibility(GlobalValue::HiddenVisibility);
  }
  if (ours.hasLinkOnceLinkage() && layout.weakened.contains(member.symbol))
    ours.setLinkage(GlobalValue::getWeakLinkage(ours.hasLinkOnceODRLinkage()));
}

GlobalValue &PieceExtractor::create(Member member) {
  const GlobalValue &input = workspace.global(member.symbol);
  GlobalValue &ours = member.isDefined()               ? createDefinition(input)
                      : member.form == Form::KnownSize ? declareWithSize(input, piece)
                                                       : declare(input, piece);
  if (member.form == Form::PrivateCopy) {
    ours.setName("");
    makePrivateCopy(input, ours);
    map.addCopy(input, ours);
    return ours;
  }
  if (member.form == Form::Definition)
    joinComdat(input, ours);
  link(member, ours);
  map.add(input, ours);
  return ours;
}

/// Copies are named last, so that a copy never takes a name that a symbol needs.
void PieceExtractor::nameCopies() {
  for (auto [member, ours] : zip_equal(contents.members, created)) {
    auto given = layout.givenNames.find(member.symbol);
    StringRef name = given == layout.givenNames.end() ? workspace.global(member.symbol).getName()
                                                      : given->second;
    if (member.form == Form::PrivateCopy)
      ours->setName(name + (piece.getNamedValue(name) ? ".copy" : ""));
  }
}

void PieceExtractor::retarget(Use &use) {
  Value *original = use;
  auto *call = dyn_cast<CallBase>(use.getUser());
  if (call && call->isCallee(&use) && isa<GlobalValue>(original)) {
    use.set(&map.callee(cast<GlobalValue>(*original)));
    return;
  }
  Constant &ours = map.constant(*constantIn(*original));
  if (isa<MetadataAsValue>(original))
    use.set(MetadataAsValue::get(piece.getContext(), ConstantAsMetadata::get(&ours)));
  else
    use.set(&ours);
}

const Body &PieceExtractor::borrowBody(SymbolId symbol, Function &ours) {
  auto &input = cast<Function>(workspace.global(symbol));
  const Body &body = workspace.body(symbol);
  moveBody(input, ours);
  loans.push_back({&input, &ours});
  for (Use *use : body.globalUses)
    originalOperands.emplace_back(use, use->get());
  return body;
}

const Body &PieceExtractor::cloneBody(Function &input, Function &ours) {
  ValueToValueMapTy clones;
  for (auto [theirs, argument] : zip_equal(input.args(), ours.args())) {
    argument.setName(theirs.getName());
    clones[&theirs] = &argument;
  }
  SmallVector<BasicBlock *> blocks;
  for (BasicBlock &block : input) {
    blocks.push_back(CloneBasicBlock(&block, clones, "", &ours, nullptr, /*MapAtoms=*/false));
    clones[&block] = blocks.back();
  }
  remapInstructionsInBlocks(blocks, clones);
  return clonedBodies.emplace_back(scanBody(ours));
}

Error PieceExtractor::fillFunction(Member member, Function &ours) {
  if (Error error = workspace.read(member.symbol))
    return error;
  auto &input = cast<Function>(workspace.global(member.symbol));
  ours.copyMetadata(&input, 0);
  const Body &body = member.editable ? cloneBody(input, ours) : borrowBody(member.symbol, ours);
  for (Use *use : body.globalUses)
    retarget(*use);
  metadata.addBody(body, /*borrowed=*/!member.editable);

  if (input.hasPersonalityFn())
    ours.setPersonalityFn(&map.constant(*input.getPersonalityFn()));
  if (input.hasPrefixData())
    ours.setPrefixData(&map.constant(*input.getPrefixData()));
  if (input.hasPrologueData())
    ours.setPrologueData(&map.constant(*input.getPrologueData()));
  return Error::success();
}

void PieceExtractor::fill(Member member, GlobalValue &ours) {
  GlobalValue &input = workspace.global(member.symbol);
  auto &value = *cast<Constant>(input.getOperand(0));
  if (auto *variable = dyn_cast<GlobalVariable>(&ours)) {
    variable->setInitializer(&map.constant(value));
    if (member.isDefined())
      variable->copyMetadata(cast<GlobalVariable>(&input), 0);
  } else if (member.form == Form::PrivateCopy) {
    ours.setOperand(0, &map.callee(cast<GlobalValue>(value)));
  } else {
    ours.setOperand(0, &map.constant(value));
  }
}

void PieceExtractor::addLists() {
  ArrayRef<uint32_t> rest = contents.listEntries;
  while (!rest.empty()) {
    SymbolId list = index.listEntries[rest.front()].list;
    auto &input = cast<GlobalVariable>(workspace.global(list));
    SmallVector<Constant *> values;
    for (; !rest.empty() && index.listEntries[rest.front()].list == list; rest = rest.drop_front())
      values.push_back(&map.constant(
          *input.getInitializer()->getAggregateElement(index.listEntries[rest.front()].position)));

    auto *type = ArrayType::get(values.front()->getType(), values.size());
    auto *ours = new GlobalVariable(piece, type, input.isConstant(), input.getLinkage(),
                                    ConstantArray::get(type, values), input.getName(), nullptr,
                                    input.getThreadLocalMode(), input.getAddressSpace());
    ours->copyAttributesFrom(&input);
  }

  SmallVector<GlobalValue *> escaping;
  for (auto [member, ours] : zip_equal(contents.members, created))
    if (member.escapes)
      escaping.push_back(ours);
  // The verifier refuses a member without a name. All of these are local.
  for (GlobalValue *global : escaping)
    if (!global->hasName())
      global->setName("unnamed");
  if (!escaping.empty())
    appendToCompilerUsed(piece, escaping);
}

void PieceExtractor::addOrderFunction() {
  LLVMContext &context = piece.getContext();
  Function *order = Function::Create(
      FunctionType::get(Type::getVoidTy(context), false), GlobalValue::AvailableExternallyLinkage,
      piece.getDataLayout().getProgramAddressSpace(), orderFunctionName);
  piece.getFunctionList().push_front(order);
  IRBuilder<> builder(BasicBlock::Create(context, "", order));
  for (SymbolId function : contents.enteredFirst) {
    auto &callee = cast<Function>(map.callee(workspace.global(function)));
    SmallVector<Value *> arguments;
    for (Argument &parameter : callee.args())
      arguments.push_back(PoisonValue::get(parameter.getType()));
    builder.CreateCall(&callee, arguments)->setCallingConv(callee.getCallingConv());
  }
  builder.CreateRetVoid();
}

Error PieceExtractor::build() {
  const Module &input = workspace.module();
  piece.setSourceFileName(input.getSourceFileName());
  piece.setDataLayout(input.getDataLayout());
  piece.setTargetTriple(input.getTargetTriple());
  piece.setModuleInlineAsm(contents.assembly);

  for (Member member : contents.members)
    created.push_back(&create(member));
  nameCopies();
  for (auto [member, ours] : zip_equal(contents.members, created)) {
    if (member.form == Form::Declaration || member.form == Form::KnownSize)
      continue;
    if (!isa<Function>(ours))
      fill(member, *ours);
    else if (Error error = fillFunction(member, cast<Function>(*ours)))
      return error;
  }
  addLists();
  if (!contents.enteredFirst.empty())
    addOrderFunction();
  if (const GlobalValue *missing = map.firstMissing())
    return makeError("internal error: a module refers to '" + missing->getName() +
                     "', which its layout lacks");

  metadata.finish(contents);
  return Error::success();
}

/// The heaviest pieces go first, each to the thread that has already read most of it.
static void enqueue(const NativeProgram &program, const Layout &layout, TaskQueues &queues) {
  struct Entry {
    size_t piece;
    uint64_t instructions;
    unsigned thread;
  };
  std::vector<Entry> entries;
  for (size_t piece : seq(layout.pieces.size())) {
    SmallVector<uint64_t> alreadyRead(program.threads());
    uint64_t instructions = 0;
    for (Member member : layout.pieces[piece].members) {
      if (member.isDefined()) {
        uint64_t own = program.index()[member.symbol].instructions;
        alreadyRead[program.readerOf(member.symbol)] += own;
        instructions += own;
      }
    }
    auto thread = static_cast<unsigned>(max_element(alreadyRead) - alreadyRead.begin());
    entries.push_back({piece, instructions, thread});
  }
  std::ranges::stable_sort(entries, std::greater(), &Entry::instructions);
  for (const Entry &entry : entries)
    queues.add(entry.thread, entry.piece);
}

Error extractPieces(NativeProgram &program, const Layout &layout, DebugInfo debugInfo,
                    ModuleVisitor visit) {
  TaskQueues queues(program.threads());
  enqueue(program, layout, queues);
  return runThreads(program.threads(), [&](unsigned thread) -> Error {
    Workspace &workspace = program.workspace(thread);
    while (std::optional<size_t> number = queues.take(thread)) {
      PieceExtractor piece(workspace, program.metadata(thread, debugInfo), program.index(), layout,
                           layout.pieces[*number]);
      Error error = piece.build();
      if (!error)
        error = visit(*number, piece);
      if (error) {
        queues.cancel();
        return error;
      }
    }
    return Error::success();
  });
}

} // namespace kerf
