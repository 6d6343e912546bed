#pragma once

#include "certify/choosing/evidence.h"
#include "certify/gathering/row_facts.h"
#include "certify/gathering/row_holder.h"
#include "certify/gathering/tag_holder.h"

// From held rows to the curves that a threshold is chosen on. `evidence` has all but its parts.
namespace neural::metrics {

void GatherRows(RowHolder& holder, const RowFacts& facts, const CertifyOptions& options,
                bool independent, Evidence& evidence, ThreadPool& pool);

void GatherTags(TagHolder& holder, const RowFacts& facts, const CertifyOptions& options,
                bool independent, Evidence& evidence, ThreadPool& pool);

}  // namespace neural::metrics
