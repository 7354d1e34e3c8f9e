// A build is many commands, and a dead server should cost only the first of them its time, and give
// one note. So a failure leaves a mark that lasts five minutes. If the failure comes again after
// that, the mark lasts twice as long, up to forty minutes; then the series starts anew.

#pragma once

#include <string>

namespace kerf {

/// One kind of failure of one server, as the commands that share a cache remember it.
class Setback {
public:
  Setback(std::string folder, std::string name)
      : folder(std::move(folder)), name(std::move(name)) {}

  bool isRecent() const;
  /// Returns true if the failure starts a series. Of commands that fail together, one gets true.
  bool record() const;
  void forget() const;

private:
  class Mark;

  std::string folder, name;
};

} // namespace kerf
