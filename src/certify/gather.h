#pragma once

#include "certify/evidence.h"
#include "certify/row_facts.h"
#include "certify/row_holder.h"
#include "certify/tag_holder.h"

// From held rows to the curves that a threshold is chosen on. `evidence` has all but its parts.
namespace neural::metrics {

void GatherRows(RowHolder& holder, const RowFacts& facts, const CertifyOptions& options,
                bool independent, Evidence& evidence, ThreadPool& pool);

void GatherTags(TagHolder& holder, const RowFacts& facts, const CertifyOptions& options,
                bool independent, Evidence& evidence, ThreadPool& pool);

}  // namespace neural::metrics
