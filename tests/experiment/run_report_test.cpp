#include "experiment/reporting/run_report.hpp"

#include <cstdlib>

#include "experiment/reporting/feature_sample.hpp"
#include "experiment/sweep_fixture.hpp"
#include "io/store/files.hpp"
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
  std::erase_if(view.console,
                [](const std::string& line) { return line.find(":CONSOLE") == std::string::npos; });
  return view;
}

}  // namespace

TEST_CASE("each kind of run gets the figures that suit it") {
  const auto [settings, expected] = GENERATE(table<std::vector<std::string>, std::vector<std::string>>({
      {{},
       {"confusion-matrix", "objective", "margin-term", "feature-usage", "features-by-class",
        "top-pictures"}},
      {{"inference.method=mean-field", "data.test=none", "model.prune=false"},
       {"confusion-matrix", "features-as-pictures"}},
      {{"model.type=svm", "select.grid={model.C: [1, 2]}"}, {"f1-by-class", "cross-validation"}},
      {{"model.type=mt-ilsvm", "data.target=c", "data.task=kind"},
       {"answers-for-c", "explained-variance-by-task", "the-matrix-z", "task-similarity"}},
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
    CHECK(html.find(markup) == std::string::npos);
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
  for (const std::string name :
       {"tables/metrics-by-class.md", "tables/top-examples.tex", "plots/objective.svg"}) {
    CHECK(f.scratch.read("out/" + name) == f.scratch.read("direct/" + name));
  }
  f.scratch.write("data.csv", awkward_classes_csv(90, 1));
  CHECK_THAT(INPUT_ERROR(rewrite_run_report(f.out)), ContainsSubstring("data.csv has changed"));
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
      CHECK(view.document.find(text) != std::string::npos);
    }
    CHECK(view.document.find("<script") == std::string::npos);
  }
}

}  // namespace ilsvm::test
