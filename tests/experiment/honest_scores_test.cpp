#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "data/input_names.hpp"
#include "experiment/reporting/run_report.hpp"
#include "experiment/sweep_fixture.hpp"
#include "ilsvm/model_file.hpp"
#include "io/store/files.hpp"
#include "numeric/random.hpp"
#include "support/catch.hpp"

namespace ilsvm::test {
namespace {

using Lines = std::vector<std::string>;
using LineMaker = std::function<std::string(Index row, Random& random)>;

Lines table_lines(const std::string& header, Index rows, const LineMaker& line, Index seed = 0) {
  Random random(seed, "table lines");
  Lines lines{header};
  for (Index row = 0; row < rows; ++row) lines.push_back(line(row, random));
  return lines;
}

/// Runs of a linear model on tables whose target is y.
struct TableRuns {
  std::filesystem::path write(const std::string& name, const Lines& lines) const {
    std::string text;
    for (const std::string& line : lines) text += line + "\n";
    return here.write(name, text);
  }

  RunResult run_on(const Lines& lines, const Lines& settings = {},
                   const std::string& name = "data.csv") const {
    Config config{.data = {.train = write(name, lines)}};
    if (name.ends_with(".csv")) config.data.target = {"y"};
    config.set("model.type", "svm");
    for (const std::string& setting : settings) config.set(std::array{parse_setting(setting)});
    return run(config, load_data(config.data));
  }

  Scratch here;
};

double test_score(const RunResult& result) {
  return result.metrics.at("test").entries().front().value.number();
}
std::string warnings_of(const RunResult& result) {
  std::string text;
  for (const Value& warning : result.metrics.at("warnings").items()) text += warning.text() + "\n";
  return text;
}
bool has_input(const RunResult& result, const std::string& name) {
  return std::ranges::count(result.fit.model.schema().columns, name, &Column::name) > 0;
}

std::string signed_line(Index /*row*/, Random& random) {
  const double a = random.normal();
  return fmt::format("{:.6f},{}", a, a > 0 ? 'p' : 'q');
}

}  // namespace

TEST_CASE_METHOD(TableRuns, "a column that counts through a sorted file is left out, and named") {
  const std::vector<std::function<double(double, Random&)>> counts{
      [](double i, Random&) { return i; },
      [](double i, Random&) { return 5000 - 2 * i; },
      [](double i, Random&) { return std::floor(i / 2); },
      [](double i, Random&) { return std::floor(i / 10); },
      [](double i, Random& random) { return 1.7e9 + 30 * (i + random.uniform()); },
      [](double i, Random& random) { return 45000 + 0.3 * (i + random.uniform()); },
      [](double i, Random&) { return 1e12 + i; },
      [](double i, Random& random) { return 10 * i + static_cast<double>(random.below(9)); },
      [](double i, Random&) { return i < 150 ? 7000 + i : i; },
      [](double i, Random&) { return i == 40 ? 999999 : i; }};
  const std::size_t count = GENERATE(range(0, 10));
  const std::string problem = GENERATE("multiclass", "multilabel", "regression");
  CAPTURE(count, problem);
  double amount = 0;
  const Lines lines = table_lines("a,ticket,y", 300, [&](Index row, Random& random) {
    amount -= std::log(1 - random.uniform());
    const double y = problem == "regression" ? amount : row < 150 ? 0 : 1;
    return fmt::format("{:.6f},{:.2f},{:.5f}", random.normal(),
                       counts[count](static_cast<double>(row), random), y);
  });
  const RunResult result = run_on(lines, {"data.problem=" + problem});
  CHECK_FALSE(has_input(result, "ticket"));
  CHECK_THAT(warnings_of(result),
             ContainsSubstring("sorted by their target (data.keep would keep them): 'ticket'"));
  CHECK(test_score(result) < (problem == "regression" ? 0.1 : 0.7));
  CHECK(has_input(run_on(lines, {"data.problem=" + problem, "data.keep=ticket"}), "ticket"));
}

TEST_CASE_METHOD(TableRuns, "a measurement by which the file is sorted is kept") {
  const double noise = GENERATE(0.0, 0.3, 1.0, 3.0, 50.0);
  CAPTURE(noise);
  const Lines trend = table_lines("x,a,y", 200, [&](Index row, Random& random) {
    return fmt::format("{},{:.4f},{:.4f}", row, random.normal(),
                       0.5 + 3.0 * static_cast<double>(row) + noise * random.normal());
  });
  CHECK(test_score(run_on(trend)) > 0.85);

  const Lines cycle = table_lines("day,a,y", 365, [](Index row, Random& random) {
    return fmt::format("{},{:.4f},{:.4f}", row, random.normal(),
                       std::cos(static_cast<double>(row) / 29) + 0.2 * random.normal());
  });
  CHECK(has_input(run_on(cycle), "day"));

  double dose = 0;
  const Lines doses = table_lines("dose,a,y", 200, [&](Index row, Random& random) {
    return fmt::format("{:.4f},{:.4f},{}", dose += random.uniform(), random.normal(),
                       row < 90 ? "lives" : "dies");
  });
  CHECK(test_score(run_on(doses)) > 0.9);
}

TEST_CASE_METHOD(TableRuns, "a column in order that may be a measurement is kept, and named") {
  const Index rows = GENERATE(200, 1000);
  const std::string kind = GENERATE("fractions", "ties", "few values", "density", "mixed border");
  CAPTURE(rows, kind);
  double x = 0;
  const RunResult result = run_on(table_lines("x,a,y", rows, [&](Index row, Random& random) {
    const double place = static_cast<double>(row) / static_cast<double>(rows);
    if (kind == "fractions") x += 0.25;
    if (kind == "ties") x += random.below(4) == 0 ? 1 : 0;
    if (kind == "few values") x = std::floor(10 * place);
    if (kind == "density") x += 1 + std::floor(random.uniform() * 100 * std::exp(3 * place));
    if (kind == "mixed border") x += 1 + std::floor(random.uniform() * 500);
    const double noise = kind == "mixed border" ? 0.04 * random.normal() : 0;
    return fmt::format("{},{:.4f},{}", x, random.normal(), place + noise < 0.6 ? 'p' : 'q');
  }));
  CHECK(test_score(result) >= 0.9);
  CHECK_THAT(warnings_of(result), ContainsSubstring("kept as measurements") && ContainsSubstring("'x'"));
}

TEST_CASE_METHOD(TableRuns, "wrong labels in a sorted file do not save its row numbers") {
  const Lines lines = table_lines("n,a,y", 300, [](Index row, Random& random) {
    return fmt::format("{},{:.4f},{}", row, random.normal(), (row < 150) == (row % 40 == 7) ? 'p' : 'q');
  });
  CHECK_FALSE(has_input(run_on(lines), "n"));
}

TEST_CASE_METHOD(TableRuns, "the year of a rising index is kept") {
  const Index rows = GENERATE(25, 60, 120);
  double index = 100;
  const Lines lines = table_lines("year,a,y", rows, [&](Index row, Random& random) {
    return fmt::format("{},{:.4f},{:.2f}", 1900 + row, random.normal(), index += 3 * random.uniform());
  });
  CHECK(test_score(run_on(lines)) > 0.9);
}

TEST_CASE_METHOD(TableRuns, "a count that goes on in the test file moves no model of any type") {
  const Lines learner =
      GENERATE(Lines{"model.type=ilsvm"}, Lines{"model.type=ilsvm", "inference.method=mean-field"},
               Lines{"model.type=ibp-svm"}, Lines{"model.type=ibp-svm", "inference.method=amortized"},
               Lines{"model.type=mt-ilsvm"}, Lines{"model.type=mt-ibp-svm"}, Lines{"model.type=svm"});
  CAPTURE(learner);
  const auto answers = [&](bool counted) {
    const auto part = [&](Index first, Index rows) {
      const auto line = [&](Index row, Random& random) {
        return (counted ? fmt::format("{},", first + row) : "") + signed_line(row, random);
      };
      return table_lines(counted ? "n,a,y" : "a,y", rows, line, first);
    };
    Lines settings = learner;
    settings.push_back("data.test=" + write("test.csv", part(201, 600)).string());
    return run_on(part(1, 200), settings).answers;
  };
  CHECK(answers(true) == answers(false));
}

TEST_CASE_METHOD(TableRuns, "a file without names keeps a count that carries a trend") {
  Lines lines = table_lines("", 200, [](Index row, Random& random) {
    return fmt::format("{},{:.4f},{:.4f}", row, random.normal(),
                       3.0 * static_cast<double>(row) + 50 * random.normal());
  });
  lines.erase(lines.begin());
  CHECK(test_score(run_on(lines, {"data.target=-1"})) > 0.85);
}

TEST_CASE_METHOD(TableRuns, "a code among the test targets is left out, and another wild one is named") {
  const bool code = GENERATE(true, false);
  const auto line = [](Index, Random& random) {
    const double a = random.normal();
    return fmt::format("{:.5f},{:.5f}", a, 3 * a);
  };
  Lines test = table_lines("a,y", 50, line, 1);
  test[3] = code ? "0.5,999999" : "0.5,1500";
  const RunResult result =
      run_on(table_lines("a,y", 100, line), {"data.test=" + write("test.csv", test).string()});
  CHECK_THAT(warnings_of(result), ContainsSubstring("test.csv:4 ('y' is"));
  CHECK((test_score(result) > 0.99) == code);
}

TEST_CASE_METHOD(TableRuns, "wild cells are named by their lines, and far test rows are counted") {
  const auto line = [](Index row, Random& random) {
    const double a = random.normal();
    return fmt::format("{:.5f},{:.5f}", row == 7 ? 999999 : a, row == 20 ? -999 : 3 * a);
  };
  const RunResult result =
      run_on(table_lines("a,y", 200, line),
             {"data.test=" + write("test.csv", {"a,y", "1,3", "-1,-3", "50,150", "60,180"}).string()});
  CHECK_THAT(warnings_of(result), ContainsSubstring("data.csv:9 ('a' is 999999)"));
  CHECK_THAT(warnings_of(result), ContainsSubstring("data.csv:22 ('y' is -999)"));
  CHECK_THAT(warnings_of(result), ContainsSubstring("test.csv:4"));
  CHECK(result.metrics.at("data").at("far_test_rows").integer() == 2);
  CHECK(test_score(result) > 0.999);
}

TEST_CASE_METHOD(TableRuns, "a column that numbers shuffled rows changes nothing") {
  const Lines plain = table_lines("a,y", 200, signed_line);
  Lines numbered = plain;
  for (std::size_t i = 0; i < plain.size(); ++i) numbered[i] += i == 0 ? ",n" : fmt::format(",{}", i);
  const RunResult result = run_on(numbered);
  CHECK_THAT(warnings_of(result), ContainsSubstring("numbering the rows"));
  CHECK(result.answers == run_on(plain).answers);
}

TEST_CASE_METHOD(TableRuns, "a counter that cannot be left out is named") {
  const RunResult alone =
      run_on(table_lines("n,y", 60, [](Index row, Random&) { return fmt::format("{},{}", row, row / 30); }));
  CHECK_THAT(warnings_of(alone), ContainsSubstring("the only inputs count through them"));
  const Lines sparse = table_lines("", 60, [](Index row, Random& random) {
    return fmt::format("{} 1:{} 2:{}", row / 30, random.normal(), row + 1);
  });
  CHECK_THAT(warnings_of(run_on(sparse, {}, "data.svm")), ContainsSubstring("feature 2 counts"));
}

TEST_CASE_METHOD(TableRuns, "copies of rows with random classes score as chance does") {
  const bool numbered = GENERATE(false, true);
  // With more inputs than distinct rows, a linear model can remember them all.
  std::string header = "y";
  for (int j = 0; j < 120; ++j) header += fmt::format(",x{}", j);
  const Lines lines = table_lines(header + (numbered ? ",n" : ""), 400, [&](Index row, Random&) {
    Random own(row / 4, "copied row");
    std::string line = own.below(2) == 0 ? "p" : "q";
    for (int j = 0; j < 120; ++j) line += fmt::format(",{:.3f}", own.normal());
    return numbered ? fmt::format("{},{}", line, row) : line;
  });
  const RunResult result = run_on(lines, {"select.grid={model.C: [1, 10]}"});
  CHECK(result.metrics.at("train").at("accuracy").number() > 0.95);
  CHECK(test_score(result) < 0.8);
  CHECK(result.metrics.at("selection").at("score").number() < 0.7);
  CHECK(result.data.test_rows.size() == 80);
  std::set<Index> tested;
  for (const Index row : result.data.test_rows) tested.insert(row / 4);
  CHECK(tested.size() == 20);
}

TEST_CASE_METHOD(TableRuns, "rows that coincide by nature are split like any others") {
  const RunResult result = run_on(table_lines("town,size,y", 600, [](Index, Random& random) {
    const Index town = random.below(15);
    return fmt::format("t{},{},{}", town, random.below(2), town % 2 == 0 ? 'p' : 'q');
  }));
  CHECK(test_score(result) == 1);
  CHECK(result.metrics.at("rows").at("test_in_train").integer() == 120);
  CHECK(warnings_of(result).empty());
}

TEST_CASE_METHOD(TableRuns, "nothing of a held-out row reaches the model") {
  const auto [column, cell, unseen] = GENERATE(table<std::size_t, std::string, Index>(
      {{1, "only held out", 1}, {2, "999999999990", 0}, {3, "other", 1}, {4, "7", 0}, {5, "2000", 0}}));
  CAPTURE(cell);
  Lines lines = table_lines("a,colour,stamp,tick,empty,year,y", 200, [](Index, Random& random) {
    const double a = random.normal();
    return fmt::format("{:.6f},c{},{},{},,{},{}", a, random.below(3), 1'000'000'000'000 + random.below(50),
                       random.below(2) == 0 ? "x" : "", 2020 + random.below(2), a > 0 ? 'p' : 'q');
  });
  const Lines settings{"data.unlabeled=" +
                       write("more.csv", Lines(lines.begin(), lines.begin() + 9)).string()};
  const RunResult before = run_on(lines, settings);
  const Index row = before.data.test_rows.front();
  CHECK(before.data.where_tested(0) == fmt::format("{}:{}", (here / "data.csv").string(), row + 2));
  CHECK_THAT(before.data.where_trained(before.data.train.rows.rows() - 1), ContainsSubstring("more.csv:9"));

  Lines cells = split_text(lines[row + 1], ',');
  cells.at(column) = cell;
  lines[row + 1] = cells[0];
  for (std::size_t j = 1; j < cells.size(); ++j) lines[row + 1] += "," + cells[j];
  const RunResult after = run_on(lines, settings);
  CHECK((model_to_bytes(after.fit.model) == model_to_bytes(before.fit.model)));
  CHECK(after.metrics.at("data").at("unseen_categories").integer() == unseen);
}

TEST_CASE_METHOD(TableRuns,
                 "held-out rows decide neither the commonest categories, the tasks nor the width") {
  const RunResult towns =
      run_on(table_lines("town,t,a,y", 900,
                         [](Index row, Random& random) {
                           return fmt::format("t{},u{},{}", random.below(300), row < 30 ? row : 30,
                                              signed_line(row, random));
                         }),
             {"data.task=t"});
  Lines kept{"town,t,a,y"};
  const Lines all = split_text(here.read("data.csv"));
  for (const Index row : towns.data.train_rows) kept.push_back(all[row + 1]);
  CHECK(towns.fit.model.schema().tasks.size() < 31);
  CHECK((model_to_bytes(run_on(kept, {"data.task=t", "data.test=none"}).fit.model) ==
         model_to_bytes(towns.fit.model)));

  Lines sparse = table_lines(
      "", 60, [](Index row, Random& random) { return fmt::format("{} 1:{} 2:1", row % 2, random.normal()); });
  const RunResult narrow = run_on(sparse, {}, "data.svm");
  sparse[narrow.data.test_rows.front() + 1] += " 9:1";
  const RunResult wide = run_on(sparse, {}, "data.svm");
  CHECK(wide.fit.model.schema().inputs == 2);
  CHECK(wide.fit.model.weights() == narrow.fit.model.weights());
}

TEST_CASE_METHOD(TableRuns, "test rows that are training rows are counted") {
  const Lines lines = table_lines("a,y", 100, signed_line);
  Lines test = table_lines("a,y", 30, signed_line, 1);
  test.insert(test.end(), lines.begin() + 1, lines.begin() + 8);
  const RunResult result = run_on(lines, {"data.test=" + write("test.csv", test).string()});
  CHECK(result.metrics.at("rows").at("test_in_train").integer() == 7);
  CHECK_THAT(warnings_of(result), ContainsSubstring("7 of the 37 test rows"));
  write_run_report(result, here / "out");
  CHECK_THAT(here.read("out/report.html"), ContainsSubstring("among them 7 training rows"));
}

TEST_CASE_METHOD(TableRuns,
                 "a model that always gives the common class is said to be no better than a constant") {
  const RunResult rare =
      run_on(table_lines("a,y", 2000,
                         [](Index row, Random& random) {
                           const int rare_class = row % 100 == 50 ? 1 : 0;
                           return fmt::format("{:.6f},{}", random.normal() + rare_class, rare_class);
                         }),
             {"model.loss=logistic"});
  CHECK(test_score(rare) == Approx(0.99));
  CHECK(rare.metrics.at("baseline").at("accuracy").number() == Approx(0.99));
  CHECK(rare.metrics.at("baseline").at("roc_auc").number() == 0.5);
  CHECK(rare.metrics.at("test").at("roc_auc").number() > 0.55);
  CHECK_THAT(warnings_of(rare), ContainsSubstring("no better than a constant"));
  write_run_report(rare, here / "out");
  CHECK_THAT(here.read("out/tables/metrics.md"),
             ContainsSubstring("Constant") && ContainsSubstring("ROC AUC"));

  const RunResult good =
      run_on(table_lines("a,y", 100, signed_line), {"select.grid={model.C: [1]}", "select.metric=roc_auc"});
  CHECK(good.metrics.at("selection").at("score").number() == 1);
  CHECK(warnings_of(good).empty());
}

TEST_CASE_METHOD(TableRuns, "repeated subjects with random labels score at chance with data.group") {
  const Lines lines = table_lines("subject,a,b,c,d,e,f,g,h,y", 1600, [](Index row, Random& random) {
    Random subject(row % 200, "subject");
    std::string line = fmt::format("s{},", row % 200);
    for (int j = 0; j < 8; ++j) line += fmt::format("{:.4f},", subject.normal() + 0.02 * random.normal());
    return line + (subject.uniform() < 0.5 ? "p" : "q");
  });
  CHECK(test_score(run_on(lines)) > 0.9);
  const RunResult result = run_on(
      lines, {"data.group=subject", "model.type=ilsvm", "data.holdout=0.4", "model.probabilities=true"});
  CHECK_FALSE(has_input(result, "subject"));
  CHECK(test_score(result) < 0.65);
  CHECK(result.metrics.at("test").at("log_loss").number() < 0.8);

  const Lines select{"data.group=subject", "model.type=ilsvm", "select.grid={model.C: [10]}",
                     "select.folds=2"};
  CHECK(run_on(lines, select).metrics.at("selection").at("score").number() < 0.65);
}

TEST_CASE_METHOD(TableRuns, "with data.time, a rule that is reversed late is tested where it fails") {
  const Lines lines = table_lines("t,a,y", 500, [](Index row, Random& random) {
    const Index time = row * 37 % 500;
    const double a = random.normal();
    return fmt::format("{},{:.4f},{}", time, a, (a > 0) == (time < 400) ? 'p' : 'q');
  });
  CHECK(test_score(run_on(lines)) > 0.65);
  const RunResult result = run_on(lines, {"data.time=t", "data.train_share=0.5"});
  CHECK(std::ranges::min(result.data.test->targets.time) == 400);
  CHECK(test_score(result) < 0.1);
}

TEST_CASE_METHOD(TableRuns, "dates give their seasons, unless they only count through a sorted file") {
  const auto daily = [](const std::function<bool(Index)>& answer) {
    return table_lines("day,a,y", 1100, [&](Index row, Random& random) {
      return fmt::format("{},{:.4f},{}",
                         date_text({.origin = 18628, .date = DateInputs()}, static_cast<double>(row)),
                         random.normal(), answer(row) ? 'p' : 'q');
    });
  };
  CHECK(test_score(run_on(daily([](Index day) { return day % 365 > 120 && day % 365 < 270; }))) > 0.93);
  CHECK(test_score(run_on(daily([](Index day) { return day % 7 < 2; }), {"data.time=day"})) > 0.99);

  const Lines sorted = daily([](Index day) { return day < 550; });
  const RunResult result = run_on(sorted);
  CHECK(test_score(result) < 0.62);
  CHECK_THAT(warnings_of(result),
             ContainsSubstring("sorted by their target (data.keep would keep them): 'day'"));
  CHECK(has_input(run_on(sorted, {"data.keep=day"}), "day"));
}

TEST_CASE_METHOD(TableRuns, "later dates carry a trend on, and are far only when a year is mistyped") {
  const auto days = [](Index first, Index count) {
    return table_lines("day,y", count, [=](Index row, Random& random) {
      const auto day = static_cast<double>(first + row);
      return fmt::format("{},{:.4f}", date_text({.origin = 18628, .date = DateInputs()}, day),
                         day / 100 + 0.01 * random.normal());
    });
  };
  const auto tested_on = [&](const Lines& later) {
    return run_on(days(0, 90), {"data.time=day", "data.test=" + write("later.csv", later).string()});
  };
  const RunResult result = tested_on(days(990, 20));
  CHECK(result.metrics.at("data").at("far_test_rows").integer() == 0);
  CHECK(std::ranges::min(result.answers.flat()) > 8);
  CHECK(tested_on(days(36500, 3)).metrics.at("data").at("far_test_rows").integer() == 3);
}

TEST_CASE_METHOD(TableRuns, "a key without effect is named, but not again by the run's own config") {
  const Lines lines = table_lines("a,y", 40, signed_line);
  const Lines settings = GENERATE(
      Lines{"data.holdout=0.3", "data.test=none"}, Lines{"select.folds=3"}, Lines{"select.metric=f1_macro"},
      Lines{"inference.use_test_inputs=true", "data.test=none"}, Lines{"data.keep_unlabeled=false"},
      Lines{"report.metrics=[test.accuracy]"}, Lines{"sweep.select=each-cell"},
      Lines{"model.C=3", "select.grid={model.C: [1]}"},
      Lines{"data.labeled_rows=5", "data.problem=unsupervised", "model.type=ilsvm", "model.truncation=2"});
  const RunResult result = run_on(lines, settings);
  CHECK_THAT(warnings_of(result), ContainsSubstring(parse_setting(settings[0]).name + " has no effect"));
  CHECK_THAT(warnings_of(run(result.config, load_data(result.config.data))), !ContainsSubstring("no effect"));
}

TEST_CASE_METHOD(TableRuns, "a title or notes without a report are named, and kept for a later one") {
  const Lines lines = table_lines("a,y", 40, signed_line);
  const std::string key = GENERATE("report.title", "report.notes");
  const RunResult result = run_on(lines, {key + "=Mine", "report.enabled=false"});
  CHECK_THAT(warnings_of(result), ContainsSubstring(key + " has no effect"));
  CHECK(result.config.get(key) != Config().get(key));
  CHECK_THAT(warnings_of(run_on(lines, {key + "=Mine"})), !ContainsSubstring("no effect"));
}

TEST_CASE_METHOD(TableRuns, "a stored run's report follows its model's columns and its own split") {
  const Lines lines = table_lines("n,a,y", 100, [](Index row, Random& random) {
    return fmt::format("{},{:.4f},{}", row, random.normal(), row / 50);
  });
  // As a release with other defaults would have: this config would now leave n out, and split otherwise.
  RunResult result = run_on(lines, {"data.keep=n", "seed=1"});
  result.config.data.keep.clear();
  result.config.options.seed = 2;
  make_folder(here / "run");
  write_run(result, here / "run");
  const std::string table = here.read("run/tables/metrics-by-class.md");
  std::filesystem::remove(here / "run/tables/metrics-by-class.md");
  rewrite_run_report(here / "run");
  CHECK(here.read("run/tables/metrics-by-class.md") == table);
}

TEST_CASE("a sweep gives the constant answer's score, and names idle keys once") {
  const SweepFixture f("{sweep: {seeds: 2, select: each-cell}}");
  Lines warnings;
  f.sweep({}, {.warn = [&](const std::string& warning) { warnings.push_back(warning); }});
  CHECK(warnings == Lines{"sweep.select has no effect, since there is no select.grid"});
  CHECK(std::stod(f.table("summary.csv").at(0).at("baseline.accuracy.mean")) == Approx(1.0 / 3));
  CHECK_THAT(read_file(f.out / "tables/summary.md"), ContainsSubstring("Constant's accuracy"));
}

}  // namespace ilsvm::test
