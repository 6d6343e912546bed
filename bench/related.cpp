// Times, for related.py, how long `train` reads its data and how long it then looks for related
// rows. Prints one JSON document.
//
//   bench_related DATA THREADS

#include <fmt/format.h>

#include <chrono>
#include <string>

#include "workflows/training/files/training_input.h"
#include "workflows/training/rows/input_columns.h"
#include "workflows/training/rows/relations.h"

namespace neural::workflows {
namespace {

template <typename Job>
double SecondsOf(const Job& job) {
  const auto start = std::chrono::steady_clock::now();
  job();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void Measure(const std::string& path, size_t threads) {
  ThreadPool pool(threads);
  data::RawTable table;
  const auto read = [&](bool independent) {
    table = {};
    return SecondsOf([&] {
      table = ReadTrainingInput({.data = {path}}, {.independent = independent}, {}, pool, {}).table;
    });
  };
  read(true);  // Fills the file cache.
  const double reading = read(true);
  // Owners and dates are kept as they are spelled while the file is read.
  const double keeping = read(false) - reading;

  Relations relations;
  double finding = SecondsOf([&] {
    relations.columns = FindGroupColumns(table, {}, pool);
    relations.times = FindRowTimes(table, {}, {});
  });
  LeaveOutIdsAndGroups(table, relations.columns, {}, {});
  size_t groups = 0;
  finding += SecondsOf([&] {
    relations.duplicates = FindDuplicates(table, table.rows, pool);
    groups = GroupsToKeepTogether(relations, {}).count();
  });
  fmt::print(R"({{"reading": {}, "keeping": {}, "finding": {}, "groups": {}}})", reading, keeping,
             finding, groups);
}

}  // namespace
}  // namespace neural::workflows

int main(int count, char** arguments) {
  if (count != 3) {
    fmt::print(stderr, "usage: bench_related DATA THREADS\n");
    return 2;
  }
  neural::workflows::Measure(arguments[1], std::stoul(arguments[2]));
}
