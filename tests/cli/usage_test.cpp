#include "cli/program.hpp"
#include "io/store/files.hpp"
#include "support/catch.hpp"

namespace ilsvm::test {

TEST_CASE("every command has help on stdout") {
  const Scratch here;
  const std::string overview = ilsvm_output(here, {"--help"});
  for (const std::string command : {"train", "predict", "transform", "evaluate", "inspect", "keys", "data"}) {
    CHECK_THAT(overview, ContainsSubstring("  " + command + " "));
    CHECK_THAT(ilsvm_output(here, {command, "--help"}), ContainsSubstring("Usage: ilsvm " + command));
  }
  CHECK(ilsvm_output(here, {"--version"}).starts_with("ilsvm "));
}

TEST_CASE("a wrong command line exits with 2 and says what is wrong") {
  const Scratch here;
  CHECK_THAT(ilsvm_refusal(here, {}), ContainsSubstring("Usage"));
  CHECK_THAT(ilsvm_refusal(here, {"trian"}), ContainsSubstring("did you mean 'train'"));
  CHECK_THAT(ilsvm_refusal(here, {"predict", "model"}), ContainsSubstring("DATA is required"));
  CHECK_THAT(ilsvm_refusal(here, {"train", "--fast"}), ContainsSubstring("--fast"));
  CHECK_THAT(ilsvm_refusal(here, {"train", "absent.yaml"}), ContainsSubstring("absent.yaml"));
  CHECK_THAT(ilsvm_refusal(here, {"train", "model.c=1"}), ContainsSubstring("did you mean 'model.C'"));
  CHECK_THAT(ilsvm_refusal(here, {"train"}), ContainsSubstring("data.train"));
  here.write("bad.yaml", "seed: 1\nmodel:\n  C: -1\n");
  CHECK_THAT(ilsvm_refusal(here, {"train", "bad.yaml"}), ContainsSubstring("bad.yaml:3: model.C takes"));
  CHECK(here.list() == Words{"bad.yaml"});
}

TEST_CASE("docs/configuration.md lists the current keys") {
  INFO("scripts/update-docs brings the page up to date");
  CHECK(read_file(ILSVM_SOURCE_DIR "/docs/configuration.md")
            .ends_with(ilsvm_output({}, {"keys", "--markdown"})));
}

}  // namespace ilsvm::test
