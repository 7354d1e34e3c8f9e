// libcurl brings some thirty libraries with it, and loading them takes longer than a command that
// is passed on may wait. So kerf is not linked with it, and loads the system's on first need.

#pragma once

#include "support/Error.h"

#include <curl/curl.h>

namespace kerf {

/// These are the functions of libcurl's that kerf calls. Version 7.55 has them all.
struct Curl {
  decltype(&curl_global_init) globalInit;
  decltype(&curl_easy_init) easyInit;
  decltype(&curl_easy_setopt) easySetopt;
  decltype(&curl_easy_getinfo) easyGetinfo;
  decltype(&curl_easy_strerror) easyStrerror;
  decltype(&curl_easy_cleanup) easyCleanup;
  decltype(&curl_multi_init) multiInit;
  decltype(&curl_multi_setopt) multiSetopt;
  decltype(&curl_multi_add_handle) multiAddHandle;
  decltype(&curl_multi_remove_handle) multiRemoveHandle;
  decltype(&curl_multi_perform) multiPerform;
  decltype(&curl_multi_wait) multiWait;
  decltype(&curl_multi_info_read) multiInfoRead;
  decltype(&curl_multi_cleanup) multiCleanup;
};

/// Returns null if the system has no libcurl that works. Any thread may call it.
const Curl *loadCurl();

} // namespace kerf
