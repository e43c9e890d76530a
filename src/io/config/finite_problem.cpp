#include "io/config/finite_problem.hpp"

#include <fmt/core.h>

#include <cmath>
#include <limits>
#include <map>
#include <unordered_map>

#include "io/formats/read_numbers.hpp"

namespace ilsvm {
namespace {

/// The arrays of a problem, each with a number for every model. Each file is read once.
class ModelArrays {
 public:
  /// `arrays` are all that will be asked for; nulls are ignored. `models` is 0 while their number is unknown.
  ModelArrays(const std::vector<const Value*>& arrays, Index models) : models_(models) {
    std::map<std::filesystem::path, std::vector<const Value*>> by_file;
    for (const Value* array : arrays) {
      if (array != nullptr && !array->is_list()) by_file[file_of(*array)].push_back(array);
    }
    for (const auto& [file, wanted] : by_file) {
      std::vector<std::string> names;
      for (const Value* array : wanted)
        names.push_back(array->is_map() && array->find("column") ? array->at("column").text() : "");
      auto columns = read_numbers(file, names);
      for (std::size_t i = 0; i < wanted.size(); ++i) from_files_[wanted[i]] = std::move(columns[i]);
    }
  }

  Index models() const { return models_; }

  std::vector<double> take(const Value& array) {
    std::vector<double> values = array.is_list() ? listed(array) : std::move(from_files_.at(&array));
    if (values.empty()) array.fail("expected a number for each model, but there are none");
    if (models_ == 0) models_ = std::ssize(values);
    if (std::ssize(values) != models_)
      array.fail(
          fmt::format("expected a number for each of {} models, but there are {}", models_, values.size()));
    return values;
  }

 private:
  static std::filesystem::path file_of(const Value& array) {
    if (array.is_null() || (array.is_scalar() && array.as_number())) {
      array.fail("expected a list with a number for each model, or a file");
    }
    if (!array.is_map()) return array.path();
    array.allow_only({"file", "column"});
    return array.at("file").path();
  }

  static std::vector<double> listed(const Value& array) {
    std::vector<double> values;
    for (const Value& item : array.items()) {
      const bool is_log_of_zero = item.is("-.inf") || item.is("-inf");
      values.push_back(is_log_of_zero ? -std::numeric_limits<double>::infinity() : item.number());
    }
    return values;
  }

  Index models_;
  std::map<const Value*, std::vector<double>> from_files_;
};

/// The logarithms of `name`, or the array log_`name`. Empty if there is neither.
std::vector<double> read_logs(const Value& document, const std::string& name, ModelArrays& arrays) {
  const Value* plain = document.find(name);
  const Value* logs = document.find("log_" + name);
  if (plain == nullptr) return logs != nullptr ? arrays.take(*logs) : std::vector<double>();
  if (logs != nullptr) logs->fail(fmt::format("give {0} or log_{0}, not both", name));
  std::vector<double> values = arrays.take(*plain);
  for (double& value : values) {
    if (value < 0) plain->fail(fmt::format("{0} cannot be negative; for logarithms, use log_{0}", name));
    value = std::log(value);
  }
  return values;
}

void read_relation(const Value& entry, Constraint& constraint) {
  using enum Constraint::Relation;
  int given = 0;
  for (const auto& [key, relation] :
       {std::pair{"equals", equals}, {"at_least", at_least}, {"at_most", at_most}}) {
    if (entry.find(key) == nullptr) continue;
    constraint.relation = relation;
    constraint.target = entry.at(key).number();
    ++given;
  }
  if (given != 1) entry.fail("a constraint needs exactly one of equals, at_least and at_most");
}

double read_softening_number(const Value& entry, std::string_view key, double fallback) {
  const Value* value = entry.find(key);
  if (value == nullptr) return fallback;
  if (entry.find("loss") == nullptr)
    value->fail(fmt::format("{} needs a loss; without one the constraint is hard", key));
  if (value->number() < 0) value->fail(fmt::format("{} cannot be negative", key));
  return value->number();
}

Constraint read_constraint(const Value& entry, ModelArrays& arrays) {
  Constraint constraint{.values = arrays.take(entry.at("values"))};
  if (const Value* name = entry.find("name")) constraint.name = name->text();
  read_relation(entry, constraint);
  constraint.C = read_softening_number(entry, "C", constraint.C);
  const LossSettings settings{.epsilon = read_softening_number(entry, "epsilon", 0)};
  if (const Value* loss = entry.find("loss")) {
    const std::string& name = loss->text();
    try {
      constraint.loss = make_loss(name, settings);
    } catch (const InputError& error) {
      loss->fail(error.what());
    }
  }
  return constraint;
}

std::vector<std::string> read_model_names(const Value& list) {
  std::vector<std::string> names;
  std::unordered_map<std::string, int> seen;
  for (const Value& name : list.items()) {
    if (seen[name.text()]++ > 0) name.fail("two models are named '" + name.text() + "'");
    names.push_back(name.text());
  }
  return names;
}

std::vector<bool> read_mask(const Value& array, const std::vector<double>& values) {
  if (!std::ranges::all_of(values, [](double value) { return value == 0 || value == 1; })) {
    array.fail("the allowed set in a file must be a 0 or a 1 for each model");
  }
  return {values.begin(), values.end()};
}

/// A list of names, or else a flag for each model.
std::vector<bool> read_allowed_list(const Value& list, const NamedProblem& named) {
  const auto models = std::ssize(named.problem.log_likelihood);
  std::unordered_map<std::string, Index> unused;
  for (Index m = 0; m < models; ++m) unused[named.name(m)] = m;
  std::vector<bool> by_name(models);
  std::vector<bool> flags;
  const Value* stranger = nullptr;
  for (const Value& item : list.items()) {
    if (item.is("0") || item.is("1") || item.as_flag())
      flags.push_back(item.is("1") || item.as_flag().value_or(false));
    if (const auto found = unused.extract(item.text())) {
      by_name[found.mapped()] = true;
    } else if (stranger == nullptr) {
      stranger = &item;
    }
  }
  if (stranger == nullptr) return by_name;
  if (flags.size() == list.items().size() && std::ssize(flags) == models) return flags;
  stranger->fail(
      "'" + stranger->text() +
      "' is no model, or is listed twice; list the allowed models, or give true or false for each");
}

}  // namespace

NamedProblem read_finite_problem(const Value& document) {
  document.allow_only(
      {"models", "prior", "log_prior", "likelihood", "log_likelihood", "allowed", "constraints"});
  const Value* listed = document.find("constraints");
  const auto constraints =
      listed == nullptr || listed->is_null() ? std::span<const Value>() : std::span(listed->items());
  std::vector<const Value*> wanted;
  for (const char* key : {"prior", "log_prior", "likelihood", "log_likelihood", "allowed"})
    wanted.push_back(document.find(key));
  for (const Value& entry : constraints) {
    entry.allow_only({"name", "values", "equals", "at_least", "at_most", "loss", "C", "epsilon"});
    wanted.push_back(&entry.at("values"));
  }

  NamedProblem named;
  if (const Value* models = document.find("models")) named.models = read_model_names(*models);
  ModelArrays arrays(wanted, std::ssize(named.models));
  FiniteProblem& problem = named.problem;
  problem.log_prior = read_logs(document, "prior", arrays);
  problem.log_likelihood = read_logs(document, "likelihood", arrays);
  for (const Value& entry : constraints) problem.constraints.push_back(read_constraint(entry, arrays));
  if (arrays.models() == 0) document.fail("the problem has no models; give a prior or a log_likelihood");
  problem.log_likelihood.resize(arrays.models());
  if (const Value* allowed = document.find("allowed")) {
    problem.allowed =
        allowed->is_list() ? read_allowed_list(*allowed, named) : read_mask(*allowed, arrays.take(*allowed));
  }
  return named;
}

}  // namespace ilsvm
