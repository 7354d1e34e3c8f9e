#include "sycl/esimd/Signatures.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace kerf::sycl::esimd {

Function &moveToNewSignature(Function &old, FunctionType *type, AttributeList attributes) {
  Function *function = Function::Create(type, old.getLinkage(), old.getAddressSpace());
  old.getParent()->getFunctionList().insert(old.getIterator(), function);
  function->copyAttributesFrom(&old);
  function->setAttributes(attributes);
  function->setComdat(old.getComdat());
  function->copyMetadata(&old, 0);
  function->takeName(&old);
  function->splice(function->end(), &old);
  return *function;
}

} // namespace kerf::sycl::esimd
