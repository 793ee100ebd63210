// Records what a launch did, for `clkit trace`, in the file that CLKIT_TRACE names.
// docs/trace.md describes that file.
#include <algorithm>
#include <fstream>

#include "race.hpp"
#include "warps.hpp"
#include "watchers.hpp"

namespace clkit
{
namespace
{

// The record stops at the first of these limits.
constexpr size_t MOST_ACCESSES = 100000;
constexpr size_t MOST_STEPS = 4096;
constexpr size_t MOST_STEP_BYTES = size_t{2} << 20;

// More of one array than the page ever draws.
constexpr size_t MOST_ARRAY_BYTES = size_t{128} << 10;

constexpr int END_OF_KERNEL = 0;
constexpr int STOPPED = -1;

// A JSON array that grows.
class List
{
  public:
    void add(const std::string &json)
    {
        text_ += (count_++ == 0 ? "" : ",") + json;
    }

    size_t count() const
    {
        return count_;
    }

    std::string json() const
    {
        return '[' + text_ + ']';
    }

  private:
    std::string text_;
    size_t count_ = 0;
};

template <typename... Numbers> List row(Numbers... numbers)
{
    List list;
    (list.add(std::to_string(static_cast<long long>(numbers))), ...);
    return list;
}

std::string json_sizes(oclgrind::Size3 sizes)
{
    return row(sizes.x, sizes.y, sizes.z).json();
}

size_t flatten(oclgrind::Size3 id, oclgrind::Size3 sizes)
{
    return id.x + sizes.x * (id.y + sizes.y * id.z);
}

std::string json_contents(const Memory *memory, const Array &array)
{
    std::string hex = "\"";
    for (size_t i = 0; i < std::min(array.size, MOST_ARRAY_BYTES); i++) {
        const uint8_t byte = *static_cast<const uint8_t *>(memory->getPointer(array.base + i));
        hex += {"0123456789abcdef"[byte / 16], "0123456789abcdef"[byte % 16]};
    }
    return hex + '"';
}

// In bytes. It is negative before the array's start.
long long offset_in(const Array &array, size_t address)
{
    const size_t size = array.layout.element_size;
    return array.index(address) * static_cast<long long>(size) +
           static_cast<long long>((address - array.base) % size);
}

class Trace : public WarpWatcher
{
  public:
    Trace(const Context *context, Launch &launch, WarpModel model, const char *path)
        : WarpWatcher(context, launch, model), path_(path)
    {
    }

    void workGroupBegin(const WorkGroup *group) override
    {
        WarpWatcher::workGroupBegin(group);
        group_ = group;
        group_number_ = flatten(group->getGroupID(), launch_.invocation()->getNumGroups());
        step_ = arrived_ = 0;
        if (group_number_ == 0)
            find_arrays();
    }

    void accessed(const Access &access) override
    {
        WarpWatcher::accessed(access);
        if (is_private(access.memory))
            return;
        cut_ = cut_ || accesses_.count() == MOST_ACCESSES;
        const std::optional<size_t> at = cut_ ? std::nullopt : find(access.memory, access.address);
        if (!at)
            return;
        const size_t item = access.item == nullptr
                                ? SIZE_MAX
                                : flatten(access.item->getLocalID(), group_->getGroupSize());
        accesses_.add(row(*at, offset_in(arrays_[*at], access.address), access.size, access.kind,
                          group_number_, item, ir::line(access.instruction), step_)
                          .json());
    }

    // One race is kept for each cell, and in local memory for each group and step as well.
    void raced(const Race &race, const Memory *memory, size_t address) override
    {
        const std::optional<size_t> at = cut_ ? std::nullopt : find(memory, address);
        if (!at || races_.size() == MOST_ACCESSES)
            return;
        const Visit &first = race.earlier;
        const Visit &second = race.later;
        races_.try_emplace({*at, address, race.is_global ? 0 : steps_.count()},
                           row(*at, address - arrays_[*at].base, step_, first.group,
                               static_cast<int32_t>(first.item), ir::line(first.instruction),
                               second.group, static_cast<int32_t>(second.item),
                               ir::line(second.instruction))
                               .json());
    }

    void instructionExecuted(const WorkItem *item, ir::Instruction instruction,
                             const TypedValue &result) override
    {
        WarpWatcher::instructionExecuted(item, instruction, result);
        if (item->getState() == WorkItem::BARRIER && instruction == group_->getCurrentBarrier())
            arrived_++;
    }

    void workGroupBarrier(const WorkGroup *group, uint32_t flags) override
    {
        WarpWatcher::workGroupBarrier(group, flags);
        end_step(static_cast<int>(ir::line(group->getCurrentBarrier())));
    }

    void workGroupComplete(const WorkGroup *group) override
    {
        WarpWatcher::workGroupComplete(group);
        end_step(END_OF_KERNEL);
        group_ = nullptr;
    }

    // A hang ends the launch in the middle of a group, which is then still in memory.
    void kernelEnd(const KernelInvocation *invocation) override
    {
        if (group_ != nullptr && invocation->getCurrentWorkGroup() == group_) {
            WarpWatcher::workGroupComplete(group_);
            end_step(STOPPED);
        }
        std::ofstream(path_) << format(R"({"dimensions":%zu,"warp":%u,"banks":%u,"cut":%s)",
                                       invocation->getWorkDim(), model_.width, model_.banks,
                                       cut_ ? "true" : "false")
                             << R"(,"global":)" << json_sizes(invocation->getGlobalSize())
                             << R"(,"local":)" << json_sizes(invocation->getLocalSize())
                             << R"(,"arrays":)" << json_arrays() << R"(,"accesses":)"
                             << accesses_.json() << R"(,"races":)" << json_races()
                             << R"(,"requests":)" << requests_.json() << R"(,"steps":)"
                             << steps_.json() << "}\n";
    }

  private:
    struct Known : Array {
        bool is_local;
        unsigned argument; // UINT_MAX for a variable
        std::string type;
    };

    void requested(const Request &request) override
    {
        lanes_ += request.lanes.size();
        if (lanes_ > MOST_ACCESSES)
            return;
        const Effort effort =
            is_global(request.memory) ? sectors(request) : bank_passes(request, model_.banks);
        const auto site = sites_.try_emplace({request.instruction, request.kind}, sites_.size());
        List list = row(site.first->second, request.kind, group_number_, request.warp,
                        ir::line(request.instruction), effort.actual, effort.least);
        for (const Request::Lane &lane : request.lanes) {
            const std::optional<size_t> at = find(request.memory, lane.address);
            if (!at)
                return;
            list.add(row(lane.lane, *at, offset_in(arrays_[*at], lane.address), lane.size).json());
        }
        requests_.add(list.json());
    }

    // Local arrays lie at the same addresses in every group.
    void find_arrays()
    {
        const oclgrind::Kernel *kernel = launch_.invocation()->getKernel();
        for (auto entry = kernel->values_begin(); entry != kernel->values_end(); ++entry) {
            const auto &[variable, value] = *entry;
            if (!ir::is_pointer(variable) ||
                ir::address_space(variable) == oclgrind::AddrSpacePrivate)
                continue;
            const bool local = ir::address_space(variable) == oclgrind::AddrSpaceLocal;
            if (local && !ir::is_parameter(variable) &&
                !ir::is_declared_in(variable, launch_.kernel()))
                continue;
            const size_t base =
                local ? group_->getLocalMemoryAddress(variable) : value.getPointer();
            const Memory *memory = local ? group_->getLocalMemory() : m_context->getGlobalMemory();
            arrays_.push_back({launch_.array_of(variable, memory, base), local,
                               ir::parameter_number(variable), ir::number_type(variable)});
        }
        std::sort(arrays_.begin(), arrays_.end(), [](const Known &a, const Known &b) {
            return std::tie(a.argument, a.name, a.base) < std::tie(b.argument, b.name, b.base);
        });
    }

    // The array that an address is in or has strayed from. A wild pointer has none.
    std::optional<size_t> find(const Memory *memory, size_t address) const
    {
        for (size_t i = 0; i < arrays_.size(); i++)
            if (arrays_[i].is_local != is_global(memory) &&
                memory->extractBuffer(arrays_[i].base) == nearest_buffer(memory, address))
                return i;
        return {};
    }

    void end_step(int line)
    {
        cut_ = cut_ || steps_.count() == MOST_STEPS || step_bytes_ > MOST_STEP_BYTES;
        List memory;
        for (const Known &array : arrays_) {
            if (cut_ || !array.is_local)
                continue;
            memory.add(json_contents(group_->getLocalMemory(), array));
            step_bytes_ += array.size;
        }
        if (memory.count() > 0)
            steps_.add(format(R"({"group":%zu,"line":%d,"arrived":%zu,"memory":%s})", group_number_,
                              line, arrived_, memory.json().c_str()));
        step_++;
        arrived_ = 0;
    }

    std::string json_arrays() const
    {
        List list;
        for (const Known &array : arrays_) {
            List shape;
            for (const size_t extent : array.layout.extents)
                shape.add(std::to_string(extent));
            const std::string after =
                array.is_local ? "\"\"" : json_contents(m_context->getGlobalMemory(), array);
            list.add(format(R"({"name":%s,"local":%s,"argument":%d,"type":"%s","bytes":%zu,)"
                            R"("shape":%s,"after":%s})",
                            json_string(array.name).c_str(), array.is_local ? "true" : "false",
                            static_cast<int>(array.argument), array.type.c_str(), array.size,
                            shape.json().c_str(), after.c_str()));
        }
        return list.json();
    }

    // Some conflicts turn out to be harmless, and then their array has no finding.
    std::string json_races() const
    {
        List list;
        for (const auto &[key, json] : races_)
            if (launch_.raced().count(arrays_[std::get<0>(key)].name) != 0)
                list.add(json);
        return list.json();
    }

    const std::string path_;
    std::vector<Known> arrays_;
    const WorkGroup *group_ = nullptr;
    size_t group_number_ = 0;
    size_t step_ = 0;    // how many barriers the group has passed
    size_t arrived_ = 0; // how many of its work-items wait at the next one

    List accesses_;
    List requests_;
    List steps_;
    std::map<std::tuple<size_t, size_t, size_t>, std::string> races_;
    std::map<std::pair<ir::Instruction, Access::Kind>, size_t> sites_;
    size_t lanes_ = 0;
    size_t step_bytes_ = 0;
    bool cut_ = false;
};

} // namespace

std::unique_ptr<Watcher> watch_trace(const Context *context, Launch &launch)
{
    const char *path = getenv("CLKIT_TRACE");
    if (path == nullptr)
        return nullptr;
    return std::make_unique<Trace>(context, launch,
                                   warp_model_from("CLKIT_COUNT").value_or(WarpModel()), path);
}

} // namespace clkit
