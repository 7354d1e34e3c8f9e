#include "store/Curl.h"

#include <dlfcn.h>

namespace kerf {

static std::optional<Curl> load(const char *file) {
  void *library = ::dlopen(file, RTLD_LAZY | RTLD_LOCAL);
  auto find = [&]<class Function>(Function &function, const char *name) {
    return (function = reinterpret_cast<Function>(::dlsym(library, name))) != nullptr;
  };
  Curl curl{};
  if (library && find(curl.globalInit, "curl_global_init") &&
      find(curl.easyInit, "curl_easy_init") && find(curl.easySetopt, "curl_easy_setopt") &&
      find(curl.easyGetinfo, "curl_easy_getinfo") &&
      find(curl.easyStrerror, "curl_easy_strerror") &&
      find(curl.easyCleanup, "curl_easy_cleanup") && find(curl.multiInit, "curl_multi_init") &&
      find(curl.multiSetopt, "curl_multi_setopt") &&
      find(curl.multiAddHandle, "curl_multi_add_handle") &&
      find(curl.multiRemoveHandle, "curl_multi_remove_handle") &&
      find(curl.multiPerform, "curl_multi_perform") && find(curl.multiWait, "curl_multi_wait") &&
      find(curl.multiInfoRead, "curl_multi_info_read") &&
      find(curl.multiCleanup, "curl_multi_cleanup") &&
      curl.globalInit(CURL_GLOBAL_DEFAULT) == CURLE_OK)
    return curl;
  return std::nullopt;
}

const Curl *loadCurl() {
  // libcurl may be set up only once in a process. Debian's git brings the second file.
  static const std::optional<Curl> curl = [] {
    std::optional<Curl> usual = load("libcurl.so.4");
    return usual ? usual : load("libcurl-gnutls.so.4");
  }();
  return curl ? &*curl : nullptr;
}

} // namespace kerf
