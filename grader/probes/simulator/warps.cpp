// Follows each work-item through calls and loops, and gathers what the lanes of a warp do together.
#include "warps.hpp"

#include <algorithm>

#include "noise.hpp"

namespace clkit
{
namespace
{

constexpr unsigned long WIDEST = 1024;
constexpr size_t REMEMBERED_LOADS = 16;

bool is_power_of_two(unsigned long number)
{
    return number != 0 && number <= WIDEST && (number & (number - 1)) == 0;
}

} // namespace

std::optional<WarpModel> warp_model_from(const char *variable)
{
    const char *text = getenv(variable);
    if (text == nullptr || *text == '\0')
        return {};
    char *end = nullptr;
    const unsigned long width = strtoul(text, &end, 10);
    const unsigned long banks = strtoul(end, &end, 10);
    if (*end == '\0' && is_power_of_two(width) && is_power_of_two(banks))
        return WarpModel{static_cast<unsigned>(width), static_cast<unsigned>(banks)};
    fprintf(stderr, "simulator: ignoring %s=%s: not two powers of two up to %lu, as in \"32 32\"\n",
            variable, text, WIDEST);
    return {};
}

size_t WarpWatcher::Meeting::join(size_t item, size_t fresh_index)
{
    uses = item == last_item ? uses + 1 : 1;
    last_item = item;
    if (uses > indices.size())
        indices.push_back(fresh_index);
    return indices[uses - 1];
}

WarpWatcher::WarpWatcher(const Context *context, Launch &launch, WarpModel model)
    : Watcher(context, launch), model_(model)
{
}

size_t WarpWatcher::warps_in_group() const
{
    return (paths_.size() + model_.width - 1) / model_.width;
}

void WarpWatcher::kernelBegin(const KernelInvocation *)
{
    loops_ = Loops();
}

void WarpWatcher::workGroupBegin(const WorkGroup *group)
{
    group_size_ = group->getGroupSize();
    paths_.assign(group_size_.x * group_size_.y * group_size_.z, Path());
}

void WarpWatcher::workGroupBarrier(const WorkGroup *, uint32_t)
{
    finish_warp();
    copied_ = 0;
}

void WarpWatcher::workGroupComplete(const WorkGroup *)
{
    finish_warp();
}

void WarpWatcher::finish_warp()
{
    for (const Request &request : requests_)
        requested(request);
    for (const Issue &issue : issues_)
        issued(issue.instruction, issue.count, issue.lanes);
    requests_.clear();
    issues_.clear();
    accesses_.clear();
    steps_.clear();
    moments_.clear();
    item_ = nullptr;
}

size_t WarpWatcher::moment() const
{
    const std::vector<Scope> &scopes = paths_[index_].scopes;
    return scopes.empty() ? 0 : scopes.back().moment;
}

void WarpWatcher::enter(const void *start, const Loop *loop, size_t turn)
{
    const auto known = moments_.try_emplace({moment(), start, turn}, moments_.size() + 1).first;
    paths_[index_].scopes.push_back({start, loop, turn, known->second});
    if (loop != nullptr)
        loaded_.clear();
}

void WarpWatcher::enter_block(ir::Block block)
{
    std::vector<Scope> &scopes = paths_[index_].scopes;
    while (!scopes.empty() && scopes.back().loop != nullptr &&
           scopes.back().loop->count(block) == 0)
        scopes.pop_back();
    const Loop *loop = loops_.headed_by(block);
    if (loop == nullptr)
        return;
    size_t turn = 0;
    if (!scopes.empty() && scopes.back().loop == loop) {
        turn = scopes.back().turn + 1;
        scopes.pop_back();
    }
    enter(block, loop, turn);
}

void WarpWatcher::leave_call()
{
    std::vector<Scope> &scopes = paths_[index_].scopes;
    while (!scopes.empty() && scopes.back().loop != nullptr)
        scopes.pop_back();
    if (!scopes.empty())
        scopes.pop_back();
}

// A work-item starts, or goes on after a barrier. There the lanes meet, so turns count from 0.
void WarpWatcher::switch_to(const WorkItem *item)
{
    const oclgrind::Size3 id = item->getLocalID();
    const size_t index = id.x + group_size_.x * (id.y + group_size_.y * id.z);
    if (index / model_.width != index_ / model_.width)
        finish_warp();
    item_ = item;
    index_ = index;
    loaded_.clear();
    std::vector<Scope> scopes;
    scopes.swap(paths_[index_].scopes);
    for (const Scope &scope : scopes)
        enter(scope.start, scope.loop, 0);
}

void WarpWatcher::follow(const WorkItem *item, ir::Instruction instruction)
{
    if (item != item_)
        switch_to(item);
    if (paths_[index_].has_branched)
        enter_block(ir::block_of(instruction));
    paths_[index_].has_branched = false;
}

void WarpWatcher::instructionExecuted(const WorkItem *item, ir::Instruction instruction,
                                      const TypedValue &result)
{
    follow(item, instruction);
    if (const unsigned count = gpu_instructions(instruction, result)) {
        const size_t index = steps_[{moment(), instruction}].join(index_, issues_.size());
        if (index == issues_.size())
            issues_.push_back({instruction, count, 0});
        issues_[index].lanes++;
    }
    const ir::Opcode opcode = ir::opcode(instruction);
    if (opcode == ir::Opcode::Branch || opcode == ir::Opcode::Switch)
        paths_[index_].has_branched = true;
    else if (opcode == ir::Opcode::Call && ir::called_function(instruction) != nullptr)
        enter(instruction, nullptr, 0);
    else if (opcode == ir::Opcode::Return)
        leave_call();
}

// Any compiler loads once for `x[i] * x[i]` or `v[i].x + v[i].y`. A store may change what was
// loaded, so it ends that.
bool WarpWatcher::is_repeated_load(const Access &access)
{
    const auto in_same_memory = [&](const Access &old) { return old.memory == access.memory; };
    if (access.kind != Access::Read) {
        loaded_.erase(std::remove_if(loaded_.begin(), loaded_.end(), in_same_memory),
                      loaded_.end());
        return false;
    }
    for (const Access &old : loaded_)
        if (in_same_memory(old) && old.address == access.address && old.size == access.size)
            return true;
    if (loaded_.size() == REMEMBERED_LOADS)
        loaded_.erase(loaded_.begin());
    loaded_.push_back(access);
    return false;
}

void WarpWatcher::add_lane(const Access &access, size_t item, size_t moment)
{
    Meeting &meeting = accesses_[{moment, access.instruction, access.kind, access.memory}];
    const size_t index = meeting.join(item, requests_.size());
    if (index == requests_.size())
        requests_.push_back(
            {access.kind, access.memory, access.instruction, item / model_.width, {}});
    const auto lane = static_cast<unsigned>(item % model_.width);
    requests_[index].lanes.push_back({lane, access.address, access.size});
}

// The elements of a group's copies, each a load and a store, are dealt out to its work-items.
void WarpWatcher::add_copied(const Access &access)
{
    const size_t item = copied_ / 2 % paths_.size();
    if (copied_ % 2 == 0 && item % model_.width == 0)
        finish_warp();
    copied_++;
    if (access.in_range)
        add_lane(access, item, 0);
}

void WarpWatcher::accessed(const Access &access)
{
    if (is_private(access.memory))
        return;
    if (access.item == nullptr) {
        add_copied(access);
        return;
    }
    follow(access.item, access.instruction);
    const std::optional<Access> real = gpu_access(access);
    if (real && !is_repeated_load(*real))
        add_lane(*real, index_, moment());
}

} // namespace clkit
