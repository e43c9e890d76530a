#include "experiment/reporting/run_report.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "experiment/reporting/baselines.hpp"
#include "experiment/reporting/feature_sample.hpp"
#include "experiment/sweep_fixture.hpp"
#include "io/store/files.hpp"
#include "numeric/random.hpp"
#include "support/catch.hpp"

namespace ilsvm::test {
namespace {

namespace fs = std::filesystem;

constexpr const char* kQuickFeatures = "{model: {type: ilsvm, truncation: 8}, inference.iterations: 3}";

/// Writes the run to f.out. Its three inputs count as a picture.
RunResult reported_run(const SweepFixture& f) {
  LoadedData data = load_data(f.config.data);
  data.train.schema.image_height = 1;
  RunResult result = run(f.config, data);
  make_folder(f.out);
  write_run(result, f.out);
  return result;
}

struct BrowserView {
  std::string document;
  std::vector<std::string> console;
};

/// Chromium is kept from the network and the desktop's services.
BrowserView open_in_browser(const fs::path& page) {
  const Scratch scratch;
  setenv("ILSVM_TEST_PAGE", page.c_str(), 1);
  setenv("ILSVM_TEST_FOLDER", scratch.path().c_str(), 1);
  REQUIRE(std::system(R"(cd "$ILSVM_TEST_FOLDER" && HOME=$PWD DBUS_SESSION_BUS_ADDRESS=disabled: \
      DBUS_SYSTEM_BUS_ADDRESS=disabled: timeout 60 chromium --headless --no-sandbox --disable-gpu \
      --disable-background-networking --host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir=profile \
      --enable-logging=stderr --dump-dom "file://$ILSVM_TEST_PAGE" >document 2>log)") == 0);
  BrowserView view{scratch.read("document"), split_text(scratch.read("log"))};
  std::erase_if(view.console, [](const std::string& line) { return !line.contains(":CONSOLE"); });
  return view;
}

}  // namespace

TEST_CASE("each kind of run gets the figures that suit it") {
  const auto [settings, expected] = GENERATE(table<std::vector<std::string>, std::vector<std::string>>({
      {{},
       {"roc-curve", "precision-and-recall", "confusion-matrix", "pixel-importance", "objective",
        "margin-term", "feature-usage", "features-by-class", "top-pictures"}},
      {{"model.probabilities=true"}, {"calibration"}},
      {{"inference.method=mean-field", "data.test=none", "model.prune=false"},
       {"confusion-matrix", "features-as-pictures"}},
      {{"model.type=svm", "select.grid={model.C: [1, 2]}"},
       {"f1-by-class", "cross-validation", "largest-coefficients", "coefficients-as-pictures"}},
      {{"model.type=mt-ilsvm", "data.target=c", "data.task=kind"},
       {"answers-for-c", "residuals-for-c", "explained-variance-by-task", "the-matrix-z", "task-similarity"}},
      {{"model.type=mt-ibp-svm", "data.target=[b, c]", "model.append_inputs=true"},
       {"explained-variance-by-target", "task-similarity"}},
  }));
  SweepFixture f(kQuickFeatures);
  for (const std::string& setting : settings) f.set(setting);
  reported_run(f);
  for (const std::string& name : expected) {
    CAPTURE(name);
    CHECK(fs::exists(f.out / "plots" / (name + ".svg")));
  }
  const std::string html = read_file(f.out / "report.html");
  for (const char* markup : {"<b>", "<i>", "<script", "\"nan", ">nan", "nan,"}) {
    CAPTURE(markup);
    CHECK(!html.contains(markup));
  }
}

TEST_CASE("the sample's means by class are those of the model's features") {
  const SweepFixture f(kQuickFeatures);
  const RunResult result = run(f.config, load_data(f.config.data));
  const Dataset& train = result.data.train;
  const Matrix<float> features = result.fit.model.transform(train.rows);
  std::vector<double> of_last_class;
  for (Index i = 0; i < features.rows(); ++i) {
    if (train.targets.values(i, 0) == 2) of_last_class.push_back(features(i, 1));
  }
  const GroupMeans groups = group_means(FeatureSample(result.fit.model, train));
  CHECK(groups.names == train.schema.classes);
  CHECK(groups.means(2, 1) == Approx(Estimate::of(of_last_class).mean));
}

TEST_CASE("a stored run's report can be made later, but not from other data") {
  SweepFixture f(kQuickFeatures);
  f.set("report.enabled=false");
  const RunResult result = run(f.config, load_data(f.config.data));
  make_folder(f.out);
  write_run(result, f.out);
  REQUIRE_FALSE(fs::exists(f.out / "report.html"));

  rewrite_run_report(f.out);
  write_run_report(result, f.scratch / "direct");
  for (const std::string name : {"tables/metrics.md", "tables/metrics-by-class.md", "tables/top-examples.tex",
                                 "tables/features-in-words.md", "importances.csv", "plots/objective.svg"}) {
    CHECK(f.scratch.read("out/" + name) == f.scratch.read("direct/" + name));
  }
  f.scratch.write("data.csv", awkward_classes_csv(90, 1));
  CHECK_THAT(INPUT_ERROR(rewrite_run_report(f.out)), ContainsSubstring("data.csv has changed"));
}

TEST_CASE("a table's report answers a user's questions before it shows the objective") {
  SweepFixture f("{model.type: ilsvm, data.target: y}");
  std::string csv = "=noise,<i>a</i>,b,y\n";
  Random random(0, "corners");
  for (int row = 0; row < 1000; ++row) {
    const double a = random.normal();
    const bool b = random.below(2) == 0;
    csv += fmt::format("{:.4f},{:.4f},{},{}\n", random.normal(), a, b ? "<b>x</b>" : "z",
                       (a > 0) == b ? "p" : "q");
  }
  f.scratch.write("data.csv", csv);
  const RunResult result = run(f.config, load_data(f.config.data));
  write_run_report(result, f.out);
  const std::string html = read_file(f.out / "report.html");
  std::size_t place = 0;
  for (const char* text : {"<th>Linear</th>", "<td>better</td>", ">ROC curve<", ">Column importance<",
                           ">Effect of &lt;i&gt;a&lt;/i&gt;<", ">Features in words<",
                           "&lt;i&gt;a&lt;/i&gt; over", ">Objective<"}) {
    CAPTURE(text);
    REQUIRE((place = html.find(text, place)) != std::string::npos);
  }
  CHECK(!html.contains("<i>"));
  CHECK(!html.contains("<b>"));
  CHECK(f.table("importances.csv").at(2).at("column") == "'=noise");
}

TEST_CASE("each average precision in a report names its class") {
  const SweepFixture f("data.target: y");
  std::string csv = "x,y\n";
  Random random(0, "rare first class");
  for (int row = 0; row < 400; ++row)
    csv +=
        fmt::format("{:.4f},{}\n", random.normal() + (row % 5 == 0 ? 1 : 0), row % 5 == 0 ? "ill" : "well");
  f.scratch.write("data.csv", csv);
  const RunResult result = run(f.config, load_data(f.config.data));
  write_run_report(result, f.out);
  const Value& rare = result.metrics.at("details").at("by_class").items().front();
  CHECK_THAT(
      read_file(f.out / "report.html"),
      ContainsSubstring("Average precision is for the class well.") &&
          ContainsSubstring(fmt::format("the class ill, on the test rows. Its average precision is {:.4f}",
                                        rare.at("average_precision").number())));
}

TEST_CASE("the linear baseline is the run of model.type svm, and ties with its like") {
  SweepFixture f("{data.holdout: 0.5, model.probabilities: true}");
  const LoadedData data = load_data(f.config.data);
  const RunResult linear = run(f.config, data);
  CHECK_FALSE(hold_contest(linear)->linear);
  f.set("model.type=ilsvm");
  RunResult result = run(f.config, data);
  const LinearBaseline baseline = hold_contest(result)->linear.value();
  CHECK(baseline.metrics.find("roc_auc") == linear.judged.find("roc_auc"));
  CHECK(baseline.verdicts.at("accuracy") == Verdict::tie);
  std::ranges::reverse(result.data.test->targets.values.flat());
  CHECK((hold_contest(result)->linear->scores == baseline.scores));
}

TEST_CASE("report.picture_shape draws flat rows as pictures, and says when it cannot") {
  SweepFixture f(kQuickFeatures);
  f.set("report.picture_shape=[3, 1]");
  const RunResult result = run(f.config, load_data(f.config.data));
  make_folder(f.out);
  write_run(result, f.out);
  rewrite_run_report(f.out);
  CHECK(fs::exists(f.out / "plots/features-as-pictures.svg"));
  std::string warnings;
  rewrite_run_report(f.out, {parse_setting("report.picture_shape=[2, 2]")},
                     [&](const std::string& text) { warnings += text; });
  CHECK_THAT(warnings, ContainsSubstring("4 values and the rows have 3 inputs"));
  CHECK_FALSE(fs::exists(f.out / "plots/features-as-pictures.svg"));
  CHECK_THAT(INPUT_ERROR(f.set("report.picture_shape=28")), ContainsSubstring("[height, width]"));
}

TEST_CASE("a selection among equals is shown as a tie") {
  const SweepFixture f("select.grid: {inference.iterations: [500, 600]}");
  const RunResult result = reported_run(f);
  const std::string table = f.scratch.read("out/tables/cross-validation.md");
  CHECK(!table.contains("**"));
  CHECK(table.find("(tie)") < table.rfind("(tie)"));
  CHECK_THAT(result.metrics.at("notes").items().back().text(),
             ContainsSubstring("in a tie among 2 of 2 cells"));
}

TEST_CASE("reports load in a browser without errors, and names stay text", "[may-skip]") {
  if (std::system("command -v chromium >/dev/null") != 0) {
    test::skip("chromium is not installed");
    return;
  }
  const SweepFixture single(kQuickFeatures);
  reported_run(single);
  const SweepFixture swept(R"(
    sweep: {variants: {"<b>x</b>": {}, "=1+1": {}}, grid: {model.C: [1, 99], inference.iterations: [5, 9]}}
    report: {title: "</title><script>alert(1)</script>", notes: <img src=x>})");
  swept.sweep();
  for (const SweepFixture* f : {&single, &swept}) {
    // A picture that the page's policy must block shows that the console is being heard.
    const BrowserView view = open_in_browser(
        f->scratch.write("page.html", read_file(f->out / "report.html") + "<img src=\"control.png\">"));
    REQUIRE(view.console.size() == 1);
    CHECK_THAT(view.console.front(), ContainsSubstring("control.png"));
    for (const char* text : {">&lt;b&gt;x&lt;/b&gt;</td>", ">=1+1</td>", "\">&lt;b&gt;x&lt;/b&gt;"}) {
      CAPTURE(text);
      CHECK(view.document.contains(text));
    }
    CHECK(!view.document.contains("<script"));
  }
}

}  // namespace ilsvm::test
