#include <cstdio>

#include "neural/report/evaluation.h"
#include "neural/workflows/evaluate.h"

int main() {
  neural::ThreadPool pool;
  const auto evaluation = neural::workflows::Evaluate({.paths = {"-"}}, pool).evaluation;
  std::puts(neural::report::ToJson(evaluation).c_str());
}
