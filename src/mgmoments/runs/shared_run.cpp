#include "mgmoments/runs/shared_run.hpp"

#include <exception>
#include <functional>
#include <utility>

namespace mgmoments::runs {
namespace {

enum class Call : std::uint64_t {
  kStartRun,
  kStep,
  kResult,
  kSave,
  kRestore,
  kEndRun,
  kDismiss,
};

struct Order {
  Call call = Call::kDismiss;
  std::uint64_t limit = 0;  ///< of a step
};

template <typename Value>
Value shared_value(Ranks& ranks, Value value = {}) {
  ranks.broadcast(samplers::bytes_of_value(value));
  return value;
}

template <typename Range>
void share_range(Ranks& ranks, Range& range) {
  range.resize(shared_value(ranks, range.size()));
  ranks.broadcast(samplers::bytes_of(range));
}

/// All that a run depends on. Each rank chooses its own threads unless the options name a number.
void share_job(Ranks& ranks, std::vector<Degree>& degrees, Model& model, SampleOptions& options) {
  share_range(ranks, degrees);
  model = shared_value(ranks, model);
  share_range(ranks, options.sampler);
  options.seed = shared_value(ranks, options.seed);
  options.chains = shared_value(ranks, options.chains);
  options.threads = shared_value(ranks, options.threads);
  options.accuracy = shared_value(ranks, options.accuracy);
  options.draws = shared_value(ranks, options.draws);
}

/// A rank that fails in a call that all are making would leave the others waiting for ever.
void in_step(Ranks& ranks, const std::function<void()>& call) {
  try {
    call();
  } catch (const std::exception& error) {
    ranks.abort(error.what());
    throw;
  }
}

void lead(Ranks& ranks, Order order, const std::function<void()>& call) {
  shared_value(ranks, order);
  in_step(ranks, call);
}

void lead_visit(Run& run, Call call, const StateVisitor& visit) {
  std::exception_ptr failure;
  const auto patient = [&](std::string_view name, std::span<std::byte> bytes) {
    try {
      if (!failure) visit(name, bytes);
    } catch (...) {
      failure = std::current_exception();
    }
  };
  lead(run.ranks(), {call},
       [&] { call == Call::kSave ? run.save(patient) : run.restore(patient); });
  if (failure) std::rethrow_exception(failure);
}

void follow_orders(Run& run) {
  while (true) {
    const auto order = shared_value<Order>(run.ranks());
    switch (order.call) {
      case Call::kStep:
        run.step(order.limit);
        break;
      case Call::kResult:
        run.result();
        break;
      case Call::kSave:
        run.save({});
        break;
      case Call::kRestore:
        run.restore({});
        break;
      default:
        return;
    }
  }
}

void serve_one_run(Ranks& ranks, const samplers::Registry& samplers) {
  std::vector<Degree> degrees;
  SampleOptions options;
  options.ranks = &ranks;
  Model model;
  share_job(ranks, degrees, model, options);
  const Network network = network_from_degrees(std::move(degrees), model);
  Run run(network, options, samplers);
  follow_orders(run);
}

}  // namespace

SharedRun::SharedRun(const Network& network, const SampleOptions& options,
                     const samplers::Registry& samplers, const Monitor& monitor)
    : ranks_(options.ranks != nullptr ? *options.ranks : alone_) {
  // Refuse bad options while that is still rank 0's affair alone.
  if (ranks_.size() > 1) check_options(network.space, options, samplers);
  lead(ranks_, {Call::kStartRun}, [&] {
    std::vector<Degree> degrees = network.space.degrees();
    SampleOptions shared = options;
    Model model = network.space.model();
    share_job(ranks_, degrees, model, shared);
    run_.emplace(network, std::move(shared), samplers, samplers::StartingGraph(), monitor);
  });
}

SharedRun::~SharedRun() {
  shared_value(ranks_, Order{Call::kEndRun});
}

void SharedRun::step(std::uint64_t limit) {
  lead(ranks_, {Call::kStep, limit}, [&] { run_->step(limit); });
}

Result SharedRun::result() {
  std::optional<Result> result;
  lead(ranks_, {Call::kResult}, [&] { result = run_->result(); });
  return *std::move(result);
}

void SharedRun::save(const StateVisitor& write) {
  lead_visit(*run_, Call::kSave, write);
}

void SharedRun::restore(const StateVisitor& read) {
  lead_visit(*run_, Call::kRestore, read);
}

void serve_runs(Ranks& ranks, const samplers::Registry& samplers) {
  in_step(ranks, [&] {
    while (shared_value<Order>(ranks).call == Call::kStartRun) serve_one_run(ranks, samplers);
  });
}

void dismiss(Ranks& ranks) {
  shared_value(ranks, Order{Call::kDismiss});
}

}  // namespace mgmoments::runs
