// A shared callee is external while it is optimized, so that it keeps the signature which other
// groups call. Only for the target's last passes is it local, with a caller for each kind of kernel
// that reaches it:
//
//   define amdgpu_kernel void @kerf.caller(ptr %any) "amdgpu-flat-work-group-size"="1,256" {
//     %argument = load volatile i32, ptr %any
//     call void @callee(i32 %argument)
//   }
//
// So LLVM's own rules decide what it inherits.

#include "worker/GroupBorder.h"

#include "target/Target.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace kerf {
namespace {

/// An attribute is three fields: its place, its name or its kind's number, and its value. Those
/// with a type are in the declaration already, and no caller depends on the inherited ones.
std::string packAttributes(const Function &function) {
  ArrayRef<StringLiteral> inherited =
      Target::create(function.getParent()->getTargetTriple())->inheritedAttributes;
  Record fields;
  AttributeList list = function.getAttributes();
  for (unsigned place : list.indexes()) {
    for (Attribute attribute : list.getAttributes(place)) {
      if (attribute.isStringAttribute()) {
        if (!is_contained(inherited, attribute.getKindAsString()))
          fields.insert(fields.end(), {utostr(place), "\"" + attribute.getKindAsString().str(),
                                       attribute.getValueAsString().str()});
      } else if (attribute.isEnumAttribute() || attribute.isIntAttribute()) {
        fields.insert(fields.end(),
                      {utostr(place), utostr(attribute.getKindAsEnum()),
                       utostr(attribute.isIntAttribute() ? attribute.getValueAsInt() : 0)});
      } else if (attribute.hasAttribute(Attribute::Range)) {
        const ConstantRange &range = attribute.getRange();
        fields.insert(fields.end(), {utostr(place), utostr(Attribute::Range),
                                     pack({utostr(range.getBitWidth()),
                                           toString(range.getLower(), 10, /*Signed=*/false),
                                           toString(range.getUpper(), 10, /*Signed=*/false)})});
      }
    }
  }
  return pack(fields);
}

uint64_t toNumber(StringRef text) {
  uint64_t number = 0;
  std::ignore = to_integer(text, number);
  return number;
}

Attribute unpackAttribute(LLVMContext &context, StringRef name, StringRef value) {
  if (name.consume_front("\""))
    return Attribute::get(context, name, value);
  auto kind = static_cast<Attribute::AttrKind>(toNumber(name));
  if (kind != Attribute::Range)
    return Attribute::get(context, kind, toNumber(value));
  Record range = unpack(value).value_or(Record(3));
  auto bound = [&](size_t field) { return APInt(toNumber(range[0]), range[field], 10); };
  return Attribute::get(context, kind, ConstantRange(bound(1), bound(2)));
}

void setAttributes(Function &function, StringRef packed) {
  LLVMContext &context = function.getContext();
  AttributeList old = function.getAttributes();
  std::vector<SmallVector<Attribute>> sets(function.arg_size() + 2);
  // The function's own place is -1, its result's is 0, and its parameters' follow.
  for (unsigned place : old.indexes())
    for (Attribute attribute : old.getAttributes(place))
      if (attribute.isTypeAttribute())
        sets[place + 1].push_back(attribute);
  Record fields = unpack(packed).value_or(Record());
  for (size_t field = 0; field + 2 < fields.size(); field += 3)
    sets[static_cast<unsigned>(toNumber(fields[field]) + 1)].push_back(
        unpackAttribute(context, fields[field + 1], fields[field + 2]));

  SmallVector<AttributeSet> all;
  for (ArrayRef<Attribute> set : sets)
    all.push_back(AttributeSet::get(context, set));
  function.setAttributes(AttributeList::get(context, all[0], all[1], ArrayRef(all).drop_front(2)));
}

Constant *makeNumber(Type *type, uint64_t bits) {
  Constant *integer =
      ConstantInt::get(type->getContext(), APInt(type->getScalarSizeInBits(), bits));
  return ConstantExpr::getBitCast(integer, type);
}

} // namespace

/// A body that is shown keeps its own attributes, since the others hold only for the final one.
void GroupBorder::beforeOptimizing() {
  for (const Summary &callee : request.calleeAttributes)
    if (Function *function = module.getFunction(callee.function); function->isDeclaration())
      setAttributes(*function, callee.contents);
  for (const SharedCallee &callee : request.sharedCallees) {
    Function &function = *module.getFunction(callee.function);
    // It is in no cycle, and reaches no indirect call.
    function.setDoesNotRecurse();
    for (auto [argument, parameter] : zip(function.args(), callee.parameters))
      if (parameter.number)
        argument.replaceAllUsesWith(makeNumber(argument.getType(), *parameter.number));
  }
}

void GroupBorder::afterInlining() {
  for (const Summary &callee : request.calleeAttributes) {
    if (Function *function = module.getFunction(callee.function)) {
      if (!function->isDeclaration())
        function->deleteBody();
      setAttributes(*function, callee.contents);
    }
  }
}

void GroupBorder::addCaller(Function &callee, const SharedCallee &facts, const Record &attributes) {
  LLVMContext &context = module.getContext();
  Function *caller = callers.emplace_back(
      Function::Create(FunctionType::get(Type::getVoidTy(context), PointerType::getUnqual(context),
                                         /*isVarArg=*/false),
                       GlobalValue::ExternalLinkage, "kerf.caller", module));
  caller->setCallingConv(CallingConv::AMDGPU_KERNEL);
  for (StringRef name : {"target-cpu", "target-features"})
    if (callee.hasFnAttribute(name))
      caller->addFnAttr(callee.getFnAttribute(name));
  for (size_t field = 0; field + 1 < attributes.size(); field += 2)
    caller->addFnAttr(attributes[field], attributes[field + 1]);

  IRBuilder<> builder(BasicBlock::Create(context, "", caller));
  SmallVector<Value *> arguments;
  for (Argument &argument : callee.args()) {
    Type *type = argument.getType(), *origin = type;
    if (argument.getArgNo() < facts.parameters.size())
      if (std::optional<uint64_t> space = facts.parameters[argument.getArgNo()].addressSpace)
        origin = builder.getPtrTy(*space);
    // Nothing can be learnt of the host's memory. A load from null would be taken for `undef`.
    Value *unknown = builder.CreateLoad(origin, caller->getArg(0), /*isVolatile=*/true);
    arguments.push_back(origin == type ? unknown : builder.CreateAddrSpaceCast(unknown, type));
  }
  builder.CreateCall(&callee, arguments)->setCallingConv(callee.getCallingConv());
  builder.CreateRetVoid();
}

void GroupBorder::beforeInheriting() {
  for (const SharedCallee &callee : request.sharedCallees) {
    Function &function = *module.getFunction(callee.function);
    for (const Record &kernel : callee.kernels)
      addCaller(function, callee, kernel);
    if (!callee.kernels.empty())
      function.setLinkage(GlobalValue::InternalLinkage);
  }
}

/// The attributor takes a declaration to need accumulation registers, whatever its attributes say.
/// It believes those of a definition. The body only passes the call on, so it shows nothing else.
void GroupBorder::beforeAttributor() {
  for (const Summary &callee : request.calleeAttributes) {
    Function *function = module.getFunction(callee.function);
    if (!function)
      continue;
    Function *unknown = unknowns.emplace_back(Function::Create(
        function->getFunctionType(), GlobalValue::ExternalLinkage, "kerf.unknown", module));
    IRBuilder<> builder(BasicBlock::Create(module.getContext(), "", function));
    SmallVector<Value *> arguments(make_pointer_range(function->args()));
    Value *result = builder.CreateCall(unknown, arguments);
    builder.CreateRet(result->getType()->isVoidTy() ? nullptr : result);
  }
}

void GroupBorder::afterAttributor() {
  afterInlining();
  for (Function *unknown : unknowns)
    unknown->eraseFromParent();
}

std::vector<Summary> GroupBorder::afterOptimizing() {
  for (Function *caller : callers)
    caller->eraseFromParent();
  std::vector<Summary> attributes;
  for (const SharedCallee &callee : request.sharedCallees) {
    Function &function = *module.getFunction(callee.function);
    if (function.hasLocalLinkage()) {
      function.setLinkage(GlobalValue::ExternalLinkage);
      function.setVisibility(GlobalValue::HiddenVisibility);
    }
    attributes.push_back({callee.function, packAttributes(function)});
  }
  // A function that saves no registers must return to its caller, whose own caller counts on them.
  for (const std::string &name : request.savingNothing)
    if (Function *function = module.getFunction(name))
      for (User *user : function->users())
        if (auto *call = dyn_cast<CallInst>(user))
          call->setTailCall(false);
  return attributes;
}

} // namespace kerf
