// Follows the running kernel, and turns addresses back into the names of its arrays.
//
// An address is a buffer's number in the high bits and an offset in the low ones.
#include "launch.hpp"

namespace clkit
{
namespace
{

size_t bytes_from(const Memory *memory, size_t base)
{
    if (!memory->isAddressValid(base))
        return 0;
    return memory->getBuffer(base)->size - memory->extractOffset(base);
}

Array describe(ir::Value variable, const Memory *memory, size_t base)
{
    Array array;
    array.name = ir::source_name(variable);
    array.base = base;
    array.size = bytes_from(memory, base);
    array.layout = ir::layout(variable);
    array.is_scalar = !ir::is_parameter(variable) && array.layout.extents.empty();
    return array;
}

Array describe_image(ir::Value parameter, const Memory *memory, const oclgrind::Image *image)
{
    Array array = describe(parameter, memory, image->address);
    const cl_image_desc &shape = image->desc;
    array.image_width = shape.image_width;
    const size_t pixels = shape.image_width * std::max<size_t>(shape.image_height, 1) *
                          std::max<size_t>(shape.image_depth, 1) *
                          std::max<size_t>(shape.image_array_size, 1);
    array.layout.element_size = std::max<size_t>(array.size / pixels, 1);
    return array;
}

// Sub-buffers and aliases share a buffer: take the array that starts nearest below the address,
// and of those the one that the source names.
bool fits_better(const Array &candidate, const Array &best, size_t address,
                 const std::string &named)
{
    if (candidate.base == best.base)
        return best.name != named && (candidate.name == named || candidate.name < best.name);
    return address - candidate.base < address - best.base;
}

} // namespace

// A small negative index borrows from the buffer's number, so round to the nearest buffer.
size_t nearest_buffer(const Memory *memory, size_t address)
{
    return memory->extractBuffer(address + memory->extractOffset(SIZE_MAX) / 2);
}

long long Array::index(size_t address) const
{
    const auto offset = static_cast<long long>(address - base);
    const auto step = static_cast<long long>(layout.element_size);
    const long long found = offset / step - (offset % step < 0 ? 1 : 0);
    // An index of type uint wraps below 0.
    constexpr long long wrap = 1LL << 32;
    constexpr long long near = 1LL << 24;
    return found >= wrap - near && found < wrap ? found - wrap : found;
}

std::string Array::element(size_t address) const
{
    const long long flat = index(address);
    if (is_scalar && flat == 0)
        return name;
    if (flat < 0)
        return format("%s[%lld]", name.c_str(), flat);
    auto rest = static_cast<size_t>(flat);
    if (image_width != 0)
        return format("pixel (%zu, %zu) of %s", rest % image_width, rest / image_width,
                      name.c_str());
    // A parameter points to many of its type. A variable is one, so its first extent is implied.
    std::string inner;
    size_t whole = layout.element_size;
    for (const size_t extent : layout.extents)
        whole *= extent;
    for (size_t i = layout.extents.size(); whole != 0 && i > (whole == size ? 1U : 0U); i--) {
        inner.insert(0, format("[%zu]", rest % layout.extents[i - 1]));
        rest /= layout.extents[i - 1];
    }
    return format("%s[%zu]%s", name.c_str(), rest, inner.c_str());
}

size_t Array::element_count() const
{
    return size / layout.element_size;
}

Launch::Launch(const Context *context) : Plugin(context)
{
}

void Launch::add(Watcher *watcher)
{
    watchers_.push_back(watcher);
}

const Events &Launch::events() const
{
    return events_;
}

const KernelInvocation *Launch::invocation() const
{
    return invocation_;
}

const std::string &Launch::kernel() const
{
    return kernel_;
}

std::set<std::string> &Launch::raced()
{
    return raced_;
}

void Launch::tell_of_race(const Race &race, const Memory *memory, size_t address)
{
    for (Watcher *watcher : watchers_)
        watcher->raced(race, memory, address);
}

ir::Instruction Launch::instruction() const
{
    if (const WorkItem *item = invocation_->getCurrentWorkItem())
        return item->getCurrentInstruction();
    const WorkGroup *group = invocation_->getCurrentWorkGroup();
    return group != nullptr ? group->getCurrentBarrier() : nullptr;
}

Place Launch::place(const char *id) const
{
    return {id, kernel_, ir::line(instruction())};
}

std::string Launch::id_text(oclgrind::Size3 id) const
{
    if (invocation_->getWorkDim() == 1)
        return format("%zu", id.x);
    if (invocation_->getWorkDim() == 2)
        return format("(%zu, %zu)", id.x, id.y);
    return format("(%zu, %zu, %zu)", id.x, id.y, id.z);
}

std::string Launch::actor() const
{
    if (const WorkItem *item = invocation_->getCurrentWorkItem())
        return "Work-item " + id_text(item->getGlobalID());
    const WorkGroup *group = invocation_->getCurrentWorkGroup();
    return group != nullptr ? "A copy by group " + id_text(group->getGroupID()) : "The kernel";
}

Array Launch::array(const Memory *memory, size_t address)
{
    return is_private(memory) ? private_array(memory, address) : shared_array(memory, address);
}

Array Launch::array_of(ir::Value variable, const Memory *memory, size_t value)
{
    return ir::is_image(variable) && value != 0
               ? describe_image(variable, memory, reinterpret_cast<const oclgrind::Image *>(value))
               : describe(variable, memory, value);
}

Array Launch::shared_array(const Memory *memory, size_t address) const
{
    const oclgrind::Kernel *kernel = invocation_->getKernel();
    const std::string named = ir::pointer_name(instruction());
    Array best;
    bool found = false;
    for (auto entry = kernel->values_begin(); entry != kernel->values_end(); ++entry) {
        const auto &[variable, value] = *entry;
        if (!ir::is_pointer(variable) || ir::address_space(variable) == oclgrind::AddrSpacePrivate)
            continue;
        const bool local = ir::address_space(variable) == oclgrind::AddrSpaceLocal;
        if (local == is_global(memory))
            continue;
        const size_t base =
            local ? invocation_->getCurrentWorkGroup()->getLocalMemoryAddress(variable)
                  : value.getPointer();
        const Array candidate = array_of(variable, memory, base);
        if (memory->extractBuffer(candidate.base) == nearest_buffer(memory, address) &&
            (!found || fits_better(candidate, best, address, named))) {
            best = candidate;
            found = true;
        }
    }
    return best;
}

// Private buffers lie so close that a wild index lands in another. Ask the instruction instead.
Array Launch::private_array(const Memory *memory, size_t address)
{
    const WorkItem *item = invocation_->getCurrentWorkItem();
    if (const ir::Value pointer = ir::base_pointer(item->getCurrentInstruction()))
        address = item->getOperand(pointer).getPointer();
    const size_t base = nearest_buffer(memory, address) * (memory->extractOffset(SIZE_MAX) + 1);
    const ir::Value variable = memory->isAddressValid(base) ? variables_.at(memory, base) : nullptr;
    return variable != nullptr ? describe(variable, memory, base) : Array();
}

void Launch::kernelBegin(const KernelInvocation *invocation)
{
    invocation_ = invocation;
    kernel_ = invocation->getKernel()->getName();
    raced_.clear();
}

void Launch::kernelEnd(const KernelInvocation *)
{
    invocation_ = nullptr;
    variables_.forget_group();
}

void Launch::workGroupComplete(const WorkGroup *)
{
    variables_.forget_group();
}

void Launch::instructionExecuted(const WorkItem *item, ir::Instruction instruction,
                                 const TypedValue &result)
{
    if (ir::opcode(instruction) == ir::Opcode::Alloca)
        variables_.at(item->getPrivateMemory(), result.getPointer()) = ir::value_of(instruction);
}

void Launch::memoryAllocated(const Memory *memory, size_t address, size_t, cl_mem_flags,
                             const uint8_t *initial)
{
    // A struct passed by value may reuse the buffer of a variable that is gone.
    if (is_private(memory) && initial != nullptr)
        variables_.at(memory, address) = nullptr;
}

void Launch::hand_on(Access::Kind kind, const Memory *memory, const WorkItem *item, size_t address,
                     size_t size, const uint8_t *data, oclgrind::AtomicOp op)
{
    const ir::Instruction current = item != nullptr ? item->getCurrentInstruction() : instruction();
    const bool in_range = memory->isAddressValid(address, size);
    const Access access = {kind, memory, address, size, item, current, data, op, in_range};
    for (Watcher *watcher : watchers_)
        watcher->accessed(access);
}

void Launch::memoryLoad(const Memory *memory, const WorkItem *item, size_t address, size_t size)
{
    hand_on(Access::Read, memory, item, address, size);
}

void Launch::memoryLoad(const Memory *memory, const WorkGroup *, size_t address, size_t size)
{
    hand_on(Access::Read, memory, nullptr, address, size);
}

void Launch::memoryStore(const Memory *memory, const WorkItem *item, size_t address, size_t size,
                         const uint8_t *data)
{
    hand_on(Access::Write, memory, item, address, size, data);
}

void Launch::memoryStore(const Memory *memory, const WorkGroup *, size_t address, size_t size,
                         const uint8_t *data)
{
    hand_on(Access::Write, memory, nullptr, address, size, data);
}

// Every atomic operation starts with this notice, even a compare-and-swap that stores nothing.
void Launch::memoryAtomicLoad(const Memory *memory, const WorkItem *item, oclgrind::AtomicOp op,
                              size_t address, size_t size)
{
    hand_on(Access::Atomic, memory, item, address, size, nullptr, op);
}

} // namespace clkit
