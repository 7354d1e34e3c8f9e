#include "sycl/ImageFiles.h"

#include "ir/Source.h"

using namespace llvm;

namespace kerf::sycl {

Error ImageFiles::writeImage(size_t number, const Contents &contents, Rows &rows) const {
  auto pathOf = [&](StringRef extension, StringRef target = "") {
    return (options.prefix + (target.empty() ? "" : "_") + target +
            (contents.kind == ImageKind::Esimd ? "_esimd_" : "_") + Twine(number) + extension)
        .str();
  };
  std::string code = contents.existingCode.str();
  if (code.empty()) {
    code = options.irOnly ? options.tables.front().path : pathOf(options.text ? ".ll" : ".bc");
    if (Error error = output.write(
            code, [&](raw_ostream &stream) { writeModule(contents.module, options.text, stream); }))
      return error;
  }

  std::string symbolsColumn;
  if (options.symbols) {
    std::string path = pathOf(".sym");
    symbolsColumn = "|" + path;
    if (Error error = output.write(path, [&](raw_ostream &stream) {
          for (const Function *entry : contents.entryPoints)
            stream << entry->getName() << '\n';
        }))
      return error;
  }

  rows.resize(options.tables.size());
  for (auto [table, row] : zip_equal(options.tables, rows)) {
    StringRef target = table.target;
    if (!contents.runsOn(target))
      continue;
    row += code;
    if (options.properties) {
      std::string path = pathOf(".prop", target);
      row += "|" + path;
      if (Error error = output.write(
              path, [&](raw_ostream &stream) { contents.printProperties(target, stream); }))
        return error;
    }
    row += symbolsColumn + "\n";
  }
  return Error::success();
}

Error ImageFiles::writeTables(ArrayRef<Rows> images) const {
  for (auto [column, table] : enumerate(options.tables)) {
    std::string rows;
    for (const Rows &image : images)
      rows += image[column];
    if (rows.empty())
      warn(options.warn, table.path + " is empty: the target '" + table.target +
                             "' lacks an aspect or sub-group size that each image needs" +
                             (options.split == SplitMode::None
                                  ? "; a split would keep the kernels that it can run"
                                  : ""));
    if (Error error = output.write(table.path, [&](raw_ostream &stream) {
          stream << "[Code" << (options.properties ? "|Properties" : "")
                 << (options.symbols ? "|Symbols" : "") << "]\n"
                 << rows;
        }))
      return error;
  }
  return Error::success();
}

} // namespace kerf::sycl
