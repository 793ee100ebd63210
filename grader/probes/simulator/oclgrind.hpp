// Oclgrind's interface, without LLVM's headers.
#ifndef SIMULATOR_OCLGRIND_HPP
#define SIMULATOR_OCLGRIND_HPP

#include <oclgrind/Context.h>
#include <oclgrind/KernelInvocation.h>
#include <oclgrind/Memory.h>
#include <oclgrind/Plugin.h>
#include <oclgrind/WorkGroup.h>
#include <oclgrind/WorkItem.h>

namespace oclgrind
{

// Kernel.h needs LLVM's headers, so the few members that the plug-in uses are declared here.
class Kernel
{
  public:
    const std::string &getName() const;
    size_t getLocalMemorySize() const;
    TypedValueMap::const_iterator values_begin() const;
    TypedValueMap::const_iterator values_end() const;
};

} // namespace oclgrind

namespace clkit
{

using oclgrind::Context;
using oclgrind::KernelInvocation;
using oclgrind::Memory;
using oclgrind::TypedValue;
using oclgrind::WorkGroup;
using oclgrind::WorkItem;

inline bool is_global(const Memory *memory)
{
    return memory->getAddressSpace() == oclgrind::AddrSpaceGlobal;
}

inline bool is_private(const Memory *memory)
{
    return memory->getAddressSpace() == oclgrind::AddrSpacePrivate;
}

} // namespace clkit

#endif
