// Puts the errors that Oclgrind's interpreter reports into plain words.
#include "watchers.hpp"

namespace clkit
{
namespace
{

bool contains(std::string_view text, std::string_view part)
{
    return text.find(part) != std::string_view::npos;
}

std::string line_of_text(std::string_view text, unsigned skipped)
{
    for (; skipped > 0; skipped--)
        text.remove_prefix(text.find('\n') + 1);
    text.remove_prefix(std::min(text.find_first_not_of('\t'), text.size()));
    return std::string(text.substr(0, text.find('\n')));
}

class Reports : public Watcher
{
  public:
    using Watcher::Watcher;

    void log(oclgrind::MessageType type, const char *message) override
    {
        if (launch_.invocation() == nullptr ||
            (type != oclgrind::ERROR && type != oclgrind::WARNING))
            return;
        const std::string headline = line_of_text(message, 0);
        if (contains(headline, "FATAL ERROR"))
            report_failure(line_of_text(message, 1));
        else if (contains(headline, "divergence detected (barrier)"))
            diverged_ = true;
        else if (contains(headline, "divergence detected"))
            report("divergent-barrier", "The work-items of a group do not all make the same "
                                        "asynchronous copy with the same arguments.");
        else if (contains(headline, "not aligned") || contains(headline, "Unaligned"))
            misaligned_ = true;
        else if (contains(headline, "without waiting for events"))
            report("kernel-misuse", "The kernel ends without waiting for an asynchronous copy.");
        else
            report("kernel-misuse", "The simulator reports: " + headline + ".");
    }

    // Oclgrind complains of alignment just before the access, without saying where that is.
    void accessed(const Access &access) override
    {
        if (!misaligned_)
            return;
        misaligned_ = false;
        if (!access.in_range || !launch_.events().is_new(launch_.place("misaligned-access")))
            return;
        const Array array = launch_.array(access.memory, access.address);
        report("misaligned-access",
               format("%s %s %zu bytes as one value at %s, which is %zu bytes into %s. Such a "
                      "value must start at a multiple of its size.",
                      launch_.actor().c_str(), access.kind == Access::Read ? "reads" : "writes",
                      access.size, array.element(access.address).c_str(),
                      access.address - array.base, array.name.c_str()));
    }

    void instructionExecuted(const WorkItem *item, ir::Instruction instruction,
                             const TypedValue &) override
    {
        if (item->getState() != WorkItem::BARRIER)
            return;
        // To Oclgrind, a barrier in a function is one barrier whichever call led to it.
        if (waiting_.empty())
            first_calls_ = item->getCallStack();
        diverged_ = diverged_ || item->getCallStack() != first_calls_;
        waiting_[ir::line(instruction)]++;
    }

    void workGroupBegin(const WorkGroup *) override
    {
        waiting_.clear();
        diverged_ = false;
    }

    void workGroupBarrier(const WorkGroup *group, uint32_t) override
    {
        if (diverged_)
            report_divergence(group);
        waiting_.clear();
        diverged_ = false;
    }

  private:
    void report(const char *id, const std::string &message)
    {
        launch_.events().report(launch_.place(id), message);
    }

    void report_failure(const std::string &cause)
    {
        // The student is at fault for an image function of the wrong type, and has been told.
        if (!launch_.events().is_new(launch_.place("image-misuse")))
            return;
        report("simulator-failure", "The simulator cannot run this kernel: " + cause + ".");
    }

    // How many reached the barrier is known only when the group goes on.
    void report_divergence(const WorkGroup *group)
    {
        Place place = launch_.place("divergent-barrier");
        const oclgrind::Size3 shape = group->getGroupSize();
        const size_t size = shape.x * shape.y * shape.z;
        const size_t reached = waiting_[place.line];
        const std::string name = launch_.id_text(group->getGroupID());
        std::string message =
            reached == size
                ? format(
                      "The %zu work-items of group %s reach line %u, but not all by the same calls "
                      "and with the same arguments.",
                      size, name.c_str(), place.line)
                : format("Only %zu of the %zu work-items of group %s reach%s the barrier on line "
                         "%u.",
                         reached, size, name.c_str(), reached == 1 ? "es" : "", place.line);
        waiting_.erase(place.line);
        if (!waiting_.empty()) {
            place.other_line = waiting_.begin()->first;
            message += format(" Others wait at the one on line %u.", place.other_line);
        }
        launch_.events().report(place, message);
    }

    bool misaligned_ = false;
    bool diverged_ = false;
    std::map<unsigned, size_t> waiting_;      // how many work-items, by the line of their barrier
    std::stack<ir::Instruction> first_calls_; // how the first of them got there
};

} // namespace

std::unique_ptr<Watcher> watch_reports(const Context *context, Launch &launch)
{
    return std::make_unique<Reports>(context, launch);
}

} // namespace clkit
