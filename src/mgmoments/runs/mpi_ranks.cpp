#include "mgmoments/runs/mpi_ranks.hpp"

#include <array>
#include <cstdlib>

#ifdef MGMOMENTS_MPI
#include <fmt/format.h>
#include <mpi.h>
#include <omp.h>

#include <algorithm>
#include <chrono>
#include <thread>
#include <utility>

#include "mgmoments/core/stopwatch.hpp"
#include "mgmoments/runs/shared_run.hpp"
#endif

namespace mgmoments::runs {
namespace {

/// Set by Open MPI's launcher, and by those that speak PMI or PMIx, such as Slurm's.
constexpr std::array kRankVariables{"OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK"};

const char* launched_rank() {
  for (const char* variable : kRankVariables) {
    if (const char* rank = std::getenv(variable)) return rank;
  }
  return nullptr;
}

#ifdef MGMOMENTS_MPI

/// MPI counts in ints.
void in_pieces(std::span<std::byte> bytes, const std::function<void(void*, int)>& send) {
  constexpr std::size_t kPieceBytes = std::size_t{1} << 30;
  for (std::size_t first = 0; first < bytes.size(); first += kPieceBytes) {
    send(&bytes[first], static_cast<int>(std::min(kPieceBytes, bytes.size() - first)));
  }
}

/// MPI_Wait would spin, taking the cores that rank 0 needs for the work it does alone.
void wait_without_spinning(MPI_Request request) {
  constexpr double kSpinSeconds = 1e-3;
  const Stopwatch waiting;
  for (int done = 0; MPI_Test(&request, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && done == 0;) {
    if (waiting.wall_seconds() > kSpinSeconds) {
      std::this_thread::sleep_for(std::chrono::microseconds(200));
    }
  }
}

/// Unbound ranks would each start a thread for every core of their machine.
void share_out_cores() {
  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  int neighbours = 1;
  MPI_Comm_size(machine, &neighbours);
  MPI_Comm_free(&machine);
  if (std::getenv("OMP_NUM_THREADS") != nullptr) return;
  const int share = static_cast<int>(std::thread::hardware_concurrency()) / neighbours;
  omp_set_num_threads(std::clamp(share, 1, omp_get_max_threads()));
}

class MpiRanks final : public Ranks {
 public:
  explicit MpiRanks(std::function<void(std::string_view)> note) : note_(std::move(note)) {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
    share_out_cores();
    // A user's estimator may start this program again, and that one is no rank.
    for (const char* variable : kRankVariables) unsetenv(variable);
  }
  ~MpiRanks() override {
    if (leads()) dismiss(*this);
    MPI_Finalize();
  }
  MpiRanks(const MpiRanks&) = delete;
  MpiRanks& operator=(const MpiRanks&) = delete;

  int rank() const override { return rank_; }
  int size() const override { return size_; }

  void broadcast(std::span<std::byte> bytes) override {
    in_pieces(bytes, [](void* piece, int count) {
      MPI_Request request = MPI_REQUEST_NULL;
      MPI_Ibcast(piece, count, MPI_BYTE, 0, MPI_COMM_WORLD, &request);
      wait_without_spinning(request);
    });
  }

  void transfer(std::span<std::byte> bytes, int from, int to) override {
    in_pieces(bytes, [&](void* piece, int count) {
      if (rank_ == from) {
        MPI_Send(piece, count, MPI_BYTE, to, 0, MPI_COMM_WORLD);
      } else {
        MPI_Recv(piece, count, MPI_BYTE, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      }
    });
  }

  void abort(std::string_view cause) override {
    if (size_ == 1) return;
    note_(fmt::format("mgmoments: rank {}: {}", rank_, cause));
    MPI_Abort(MPI_COMM_WORLD, 1);
  }

 private:
  std::function<void(std::string_view)> note_;
  int rank_ = 0;
  int size_ = 1;
};

#endif

}  // namespace

bool built_with_mpi() {
#ifdef MGMOMENTS_MPI
  return true;
#else
  return false;
#endif
}

std::unique_ptr<Ranks> join_ranks(const std::function<void(std::string_view)>& note) {
#ifdef MGMOMENTS_MPI
  if (launched_rank() != nullptr) return std::make_unique<MpiRanks>(note);
#else
  if (const char* rank = launched_rank(); rank != nullptr && std::string_view(rank) == "1") {
    note("This mgmoments was built without -DMGMOMENTS_MPI=ON, so each rank works alone.");
  }
#endif
  return std::make_unique<Ranks>();
}

}  // namespace mgmoments::runs
