#include "experiment/reporting/wording.hpp"

#include <fmt/core.h>

#include <array>
#include <map>

namespace ilsvm {

std::string result_words(std::string name) {
  static const std::map<std::string, std::string> kWords{{"f1", "F1"},
                                                         {"f1_micro", "micro-F1"},
                                                         {"f1_macro", "macro-F1"},
                                                         {"rmse", "RMSE"},
                                                         {"roc_auc", "ROC AUC"},
                                                         {"baseline", "constant's"},
                                                         {"broken", "share broken"},
                                                         {"train_broken", "train share broken"},
                                                         {"test_broken", "test share broken"},
                                                         {"linear", "linear SVM's"},
                                                         {"hamming_loss", "Hamming loss"},
                                                         {"active_features", "features in use"},
                                                         {"objective.weights", "weight term"},
                                                         {"seconds.fit", "seconds to fit"},
                                                         {"unweighted.kl", "KL term"},
                                                         {"unweighted.likelihood", "likelihood term"},
                                                         {"unweighted.margin", "margin term"}};
  if (const auto known = kWords.find(name); known != kWords.end()) return known->second;
  if (constexpr std::string_view kSection = "constraints."; name.starts_with(kSection)) {
    // The user's own name stays as it is.
    const std::size_t last = std::max(name.rfind('.'), kSection.size());
    const std::string part = result_words(name.substr(std::min(last + 1, name.size())));
    return "constraint " + name.substr(kSection.size(), last - kSection.size()) +
           (part.empty() ? "" : ", " + part);
  }
  if (const auto dot = name.find('.'); dot != std::string::npos) {
    return result_words(name.substr(0, dot)) + " " + result_words(name.substr(dot + 1));
  }
  std::ranges::replace(name, '_', ' ');
  return name;
}

std::string result_label(const std::string& name) {
  std::string label = result_words(name);
  if (!label.empty() && label[0] >= 'a' && label[0] <= 'z') label[0] -= 'a' - 'A';
  return label;
}

std::vector<std::string> main_metrics(const std::function<bool(const std::string&)>& has) {
  std::vector<std::string> names{"accuracy", "f1_micro", "f1_macro", "explained_variance", "rmse"};
  // With one answer for each row, micro-F1 only repeats the accuracy.
  if (!has("subset_accuracy")) std::erase(names, "f1_micro");
  std::erase_if(names, std::not_fn(has));
  return names;
}

std::string model_label(ModelType type) {
  return std::array{"iLSVM", "MT-iLSVM", "IBP+SVM", "MT-IBP+SVM", "Linear SVM"}[static_cast<int>(type)];
}

std::string data_label(const DataOptions& data) {
  return data.name.empty() ? data.train.filename().string() : data.name;
}

std::string output_noun(Problem problem) {
  if (problem == Problem::multiclass) return "class";
  return problem == Problem::multilabel ? "label" : "target";
}

report::TableCell contender_cell(const std::string& text, bool leads, Index leaders) {
  return {leads && leaders > 1 ? "(tie) " + text : text, leads && leaders == 1};
}

std::string percent(double share) { return fmt::format("{:.{}f} %", 100 * share, share < 0.0095 ? 1 : 0); }

}  // namespace ilsvm
