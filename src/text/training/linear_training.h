#pragma once

#include <cstddef>

#include "text/members.h"
#include "text/training/lesson.h"

namespace neural::text {

// Stochastic gradient descent on the squared hinge loss of each class against the rest, a row at a
// time. Classes are independent, so this trains those of the panel that begins at `first_class`.
void TrainLinearPanel(const Lesson& lesson, size_t first_class, LinearModel& model);

}  // namespace neural::text
