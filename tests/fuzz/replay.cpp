#include "ilsvm/error.hpp"
#include "io/store/files.hpp"
#include "support/catch.hpp"
#include "target.hpp"

namespace ilsvm::fuzz {

// Seeds named refused-* are inputs that once broke a parser.
TEST_CASE("each fuzz target accepts its seeds, and takes or refuses every start of them") {
  for (const auto& [name, target] : targets()) {
    std::vector<std::pair<std::string, std::string>> seeds;
    for (const std::string& made :
         target.make_seeds != nullptr ? target.make_seeds() : std::vector<std::string>())
      seeds.emplace_back("made", made);
    std::error_code no_folder;
    for (const auto& file :
         std::filesystem::directory_iterator(ILSVM_SOURCE_DIR "/tests/fuzz/seeds/" + name, no_folder)) {
      seeds.emplace_back(file.path().filename().string(), read_file(file.path()));
    }
    CAPTURE(name);
    REQUIRE_FALSE(seeds.empty());
    for (const auto& [file, bytes] : seeds) {
      CAPTURE(file);
      if (file.starts_with("refused-")) {
        CHECK_THROWS_AS(target.parse(bytes), InputError);
        continue;
      }
      CHECK_NOTHROW(target.parse(bytes));
      for (std::size_t length = 0; length < bytes.size(); length += 1 + bytes.size() / 40) {
        try {
          target.parse(std::string_view(bytes).substr(0, length));
        } catch (const InputError&) {  // any other exception fails the test
        }
      }
    }
  }
}

}  // namespace ilsvm::fuzz
