#pragma once

#include "ilsvm/dataset.hpp"
#include "ilsvm/error.hpp"
#include "ilsvm/options/constraints.hpp"

// The user's columns and values, as a constraint names them. Each function throws InputError for a name that
// it cannot find.
namespace ilsvm {

enum class PosedOn {
  training,  ///< a constraint that finds no row, group or value is an error
  fold,      ///< some of the training rows, which may lack those
  new_rows,  ///< likewise, and `rows` keeps them all
};

/// The place of each wanted name, which may be spelt in another case or as another form of the number, or -1.
std::vector<Index> places_among(std::span<const std::string> names, std::span<const std::string> wanted);
/// Likewise for one, which must be there. `what` is such as "class".
Index place_of(const std::string& name, std::span<const std::string> names, std::string_view what);

class MissingColumn : public InputError {
 public:
  using InputError::InputError;
};

/// Among the side columns, the targets, the task and the inputs. Throws MissingColumn.
SideColumn find_column(const Dataset& data, const std::string& name);

/// The input that holds a column of numbers, or the trend of a date.
Index find_number_input(const Schema& schema, const std::string& name);

/// The rows of positive weight that `rows` and `where` keep.
std::vector<Index> chosen_rows(const Dataset& data, const ConstraintOptions& options, PosedOn purpose);

struct Groups {
  std::vector<std::string> names;
  std::vector<Index> of_row;  ///< -1 for a gap, or a row that was not chosen
};

/// The distinct values of a column among some rows. Without a column's name, they are one group.
Groups group_rows(const Dataset& data, const std::string& by, std::span<const Index> rows);

}  // namespace ilsvm
