#pragma once

#include "llvm/ADT/ArrayRef.h"

#include <atomic>
#include <memory>
#include <optional>
#include <string>

namespace kerf {

struct HttpOptions {
  /// This may hold a user and a password.
  std::string url;
  std::string token, caFile;
  /// kerf keeps no answer that is longer, and no more than twice this of one batch.
  uint64_t mostBytes = 0;
};

/// A request, and how it has gone.
struct Exchange {
  /// This follows the server's URL.
  std::string path;
  /// The request is a PUT if it has this, and otherwise a GET.
  std::optional<std::string> upload;

  enum class Outcome : uint8_t { Unanswered, Done, Absent, CutOrTooLong };
  Outcome outcome = Outcome::Unanswered;
  std::string download;
};

/// Why a server is of no use. The text has nothing that the user or the server has given.
struct HttpProblem {
  std::string text;
  /// Asking again would cost time. A refusal comes at once, and the user may soon mend its cause.
  bool isOutage = false;
};

/// Talks to one server, and keeps its connections open. One thread at a time may use it.
class HttpClient {
public:
  explicit HttpClient(HttpOptions options);
  ~HttpClient();

  /// Makes the requests side by side. It stops at the first problem, or once `isAbandoned` is set.
  std::optional<HttpProblem> perform(llvm::MutableArrayRef<Exchange> batch,
                                     const std::atomic<bool> *isAbandoned = nullptr);

private:
  class Session;

  HttpOptions options;
  std::unique_ptr<Session> session;
};

} // namespace kerf
