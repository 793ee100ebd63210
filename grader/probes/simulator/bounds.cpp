// Finds accesses outside an array, and accesses that a buffer's flags forbid.
#include "watchers.hpp"

namespace clkit
{
namespace
{

const char *verb(const Access &access)
{
    if (access.kind == Access::Atomic)
        return "updates";
    return access.kind == Access::Read ? "reads" : "writes";
}

std::string extent_text(const Array &array)
{
    const std::vector<size_t> &extents = array.layout.extents;
    const size_t count = array.element_count();
    if (array.size % array.layout.element_size != 0)
        return format("only %zu byte%s, and an element takes %zu", array.size,
                      array.size == 1 ? "" : "s", array.layout.element_size);
    if (extents.size() == 2 && extents[0] * extents[1] == count)
        return format("only %zu x %zu elements", extents[0], extents[1]);
    if (count == 0)
        return "no elements";
    return format("only %zu element%s", count, count == 1 ? "" : "s");
}

// As "writes y[1000], but y has only 1000 elements".
std::string stray_text(const Access &access, const Array &array)
{
    const char *name = array.name.c_str();
    if (array.name == Array().name)
        return format("%s through a pointer that is outside every array", verb(access));
    const long long first = array.index(access.address);
    if (first < 0)
        return format("%s %s at index %lld, which is before its start", verb(access), name, first);
    std::string elements = array.element(access.address);
    if (access.size > array.layout.element_size)
        elements += " to " + array.element(access.address + access.size - 1);
    return format("%s %s, but %s has %s", verb(access), elements.c_str(), name,
                  extent_text(array).c_str());
}

class Bounds : public Watcher
{
  public:
    using Watcher::Watcher;

    void accessed(const Access &access) override
    {
        if (!access.in_range)
            report_stray(access);
        else if (is_global(access.memory))
            check_flags(access);
    }

  private:
    void report_stray(const Access &access)
    {
        const Place place =
            launch_.place(access.kind == Access::Read ? "out-of-range-read" : "out-of-range-write");
        if (!launch_.events().is_new(place))
            return;
        const Array array = launch_.array(access.memory, access.address);
        launch_.events().report(place, launch_.actor() + " " + stray_text(access, array) + ".");
    }

    void check_flags(const Access &access)
    {
        const cl_mem_flags flags = access.memory->getBuffer(access.address)->flags;
        if ((flags & CL_MEM_READ_ONLY) != 0 && access.kind != Access::Read)
            report_flag(access, "write-to-read-only", "CL_MEM_READ_ONLY");
        if ((flags & CL_MEM_WRITE_ONLY) != 0 && access.kind != Access::Write)
            report_flag(access, "read-from-write-only", "CL_MEM_WRITE_ONLY");
    }

    void report_flag(const Access &access, const char *id, const char *flag)
    {
        const Place place = launch_.place(id);
        if (!launch_.events().is_new(place))
            return;
        const Array array = launch_.array(access.memory, access.address);
        launch_.events().report(place, format("%s %s %s, but %s was created with %s.",
                                              launch_.actor().c_str(), verb(access),
                                              array.element(access.address).c_str(),
                                              array.name.c_str(), flag));
    }
};

} // namespace

std::unique_ptr<Watcher> watch_bounds(const Context *context, Launch &launch)
{
    return std::make_unique<Bounds>(context, launch);
}

} // namespace clkit
