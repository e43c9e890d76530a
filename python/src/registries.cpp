// Statistics and losses that are defined in Python.
#include <algorithm>
#include <mutex>

#include "bindings.hpp"
#include "ilsvm/statistic.hpp"
#include "tabulated_loss.hpp"

namespace ilsvm::python {
namespace {

/// The library's registries refuse a name twice, but a notebook runs its cells again. So each name is
/// registered once, with a factory that looks here.
template <class Definition>
class Redefinable {
 public:
  using Held = std::shared_ptr<const Definition>;

  /// It is never destroyed, since the interpreter would be gone by then.
  static Redefinable& instance() {
    static auto* const all = new Redefinable;
    return *all;
  }

  /// `first_time` registers the name.
  void define(const std::string& name, Held definition, const std::function<void()>& first_time) {
    const std::scoped_lock lock(mutex_);
    if (!definitions_.contains(name)) first_time();
    // The old one ends with the parameter, after the lock, since that may run Python code.
    definitions_[name].swap(definition);
  }

  Held find(const std::string& name) const {
    const std::scoped_lock lock(mutex_);
    return definitions_.at(name);
  }

 private:
  mutable std::mutex mutex_;
  std::map<std::string, Held> definitions_;
};

/// `object` is an ilsvm._statistics.Definition. Any thread may be the last to hold it.
struct StatisticDefinition {
  Statistic::Traits traits;
  nb::handle object;

  StatisticDefinition(Statistic::Traits given, nb::handle held) : traits(given), object(held.inc_ref()) {}
  StatisticDefinition(const StatisticDefinition&) = delete;
  StatisticDefinition& operator=(const StatisticDefinition&) = delete;
  ~StatisticDefinition() {
    const nb::gil_scoped_acquire held;
    object.dec_ref();
  }
};

/// A copy, since the user's function may keep or change it.
nb::object copied_array(MatrixView<const double> values) { return to_array(Matrix<double>(values)); }

void copy_result(nb::handle result, MatrixView<double> out) {
  const auto array = nb::cast<nb::ndarray<const double, nb::ndim<2>, nb::c_contig, nb::device::cpu>>(result);
  if (static_cast<Index>(array.shape(0)) != out.rows || static_cast<Index>(array.shape(1)) != out.cols)
    throw InputError("a statistic's result does not have the shape of its batch");
  for (Index i = 0; i < out.rows; ++i) std::copy_n(array.data() + i * out.cols, out.cols, out.row(i).data());
}

/// Its callers have released the GIL, and hold no lock that a thread with the GIL waits for.
class PythonStatistic final : public Statistic {
 public:
  PythonStatistic(std::shared_ptr<const StatisticDefinition> definition, StatisticSettings settings)
      : definition_(std::move(definition)), settings_(std::move(settings)) {}

  Traits traits() const override { return definition_->traits; }

  void values(const StatisticBatch& batch, MatrixView<double> out) const override {
    if (out.rows == 0) return;
    const nb::gil_scoped_acquire held;
    copy_result(definition_->object.attr("values")(arrays_of(batch), settings_.columns), out);
  }

  void gradient(const StatisticBatch& batch, MatrixView<const double> weights,
                const StatisticGradient& out) const override {
    if (weights.rows == 0) return;
    const nb::gil_scoped_acquire held;
    const nb::object parts =
        definition_->object.attr("gradients")(arrays_of(batch), settings_.columns, copied_array(weights));
    for (const auto& [name, part] : {std::pair("scores", out.scores),
                                     {"paired_scores", out.paired_scores},
                                     {"features", out.features}}) {
      if (const nb::object found = parts.attr("get")(name); !found.is_none()) copy_result(found, part);
    }
  }

 private:
  static nb::tuple arrays_of(const StatisticBatch& batch) {
    return nb::make_tuple(copied_array(batch.scores), copied_array(batch.paired_scores),
                          copied_array(batch.features), copied_array(batch.answers), batch.temperature);
  }

  std::shared_ptr<const StatisticDefinition> definition_;
  StatisticSettings settings_;
};

void define_statistic(const std::string& name, nb::handle definition) {
  const auto flag = [&](const char* trait) { return nb::cast<bool>(nb::bool_(definition.attr(trait))); };
  const Statistic::Traits traits{.scores = flag("scores"),
                                 .features = flag("features"),
                                 .pairs = flag("pairs"),
                                 .per_column = flag("per_column"),
                                 .linear = flag("linear"),
                                 .counts = flag("counts"),
                                 .least = nb::cast<double>(definition.attr("least")),
                                 .most = nb::cast<double>(definition.attr("most"))};
  using Definitions = Redefinable<StatisticDefinition>;
  Definitions::instance().define(name, std::make_shared<StatisticDefinition>(traits, definition), [&] {
    register_statistic(name, [name](const StatisticSettings& settings) {
      return std::make_shared<PythonStatistic>(Definitions::instance().find(name), settings);
    });
  });
}

void define_loss(const std::string& name, bool two_sided, const std::vector<double>& residuals,
                 const std::vector<double>& slopes, std::size_t lowest, double least) {
  const Loss::Kind kind = two_sided ? Loss::Kind::regression : Loss::Kind::margin;
  Redefinable<Loss>::instance().define(
      name, std::make_shared<TabulatedLoss>(kind, residuals, slopes, lowest, least), [&] {
        register_loss(name, [name](const LossSettings&) { return Redefinable<Loss>::instance().find(name); });
      });
}

}  // namespace

void bind_registries(nb::module_& module) {
  module.def("define_statistic", define_statistic, "name"_a, "definition"_a);
  module.def("define_loss", define_loss, "name"_a, "two_sided"_a, "residuals"_a, "slopes"_a, "lowest"_a,
             "least"_a);
}

}  // namespace ilsvm::python
