#include "io/formats/read_numbers.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "data/names.hpp"
#include "ilsvm/error.hpp"
#include "io/formats/arrays/array.hpp"
#include "io/formats/format.hpp"

namespace ilsvm {
namespace {

Index place_among(const std::vector<std::string>& names, const std::string& name,
                  const std::filesystem::path& file) {
  const Index place = name.empty() && names.size() == 1 ? 0 : NameIndex(names).find(name);
  if (place != NameIndex::kAbsent) return place;
  throw InputError(fmt::format("{} holds {}; {}", file.string(), name_list(names),
                               name.empty() ? "name one of them" : "there is no " + in_quotes(name)));
}

std::vector<double> array_numbers(Array array) {
  if (array.rows() > 1 && array.cols() > 1)
    throw InputError(array.name + " is a matrix, where a list of numbers is needed");
  std::vector<double> numbers = array.read_all();
  if (std::ranges::any_of(numbers, [](double number) { return std::isnan(number); }))
    throw InputError(array.name + " holds NaN");
  return numbers;
}

std::vector<double> column_numbers(const Table& table, const Field& field) {
  std::vector<double> numbers(table.rows);
  for (Index i = 0; i < table.rows; ++i) {
    numbers[i] = table.cells[field.slot].number(i);
    if (std::isnan(numbers[i]))
      throw InputError(fmt::format("{}: column {} needs a number", table.where(i), in_quotes(field.name)));
  }
  return numbers;
}

}  // namespace

std::vector<std::vector<double>> read_numbers(const std::filesystem::path& file,
                                              const std::vector<std::string>& names) {
  const std::optional<Format> format = format_of_name(file);
  std::vector<std::vector<double>> lists;
  if (format == Format::mat || format == Format::npz) {
    const std::unique_ptr<ArrayFile> arrays = format == Format::mat ? open_mat(file) : open_npz(file);
    for (const std::string& name : names)
      lists.push_back(array_numbers(arrays->open(arrays->names()[place_among(arrays->names(), name, file)])));
    return lists;
  }
  ReadReport report;
  const DataOptions every_column{.target = {"*"}};  // targets are kept in double precision
  const Table table = read_table({file, {}, every_column, nullptr, Need::always, report});
  for (const std::string& name : names)
    lists.push_back(column_numbers(table, table.fields[place_among(table.layout.columns, name, file)]));
  return lists;
}

}  // namespace ilsvm
