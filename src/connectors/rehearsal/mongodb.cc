#include "connectors/mongodb/survey.h"
#include "connectors/rehearsal/connectors.h"

namespace forager::connectors {
namespace {

class RehearsedMongo : public RehearsedConnector {
 public:
  using RehearsedConnector::RehearsedConnector;

  void Create(const Table&) override {}

  void Drop(const Table& table, std::span<const Partition>, bool purge) override {
    if (!table.external && purge) rehearsal_.Remove(Reach(table));
  }

  ScanPlan PlanScan(const Table& table, const ScanRequest& request) override {
    const std::string place = Reach(table);
    const Rehearsal::Fate fate = rehearsal_.FateOf(place);
    if (fate == Rehearsal::Fate::kRemoved && table.external)
      Fail("the collection of {} would have been dropped by an earlier statement", table.DisplayName());
    return fate == Rehearsal::Fate::kUntouched ? real_->PlanScan(table, request) : ScanPlan();
  }

  std::unique_ptr<Sink> OpenSink(const Table& table, const WriteRequest& request) override {
    real_->OpenSink(table, request);  // It checks the keys, and sends nothing before it has rows.
    rehearsal_.Write(Reach(table));
    return nullptr;
  }

 private:
  // Sees that the server answers, and returns the collection's place.
  std::string Reach(const Table& table) const {
    const Settings options = mongodb::OptionsOf(table, context_.settings);
    mongodb::Collection collection(mongodb::AddressOf(options), options);
    mongodb::Describe(collection);
    return "mongodb:/" + collection.Where().Name();
  }
};

}  // namespace

std::unique_ptr<Connector> RehearseMongo(std::unique_ptr<Connector> real, const Context& context,
                                         Rehearsal& rehearsal) {
  return std::make_unique<RehearsedMongo>(std::move(real), context, rehearsal);
}

}  // namespace forager::connectors
