// The connectors of a dry run. They check what the real ones check and read what those read to plan, but record each
// change in a Rehearsal. They complete no interrupted commit, their scans are not to be run, and OpenSink() gives null.
#pragma once

#include "connectors/connector.h"
#include "connectors/files/load.h"
#include "connectors/rehearsal/rehearsal.h"

namespace forager::connectors {

// Passes on the calls that change nothing.
class RehearsedConnector : public Connector {
 public:
  RehearsedConnector(std::unique_ptr<Connector> real, const Context& context, Rehearsal& rehearsal)
      : real_(std::move(real)), context_(context), rehearsal_(rehearsal) {}

  void Prepare(Table& table) override { real_->Prepare(table); }
  void Recover(const Table&, const AddPartitions&) override {}
  std::optional<size_t> KeyColumn(const Table& table) override { return real_->KeyColumn(table); }

 protected:
  std::unique_ptr<Connector> real_;
  const Context& context_;
  Rehearsal& rehearsal_;
};

std::unique_ptr<Connector> RehearseFiles(std::unique_ptr<Connector> real, const Context& context, Rehearsal& rehearsal,
                                         files::ListClaims claims);
std::unique_ptr<Connector> RehearseHBase(std::unique_ptr<Connector> real, const Context& context, Rehearsal& rehearsal);
std::unique_ptr<Connector> RehearseMongo(std::unique_ptr<Connector> real, const Context& context, Rehearsal& rehearsal);

// In place of files::LoadFiles().
void RehearseLoad(const Context& context, Rehearsal& rehearsal, const Table& table, const files::LoadRequest& request);

}  // namespace forager::connectors
