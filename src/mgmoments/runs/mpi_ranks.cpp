#include "mgmoments/runs/mpi_ranks.hpp"

#include <array>
#include <cstdlib>
#include <optional>

#ifdef MGMOMENTS_MPI
#include <fcntl.h>
#include <fmt/format.h>
#include <mpi.h>
#include <omp.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cmath>
#include <filesystem>
#include <thread>
#include <utility>

#include "mgmoments/core/machine.hpp"
#include "mgmoments/core/stopwatch.hpp"
#include "mgmoments/runs/shared_run.hpp"
#endif

namespace mgmoments::runs {
namespace {

/// Set by Open MPI's launcher, and by those that speak PMI or PMIx, such as Slurm's.
constexpr std::array kRankVariables{"OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK"};

template <typename Variables>
std::optional<std::string> first_set(const Variables& variables) {
  for (const char* variable : variables) {
    if (const char* value = std::getenv(variable)) return value;
  }
  return std::nullopt;
}

#ifdef MGMOMENTS_MPI

constexpr std::array kSizeVariables{"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"};

/// A launcher lets each rank start MPI once, and aborts the job if a later command of its script
/// tries again. This takes that one chance, if it is still there.
bool claim_rank(std::string_view rank) {
  // A PMI launcher hangs up on a rank that has finished with MPI.
  if (const char* socket = std::getenv("PMI_FD")) {
    char byte = 0;
    return recv(static_cast<int>(std::strtol(socket, nullptr, 10)), &byte, 1,
                MSG_PEEK | MSG_DONTWAIT) != 0;
  }
  // A PMIx launcher has a folder that it removes at its end, where a mark can be left.
  const char* folder = std::getenv("PMIX_SERVER_TMPDIR");
  const char* job = std::getenv("PMIX_NAMESPACE");
  if (folder == nullptr || job == nullptr) return true;
  const std::string mark = fmt::format("{}/mgmoments-{}-{}", folder, job, rank);
  const int descriptor = open(mark.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (descriptor < 0) return errno != EEXIST;
  close(descriptor);
  return true;
}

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
  const double cores =
      std::min<double>(std::thread::hardware_concurrency(), std::ceil(cgroup_limits().cores));
  const int share = static_cast<int>(cores) / neighbours;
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
  }
  ~MpiRanks() override {
    if (leads() && have_one_job_) dismiss(*this);
    MPI_Finalize();
  }
  MpiRanks(const MpiRanks&) = delete;
  MpiRanks& operator=(const MpiRanks&) = delete;

  /// Whether every rank was given rank 0's arguments, in its folder. All ranks call this, first.
  bool agree_on_job(const std::vector<std::string>& arguments) {
    std::string command;
    for (const std::string& argument : arguments) command += argument + '\0';
    const bool same_command = text_of_rank_0(command) == command;
    // A machine that lacks rank 0's folder starts its ranks in another, which means nothing.
    std::error_code error;
    const std::filesystem::path folder =
        text_of_rank_0(std::filesystem::current_path(error).string());
    const bool same_folder = !exists(folder, error) || equivalent(folder, ".", error);
    int same = same_command && same_folder ? 1 : 0;
    MPI_Allreduce(MPI_IN_PLACE, &same, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    have_one_job_ = same == 1;
    return have_one_job_;
  }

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
  std::string text_of_rank_0(std::string text) {
    std::size_t size = text.size();
    broadcast(std::as_writable_bytes(std::span(&size, 1)));
    text.resize(size);
    broadcast(std::as_writable_bytes(std::span(text)));
    return text;
  }

  std::function<void(std::string_view)> note_;
  bool have_one_job_ = false;
  int rank_ = 0;
  int size_ = 1;
};

#endif

using Note = std::function<void(std::string_view)>;

/// Null if this rank is to work alone.
std::unique_ptr<Ranks> try_to_join(const std::string& rank,
                                   [[maybe_unused]] const std::vector<std::string>& arguments,
                                   const Note& note) {
  const auto alone = [&](const std::string& cause) {
    if (rank == "1") note(cause + ", so each rank works alone.");
    return nullptr;
  };
#ifdef MGMOMENTS_MPI
  if (first_set(kSizeVariables) == "1") return nullptr;
  if (!claim_rank(rank)) return alone("An earlier command of this launch has used MPI");
  auto ranks = std::make_unique<MpiRanks>(note);
  if (!ranks->agree_on_job(arguments))
    return alone("The ranks have different arguments or folders");
  return ranks;
#else
  return alone("This mgmoments was built without -DMGMOMENTS_MPI=ON");
#endif
}

}  // namespace

bool built_with_mpi() {
#ifdef MGMOMENTS_MPI
  return true;
#else
  return false;
#endif
}

std::unique_ptr<Ranks> join_ranks(bool shares_work, const std::vector<std::string>& arguments,
                                  const Note& note) {
  std::unique_ptr<Ranks> ranks;
  const auto rank = first_set(kRankVariables);
  if (rank && shares_work && std::getenv("MGMOMENTS_NO_MPI") == nullptr) {
    ranks = try_to_join(*rank, arguments, note);
  }
  // A user's estimator may start this program again, and that one is no rank.
  for (const char* variable : kRankVariables) unsetenv(variable);
  return ranks ? std::move(ranks) : std::make_unique<Ranks>();
}

}  // namespace mgmoments::runs
