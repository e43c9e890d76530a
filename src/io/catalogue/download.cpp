#include "io/catalogue/download.hpp"

#include <curl/curl.h>

#include <array>
#include <exception>
#include <memory>
#include <stdexcept>

namespace ilsvm {
namespace {

constexpr std::size_t kLargestDownload = 512 << 20;
constexpr long kPatienceSeconds = 20;

struct Transfer {
  const std::function<void(double, double)>& progress;
  Download result;
  std::exception_ptr error;  // exceptions must not pass through libcurl
};

std::size_t receive_bytes(char* bytes, std::size_t /*one*/, std::size_t count, void* context) {
  auto& transfer = *static_cast<Transfer*>(context);
  try {
    if (transfer.result.bytes.size() + count > kLargestDownload) return 0;
    transfer.result.bytes.append(bytes, count);
    return count;
  } catch (...) {
    transfer.error = std::current_exception();
    return 0;
  }
}

int receive_progress(void* context, curl_off_t total, curl_off_t bytes, curl_off_t /*to_send*/,
                     curl_off_t /*sent*/) {
  auto& transfer = *static_cast<Transfer*>(context);
  try {
    if (bytes > 0) transfer.progress(static_cast<double>(bytes), static_cast<double>(total));
    return 0;
  } catch (...) {
    transfer.error = std::current_exception();
    return 1;
  }
}

}  // namespace

Download download(const std::string& url, const std::function<void(double, double)>& progress) {
  const std::unique_ptr<CURL, void (*)(CURL*)> handle(curl_easy_init(), curl_easy_cleanup);
  if (!handle) throw std::runtime_error("libcurl could not start");
  Transfer transfer{progress, {}, {}};
  std::array<char, CURL_ERROR_SIZE> message{};
  CURL* curl = handle.get();
  curl_easy_setopt(curl, CURLOPT_URL, url.c_str());
  curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
  curl_easy_setopt(curl, CURLOPT_MAXREDIRS, 10L);
  curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, kPatienceSeconds);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 100L);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, kPatienceSeconds);
  curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, message.data());
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive_bytes);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &transfer);
  curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, receive_progress);
  curl_easy_setopt(curl, CURLOPT_XFERINFODATA, &transfer);
  curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);

  const CURLcode status = curl_easy_perform(curl);
  if (transfer.error) std::rethrow_exception(transfer.error);
  if (status == CURLE_WRITE_ERROR) return {{}, "it is far larger than any file of the catalogue"};
  if (status != CURLE_OK) return {{}, message[0] != '\0' ? message.data() : curl_easy_strerror(status)};
  return std::move(transfer.result);
}

}  // namespace ilsvm
