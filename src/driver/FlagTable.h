// All that kerf knows of the flags of `clang -cc1`.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace kerf {

/// A flag's role says who reads it, and so which half of a device job gets it.
enum class Role : uint8_t {
  /// The flag asks for an object or for bitcode.
  Action,
  OtherAction,
  /// The optimizer or the back end writes or prints something about the whole module.
  SideOutput,
  /// A pass needs the whole module, or reads a file that no key has.
  WholeModule,
  /// The flag leaves its mark in the front end's module, if anywhere.
  FrontEnd,
  /// The flag decides whether a message is shown, and how.
  Messages,
  /// Both halves read the flag, and its value is no file's name.
  Shared,
  /// The back end reads the flag among the options of the source language.
  Language,
  /// The flag's value is an option of LLVM's.
  Llvm,
  /// The table lacks the flag. Both halves get it, which at worst costs a hit.
  Unknown,
  /// The word is no flag. It is an input, or the value of an unknown flag.
  Input,
};

struct Flag {
  Role role;
  /// These are the flag's word and, if that is a word of its own, its value.
  llvm::ArrayRef<std::string> words;

  llvm::StringRef spelling() const { return words.front(); }
  /// Returns the next word, or else what follows the first `=`.
  llvm::StringRef value() const {
    return words.size() > 1 ? llvm::StringRef(words.back()) : spelling().split('=').second;
  }
};

/// Reads the words of a job that starts with `clang -cc1`. They must outlive the result.
std::vector<Flag> readFlags(llvm::ArrayRef<std::string> words);

/// Returns the value of the last flag whose spelling is `name` or starts with `name=`.
llvm::StringRef lastValue(llvm::ArrayRef<Flag> flags, llvm::StringRef name);

} // namespace kerf
