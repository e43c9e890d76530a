#include "explain/planted_table.hpp"

#include <cmath>

#include "data/input_names.hpp"
#include "numeric/random.hpp"

namespace ilsvm::test {

Dataset planted_table(Index rows, const std::function<double(const Person&)>& target) {
  const Schema schema{.inputs = 10,
                      .columns = {{"age"},
                                  {"status", {"single", "married", "widowed", "rare"}},
                                  {"income", {}, 1e9},
                                  {"noise"},
                                  {"day", {}, 18628, DateInputs{.cycles = {Cycle::week}}}},
                      .problem = Problem::regression};
  Matrix<float> inputs(rows, schema.inputs);
  Targets targets{Problem::regression, Matrix<double>(rows, 1)};
  Random random(0, "planted table");
  for (Index i = 0; i < rows; ++i) {
    const Person person{static_cast<double>(18 + random.below(60)), i % 200 == 0 ? 3 : random.below(3),
                        random.below(5) == 0 ? std::nan("") : 1e9 + 1000 * random.uniform(), random.normal(),
                        static_cast<double>(random.below(730))};
    inputs(i, 0) = static_cast<float>(person.age);
    inputs(i, 1 + person.status) = 1;
    inputs(i, 5) = static_cast<float>(person.income - 1e9);
    inputs(i, 6) = static_cast<float>(person.noise);
    fill_date_inputs(schema.columns[4], person.day, inputs.row(i).last(3));
    targets.values(i, 0) = target(person);
  }
  return {schema, Rows(std::move(inputs)), std::move(targets)};
}

Model plain_linear_model(const Dataset& data) {
  Options options;
  options.preprocess.expand = false;
  options.model.type = ModelType::svm;
  return fit(data, options).model;
}

}  // namespace ilsvm::test
