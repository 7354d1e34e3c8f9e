// A time limit for each request would let a slow server take that long again and again. So a client
// has one stock of patience, which waiting uses up, and which answers and bytes fill again. A
// silent server is given up after three seconds, and one that trickles soon after.
//
// Redirects are not followed, so that no other host gets a request.

#include "store/Http.h"

#include "store/Curl.h"

#include "llvm/ADT/StringExtras.h"

#include <chrono>
#include <csignal>
#include <list>
#include <sys/socket.h>

using namespace llvm;

namespace kerf {
namespace {

using Outcome = Exchange::Outcome;
using Clock = std::chrono::steady_clock;

constexpr long mostConnections = 16, mostSecondsOfRequest = 60;
constexpr double fullPatience = 3, secondsForAnswer = 0.25, secondsForByte = 1 / 100e3;
constexpr std::chrono::milliseconds tick(50);

/// Before version 7.87, libcurl's TLS raises SIGPIPE if the server has hung up.
class PipeSignalShield {
public:
  PipeSignalShield() {
    ::sigemptyset(&pipe);
    ::sigaddset(&pipe, SIGPIPE);
    ::pthread_sigmask(SIG_BLOCK, &pipe, &before);
  }
  PipeSignalShield(const PipeSignalShield &) = delete;
  PipeSignalShield &operator=(const PipeSignalShield &) = delete;
  ~PipeSignalShield() {
    constexpr timespec noWait = {0, 0};
    ::sigtimedwait(&pipe, nullptr, &noWait);
    ::pthread_sigmask(SIG_SETMASK, &before, nullptr);
  }

private:
  sigset_t pipe, before;
};

/// A paused front end would otherwise keep the connection open.
curl_socket_t openPrivateSocket(void *, curlsocktype, curl_sockaddr *address) {
  return ::socket(address->family, address->socktype | SOCK_CLOEXEC, address->protocol);
}

std::optional<HttpProblem> checkOptions(const HttpOptions &options) {
  StringRef rest = options.url;
  if (!rest.consume_front_insensitive("http://") && !rest.consume_front_insensitive("https://"))
    return HttpProblem{"its URL must start with http:// or https://"};
  // libcurl would take the user for the host, and send it the rest of the password.
  if (size_t at = rest.rfind('@'); at != StringRef::npos && rest.find_first_of("/?#@") < at)
    return HttpProblem{"a password in its URL must have %2F, %3F, %23 and %40 for /, ?, # and @"};
  if (!all_of(StringRef(options.token).trim(), isPrint))
    return HttpProblem{"its token has a character that HTTP does not allow"};
  return std::nullopt;
}

HttpProblem problemOfStatus(long status) {
  std::string text = "it answers with status " + itostr(status);
  if (status == 401 || status == 403)
    text += "; check the token or the password";
  else if (status / 100 == 3)
    text += ", and kerf follows no redirect";
  return {text, status >= 500 || status == 408 || status == 429};
}

} // namespace

class HttpClient::Session {
public:
  Session(const Curl &curl, const HttpOptions &options);
  Session(const Session &) = delete;
  Session &operator=(const Session &) = delete;
  ~Session();

  std::optional<HttpProblem> perform(MutableArrayRef<Exchange> batch,
                                     const std::atomic<bool> *isAbandoned);

private:
  struct Transfer {
    Session &session;
    Exchange &exchange;
    CURL *handle;
    bool isRetry;
    curl_off_t bytesMoved = 0;
  };

  static size_t receive(char *bytes, size_t, size_t size, void *transfer);
  static int progress(void *transfer, curl_off_t, curl_off_t down, curl_off_t, curl_off_t up);
  void start(Exchange &exchange, bool isRetry);
  std::optional<HttpProblem> conclude(Transfer &transfer, CURLcode code) const;
  std::optional<HttpProblem> collect();
  void end(std::list<Transfer>::iterator transfer);

  const Curl &curl;
  const HttpOptions &options;
  CURLM *multi = curl.multiInit();
  std::string contentType = "Content-Type: application/octet-stream", authorization;
  curl_slist headers[2];
  std::list<Transfer> transfers;
  double patience = fullPatience;
  uint64_t bytesOfBatch = 0;
};

HttpClient::Session::Session(const Curl &curl, const HttpOptions &options)
    : curl(curl), options(options),
      authorization("Authorization: Bearer " + StringRef(options.token).trim().str()),
      headers{{contentType.data(), options.token.empty() ? nullptr : &headers[1]},
              {authorization.data(), nullptr}} {
  curl.multiSetopt(multi, CURLMOPT_MAXCONNECTS, mostConnections);
}

HttpClient::Session::~Session() {
  PipeSignalShield shield;
  curl.multiCleanup(multi);
}

size_t HttpClient::Session::receive(char *bytes, size_t, size_t size, void *transfer) {
  Session &session = static_cast<Transfer *>(transfer)->session;
  std::string &download = static_cast<Transfer *>(transfer)->exchange.download;
  uint64_t most = session.options.mostBytes;
  if (download.size() + size > most || (session.bytesOfBatch += size) > 2 * most)
    return 0;
  download.append(bytes, size);
  return size;
}

int HttpClient::Session::progress(void *transfer, curl_off_t, curl_off_t down, curl_off_t,
                                  curl_off_t up) {
  Transfer &own = *static_cast<Transfer *>(transfer);
  curl_off_t before = std::exchange(own.bytesMoved, std::max(own.bytesMoved, down + up));
  own.session.patience += static_cast<double>(own.bytesMoved - before) * secondsForByte;
  return 0;
}

void HttpClient::Session::start(Exchange &exchange, bool isRetry) {
  Transfer &transfer = transfers.emplace_back(Transfer{*this, exchange, curl.easyInit(), isRetry});
  auto set = [&](CURLoption option, auto value) {
    curl.easySetopt(transfer.handle, option, value);
  };
  StringRef url = StringRef(options.url).split('#').first, base = url.split('?').first;
  set(CURLOPT_URL, (base.rtrim('/') + exchange.path + url.substr(base.size())).str().c_str());
  set(CURLOPT_HTTPHEADER, &headers[0]);
  set(CURLOPT_USERAGENT, "kerf");
  set(CURLOPT_HTTP_VERSION, long{CURL_HTTP_VERSION_1_1});
  set(CURLOPT_SSL_VERIFYPEER, 1L);
  set(CURLOPT_SSL_VERIFYHOST, 2L);
  if (!options.caFile.empty())
    set(CURLOPT_CAINFO, options.caFile.c_str());
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_TIMEOUT, mostSecondsOfRequest);
#if CURL_AT_LEAST_VERSION(7, 87, 0)
  // Ending a request would otherwise wait for a silent name server.
  set(CURLOPT_QUICK_EXIT, 1L);
#endif
  set(CURLOPT_OPENSOCKETFUNCTION, openPrivateSocket);
  set(CURLOPT_MAXFILESIZE_LARGE, static_cast<curl_off_t>(options.mostBytes));
  set(CURLOPT_WRITEFUNCTION, receive);
  set(CURLOPT_WRITEDATA, &transfer);
  set(CURLOPT_NOPROGRESS, 0L);
  set(CURLOPT_XFERINFOFUNCTION, progress);
  set(CURLOPT_XFERINFODATA, &transfer);
  if (exchange.upload) {
    set(CURLOPT_CUSTOMREQUEST, "PUT");
    set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(exchange.upload->size()));
    set(CURLOPT_POSTFIELDS, exchange.upload->data());
  }
  curl.multiAddHandle(multi, transfer.handle);
}

/// Gives the exchange its outcome, unless there is a problem.
std::optional<HttpProblem> HttpClient::Session::conclude(Transfer &transfer, CURLcode code) const {
  Exchange &exchange = transfer.exchange;
  long status = 0;
  curl.easyGetinfo(transfer.handle, CURLINFO_RESPONSE_CODE, &status);
  if (status < 200 || code == CURLE_OPERATION_TIMEDOUT)
    return HttpProblem{
        curl.easyStrerror(code),
        !is_contained(
            {CURLE_URL_MALFORMAT, CURLE_PEER_FAILED_VERIFICATION, CURLE_SSL_CACERT_BADFILE}, code)};
  if (status < 300)
    exchange.outcome = code == CURLE_OK ? Outcome::Done : Outcome::CutOrTooLong;
  else if (status == (exchange.upload ? 413 : 404))
    exchange.outcome = exchange.upload ? Outcome::CutOrTooLong : Outcome::Absent;
  else
    return problemOfStatus(status);
  return std::nullopt;
}

void HttpClient::Session::end(std::list<Transfer>::iterator transfer) {
  curl.multiRemoveHandle(multi, transfer->handle);
  curl.easyCleanup(transfer->handle);
  if (transfer->exchange.outcome != Outcome::Done)
    std::string().swap(transfer->exchange.download);
  transfers.erase(transfer);
}

/// Ends the transfers that are over. One mishap is no outage yet, so a request is tried twice.
std::optional<HttpProblem> HttpClient::Session::collect() {
  for (int left = 0; const CURLMsg *message = curl.multiInfoRead(multi, &left);) {
    auto transfer = std::ranges::find(transfers, message->easy_handle, &Transfer::handle);
    std::optional<HttpProblem> problem = conclude(*transfer, message->data.result);
    bool triesAgain = problem && problem->isOutage && !transfer->isRetry &&
                      message->data.result != CURLE_OPERATION_TIMEDOUT;
    Exchange &exchange = transfer->exchange;
    end(transfer);
    if (triesAgain)
      start(exchange, /*isRetry=*/true);
    else if (problem)
      return problem;
    else
      patience += secondsForAnswer;
  }
  return std::nullopt;
}

std::optional<HttpProblem> HttpClient::Session::perform(MutableArrayRef<Exchange> batch,
                                                        const std::atomic<bool> *isAbandoned) {
  PipeSignalShield shield;
  std::optional<HttpProblem> problem;
  bytesOfBatch = 0;
  while (!problem && !(batch.empty() && transfers.empty())) {
    for (; !batch.empty() && transfers.size() < mostConnections; batch = batch.drop_front())
      start(batch.front(), /*isRetry=*/false);
    Clock::time_point begun = Clock::now();
    int running = 0;
    curl.multiWait(multi, nullptr, 0, tick.count(), &running);
    curl.multiPerform(multi, &running);
    problem = collect();
    // The server is not to blame for time in which this process was stopped, or had no core.
    std::chrono::duration<double> waited =
        std::min<Clock::duration>(Clock::now() - begun, 2 * tick);
    patience = std::min(patience - waited.count(), fullPatience);
    if (!problem && (patience < 0 || (isAbandoned && *isAbandoned)))
      problem = HttpProblem{"it is silent or too slow", /*isOutage=*/true};
  }
  while (!transfers.empty())
    end(transfers.begin());
  return problem;
}

HttpClient::HttpClient(HttpOptions options) : options(std::move(options)) {}
HttpClient::~HttpClient() = default;

std::optional<HttpProblem> HttpClient::perform(MutableArrayRef<Exchange> batch,
                                               const std::atomic<bool> *isAbandoned) {
  if (!session) {
    if (std::optional<HttpProblem> problem = checkOptions(options))
      return problem;
    const Curl *curl = loadCurl();
    if (!curl)
      return HttpProblem{"this machine lacks libcurl (libcurl.so.4)"};
    session = std::make_unique<Session>(*curl, options);
  }
  return session->perform(batch, isAbandoned);
}

} // namespace kerf
