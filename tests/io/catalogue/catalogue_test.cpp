#include "io/catalogue/catalogue.hpp"

#include <arpa/inet.h>
#include <fmt/core.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <map>
#include <thread>

#include "io/formats/checksum.hpp"
#include "io/formats/data_files.hpp"

namespace ilsvm::test {
namespace {

/// Sets an environment variable until the end of the scope.
class ScopedVariable {
 public:
  ScopedVariable(const char* name, const std::string& value) : name_(name) {
    if (const char* before = std::getenv(name)) before_ = before;
    setenv(name, value.c_str(), 1);
  }
  ~ScopedVariable() { before_ ? setenv(name_, before_->c_str(), 1) : unsetenv(name_); }

 private:
  const char* name_;
  std::optional<std::string> before_;
};

/// Gives each request for /NAME the whole HTTP answer stored under that name.
class LoopbackServer {
 public:
  explicit LoopbackServer(std::map<std::string, std::string> answers) : answers_(std::move(answers)) {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof(address);
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    REQUIRE((bind(socket_, generic, size) == 0 && listen(socket_, 4) == 0 &&
             getsockname(socket_, generic, &size) == 0));
    url = fmt::format("http://127.0.0.1:{}/", ntohs(address.sin_port));
    thread_ = std::thread([this] { serve(); });
  }
  ~LoopbackServer() {
    shutdown(socket_, SHUT_RDWR);
    thread_.join();
    close(socket_);
  }

  std::string url;

 private:
  void serve() {
    for (int client = 0; (client = accept(socket_, nullptr, nullptr)) >= 0; close(client)) {
      std::array<char, 4096> request{};
      if (recv(client, request.data(), request.size() - 1, 0) < 5) continue;
      const std::string wanted(request.data() + 5);
      const std::string& answer = answers_[wanted.substr(0, wanted.find(' '))];
      send(client, answer.data(), answer.size(), MSG_NOSIGNAL);
    }
  }

  std::map<std::string, std::string> answers_;
  int socket_ = socket(AF_INET, SOCK_STREAM, 0);
  std::thread thread_;
};

std::string http_answer(const std::string& status, const std::string& body, std::size_t length) {
  return fmt::format("HTTP/1.1 {}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{}", status, length,
                     body);
}

struct Downloads : DataFiles {
  static CatalogueEntry entry_at(const std::string& url) {
    return parse_catalogue_entry(
        "pets", fmt::format("{{summary: s, credit: c, url: '{}', files: {{a: '{}', b: '{}'}}}}", url,
                            sha256("one"), sha256("two")));
  }

  ScopedVariable cache{"XDG_CACHE_HOME", path() / "cache"};
  ScopedVariable data{"ILSVM_DATA", path()};
  ScopedVariable online{"ILSVM_OFFLINE", ""};
  ScopedVariable direct{"no_proxy", "*"};
};

}  // namespace

TEST_CASE_METHOD(Downloads, "a data set is downloaded once, to the cache") {
  const LoopbackServer server({{"a", http_answer("200 OK", "one", 3)},
                               {"b", http_answer("302 Found\r\nLocation: /c", "", 0)},
                               {"c", http_answer("200 OK", "two", 3)}});
  const CatalogueEntry entry = entry_at(server.url);
  std::map<std::string, double> seen;
  const DownloadProgress progress = [&](const std::string& file, double bytes, double /*total*/) {
    seen[file] = bytes;
  };
  CHECK(fetch_data_set(entry, progress) == path() / "cache/ilsvm/pets");
  CHECK(read("cache/ilsvm/pets/b") == "two");
  CHECK(seen == std::map<std::string, double>{{"a", 3}, {"b", 3}});

  seen.clear();
  fetch_data_set(entry, progress);
  CHECK(seen.empty());
  std::filesystem::copy(path() / "cache/ilsvm/pets", path() / "pets");
  CHECK(locate_data_set(entry) == path() / "pets");
}

TEST_CASE_METHOD(Downloads, "a broken download leaves nothing, and says which files to put where") {
  const std::string broken = GENERATE(http_answer("404 Not Found", "", 0), http_answer("200 OK", "tw", 3),
                                      http_answer("200 OK", "owt", 3), std::string());
  const LoopbackServer server({{"a", http_answer("200 OK", "one", 3)}, {"b", broken}});
  CHECK_REFUSED(fetch_data_set(entry_at(server.url)), "downloading b failed");
  CHECK_REFUSED(fetch_data_set(entry_at(server.url)),
                "$ILSVM_DATA/pets/ or " + (path() / "cache/ilsvm/pets/:\n  ").string() + server.url + "a");
  CHECK_THROWS_AS(fetch_data_set(entry_at(server.url), [](auto&&...) { throw std::logic_error("stop"); }),
                  std::logic_error);
  CHECK_FALSE(std::filesystem::exists(path() / "cache"));
}

TEST_CASE_METHOD(Downloads,
                 "the catalogue refuses unknown names, changed files, and downloads when offline") {
  const ScopedVariable offline("ILSVM_OFFLINE", "1");
  CHECK_REFUSED(load_data({.name = "yeats"}), "did you mean 'yeast'");
  CHECK_REFUSED(load_data({.name = "enb"}), "ILSVM_OFFLINE");
  write("enb/enb.arff", "@attribute a real\n@attribute Y1 real\n@attribute Y2 real\n@data\n1,2.5,3\n");
  CHECK_REFUSED(load_data({.name = "enb"}), "is not the published file");
}

TEST_CASE("the catalogue's sets have their published sizes", "[may-skip]") {
  const ScopedVariable offline("ILSVM_OFFLINE", "1");
  const auto [name, sizes] =
      GENERATE(table<std::string, std::vector<Index>>({// training rows, test rows, inputs, targets, tasks
                                                       {"bibtex", {4880, 2515, 1836, 159, 0}},
                                                       {"emotions", {391, 202, 72, 6, 0}},
                                                       {"enb", {614, 154, 8, 2, 0}},
                                                       {"fashion-mnist", {60000, 10000, 784, 1, 0}},
                                                       {"medical", {333, 645, 1449, 45, 0}},
                                                       {"newsgroups", {2962, 740, 2000, 1, 2}},
                                                       {"scene", {1211, 1196, 294, 6, 0}},
                                                       {"school", {11472, 3890, 27, 1, 139}},
                                                       {"yeast", {1500, 917, 103, 14, 0}}}));
  if (locate_data_set(catalogue_entry(name)).empty()) {
    test::skip(name + " is not under $ILSVM_DATA");
    return;
  }
  CAPTURE(name);
  const RunData run = sample_run(load_data({.name = name}), {}, 0);
  const Dataset& train = run.train;
  CHECK(std::vector{train.rows.rows(), run.test.value().rows.rows(), train.rows.cols(),
                    train.targets.values.cols(), train.targets.tasks} == sizes);
}

TEST_CASE("Adult loads without its sampling weight", "[may-skip][adult]") {
  if (locate_data_set(catalogue_entry("adult")).empty()) return test::skip("adult is not under $ILSVM_DATA");
  const LoadedData data = load_data({.name = "adult"});
  CHECK(data.train.rows.rows() == 32561);
  CHECK(data.train.schema.columns.size() == 13);
  CHECK(data.train.schema.classes == std::vector<std::string>{"<=50K", ">50K"});
}

}  // namespace ilsvm::test
