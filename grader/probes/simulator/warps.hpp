// Lines up work-items, which the simulator runs one after another, as the lanes of warps.
#ifndef SIMULATOR_WARPS_HPP
#define SIMULATOR_WARPS_HPP

#include <optional>
#include <tuple>

#include "launch.hpp"
#include "loops.hpp"
#include "requests.hpp"

namespace clkit
{

// Reads "WIDTH BANKS" from an environment variable. Nothing if it is unset or faulty.
std::optional<WarpModel> warp_model_from(const char *variable);

// The base of a watcher that thinks in warps. Lanes run an instruction together if they reach it
// through the same calls, and in the same turn of every loop around it since the last barrier.
//
// A subclass that overrides one of Oclgrind's notices below must call this class's first.
class WarpWatcher : public Watcher
{
  public:
    WarpWatcher(const Context *context, Launch &launch, WarpModel model);

    void accessed(const Access &access) override;
    void instructionExecuted(const WorkItem *item, ir::Instruction instruction,
                             const TypedValue &result) override;
    void kernelBegin(const KernelInvocation *) override;
    void workGroupBegin(const WorkGroup *group) override;
    void workGroupBarrier(const WorkGroup *, uint32_t) override;
    void workGroupComplete(const WorkGroup *) override;

  protected:
    // Both are called once a warp has reached a barrier or its end, in the order of first use.
    // An instruction on vectors stands for `count` instructions of a GPU.
    virtual void requested(const Request &request) = 0;
    virtual void issued(ir::Instruction, unsigned /*count*/, unsigned /*lanes*/)
    {
    }

    size_t warps_in_group() const;

    const WarpModel model_;

  private:
    // A call or a loop that a work-item is in.
    struct Scope {
        const void *start; // the call, or the loop's first block
        const Loop *loop;  // null for a call
        size_t turn;
        size_t moment; // the same number for lanes that are here together
    };
    struct Path {
        std::vector<Scope> scopes;
        bool has_branched = false;
    };
    struct Issue {
        ir::Instruction instruction;
        unsigned count;
        unsigned lanes;
    };

    // The things that lanes did at one instruction and moment. A lane's first use goes with the
    // other lanes' first, and so on: there are more only after a jump into the middle of a loop.
    struct Meeting {
        size_t last_item = SIZE_MAX;
        size_t uses = 0;
        std::vector<size_t> indices;

        size_t join(size_t item, size_t fresh_index);
    };

    void follow(const WorkItem *item, ir::Instruction instruction);
    void switch_to(const WorkItem *item);
    void enter_block(ir::Block block);
    void enter(const void *start, const Loop *loop, size_t turn);
    void leave_call();
    size_t moment() const;
    bool is_repeated_load(const Access &access);
    void add_lane(const Access &access, size_t item, size_t moment);
    void add_copied(const Access &access);
    void finish_warp();

    Loops loops_;
    oclgrind::Size3 group_size_;
    std::vector<Path> paths_;        // of each work-item in the group
    const WorkItem *item_ = nullptr; // the one that is running
    size_t index_ = 0;               // its number in the group
    std::vector<Access> loaded_;     // its loads that a compiler would still hold in registers
    size_t copied_ = 0;              // accesses by the group's copies at this barrier

    std::map<std::tuple<size_t, const void *, size_t>, size_t> moments_;
    std::map<std::tuple<size_t, ir::Instruction, Access::Kind, const Memory *>, Meeting> accesses_;
    std::map<std::pair<size_t, ir::Instruction>, Meeting> steps_;
    std::vector<Request> requests_;
    std::vector<Issue> issues_;
};

} // namespace clkit

#endif
