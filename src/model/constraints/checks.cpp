#include "model/constraints/checks.hpp"

#include <fmt/format.h>

#include "ilsvm/error.hpp"
#include "options/model_type.hpp"

namespace ilsvm {
namespace {

void refuse_if(bool wrong, const std::string& why) {
  if (wrong) throw InputError(why);
}

}  // namespace

void check_parts(const ConstraintOptions& options) {
  refuse_if(options.of.empty(), fmt::format("it needs `of`: one of {}", fmt::join(statistic_names(), ", ")));
  const bool has_range = options.at_least || options.at_most;
  refuse_if(!options.equals && !has_range && !options.gap_at_most,
            "it needs a bound: equals, at_least, at_most or gap_at_most");
  refuse_if(options.equals && (has_range || options.gap_at_most),
            "`equals` leaves no room for another bound");
  refuse_if(options.gap_at_most && options.by.empty(),
            "`gap_at_most` needs `by`, the column whose groups it compares");
  refuse_if(options.loss.empty() && (options.C || options.epsilon != 0),
            "C and epsilon need a loss; without one the constraint is hard");
  refuse_if(!(options.C.value_or(0) >= 0 && options.C.value_or(0) < 1e100) || !(options.epsilon >= 0),
            "C and epsilon cannot be negative");
}

void check_statistic(const ConstraintOptions& options, const Statistic::Traits& traits, Problem problem) {
  const std::string of = fmt::format("`of: {}`", options.of);
  const bool has_pairs = !options.pairs.empty() || !options.pairs_file.empty();
  const bool has_input = !options.input.empty();
  refuse_if(traits.scores && problem == Problem::unsupervised, of + " needs a target to predict");
  refuse_if(!traits.scores && !options.output.empty(), of + " takes no `class`");
  refuse_if(options.of == "agreement" && problem == Problem::multiclass && !options.output.empty(),
            of + " compares the classes that two rows are given, so it takes no `class`");
  refuse_if(traits.pairs && !traits.scores, of + " compares pairs, so it must read the scores");
  refuse_if(!traits.pairs && (has_pairs || has_input), of + " takes neither `pairs` nor `input`");
  refuse_if(options.of == "slope" && (!has_input || has_pairs),
            of + " needs an `input`, and takes no `pairs`");
  refuse_if(options.of != "slope" && has_input, of + " takes no `input`");
  refuse_if(traits.pairs && !has_input && !has_pairs, of + " needs `pairs`");
  refuse_if(has_input && !options.by.empty(), of + " holds at every row, so it takes no `by`");
}

void check_method(const ConstraintOptions& options, const Statistic::Traits& traits, const Options& fit) {
  const bool linear_svm = fit.model.type == ModelType::svm;
  const bool multi_task = is_multi_task(fit.model.type);
  if (!linear_svm && fit.inference.method == Method::amortized) return;
  const auto refuse_unless = [&](bool taken, std::string_view why) {
    refuse_if(!taken,
              fmt::format("{} cannot take `of: {}`, {}; model.type ilsvm with inference.method amortized can",
                          linear_svm   ? "model.type svm"
                          : multi_task ? "a multi-task model"
                                       : "inference.method mean-field",
                          options.of, why));
  };
  refuse_unless(traits.linear && !(traits.scores && traits.features),
                "which is linear in neither the scores nor the features");
  refuse_unless(!linear_svm || !traits.features, "since it has no latent features");
  refuse_unless(linear_svm || multi_task || options.input.empty(),
                "since it infers each row's features by a search");
  const bool one_bound = !options.gap_at_most && !options.equals &&
                         options.at_least.entries.size() + options.at_most.entries.size() == 1;
  refuse_unless(
      !traits.features || options.by.empty() || one_bound,
      "with `by` and more than one `at_least` or `at_most` for all groups, since it shifts all rows alike");
  const bool chooses_rows =
      options.rows != ConstrainedRows::all || !options.where.empty() || !options.by.empty();
  refuse_unless(!multi_task || !traits.features || !chooses_rows,
                "with `rows`, `where` or `by`, since the rows of its Z are the inputs");
}

}  // namespace ilsvm
