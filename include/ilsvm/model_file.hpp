#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "ilsvm/model.hpp"

// docs/model-file.md describes the format. The same model always gives the same bytes. A file that is
// truncated, damaged or of a newer format throws InputError.
namespace ilsvm {

/// Replaces the file in one step.
void save_model(const Model& model, const std::filesystem::path& path);
Model load_model(const std::filesystem::path& path);

std::string model_to_bytes(const Model& model);
/// `source` names the bytes in messages.
Model model_from_bytes(std::string_view bytes, const std::string& source = "the model");

}  // namespace ilsvm
