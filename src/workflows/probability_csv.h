#pragma once

#include <span>
#include <string>
#include <vector>

// The columns of probabilities in the CSV files of train and predict. Each begins with a comma.
namespace neural::workflows {

// ",p_cat,p_dog"
std::string ProbabilityHeadings(const std::vector<std::string>& classes);

// With the fewest digits that read back as the same float64.
void AppendProbabilities(std::span<const double> probabilities, std::string& text);

// Each name as a CSV cell.
std::vector<std::string> ClassCells(const std::vector<std::string>& classes);

}  // namespace neural::workflows
