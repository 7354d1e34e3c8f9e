#pragma once

#include "support/Record.h"

namespace kerf {

/// These send and receive whole records over a socket. They fail if the other end has gone, or has
/// sent something that is not a record.
bool sendRecord(int socket, const Record &record);
std::optional<Record> receiveRecord(int socket);

} // namespace kerf
