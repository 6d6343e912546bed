#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "data/related/groups.h"
#include "neural/core/progress.h"
#include "neural/core/thread_pool.h"
#include "neural/data/dataset.h"

namespace neural::workflows {

// Whether pictures keep their class in a mirror, as animals do and arrows or letters do not. A
// small network is trained briefly on some of the `rows`, and validated on others both as they are
// and mirrored. With too few rows to tell, the answer is no.
bool MirroringIsHarmless(const data::Dataset& pictures, std::span<const size_t> rows,
                         const data::Groups& groups, uint64_t seed, ThreadPool& pool,
                         const Progress& progress);

}  // namespace neural::workflows
