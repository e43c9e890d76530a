#include <fmt/core.h>

#include <algorithm>

#include "data/names.hpp"
#include "data/number.hpp"
#include "ilsvm/error.hpp"
#include "io/formats/arrays/array_choice.hpp"
#include "io/formats/table/column_ranges.hpp"
#include "numeric/memory.hpp"

namespace ilsvm {
namespace {

constexpr Index kValuesPerChunk = 1 << 20;

/// Inputs and the arrays beside them: a whole file, or one task's cells.
struct ArrayPart {
  Array inputs;
  std::vector<SideArray> sides;
};

std::string shape_text(const Array& array) {
  return fmt::format("{} ({} by {})", array.name, array.rows(), array.cols());
}

std::vector<ArrayPart> split_into_parts(ChosenArrays chosen, bool with_tasks) {
  std::vector<ArrayPart> parts;
  const std::size_t tasks = chosen.inputs.cells.size();
  for (std::size_t t = 0; t < tasks; ++t) {
    ArrayPart part{std::move(chosen.inputs.cells[t]), {}};
    for (SideArray& side : chosen.sides) {
      if (side.array.cells.size() != tasks) {
        throw InputError(fmt::format("{} has a cell for each of {} tasks, and so must {}", chosen.inputs.name,
                                     tasks, side.array.name));
      }
      part.sides.push_back({side.role, side.name, std::move(side.array.cells[t])});
    }
    if (with_tasks && !std::ranges::contains(part.sides, Role::task, &SideArray::role)) {
      part.sides.push_back({Role::task, "task", Array::of({static_cast<double>(t + 1)})});
    }
    parts.push_back(std::move(part));
  }
  if (tasks == 0) parts.push_back({std::move(chosen.inputs), std::move(chosen.sides)});
  std::erase_if(parts, [](const ArrayPart& part) { return part.inputs.rows() * part.inputs.cols() == 0; });
  return parts;
}

/// Whether the rows lie along the last axis, as MATLAB users often keep them.
bool lies_sideways(const ArrayPart& part, const Schema* schema) {
  const Array& inputs = part.inputs;
  if (inputs.shape.size() < 2) return false;
  const Index last = inputs.shape.back();
  if (!part.sides.empty() && part.sides[0].role == Role::target) {
    const Array& target = part.sides[0].array;
    const auto fits = [&](Index rows) {
      return rows == 1 ? target.rows() * target.cols() == 1 : target.rows() == rows || target.cols() == rows;
    };
    if (fits(inputs.rows()) != fits(last)) return fits(last);
  }
  if (schema == nullptr || schema->layout.format != "mat") return false;
  const auto fits = [&](Index width) {
    return width == schema->inputs || width == std::ssize(schema->layout.columns);
  };
  return !fits(inputs.cols()) && fits(inputs.rows() * inputs.cols() / last);
}

/// Each row's task, from the first row of each task, counted from 1.
Array tasks_from_starts(const std::vector<double>& starts, Index rows) {
  std::vector<double> tasks(rows);
  for (Index i = 0; i < rows; ++i)
    tasks[i] =
        static_cast<double>(std::ranges::upper_bound(starts, static_cast<double>(i + 1)) - starts.begin());
  return Array::of(std::move(tasks));
}

/// Turns the array so that it has a row for each row of the inputs.
void align_side(SideArray& side, const Array& inputs, bool in_cell) {
  Array& array = side.array;
  if (array.rows() != inputs.rows() && array.shape.size() == 2 &&
      (array.cols() == inputs.rows() || array.rows() == 1))
    array.transpose();
  if (side.role == Role::task && array.rows() < inputs.rows() && array.rows() > 0 && array.cols() == 1 &&
      array.texts.empty()) {
    const std::vector<double> values = array.read_all();
    require_memory(8.0 * static_cast<double>(inputs.rows()), inputs.name);
    const bool rising = std::ranges::all_of(values, is_whole) &&
                        std::ranges::adjacent_find(values, std::greater_equal()) == values.end();
    if (in_cell && values.size() == 1) {
      array = Array::of(std::vector(inputs.rows(), values[0]));
    } else if (rising && values[0] == 1 && values.back() <= static_cast<double>(inputs.rows())) {
      array = tasks_from_starts(values, inputs.rows());
    }
  }
  const Index most_columns = side.role == Role::target && array.texts.empty() ? kMostColumns : 1;
  if (array.rows() != inputs.rows() || array.cols() < 1 || array.cols() > most_columns) {
    throw InputError(
        fmt::format("{} does not give one value for each row of {}", shape_text(array), shape_text(inputs)));
  }
}

class ArrayReader : public TableReader {
 public:
  ArrayReader(const ReadRequest& request, Format format) : TableReader(request) {
    ChosenArrays chosen = choose_arrays(request, format);
    table_.layout.numbered = true;
    table_.layout.inputs = chosen.inputs_name;
    table_.has_test_part = chosen.has_test_part;
    const bool in_cells = !chosen.inputs.cells.empty();
    parts_ = split_into_parts(std::move(chosen), request.schema == nullptr || !request.schema->tasks.empty());
    if (parts_.empty()) throw InputError(table_.source + " has no rows");
    align_parts(in_cells);
    const ArrayPart& first = parts_.front();
    if (format == Format::idx && !first.sides.empty() && first.sides[0].array.element.kind != 'f' &&
        first.sides[0].array.cols() == 1) {
      table_.problem = Problem::multiclass;
    }
    if (std::ranges::any_of(first.sides, [](const SideArray& side) { return !side.array.texts.empty(); }))
      request.report.used_keys.insert("data.missing");
    make_fields(first);
    plan_fields(table_, request);
  }

  bool read() override {
    if (part_ == parts_.size()) return false;
    ArrayPart& part = parts_[part_];
    Index width =
        table_.sparse ? std::ssize(part.inputs.sparse->values) / part.inputs.rows() + 1 : part.inputs.cols();
    width += std::ssize(table_.cells);
    const Range range{next_row_, std::min(next_row_ + kValuesPerChunk / width + 1, part.inputs.rows())};
    table_.check_growth(range.size(), range.size() * width);
    if (table_.sparse) {
      append_rows(*table_.sparse, *part.inputs.sparse, range);
      mark_missing_inputs(std::span(table_.sparse->values).subspan(table_.sparse->offsets[table_.rows]));
    } else {
      std::vector<double> values = part.inputs.read_rows(range);
      mark_missing_inputs(std::span(values));
      append_inputs(values, range.size());
    }
    append_sides(table_, part.sides, range, missing_);
    table_.rows += range.size();
    next_row_ = range.end < part.inputs.rows() ? range.end : 0;
    if (next_row_ == 0) parts_[part_++] = {};
    return true;
  }

 private:
  void align_parts(bool in_cells) {
    const bool sideways = std::ranges::any_of(
        parts_, [&](const ArrayPart& part) { return lies_sideways(part, request_.schema); });
    if (sideways)
      request_.report.notes.push_back(table_.source + ": each column of the inputs is taken as one row");
    const ArrayPart& first = parts_.front();
    for (ArrayPart& part : parts_) {
      if (sideways) part.inputs.transpose();
      for (SideArray& side : part.sides) align_side(side, part.inputs, in_cells);
      const auto width = [](const SideArray& side) { return side.array.cols(); };
      if (part.inputs.cols() != first.inputs.cols() ||
          part.inputs.sparse.has_value() != first.inputs.sparse.has_value() ||
          !std::ranges::equal(part.sides, first.sides, {}, width, width)) {
        throw InputError(
            fmt::format("{} and {} must have the same columns and targets, and both be dense or both sparse",
                        shape_text(first.inputs), shape_text(part.inputs)));
      }
    }
  }

  void make_fields(const ArrayPart& part) {
    const Array& inputs = part.inputs;
    if (const Index most = inputs.sparse ? kMostSparseInputs : kMostColumns; inputs.cols() > most) {
      throw InputError(fmt::format("{} is past the limit of {} columns", shape_text(inputs), most));
    }
    if (inputs.sparse) {
      refuse_zero_as_missing();
      table_.sparse.emplace();
      table_.width = inputs.cols();
      if (request_.schema != nullptr && request_.schema->inputs != inputs.cols()) {
        throw InputError(fmt::format("{} does not have the model's {} inputs", shape_text(inputs),
                                     request_.schema->inputs));
      }
    } else {
      if (request_.schema == nullptr)
        require_memory(4.0 * static_cast<double>(inputs.rows() * inputs.cols()), shape_text(inputs));
      for (const std::string& name : numbered_names(inputs.cols())) table_.fields.push_back({.name = name});
      if (inputs.shape.size() == 3 || (inputs.shape.size() == 4 && inputs.shape[3] == 1))
        table_.image_height = inputs.shape[1];
    }
    add_side_fields(table_, part.sides);
  }

  void append_inputs(const std::vector<double>& values, Index rows) {
    const auto fields = std::span(table_.fields).first(table_.layout.columns.size());
    const MatrixView<const double> source{values.data(), rows, std::ssize(fields), std::ssize(fields)};
    if (request_.schema == nullptr && table_.rows == 0) find_origins(source);
    if (request_.schema != nullptr && table_.earlier_rows + table_.rows == 0) {
      refuse_shifted_columns(table_, *request_.schema, rows, [&](Index row, Index j, Cells& column) {
        if (!std::isnan(source(row, j))) column.add(source(row, j));
      });
    }
    std::vector<Index> columns(table_.width);
    std::vector<double> origins(table_.width);
    for (Index j = 0; j < source.cols; ++j) {
      if (fields[j].in_numbers())
        std::tie(columns[fields[j].slot], origins[fields[j].slot]) = std::pair(j, fields[j].origin);
      for (Index i = 0; i < rows && fields[j].in_cells(); ++i) table_.cells[fields[j].slot].add(source(i, j));
    }
    table_.dense.resize((table_.rows + rows) * table_.width);
    float* next = table_.dense.data() + table_.rows * table_.width;
    for (Index i = 0; i < rows; ++i) {
      for (Index slot = 0; slot < table_.width; ++slot) {
        const double value = source(i, columns[slot]) - origins[slot];
        if (overflows_float(value))
          refuse_unfit_number(table_.where(table_.rows + i), fields[columns[slot]].name, value);
        *next++ = static_cast<float>(value);
      }
    }
  }

  void find_origins(MatrixView<const double> values) {
    std::vector<OriginFinder> finders(values.cols);
    for (Index i = 0; i < values.rows; ++i) {
      for (Index j = 0; j < values.cols; ++j) finders[j].add(values(i, j));
    }
    for (Index j = 0; j < values.cols; ++j) table_.fields[j].origin = finders[j].origin();
  }

  template <class Real>
  void mark_missing_inputs(std::span<Real> values) const {
    if (!missing_inputs_.has_numbers()) return;
    std::ranges::replace_if(
        values, [&](double value) { return missing_inputs_.contains(value); },
        static_cast<Real>(kMissingNumber));
  }

  std::vector<ArrayPart> parts_;
  std::size_t part_ = 0;
  Index next_row_ = 0;
};

}  // namespace

std::unique_ptr<TableReader> open_arrays(const ReadRequest& request, Format format) {
  return std::make_unique<ArrayReader>(request, format);
}

}  // namespace ilsvm
