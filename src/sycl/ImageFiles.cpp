#include "sycl/ImageFiles.h"

#include "ir/Source.h"

using namespace llvm;

namespace kerf::sycl {

std::string ImageFiles::pathOf(size_t number, StringRef extension, StringRef target) const {
  return (options.prefix + (target.empty() ? "" : "_") + target + "_" + Twine(number) + extension)
      .str();
}

Expected<ImageFiles::Rows> ImageFiles::writeImage(size_t number, const Contents &contents) const {
  std::string code = contents.existingCode.str();
  if (code.empty()) {
    code =
        options.irOnly ? options.tables.front().path : pathOf(number, options.text ? ".ll" : ".bc");
    if (Error error = output.write(
            code, [&](raw_ostream &stream) { writeModule(contents.module, options.text, stream); }))
      return error;
  }

  std::string symbolsColumn;
  if (options.symbols) {
    std::string path = pathOf(number, ".sym");
    symbolsColumn = "|" + path;
    if (Error error = output.write(path, [&](raw_ostream &stream) {
          for (const Function *entry : contents.entryPoints)
            stream << entry->getName() << '\n';
        }))
      return error;
  }

  Rows rows;
  for (const Table &table : options.tables) {
    std::string &row = rows.emplace_back();
    if (!contents.runsOn(table.target))
      continue;
    row = code;
    if (options.properties) {
      std::string path = pathOf(number, ".prop", table.target);
      row += "|" + path;
      if (Error error = output.write(
              path, [&](raw_ostream &stream) { contents.printProperties(table.target, stream); }))
        return error;
    }
    row += symbolsColumn + "\n";
  }
  return rows;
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
