#include "index/Reason.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace kerf {
namespace {

struct Rule {
  Reason reason;
  /// These are for parts, units and groups.
  Strength strengths[3];
  StringLiteral words;
};

using enum Strength;

// Units leave their comdats, since a link has already chosen among them, and one unit has all the
// variables and lists. So those reasons do not bind units.
constexpr Rule rules[] = {
    {Reason::BlockAddress, {Pin, Tie, Pin}, "one holds the address of a block in the other"},
    {Reason::AddressDifference,
     {Pin, Tie, Pin},
     "the assembler must work out the difference of their addresses"},
    {Reason::FrameRecovery, {Pin, Tie, Pin}, "one reads the other's frame"},
    {Reason::InlineAssembly,
     {Pin, Tie, Pin},
     "inline assembly names one of them, or defines a symbol"},
    {Reason::LocalKernel, {Pin, Tie, Pin}, "a local kernel cannot be named from another object"},
    {Reason::AliasedVariable,
     {Pin, Tie, Pin},
     "the back end must see what a variable's alias stands for"},
    {Reason::CalleeInTable, {Pin, Tie, Pin}, "the back end finds the callee in a constant table"},
    {Reason::UsesModuleAssembly, {Pin, Tie, Pin}, "they use names from the module's assembly"},
    {Reason::NamedByModuleAssembly, {Tie, Tie, Pin}, "the module's assembly names them"},
    {Reason::Alias, {Tie, Tie, Pin}, "they are an alias and its target"},
    {Reason::WeakAlias, {Pin, None, None}, "they are a weak alias and its target"},
    {Reason::Associated, {Tie, Tie, Pin}, "they are !associated"},
    {Reason::Comdat, {Tie, None, Pin}, "they share a comdat"},
    {Reason::Section, {Tie, None, Pin}, "they share a named section"},
    {Reason::ConstructorOrder, {Tie, None, Pin}, "constructors run in one order"},
    {Reason::ConstructorKey,
     {Tie, Tie, Pin},
     "a constructor is dropped unless its key is defined beside it"},
    {Reason::Annotation, {None, None, Pin}, "one list has all the annotations"},
    {Reason::UnnamedExport,
     {None, None, Pin},
     "each object would number its unnamed symbols from 1"},
    {Reason::PrintfFormats,
     {None, None, Pin},
     "each object would number its printf formats from 1"},
    {Reason::PrintfTable, {Pin, None, None}, "they use the one printf table"},
    {Reason::RemovableFunction,
     {Pin, None, None},
     "the back end may replace a function's address by null"},
    {Reason::LoweredTogether,
     {Pin, None, None},
     "the back end lays out their LDS, or numbers their formats or handles, all at once"},
    {Reason::PreservedLocal, {Pin, None, None}, "locals are to be preserved"},
    {Reason::WholeModule, {None, Tie, Pin}, "the whole module is one bucket"},
    {Reason::Variables, {None, Tie, None}, "variables are compiled together"},
    {Reason::OnlyUser,
     {None, Tie, None},
     "a work-group's or a function's own variable goes with its only user"},
    {Reason::CallCycle, {None, Tie, None}, "they are in a cycle of calls"},
    {Reason::IndirectCall,
     {None, Tie, Pin},
     "an indirect call must count all of its possible targets"},
    {Reason::SharedCallee, {None, None, Tie}, "one calls the other, which cannot be copied"},
    {Reason::SharedSymbol, {None, None, Tie}, "the optimizer must see every use of one of them"},
    {Reason::Bucket, {None, Tie, Tie}, "they are neighbours in one bucket"},
};

constexpr bool isInOrder() {
  for (size_t place = 0; place < std::size(rules); ++place)
    if (static_cast<size_t>(rules[place].reason) != place)
      return false;
  return rules[std::size(rules) - 1].reason == Reason::Bucket;
}
static_assert(isInOrder());

} // namespace

StringRef describe(Reason reason) { return rules[to_underlying(reason)].words; }

Strength strengthOf(Reason reason, Policy policy) {
  return rules[to_underlying(reason)].strengths[to_underlying(policy)];
}

} // namespace kerf
