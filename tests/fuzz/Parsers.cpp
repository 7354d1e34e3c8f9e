// libFuzzer's entry to the parsers that kerf itself has. An input's first line names one.
// It must run in a folder of its own: some of them read files, and it writes a few for them.

#include "driver/DeviceFlags.h"
#include "driver/Listing.h"
#include "index/LayoutBuilder.h"
#include "ir/NativeProgram.h"
#include "link/LinkInputs.h"
#include "messages/Locator.h"
#include "report/BuildReport.h"
#include "report/Formats.h"
#include "report/PlanJson.h"
#include "steps/Jobserver.h"
#include "support/Words.h"
#include "sycl/cache/ImageCall.h"
#include "sycl/esimd/BuiltinTable.h"
#include "target/Task.h"
#include "target/nvptx/JoinPtx.h"
#include "text/TextProgram.h"
#include "toolchain/CalleeFacts.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace kerf;

namespace {

void demand(bool holds) {
  if (!holds)
    std::abort();
}

void writeFile(StringRef name, StringRef contents) {
  cantFail(writeToOutput(name, [&](raw_ostream &file) {
    file << contents;
    return Error::success();
  }));
}

template <class Message> void readAndRewrite(const Record &record) {
  if (std::optional<Message> message = Message::fromRecord(record)) {
    Record written = std::move(*message).toRecord();
    std::optional<Message> again = Message::fromRecord(written);
    demand(again && std::move(*again).toRecord() == written);
  }
}

void readRecord(StringRef bytes) {
  if (std::optional<Record> record = unpack(bytes))
    demand(pack(*record) == bytes);
}

/// Each line is a field, and commas divide one that is a record itself.
void readMessages(StringRef text) {
  Record record;
  for (StringRef line : split(text, '\n')) {
    auto inner = split(line.drop_front(line.starts_with(",")), ',');
    record.push_back(line.contains(',') ? pack(Record(inner.begin(), inner.end())) : line.str());
  }
  readAndRewrite<TaskRequest>(record);
  readAndRewrite<TaskResult>(record);
  readAndRewrite<CodegenOptions>(record);
}

void readLinkCommand(StringRef text) {
  std::vector<std::string> words = splitWords(text);
  LinkInputs::survey(LinkCommand::parse(words));
}

void readLinkInput(StringRef contents) {
  writeFile("input", contents);
  readLinkCommand("-shared -L . input");
}

void readImageCall(StringRef text) {
  for (const sycl::ImageSyntax *syntax :
       {&sycl::llvmSpirvSyntax, &sycl::openClAotSyntax, &sycl::oclocSyntax})
    sycl::recognize(*syntax, splitWords(text));
}

void readAssembly(StringRef text) {
  LLVMContext context;
  Module module("assembly", context);
  module.setTargetTriple(Triple("x86_64-unknown-linux-gnu"));
  module.setModuleInlineAsm(text);
  Constant *value = ConstantInt::getTrue(context);
  for (auto linkage : {GlobalValue::InternalLinkage, GlobalValue::PrivateLinkage})
    new GlobalVariable(module, value->getType(), /*isConstant=*/false, linkage, value, "local");
  cantFail(NativeProgram::load(cantFail(Source::fromModule(module, {})), /*threads=*/1, {}));
}

void readStats(StringRef text) {
  if (std::optional<Timeline> timeline = expectedToOptional(Timeline::readStats(text)))
    writePage(describeLink(*timeline), nulls());
}

/// Whatever is indexed is also cut, into a piece that defines all and one that declares all.
void readText(StringRef text) {
  auto program = expectedToOptional(
      TextProgram::read("text", text.str(), /*threads=*/1, {}, {.isUnoptimized = true}));
  if (!program)
    return;
  const Index &index = (*program)->index();
  Layout layout;
  layout.pieces.resize(2);
  layout.sortsByFirstUse = true;
  for (SymbolId id : index.ids()) {
    if (index[id].isList())
      continue;
    Form form = index[id].isDefinition ? Form::Definition : Form::Declaration;
    layout.pieces[0].members.push_back(
        {.symbol = id, .form = form, .renamable = index[id].isLocal()});
    layout.pieces[1].members.push_back({id, Form::Declaration});
  }
  layout.pieces[0].listEntries = findListEntries(index, [](const ListEntry &) { return true; });
  for (bool forKeys : {false, true})
    consumeError(
        (*program)->extract(layout, {.forKeys = forKeys},
                            [](size_t, StringRef, const Renaming &) { return Error::success(); }));
}

void readMasks(StringRef text) {
  std::string messages = text.str();
  takePrintedMasks(messages);
}

void readPtxPieces(StringRef text) {
  consumeError(joinPtx({text, text}, {{{"promoted", "promoted"}}, {}}).takeError());
}

/// The same text serves as the driver's answer, the preprocessor's and the back end's.
void readDriver(StringRef text) {
  SourceMap map(text);
  Locator locator(map, text);
  for (const BackEndMessage &message : readBackEndMessages(text, text))
    locator.locate(message);
  Expected<Listing> plan = readListing(text);
  if (!plan)
    return consumeError(plan.takeError());
  for (const Job &job : plan->jobs) {
    if (!job.isForDevice() || findObstacle(job))
      continue;
    afterFrontEnd(withAction(job, {"-emit-llvm"}, "out"));
  }
}

struct Parser {
  StringLiteral name;
  void (*read)(StringRef);
  /// Then an input with a slash is skipped, so that it stays in the fuzzer's folder.
  bool opensFiles = false;
};

constexpr Parser parsers[] = {
    {"assembly", readAssembly},
    {"driver", readDriver, true},
    {"image-call", readImageCall, true},
    {"link-command", readLinkCommand, true},
    {"link-input", readLinkInput, true},
    {"makeflags", [](StringRef text) { consumeError(Jobserver::connect(text).takeError()); }, true},
    {"masks", readMasks},
    {"messages", readMessages},
    {"plan", [](StringRef text) { consumeError(readPlanJson(text).takeError()); }},
    {"ptx", readPtxPieces},
    {"record", readRecord},
    {"stats", readStats},
    {"template", [](StringRef text) { sycl::esimd::parseTemplateArguments(text); }},
    {"text", readText},
};

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chose the name.
extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  auto [name, text] = StringRef(data, size).split('\n');
  for (const Parser &parser : parsers) {
    if (parser.name == name && !(parser.opensFiles && text.contains('/'))) {
      parser.read(text);
      return 0;
    }
  }
  return -1;
}
