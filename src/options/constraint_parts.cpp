#include "options/constraint_parts.hpp"

#include <fmt/core.h>

#include "options/limit_value.hpp"

namespace ilsvm {
namespace {

constexpr Bounds kAnyNumber{.least = std::numeric_limits<double>::lowest()};

/// A member that an ordinary key can read and check, once `bind` has made it a Key::Member.
template <class T, class Bind>
Structured removable_part(T& member, std::string key, Bind bind, Bounds bounds) {
  return {"", [=, &member] { return member == T() ? Value() : Key{key, bind(member), ""}.get(); },
          [=, &member](const Value& value) {
            T chosen{};
            if (!value.is_null()) Key{key, bind(chosen), "", bounds}.set(value);
            member = std::move(chosen);
          }};
}

template <class T>
Structured plain_part(T& member, std::string key) {
  return removable_part(member, std::move(key), [](T& own) { return &own; }, {});
}

Structured number_part(std::optional<double>& member, std::string key, Bounds bounds) {
  const auto bind = [](std::optional<double>& own) { return own ? &*own : &own.emplace(); };
  return removable_part(member, std::move(key), bind, bounds);
}

Structured rows_part(ConstrainedRows& rows, std::string key) {
  const auto bind = [](ConstrainedRows& own) { return choice(own, {"all", "labeled", "unlabeled"}); };
  Structured part = removable_part(rows, std::move(key), bind, {});
  part.set = [set = part.set](const Value& value) {
    set(value.is("labelled") ? "labeled" : value.is("unlabelled") ? "unlabeled" : value);
  };
  return part;
}

Structured limit_part(Limit& limit, std::string key) {
  return {"", [&limit] { return to_value(limit); },
          [&limit, key = std::move(key)](const Value& value) {
            Limit chosen = to_limit(value, key);
            if (chosen.file.empty() || chosen.file != limit.file) limit = std::move(chosen);
          }};
}

std::vector<std::array<Index, 2>> listed_pairs(const Value& value, const std::string& key) {
  const auto is_row = [](const Value& number) { return number.as_integer() >= 1; };
  std::vector<std::array<Index, 2>> pairs;
  for (const Value& pair : value.is_list() ? value.items() : std::vector{value}) {
    if (!pair.is_list() || pair.items().size() != 2 || !std::ranges::all_of(pair.items(), is_row)) {
      pair.fail(fmt::format(
          "{} takes a file, or pairs of row numbers from 1 such as [[1, 2], [3, 7]], not '{:.80}'", key,
          pair.summary()));
    }
    pairs.push_back({pair.items()[0].integer() - 1, pair.items()[1].integer() - 1});
  }
  return pairs;
}

Structured pairs_part(ConstraintOptions& constraint, std::string key) {
  const auto get = [&constraint] {
    if (!constraint.pairs_file.empty()) return Value(constraint.pairs_file.string());
    Value list;
    for (const auto& [first, second] : constraint.pairs) list.append(Value::list({first + 1, second + 1}));
    return list;
  };
  const auto set = [&constraint, key = std::move(key)](const Value& given) {
    const bool wrapped = given.is_map() && given.entries().size() == 1 && given.find("file") != nullptr;
    const Value& value = wrapped ? given.at("file") : given;
    if (value.is_scalar() && value.path() == constraint.pairs_file) return;
    constraint.pairs.clear();
    constraint.pairs_file = value.is_scalar() ? value.path() : "";
    if (!value.is_scalar() && !value.is_null()) constraint.pairs = listed_pairs(value, key);
  };
  return {"", get, set};
}

}  // namespace

std::vector<ConstraintPart> constraint_parts(ConstraintOptions& constraint, const std::string& prefix) {
  return {
      {"of", plain_part(constraint.of, prefix + "of")},
      {"class", plain_part(constraint.output, prefix + "class")},
      {"input", plain_part(constraint.input, prefix + "input")},
      {"rows", rows_part(constraint.rows, prefix + "rows")},
      {"by", plain_part(constraint.by, prefix + "by")},
      {"pairs", pairs_part(constraint, prefix + "pairs")},
      {"equals", limit_part(constraint.equals, prefix + "equals")},
      {"at_least", limit_part(constraint.at_least, prefix + "at_least")},
      {"at_most", limit_part(constraint.at_most, prefix + "at_most")},
      {"gap_at_most", number_part(constraint.gap_at_most, prefix + "gap_at_most", {})},
      {"loss", plain_part(constraint.loss, prefix + "loss")},
      {"C", number_part(constraint.C, prefix + "C", kPositive)},
      {"epsilon", plain_part(constraint.epsilon, prefix + "epsilon")},
  };
}

std::vector<ConstraintPart> filter_parts(RowFilter& filter, const std::string& prefix) {
  Structured values = plain_part(filter.values, prefix.substr(0, prefix.size() - 1));
  values.set = [set = values.set, prefix](const Value& value) {
    if (value.is_list() && value.items().empty())
      value.fail(prefix.substr(0, prefix.size() - 1) + " lists no values, so no row would count");
    set(value);
  };
  return {{"one_of", values},
          {"at_least", number_part(filter.at_least, prefix + "at_least", kAnyNumber)},
          {"at_most", number_part(filter.at_most, prefix + "at_most", kAnyNumber)}};
}

}  // namespace ilsvm
