#pragma once

#include "support/Record.h"

namespace kerf {

/// Whole records over a socket. These fail only if the other end has gone.
bool sendRecord(int socket, const Record &record);
std::optional<Record> receiveRecord(int socket);

} // namespace kerf
