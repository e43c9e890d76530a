#include "experiment/data_request.hpp"
#include "experiment/run.hpp"
#include "experiment/sweep/design.hpp"
#include "experiment/sweep_fixture.hpp"
#include "support/catch.hpp"

namespace ilsvm::test {

TEST_CASE("a run is known by what its constraints' files hold, and not by their folder") {
  const auto fingerprint_with = [](const std::string& yaml, const std::string& shares) {
    const SweepFixture f(yaml);
    f.scratch.write("shares.csv", "b,mean\n1," + shares + "\n");
    const LoadedData data = DataRequest(f.config).load();
    CHECK(std::ranges::count(input_files(data), f.scratch / "shares.csv") == 1);
    CHECK(data.train.targets.side.size() == 1);
    return fingerprint(run_identity(f.config, data));
  };
  for (const char* yaml :
       {"constraints: {c: {of: score, by: b, equals: {file: shares.csv}}}",
        "select.grid: {constraints.c: [null, {of: score, by: b, equals: {file: shares.csv}}]}"}) {
    CHECK(fingerprint_with(yaml, "0.5") == fingerprint_with(yaml, "0.5"));
    CHECK(fingerprint_with(yaml, "0.5") != fingerprint_with(yaml, "0.6"));
  }
  const SweepFixture plain("{}");
  CHECK(run_identity(plain.config, DataRequest(plain.config).load()).find("constraints") == nullptr);
}

TEST_CASE("a run refuses a pair beyond its rows") {
  const SweepFixture f("constraints: {twins: {of: agreement, pairs: pairs.csv, at_least: 0.9}}");
  f.scratch.write("pairs.csv", "1,90\n2,91\n");
  CHECK_THAT(INPUT_ERROR(run(f.config, DataRequest(f.config).load())),
             ContainsSubstring("pairs.csv:2: '91' is no row number from 1 to 90"));
}

TEST_CASE("an arm without a constraint stays so along a grid of its bound") {
  const SweepFixture f(
      "{constraints: {few: {of: features, at_most: 3}},"
      " sweep: {variants: {free: {constraints: null}, bound: {}}, grid: {constraints.few.at_most: [1, 2]}}}");
  const SweepDesign design(f.config);
  CHECK(design.cell_config(1).options.constraints.empty());
  CHECK(design.cell_config(3).get("constraints").summary() == "{few: {of: features, at_most: 2}}");
}

}  // namespace ilsvm::test
